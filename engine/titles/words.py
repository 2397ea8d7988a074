"""Reduces a title to words, so that different spellings of it come out the same."""

import re
import string
import unicodedata
from collections.abc import Sequence

from anyascii import anyascii

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FIRST_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
_ROMAN = "ii iii iv v vi vii viii ix x xi xii xiii xiv xv"

_ORDINALS = {word: value for value, word in enumerate(_FIRST_ORDINALS.split(), 1)} | {"twentieth": 20}
_VALUES = (
    {word: value for value, word in enumerate(f"{_UNITS} {_TEENS}".split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | _ORDINALS
)
_SCALES = {"hundred": 100, "thousand": 1000}

NUMBER_WORDS = frozenset((*_VALUES, *_SCALES))
ROMAN_NUMERALS = {word: str(value) for value, word in enumerate(_ROMAN.split(), 2)}
"""Without "i", which is mostly a word."""


def number_at(words: list[str], at: int) -> tuple[str, int] | None:
    """The digits for the number that is spelt out from `at` on, and where it ends."""
    if words[at] not in NUMBER_WORDS:
        return None
    total = 0
    room = 10**6  # The next word continues the number only if it is smaller than this.
    while at < len(words):
        word = words[at]
        if word in _SCALES and max(total, 1) < _SCALES[word]:
            room = _SCALES[word]
            total = max(total, 1) * room
        elif word in _VALUES and (value := _VALUES[word]) < room:
            total += value
            if word in _ORDINALS:
                return _as_ordinal(total), at + 1
            room = 10 if value >= 20 else 0
        elif not (word == "and" and room >= 100 and at + 1 < len(words) and words[at + 1] in _VALUES):
            break  # Only the "and" of "hundred and one" is skipped.
        at += 1
    return str(total), at


def _as_ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


ARTICLES = frozenset(("the", "a", "an"))
MINOR_WORDS = ARTICLES | {"and", "of", "or", "le", "la", "les", "l", "el", "il", "der", "das"}
"""Words that do not tell one film from another."""

_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_SIGN_INSIDE_WORD = re.compile(r"(?<=\b[a-z])\.(?=[a-z]\b)|(?<=\d),(?=\d{3}\b)")  # L.A., 20,000
_ELISION = re.compile(r"(?<![\w'])([dl])'(?=[aeiouh])")  # "Anatomie d'une chute" has nothing to do with Dune
_HEART = re.compile(r"(?<=\w )[♥❤♡]\ufe0f?(?= \w)")  # I ♥ Huckabees
_PICTURE_CATEGORIES = frozenset(("So", "Cf", "Cs", "Co"))

_SAME_AS = ROMAN_NUMERALS | {
    "doctor": "dr",
    "drive": "dr",
    "mister": "mr",
    "saint": "st",
    "street": "st",
    "versus": "vs",
    "brothers": "bros",
    "junior": "jr",
    "incorporated": "inc",
    "n": "and",
    "okay": "ok",
    "xmas": "christmas",
    "colour": "color",
    "favourite": "favorite",
    "neighbour": "neighbor",
    "neighbours": "neighbors",
    "harbour": "harbor",
    "honour": "honor",
    "grey": "gray",
}
_INSTALMENT = frozenset(("part", "pt", "vol", "volume", "chapter", "episode", "ep"))
_REWRITTEN = frozenset((*NUMBER_WORDS, *_SAME_AS, *_INSTALMENT))


def plain_words(text: str) -> list[str]:
    """Lower-case ASCII words, without accents, punctuation or emoji."""
    if not text.isascii():
        letters = _HEART.sub("heart", unicodedata.normalize("NFC", text))
        text = anyascii("".join(" " if unicodedata.category(char) in _PICTURE_CATEGORIES else char for char in letters))
    text = text.lower()
    if "'" in text:
        text = _ELISION.sub(r"\1 ", text)
    if "." in text or ",0" in text:
        text = _SIGN_INSIDE_WORD.sub("", text)
    # Bytes are translated several times faster than text.
    return text.replace("&", " and ").replace("+", " and ").encode().translate(_PUNCTUATION, b"'`").decode().split()


def title_words(title: str) -> list[str]:
    """`plain_words`, except that a title of nothing but signs, such as "$", stands for itself."""
    return plain_words(title) or title.split()


def standard_words(words: list[str]) -> list[str]:
    """One spelling for numbers and abbreviations: "vol ii", "part two" and "2" are all "2"."""
    # On its own, "X" is a letter.
    if _REWRITTEN.isdisjoint(words) or (len(words) == 1 and words[0] in ROMAN_NUMERALS):
        return words
    standard: list[str] = []
    at = 0
    while at < len(words):
        word, at = number_at(words, at) or (_SAME_AS.get(words[at], words[at]), at + 1)
        is_between_words = bool(standard) and at < len(words)
        if words[at - 1] == "v" and is_between_words and standard[-1] not in _INSTALMENT:
            word = "vs"  # "Batman v Superman"
        if len(standard) > 1 and standard[-1] in _INSTALMENT and (word.isdigit() or word == "i"):
            standard[-1] = "1" if word == "i" else word  # The number takes the place of "part".
        else:
            standard.append(word)
    return standard


def without_article(words: Sequence[str]) -> Sequence[str]:
    return words[1:] if len(words) > 1 and words[0] in ARTICLES else words


def key_of(words: Sequence[str]) -> str:
    """What a title is filed under. It has no spaces, so that "Spiderman" is "Spider-Man"."""
    return "".join(without_article(words))
