"""Reads lexicon.toml: what people say for moods, occasions, kinds and places, and the small words around them."""

import tomllib
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from engine.catalogue.genres import genre_key
from engine.conversation.everyday import are_common
from engine.search.words import stemmed
from engine.titles.words import plain_words

Kind = Literal["genre", "subject", "mood", "place", "series", "person", "collection", "words"]

_SECTIONS: dict[str, Kind] = {
    "genres": "genre",
    "subjects": "subject",
    "moods": "mood",
    "refusals": "subject",
    "series": "series",
    "places": "place",
}
_NAMES: dict[str, Kind] = {"actor": "person", "director": "person", "collection": "collection"}
_TABLES = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))

WORDS: dict[str, frozenset[str]] = {
    name: frozenset(" ".join(plain_words(phrase)) for phrase in listed.replace("\n", " ").split(","))
    for name, listed in _TABLES["words"].items()
}
EMOJI: dict[str, str] = {sign: phrase for phrase, signs in _TABLES["emoji"].items() for sign in signs}


@dataclass(frozen=True, slots=True)
class Entry:
    label: str
    kind: Kind
    terms: tuple[tuple[str, float], ...]
    """A negative weight rules out the films that have the term."""
    is_refusal: bool = False


def entry(text: str, *, inflected: bool = False) -> Entry | None:
    """For plain words as they are listed or, if `inflected`, in another form."""
    listed, by_stem = _entries()
    if not inflected or text in listed:
        return listed.get(text)
    return by_stem.get(stemmed(text)) if may_be_inflected(text, listed) else None


def may_be_inflected(text: str, known: Container[str]) -> bool:
    """ "Thought" is not "thoughtful", nor "cast" "caste": an everyday word may differ only by being plural."""
    forms = (f"{text}s", text.removesuffix("s"), text.removesuffix("es"), f"{text.removesuffix('ies')}y")
    return " " in text or not are_common([text]) or any(form in known for form in forms)


@cache
def moods_and_subjects() -> tuple[str, ...]:
    """The phrases that other words may be taken for by their meaning."""
    return tuple(
        phrase
        for phrase, found in _entries()[0].items()
        if found.kind in ("mood", "subject", "genre") and not found.is_refusal
    )


@cache
def cautions() -> dict[str, tuple[tuple[str, float], ...]]:
    """For a topic's label, the terms that make it likely in a film that is not listed with it."""
    lines = (line.split(" = ") for line in _TABLES["phrases"]["cautions"].strip().splitlines())
    return {label: tuple(map(_term, terms.split(", "))) for label, terms in lines}


@cache
def women_directors() -> frozenset[str]:
    lines = files(__package__).joinpath("women_directors.txt").read_text("utf-8").splitlines()[1:]
    return frozenset(" ".join(plain_words(name)) for name in lines)


def language_name(code: str) -> str | None:
    named = (found.label for found in _entries()[0].values() if (f"language:{code}", 1) in found.terms)
    return _TABLES["languages"].get(code) or next(named, None)


def phrases() -> Iterable[str]:
    return _entries()[0]


@cache
def _entries() -> tuple[dict[str, Entry], dict[str, Entry]]:
    listed: dict[str, Entry] = {}
    for section, kind in _SECTIONS.items():
        for line in _TABLES["phrases"][section].strip().splitlines():
            said, _, meant = line.partition(" = ")
            phrases = said.split(", ")
            terms = tuple(map(_term, (meant or phrases[0]).split(", ")))
            own = _NAMES.get(terms[0][0].partition(":")[0], kind) if section == "places" else kind
            found = Entry(phrases[0], own, terms, section == "refusals")
            listed |= {" ".join(plain_words(phrase)): found for phrase in phrases[found.is_refusal :]}
    return listed, {
        stemmed(phrase): found
        for phrase, found in reversed(listed.items())
        if found.kind in ("genre", "subject", "mood")
    }


def _term(written: str) -> tuple[str, float]:
    name, _, last = written.rpartition(" ")
    name, weight = (name, float(last)) if last.startswith(".") else (written, 1.0)
    name, weight = (name[1:], -weight) if name.startswith("-") else (name, weight)
    if ":" in name:
        return name, weight
    return f"genre:{genre_key(name)}" if name[0].isupper() else f"tag:{' '.join(plain_words(name))}", weight
