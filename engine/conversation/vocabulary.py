"""Loads the parser's words from vocabulary.toml, and finds phrases in text."""

import re
import tomllib
from collections.abc import Container, Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any

MAX_PHRASE_WORDS = 6

VOCABULARY: Mapping[str, Any] = tomllib.loads((files(__package__) / "vocabulary.toml").read_text(encoding="utf-8"))

_WORD = re.compile(r"[^\W_]+")
# Three or more of a letter are one, except that "goood" keeps two.
_HELD_KEY = re.compile(r"(oo)o+(?=d\b)|([a-z])\2{2,}")


def words_of(text: str) -> list[str]:
    """Lower-case words without apostrophes. A held-down key counts once: "sooo goood" is "so good"."""
    return _WORD.findall(_HELD_KEY.sub(r"\1\2", text.lower().replace("'", "")))


def as_phrase(text: str) -> str:
    """`text` in the form in which phrases are looked up."""
    return " ".join(words_of(text))


def phrases_by_name(section: Mapping[str, str]) -> dict[str, frozenset[str]]:
    """The lists in a section of the vocabulary."""
    return {name: frozenset(map(as_phrase, listed.split(","))) for name, listed in section.items()}


def names_by_phrase(section: Mapping[str, str]) -> dict[str, str]:
    """The name of the list that each phrase of a section is in."""
    return {phrase: name for name, phrases in phrases_by_name(section).items() for phrase in phrases}


TALK = phrases_by_name(VOCABULARY["talk"])


def split_phrases(text: str, known: Container[str]) -> Iterator[str]:
    """All of `text`, as the longest known phrases and the single words between them."""
    words, at = words_of(text), 0
    while at < len(words):
        phrase = _phrase_at(words, at, known) or words[at]
        yield phrase
        at += phrase.count(" ") + 1


def has_phrase(text: str, known: Container[str]) -> bool:
    words = words_of(text)
    return any(_phrase_at(words, at, known) for at in range(len(words)))


def _phrase_at(words: Sequence[str], at: int, known: Container[str]) -> str | None:
    for end in range(min(at + MAX_PHRASE_WORDS, len(words)), at, -1):
        if (phrase := " ".join(words[at:end])) in known:
            return phrase
    return None
