"""Reads the years and the runtime that a wish allows: "from the 90s", "under two hours"."""

import re

from engine.conversation.vocabulary import VOCABULARY

_FIGURES: dict[str, str] = VOCABULARY["wishes"]["figures"]
_SPELT = re.compile(rf"\b(?:{'|'.join(_FIGURES)})\b")
_AT_MOST = "under|below|within|up to|at most|max|(?:no |not )?(?:less|shorter) than|(?:no|not) (?:longer|more) than"
RUNTIME = re.compile(
    # There is no filter for a shortest runtime, so "over two hours" must not pass for a longest.
    rf"(?:\b(?:{_AT_MOST}) |< ?|(?<!over )(?<!least )(?<!than )(?<!> )(?<!>)(?<!\d\.))\b"
    r"(?:(?P<hours>\d(?:\.\d+)?) ?(?:hours?|hrs?|h)(?: ?(?P<extra_minutes>\d\d)(?: ?m(?:in\w*)?)?)?"  # 1h 45m
    r"|(?P<minutes>\d{2,3}) ?(?:minutes?|mins?|m))\b"  # 100 minutes
    r"(?! or (?:more|longer|over)|\+| plus)(?: (?:or less|or under|max|tops))?"
)
_YEAR = r"(?:19|20)\d\d"
YEARS = re.compile(
    rf"\b(?:(?:between )?(?P<first>{_YEAR}) ?(?:-|to|and) ?(?P<last>{_YEAR})"  # 2005-2010
    r"|(?:(?P<side>after|since|before|pre|post|until)[ -](?:the )?)?"
    rf"(?:(?P<decade>(?:19|20)?\d0)'?s|(?P<year>{_YEAR})))\b"  # before the 90s, 1999
)
_FIRST_SHORT_DECADE = 1930
"""So "the 30s" are the 1930s, and "the 20s" the 2020s."""


def in_figures(text: str) -> str:
    """`text`, in lower case, as `RUNTIME` and `YEARS` read it."""
    return _SPELT.sub(lambda spelt: _FIGURES[spelt[0]], text.lower())


def minutes_of(runtime: re.Match[str]) -> int:
    if runtime["minutes"]:
        return int(runtime["minutes"])
    return int(60 * float(runtime["hours"])) + int(runtime["extra_minutes"] or 0)


def year_range(years: re.Match[str]) -> tuple[int | None, int | None]:
    """The first and the last year allowed. None is no limit."""
    if years["first"]:
        first, last = sorted((int(years["first"]), int(years["last"])))
    elif years["decade"]:
        first = _full_year(int(years["decade"]))
        last = first + 9
    else:
        first = last = int(years["year"])
    match years["side"]:
        case "after" | "post":
            return last + 1, None
        case "since":
            return first, None
        case "before" | "pre":
            return None, first - 1
        case "until":
            return None, last
        case _:
            return first, last


def _full_year(decade: int) -> int:
    if decade >= 100:
        return decade
    return 1900 + decade if 1900 + decade >= _FIRST_SHORT_DECADE else 2000 + decade
