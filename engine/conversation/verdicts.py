"""Reads the words around a title: scores, feelings, and the small words that join them."""

import math
import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from engine.conversation.vocabulary import VOCABULARY, phrase_at, phrases, words_of
from engine.picks import LIKED_STARS, MAX_STARS, MIN_STARS

_SPELT = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = "|".join((r"\d{1,3}(?:[.,]\d{1,2})?", r"\.5", f"(?a:{'|'.join(_SPELT)})"))
SCORE = re.compile(
    rf"(?<![\w/.$£€#+])(?:(?P<minus>-)?(?P<number>{_NUMBER})(?P<half> ?½| 1/2| and a half)?"
    r"|(?:half(?: a)?|½|1/2)(?= star\b))"
    r"(?P<unit>[ -]?(?:stars?|\*)(?P<late_half> and a half)?)?"
    rf"(?:(?: ?/ ?| out of | outta | of (?=5|10))(?P<scale>{_NUMBER})(?: stars?)?|(?P<percent> ?%))?(?![\w/%])",
    re.IGNORECASE,
)

# Each role is one letter, so that the order of words can be checked with a regular expression.
_LETTERS = {
    "filler": "",
    "degree": "d",
    "film": "f",
    "self": "I",
    "watched": "W",
    "watching": "G",
    "rate": "R",
    "self_rate": "IR",
    "polite": "Q",
    "think": "T",
    "is": "C",
    "are": "Ce",
    "each": "e",
    "pronoun": "P",
    "pronoun_is": "PC",
    "not": "N",
    "to": "L",
    "for": "F",
    "verb": "V",
    "adjective": "A",
    "predicate": "O",
}
_ROLES = {phrase: _LETTERS[role] for role, listed in VOCABULARY["roles"].items() for phrase in phrases(listed)}
_FEELINGS = {
    phrase: (_LETTERS[role], float(stars))
    for role, levels in VOCABULARY["feelings"].items()
    if role in _LETTERS
    for stars, listed in levels.items()
    for phrase in phrases(listed)
}
_KNOWN = _ROLES.keys() | _FEELINGS.keys()
_SPECIAL = {name: phrases(listed) for name, listed in VOCABULARY["feelings"]["special"].items()}
_OKAY_STARS, _DISLIKED_STARS = 3.0, 2.0


class Kind(IntEnum):
    FEELING = 1
    BARE_NUMBER = 2
    SCORE = 3
    """A number with a scale or the word "stars"."""


@dataclass(frozen=True, slots=True)
class Verdict:
    kind: Kind
    stars: float | None
    """None where it is out of range or too vague."""
    out_of_ten: bool = False
    may_be_an_average: bool = False
    """A number such as 8.3, which is how websites rate."""

    @property
    def may_be_a_count(self) -> bool:
        return self.kind is Kind.BARE_NUMBER and (self.stars or 0.0).is_integer() and not self.out_of_ten


@dataclass(frozen=True, slots=True)
class Wording:
    """A run of words that are all in the vocabulary."""

    roles: str = ""
    """A letter for each phrase but filler, with S for a score and B for a bare number."""
    verdict: Verdict | None = None
    of_films: bool = False
    of_several: bool = False
    ends_in_degree: bool = False
    may_be_age: bool = False


def is_explicit(score: re.Match[str]) -> bool:
    return bool(score["unit"] or score["scale"] or score["percent"])


def verdict_of(score: re.Match[str]) -> Verdict:
    value = _value(score["number"] or "0.5") + (0.5 if score["half"] or score["late_half"] else 0)
    scale = 100 if score["percent"] else _value(score["scale"]) if score["scale"] else 5 if value <= 5 else 10
    # "Up 20%" is as weak a sign of a rating as "Up 4".
    kind = Kind.SCORE if score["unit"] or score["scale"] else Kind.BARE_NUMBER
    if score["minus"] or scale not in (5, 10, 100) or value > scale or (value == 0 and kind is Kind.BARE_NUMBER):
        return Verdict(kind, None)
    halves = math.floor(2 * MAX_STARS * value / scale + 0.5)
    is_odd = value % 0.5 != 0 or bool(score["percent"] and value % 10)
    return Verdict(kind, max(halves / 2, MIN_STARS), out_of_ten=scale == 10, may_be_an_average=is_odd)


@lru_cache(maxsize=4096)
def wording_of(text: str) -> Wording | None:
    """None where `text` holds a word that is not in the vocabulary."""
    words: list[str] = []
    numbers: dict[int, Verdict] = {}
    read = 0
    for score in SCORE.finditer(text):
        # "This one" and "one of my favourites" are no scores.
        if is_explicit(score) or score[0].lower() != "one":
            words += words_of(text[read : score.start()])
            numbers[len(words)] = verdict_of(score)
            words.append("#")
            read = score.end()
    words += words_of(text[read:])

    roles, verdicts, at, may_be_age, is_guess = "", [], 0, False, False
    while at < len(words):
        phrase = phrase_at(words, at, _KNOWN)
        if at in numbers:
            number, previous = numbers[at], words[at - 1] if at else ""
            may_be_age |= number.kind is Kind.BARE_NUMBER and previous in _SPECIAL["before_an_age"] and "." not in text
            if previous in _SPECIAL["before_a_number"]:
                roles = roles.removesuffix("A")
            roles += "S" if number.kind is Kind.SCORE else "B"
            verdicts.append(number)
        elif phrase in _SPECIAL["need_a_subject"] and "I" not in roles and "N" not in roles:
            return None
        elif phrase in _FEELINGS:
            roles += _FEELINGS[phrase][0]
            verdicts.append(Verdict(Kind.FEELING, None) if is_guess else _feeling(phrase, negated="N" in roles))
        elif phrase:
            roles += _ROLES[phrase]
            is_guess |= phrase in _SPECIAL["guesses"]
        else:
            return None
        at += phrase.count(" ") + 1
    verdict = max(reversed(verdicts), key=lambda verdict: verdict.kind, default=None)
    return Wording(re.sub("[def]", "", roles), verdict, "f" in roles, "e" in roles, roles.endswith("d"), may_be_age)


def _feeling(phrase: str, negated: bool) -> Verdict:
    stars = _FEELINGS[phrase][1]
    if not negated:
        return Verdict(Kind.FEELING, stars)
    is_dislike = stars == LIKED_STARS or phrase in _SPECIAL["understated"]
    opposite = _OKAY_STARS if phrase in _SPECIAL["faint_praise"] else _DISLIKED_STARS if is_dislike else None
    return Verdict(Kind.FEELING, opposite)


def _value(number: str) -> float:
    return _SPELT.index(number.lower()) if number.isalpha() else float(number.replace(",", "."))
