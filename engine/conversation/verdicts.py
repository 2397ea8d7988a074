"""What somebody made of a film, and the ways to write that as a number."""

import math
import re
from dataclasses import dataclass
from enum import IntEnum

from engine.picks import MAX_STARS, MIN_STARS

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
