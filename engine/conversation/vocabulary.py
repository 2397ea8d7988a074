"""Loads the parser's words from vocabulary.toml, and finds phrases in text."""

import re
import tomllib
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache
from heapq import nlargest
from importlib.resources import files
from typing import Any

from spellchecker import SpellChecker

_LONGEST_PHRASE = 6
_COMMON_WORDS = 15_000

VOCABULARY: Mapping[str, Any] = tomllib.loads((files(__package__) / "vocabulary.toml").read_text(encoding="utf-8"))

_WORD = re.compile(r"[^\W_]+")
_HELD_KEY = re.compile(r"(oo)o+(?=d\b)|([a-z])\2{2,}")


@cache
def common_words() -> frozenset[str]:
    """The most frequent English words, by pyspellchecker's counts in film subtitles."""
    counts = SpellChecker().word_frequency.dictionary
    listed = " ".join(nlargest(_COMMON_WORDS, counts, key=counts.__getitem__))
    del counts  # Fresh strings, made after this, let the memory of the whole dictionary go.
    return frozenset(listed.split())


def words_of(text: str) -> list[str]:
    """Lower-case words without apostrophes. A held-down key counts once: "sooo goood" is "so good"."""
    return _WORD.findall(_HELD_KEY.sub(r"\1\2", text.lower().replace("'", "")))


def phrases(listed: str) -> frozenset[str]:
    return frozenset(" ".join(words_of(phrase)) for phrase in listed.split(","))


TALK = {name: phrases(listed) for name, listed in VOCABULARY["talk"].items()}


def phrase_at(words: Sequence[str], at: int, known: Container[str]) -> str:
    """The longest known phrase that starts at word `at`, or ""."""
    for end in range(min(at + _LONGEST_PHRASE, len(words)), at, -1):
        if (phrase := " ".join(words[at:end])) in known:
            return phrase
    return ""


def mentions(text: str, known: Container[str]) -> bool:
    words = words_of(text)
    return any(phrase_at(words, at, known) for at in range(len(words)))


def by_phrase(lists: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Turns (name, listed phrases) pairs inside out."""
    return {phrase: name for name, listed in lists for phrase in phrases(listed)}
