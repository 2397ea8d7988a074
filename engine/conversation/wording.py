"""Reads the words around a title: scores, feelings, and the small words that join them."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import zip_longest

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
        (?:[ ]?/[ ]?|[ ]out[ ]of[ ]|[ ]outta[ ]|(?:[ ]points)?[ ]of[ ](?=5|10)|[ ]on[ ](?=10\b))
        (?P<scale>{_NUMBER}) (?:[ ]stars?)?
      | (?P<percent>[ ]?%|[ ]per[ ]?cent)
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


ROLES = {phrase: tuple(map(Role, roles.split())) for phrase, roles in names_by_phrase(VOCABULARY["roles"]).items()}
FEELINGS = {
    phrase: (Role(role), float(stars))
    for role, by_stars in VOCABULARY["feelings"].items()
    for phrase, stars in names_by_phrase(by_stars).items()
}
EXCEPTIONS = phrases_by_name(VOCABULARY["exceptions"])
_KNOWN = ROLES.keys() | FEELINGS.keys() | EXCEPTIONS["kinds"]
# What "goes so hard" and "best film of 2024" can do without.
_PADDING = re.compile(r"(?:(?<=goes )|(?<=went ))(?:\w+ ){1,2}(?=hard\b)|(?:(?<=film)|(?<=movie)) of (?:19|20)\d\d")
_STAND_ANYWHERE = (Role.DEGREE, Role.FILM, Role.EACH)
OKAY_STARS = 3.0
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
    parts = list(_phrases_and_numbers(_PADDING.sub("", text)))
    for part, following in zip_longest(parts, parts[1:]):
        if isinstance(part, Verdict):
            if part.kind is Kind.BARE_NUMBER and last_word in EXCEPTIONS["before_an_age"] and "." not in text:
                may_be_age = True
            if last_word in EXCEPTIONS["before_a_number"] and roles[-1:] == [Role.ADJECTIVE]:
                roles.pop()
            roles.append(Role.SCORE if part.kind is Kind.SCORE else Role.NUMBER)
            verdicts.append(part)
        elif _lacks_its_subject(part, roles):
            return None
        elif part in FEELINGS:
            role, stars = FEELINGS[part]
            meant = _negated(part, stars) if Role.NOT in roles else stars
            roles.append(role)
            verdicts.append(Verdict(Kind.FEELING, None if is_guess else meant))
        elif part in ROLES:
            roles += (role for role in ROLES[part] if role is not Role.FILLER)
            is_guess |= part in EXCEPTIONS["guesses"] and EXCEPTIONS["looking_back"].isdisjoint(parts)
        elif not _only_colours(part, following, roles):
            return None
        last_word = part.split()[-1] if isinstance(part, str) else ""
    return Wording(
        roles=tuple(role for role in roles if role not in _STAND_ANYWHERE),
        verdict=_strongest(verdicts),
        of_films=Role.FILM in roles,
        of_several=Role.EACH in roles,
        ends_in_degree=roles[-1:] == [Role.DEGREE],
        may_be_age=may_be_age,
    )


def _strongest(verdicts: list[Verdict]) -> Verdict | None:
    """A number beats a feeling, and of two alike the later counts, unless they pull apart: "a beautiful mess"."""
    last = max(reversed(verdicts), key=lambda verdict: verdict.kind, default=None)
    is_mixed = last and last.kind is Kind.FEELING and not agree([verdict.stars for verdict in verdicts])
    return Verdict(Kind.FEELING, None) if is_mixed else last


def agree(feelings: Sequence[float | None]) -> bool:
    """Whether these stars are all clear, and all on the same side of okay."""
    return None not in feelings and len({(stars > OKAY_STARS, stars < OKAY_STARS) for stars in feelings if stars}) < 2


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


def _only_colours(word: str, following: str | Verdict | None, earlier: list[Role]) -> bool:
    """Whether a word with no role only adds to a feeling: "weirdly good", "a quiet masterpiece", "a great thriller"."""
    if word in EXCEPTIONS["kinds"] and Role.ADJECTIVE in earlier:
        return True
    if word in EXCEPTIONS["stress"] and (isinstance(following, Verdict) or (earlier and following in FEELINGS)):
        return True
    if word in EXCEPTIONS["hedges"] or not earlier or Role.NOT in earlier:
        return False
    is_adverb = word.endswith("ly") and (following in FEELINGS or following in ("a", "an", "so"))
    return is_adverb or (following in EXCEPTIONS["nouns"] and Role.IS in earlier)


def _lacks_its_subject(phrase: str, earlier: list[Role]) -> bool:
    return phrase in EXCEPTIONS["need_a_subject"] and Role.SELF not in earlier and Role.NOT not in earlier


def _negated(feeling: str, stars: float) -> float | None:
    """The stars for "not" and a feeling. Most are too vague: "didn't love it"."""
    if feeling in EXCEPTIONS["faint_praise"]:
        return OKAY_STARS
    if stars == LIKED_STARS or feeling in EXCEPTIONS["understated"]:
        return _DISLIKED_STARS
    return None
