"""Ratings on any scale as stars out of five."""

import re
import statistics
from collections.abc import Iterable

from data.tables.validation import AmbiguousFileError, BadRowError
from data.tables.values import is_blank, number, quoted
from engine.picks import MAX_STARS, MIN_STARS

_STAR_SIGNS = re.compile(r"(?P<full>[★⭐*]{0,5})(?P<half>½|1/2)?☆*")
_WITH_SCALE = re.compile(r"(?P<value>.+?) ?(?:(?:/|out of) ?(?P<scale>4|5|10|20|100)|(?P<percent>%))")
_WITH_UNIT = re.compile(r" ?(?:stars?|[★⭐])$")
_SCALE_IN_NAME = re.compile(
    r"(?:/|\b(?:out ?of|of|max|sur|von|sobre|de|su)|(?<!\d)(?:0[.,]5|[01]) ?(?:-|–|to|bis|à|a)) ?(\d{1,3})(?!\d)"
    r"|(?<![\d.,])(5|10|20|100)(?!\d)"
)
# People rate most films in the upper half of a scale, so a few values there prove little: they may be slips.
_CONVINCING_SHARE = 0.25


def _parse(text: str) -> tuple[float | None, int | None]:
    """The number in a cell, and the scale if the cell itself states one: "8/10", "80%", "★★★½"."""
    if (value := number(text)) is not None:
        return value, None
    text = text[:40].lower().replace("\N{VARIATION SELECTOR-16}", "")
    if text and (signs := _STAR_SIGNS.fullmatch(text)):
        return len(signs["full"]) + (0.5 if signs["half"] else 0), 5
    text = _WITH_UNIT.sub("", text).replace(" ½", ".5").replace("½", ".5")
    if stated := _WITH_SCALE.fullmatch(text):
        return number(stated["value"]), int(stated["scale"] or 100)
    return number(text), None


def is_rating(text: str) -> bool:
    value, _ = _parse(text)
    return value is not None and 0 <= value <= 100


def states_scale(text: str) -> bool:
    return is_rating(text) and _parse(text)[1] is not None


def scale_named_by(name: str) -> int | None:
    """The scale in a column's name: "Rating (out of 10)", "Score 0-100", "Note /20", "Ratings10" or "Score %"."""
    if found := _SCALE_IN_NAME.search(name.lower().replace("_", " ")):
        scale = int(found[1] or found[2])
        return scale if 3 <= scale <= 100 else None
    return 100 if "%" in name or "percent" in name.lower() else None


def bare_numbers(cells: Iterable[str]) -> list[float]:
    """The ratings whose scale is not stated beside them."""
    return [value for value, scale in map(_parse, cells) if value is not None and value > 0 and scale is None]


def infer_scale(values: list[float]) -> int:
    """What the ratings are out of. Raises `AmbiguousFileError` where they fit two scales about as well."""
    values = [value for value in values if value <= 100]  # anything higher is a bad row on every scale
    if values and statistics.median_low(values) > 10:
        if max(values) <= 20:
            raise _ambiguous(f"The highest rating is {max(values):g}.", 20, 100)
        return 100
    if values and max(values) <= 1 and any(value * 2 % 1 for value in values):
        raise _ambiguous("No rating is above 1.", 1, 5)
    above_five = [value for value in values if 5 < value <= 10]
    if above_five and len(above_five) < _CONVINCING_SHARE * len(values):
        raise _ambiguous(f"Most ratings are 5 or less, but they go up to {max(above_five):g}.", 5, 10)
    return 10 if above_five else 5


def stars(text: str, out_of: int, *, zero_is_lowest: bool = False) -> float | None:
    """Stars from 0.5 to 5, not rounded, or None for a cell that holds no rating."""
    if is_blank(text):
        return None
    value, stated = _parse(text)
    out_of = stated or out_of
    if value is None:
        raise BadRowError(f"the rating {quoted(text)} is not a number")
    if value == 0 and not zero_is_lowest:
        raise BadRowError("a rating of 0 could mean unrated or awful")
    if not 0 <= value <= out_of:
        raise BadRowError(f"the rating {quoted(text)} is not on a scale up to {out_of}")
    return max(MIN_STARS, value * MAX_STARS / out_of)


def _ambiguous(cause: str, *scales: int) -> AmbiguousFileError:
    question = f"{cause} Are the ratings out of {scales[0]} or out of {scales[1]}?"
    return AmbiguousFileError(question, "scale", {str(scale): f"Out of {scale}" for scale in scales})
