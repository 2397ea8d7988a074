"""The model-labelled messages of examples.tsv, and the masked form in which the classifiers see any message.

A line is the writer, a label for each FILM in order, and the message. A label is the range of stars that fit (`4-5`),
or `-` where the author gives no verdict of their own on that film. Writers a to d wrote for training.
e is tests/engine/messages/independent.txt, q the requests' examples, and r what the rules were written against.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

FILM = "FILM"
TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*|[.!?]+|\S")

Stars = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Example:
    writer: str
    labels: tuple[Stars | None, ...]
    text: str


@cache
def examples() -> tuple[Example, ...]:
    lines = files(__package__).joinpath("examples.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return tuple(Example(writer, tuple(map(_stars, labels.split())), text) for writer, labels, text in rows)


def masked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """In lower case, with FILM for each of the spans, which are in order."""
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    return FILM.join(text[start:end].lower() for start, end in zip(bounds[::2], bounds[1::2], strict=True))


def plain(token: str) -> str:
    return token[0] if token[0] in ".!?" else token.replace("'", "") or token


def _stars(label: str) -> Stars | None:
    least, _, most = label.partition("-")
    return (float(least), float(most or least)) if least else None
