"""Reads the words around a title: scores, feelings, and the small words that join them."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from engine.conversation.grammar import Role
from engine.conversation.vocabulary import TALK, VOCABULARY, names_by_phrase, phrases_by_name, split_phrases, words_of
from engine.picks import LIKED_STARS, MAX_STARS, MIN_STARS

_SPELT = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# Spelt numbers match in ASCII only: ignoring case would otherwise let the Turkish "fıve" through.
_NUMBER = rf"\d{{1,3}}(?:[.,]\d{{1,2}})?|\.5|(?a:{'|'.join(_SPELT)})"
SCORE = re.compile(
    rf"""
    (?<![\w/.$£€\#+])                                                       # not inside a word, a date or a price
    (?:
        (?P<minus>-)? (?P<number>{_NUMBER}) (?P<half>[ ]?½|[ ]1/2|[ ]and[ ]a[ ]half)?
      | (?:half(?:[ ]a)?|½|1/2) (?=[ ]star\b)                               # half a star
    )
    (?P<unit> [ -]?(?:stars?|\*) (?P<late_half>[ ]and[ ]a[ ]half)? )?       # 3 stars and a half
    (?:
        (?:[ ]?/[ ]?|[ ]out[ ]of[ ]|[ ]outta[ ]|[ ]of[ ](?=5|10)) (?P<scale>{_NUMBER}) (?:[ ]stars?)?
      | (?P<percent>[ ]?%)
    )?
    (?![\w/%])
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SCALES = (5, 10, 100)


class Kind(IntEnum):
    """From the weakest sign of a rating to the strongest."""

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


def is_explicit(score: re.Match[str]) -> bool:
    """Whether a match of `SCORE` is more than a number."""
    return bool(score["unit"] or score["scale"] or score["percent"])


def verdict_of(score: re.Match[str]) -> Verdict:
    """A match of `SCORE` in stars, to the nearest half and upwards on a tie."""
    value = _value(score["number"] or "0.5") + (0.5 if score["half"] or score["late_half"] else 0)
    scale = _scale(score, value)
    # "Up 20%" is as weak a sign of a rating as "Up 4".
    kind = Kind.SCORE if score["unit"] or score["scale"] else Kind.BARE_NUMBER
    if score["minus"] or scale not in _SCALES or value > scale or (value == 0 and kind is Kind.BARE_NUMBER):
        return Verdict(kind, None)
    halves = math.floor(2 * MAX_STARS * value / scale + 0.5)
    usual_step = 10 if score["percent"] else 0.5
    return Verdict(kind, max(halves / 2, MIN_STARS), out_of_ten=scale == 10, may_be_an_average=value % usual_step != 0)


def _scale(score: re.Match[str], value: float) -> float:
    if score["percent"]:
        return 100
    if score["scale"]:
        return _value(score["scale"])
    return 5 if value <= 5 else 10


def _value(number: str) -> float:
    return _SPELT.index(number.lower()) if number.isalpha() else float(number.replace(",", "."))


_ROLES = {phrase: tuple(map(Role, roles.split())) for phrase, roles in names_by_phrase(VOCABULARY["roles"]).items()}
_FEELINGS = {
    phrase: (Role(role), float(stars))
    for role, by_stars in VOCABULARY["feelings"].items()
    for phrase, stars in names_by_phrase(by_stars).items()
}
_KNOWN = _ROLES.keys() | _FEELINGS.keys()
_EXCEPTIONS = phrases_by_name(VOCABULARY["exceptions"])
_STAND_ANYWHERE = (Role.DEGREE, Role.FILM, Role.EACH)
_OKAY_STARS = 3.0
_DISLIKED_STARS = 2.0


@dataclass(frozen=True, slots=True)
class Wording:
    """A run of words that are all in the vocabulary."""

    roles: tuple[Role, ...] = ()
    """In order, without those that may stand anywhere."""
    verdict: Verdict | None = None
    of_films: bool = False
    of_several: bool = False
    ends_in_degree: bool = False
    may_be_age: bool = False
    """Its number may be an age or a time of day."""


NO_WORDS = Wording()


@lru_cache(maxsize=4096)
def wording_of(text: str) -> Wording | None:
    """None where `text` holds a word that is not in the vocabulary."""
    roles: list[Role] = []
    verdicts: list[Verdict] = []
    last_word, may_be_age, is_guess = "", False, False
    for part in _phrases_and_numbers(text):
        if isinstance(part, Verdict):
            if part.kind is Kind.BARE_NUMBER and last_word in _EXCEPTIONS["before_an_age"] and "." not in text:
                may_be_age = True
            if last_word in _EXCEPTIONS["before_a_number"] and roles[-1:] == [Role.ADJECTIVE]:
                roles.pop()
            roles.append(Role.SCORE if part.kind is Kind.SCORE else Role.NUMBER)
            verdicts.append(part)
        elif part not in _KNOWN or _lacks_its_subject(part, roles):
            return None
        elif part in _FEELINGS:
            role, stars = _FEELINGS[part]
            meant = _negated(part, stars) if Role.NOT in roles else stars
            roles.append(role)
            verdicts.append(Verdict(Kind.FEELING, None if is_guess else meant))
        else:
            roles += (role for role in _ROLES[part] if role is not Role.FILLER)
            is_guess |= part in _EXCEPTIONS["guesses"]
        last_word = part.split()[-1] if isinstance(part, str) else ""
    return Wording(
        roles=tuple(role for role in roles if role not in _STAND_ANYWHERE),
        # A number beats a feeling, and of two alike the later counts.
        verdict=max(reversed(verdicts), key=lambda verdict: verdict.kind, default=None),
        of_films=Role.FILM in roles,
        of_several=Role.EACH in roles,
        ends_in_degree=roles[-1:] == [Role.DEGREE],
        may_be_age=may_be_age,
    )


def reads_as(text: str, *roles: Role) -> bool:
    """Whether `text` is known words that play just these roles."""
    wording = wording_of(text)
    return wording is not None and wording.roles == roles


def has_role(text: str, role: Role) -> bool:
    """Whether `text` is known words, one of which plays this role."""
    return role in (wording_of(text) or NO_WORDS).roles


def is_filler(text: str) -> bool:
    return reads_as(text)


def is_past(text: str) -> bool:
    return any(word.endswith("ed") or word in TALK["past"] for word in words_of(text))


def _phrases_and_numbers(text: str) -> Iterator[str | Verdict]:
    read = 0
    for score in SCORE.finditer(text):
        # "This one" and "one of my favourites" are no scores.
        if is_explicit(score) or score[0].lower() != "one":
            yield from split_phrases(text[read : score.start()], _KNOWN)
            yield verdict_of(score)
            read = score.end()
    yield from split_phrases(text[read:], _KNOWN)


def _lacks_its_subject(phrase: str, earlier: list[Role]) -> bool:
    return phrase in _EXCEPTIONS["need_a_subject"] and Role.SELF not in earlier and Role.NOT not in earlier


def _negated(feeling: str, stars: float) -> float | None:
    """The stars for "not" and a feeling. Most are too vague: "didn't love it"."""
    if feeling in _EXCEPTIONS["faint_praise"]:
        return _OKAY_STARS
    if stars == LIKED_STARS or feeling in _EXCEPTIONS["understated"]:
        return _DISLIKED_STARS
    return None
