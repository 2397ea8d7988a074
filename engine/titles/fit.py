"""Says in what way a typed title resembles one of a film's names."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache

from rapidfuzz.distance import OSA

from engine.titles.words import ARTICLES, MINOR_WORDS, key_of, plain_words, standard_words, title_words, without_article

_SUBTITLE_BREAK = re.compile(
    r"""
      :[ ] | [ ][-–—][ ] | [()]
    | ,?[ ]or[,:]?[ ](?=How[ ]|The[ ])      # Birdman or The Unexpected Virtue of Ignorance
    | (?<=\.[A-Z]\.)[ ](?=the[ ])           # E.T. the Extra-Terrestrial
    """,
    re.VERBOSE,
)
_MAKER_OR_FORMAT = re.compile(r"^(?!The )[A-Z]\S+ [A-Z]\S+(?:['’]s|s['’]) |(?: in)? 3-?D$")
_LENGTHS_FOR_ONE_MORE_TYPO = (4, 8, 18)
_MIN_LENGTH_FOR_TWO_TYPOS = 10
_MIN_WORDS_WITHOUT_MINOR = 3
MIN_INITIALS = 3


class Fit(IntEnum):
    """From the loosest resemblance to the closest."""

    NONE = 0
    FRAGMENT = auto()
    """Some words of the name, in a row: "goblet of fire"."""
    OPENING = auto()
    """Its first words: "eternal sunshine"."""
    INITIALS = auto()
    TYPO = auto()
    SUBTITLE = auto()
    """What follows a colon or dash: "Fury Road"."""
    MAIN_TITLE = auto()
    """What comes before the subtitle: "Borat"."""
    ARTICLE_ADDED = auto()
    ARTICLE_DROPPED = auto()
    RESPELT = auto()
    """The same but for numerals or abbreviations."""
    EXACT = auto()


@dataclass(frozen=True, slots=True)
class Name:
    """A title in the forms that are compared."""

    plain: tuple[str, ...]
    words: tuple[str, ...]
    """In standard spelling."""
    core: tuple[str, ...]
    """`words` without the minor ones."""
    parts: tuple[tuple[str, ...], ...]
    """`words`, divided into the main title and its subtitles."""
    bare_key: str
    """The key without a maker's name or a format: "Lee Daniels' The Butler", "My Bloody Valentine 3-D"."""

    @property
    def key(self) -> str:
        return key_of(self.words)

    @property
    def lookup_keys(self) -> tuple[str, ...]:
        """As it is spelt, and in standard spelling where that differs."""
        return tuple(dict.fromkeys((key_of(self.plain), self.key)))

    @property
    def numbers(self) -> set[str]:
        return {word for word in self.words if word.isdigit()}

    def main_titles(self) -> list[tuple[str, ...]]:
        """The name without one or more of its subtitles."""
        return [sum(self.parts[:end], ()) for end in range(1, len(self.parts))]

    def subtitles(self) -> list[tuple[str, ...]]:
        tails = [sum(self.parts[start:], ()) for start in range(1, len(self.parts))]
        return [tail for tail in tails if not "".join(tail).isdigit()]


@lru_cache(maxsize=2048)
def name_of(text: str) -> Name:
    plain = title_words(text)
    # "Part" is dropped before a number only inside a title, so each part is read as if a word came before it.
    parts = [tuple(standard_words(["", *plain_words(part)])[1:]) for part in _SUBTITLE_BREAK.split(text)]
    words = tuple(standard_words(plain))
    core = tuple(word for word in words if word not in MINOR_WORDS) or words
    bare = standard_words(plain_words(_MAKER_OR_FORMAT.sub("", text))) or words
    return Name(tuple(plain), words, core, tuple(part for part in parts if part), key_of(bare))


def allowed_typos(length: int) -> int:
    return bisect_right(_LENGTHS_FOR_ONE_MORE_TYPO, length)


def fit_of(typed: Name, name: Name) -> Fit:
    if "".join(typed.plain) == "".join(name.plain):
        return Fit.EXACT
    if "".join(typed.words) == "".join(name.words):
        return Fit.RESPELT
    key = typed.key
    if key == name.key:
        return Fit.ARTICLE_ADDED if typed.words[0] in ARTICLES else Fit.ARTICLE_DROPPED
    if typed.core == name.core and len(typed.core) >= _MIN_WORDS_WITHOUT_MINOR and len(typed.words) < len(name.words):
        return Fit.ARTICLE_DROPPED  # "avatar way of water"
    mains, subtitles = name.main_titles(), name.subtitles()
    if key in map(key_of, mains):
        return Fit.ARTICLE_ADDED if typed.words[0] in ARTICLES - {name.words[0]} else Fit.MAIN_TITLE
    if key in map(key_of, subtitles):
        return Fit.SUBTITLE
    # The series and the subtitle, without what stands between: "Terminator: Judgment Day".
    if mains and any(key == key_of(_unnumbered(name.parts[0]) + tail) for tail in (name.parts[-1], *subtitles)):
        return Fit.SUBTITLE
    if any(_is_typo(typed, words) for words in (name.words, name.plain, *mains)):
        return Fit.TYPO
    if any(key in _initials(words) for words in (name.words, *mains, *subtitles)):
        return Fit.INITIALS
    if _opens(typed.core, name.core):
        return Fit.OPENING
    return Fit.FRAGMENT if f" {' '.join(typed.core)} " in f" {' '.join(name.core)} " else Fit.NONE


def _opens(typed: tuple[str, ...], name: tuple[str, ...]) -> bool:
    opening = name[: len(typed)]
    # It may stop short of a possessive: "Ferris Bueller".
    return opening == typed or (len(typed) > 1 and opening == (*typed[:-1], f"{typed[-1]}s"))


def _is_typo(typed: Name, words: tuple[str, ...]) -> bool:
    # A different number is a different film, however few keys it is away.
    if any(word.isdigit() for word in set(words) ^ set(typed.words)) and words != typed.plain:
        return False
    # Nor is another word in its place a typo: "Once Upon a Time in Venice".
    pairs = zip(typed.words, words, strict=True) if len(typed.words) == len(words) else ()
    if any(OSA.distance(one, other) > max(allowed_typos(max(len(one), len(other))), 1) for one, other in pairs):
        return False
    key = key_of(words)
    allowed = allowed_typos(min(len(key), len(typed.key) + 1))
    if len(typed.key) < _MIN_LENGTH_FOR_TWO_TYPOS:
        allowed = min(allowed, 1)
    if len(without_article(typed.words)) > len(without_article(words)):
        allowed = min(allowed, 1)  # An extra word is no slip of the finger.
    return min(OSA.distance(typed.key, key), OSA.distance("".join(typed.plain), "".join(words))) <= allowed


def _unnumbered(words: tuple[str, ...]) -> tuple[str, ...]:
    return words[:-1] if words[-1].isdigit() else words


def _initials(words: tuple[str, ...]) -> set[str]:
    return {"".join(word[0] for word in form) for form in (words, without_article(words)) if len(form) >= MIN_INITIALS}
