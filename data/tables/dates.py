"""Dates in any common spelling, as aware times. One without a time zone is taken as UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from data.tables.validation import AmbiguousFileError
from data.tables.values import number, quoted, whole

ORDERS = {"day-first": "Day first", "month-first": "Month first"}

_DAY_AND_MONTH = re.compile(
    r"(?P<first>\d{1,2})(?P<separator>[/.-]) ?(?P<second>\d{1,2})(?P=separator) ?(?:\d{4}|\d{2})(?!\d)", re.ASCII
)
# JavaScript's "GMT+0100 (Central European Time)". dateutil would take the sign the other way round, as POSIX does.
_ZONE_NAMES = re.compile(r"(?:GMT|UTC)(?=[+-]\d)| \(.*")
_LOOKS_LIKE_DATE = re.compile(
    r"\d{1,4}([/.-]) ?\d\d?\1 ?\d{1,4}|\b\d\d?(?:\D\D)?\W+\w{3,9}\W+\d{4}|\w{3} \d\d?\D{1,4}\d{4}"
)
_MONTHS = 12
_LONGEST_DATE = 60
_SPREADSHEET_DAYS = re.compile(r"\d{5}([.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_MIN_UNIX_TIME = 10**8  # anything less may be a date like 20240216
_MIN_UNIX_MILLISECONDS = 1000 * _MIN_UNIX_TIME
_EARLIEST_YEAR = 1870
_NO_YEAR = datetime(1, 1, 1, tzinfo=UTC)
_LANGUAGES = ["de", "fr", "es", "it", "pt", "nl", "sv", "pl", "tr", "ru", "ja", "zh", "ko"]
# Trying every language on text that is no date is slow, so a file gets only so many misses.
_MAX_MISSES = 25


def looks_like_date(text: str) -> bool:
    """A quick test for a day, a month and a year, which no bare number passes."""
    return _LOOKS_LIKE_DATE.search(text[:_LONGEST_DATE]) is not None


def is_day_first(dates: Iterable[str], other_dates: Iterable[str] = ()) -> bool:
    """Whether 01/02/2024 is in February, going by the file's other dates. Raises `AmbiguousFileError` if none tells."""
    in_figures = [found for text in dates if (found := _DAY_AND_MONTH.match(text))]
    example = next((found[0] for found in in_figures if _is_ambiguous(found)), None)
    if example is None:
        return True
    in_figures += [found for text in other_dates if (found := _DAY_AND_MONTH.match(text))]
    orders = {order for found in in_figures if (order := _shows_day_first(found)) is not None}
    if len(orders) != 1:
        question = f"Does the date {quoted(example)} start with the day or with the month?"
        raise AmbiguousFileError(question, "dates", ORDERS)
    return orders.pop()


def _is_ambiguous(date: re.Match[str]) -> bool:
    first, second = int(date["first"]), int(date["second"])
    return first != second and max(first, second) <= _MONTHS


def _shows_day_first(date: re.Match[str]) -> bool | None:
    """None where this date does not show the order."""
    if date["separator"] == ".":
        return True  # nobody writes the month first between dots
    first_is_day, second_is_day = int(date["first"]) > _MONTHS, int(date["second"]) > _MONTHS
    return None if first_is_day == second_is_day else first_is_day


class DateReader:
    """Reads the dates of one file."""

    def __init__(self, day_first: bool) -> None:
        self._day_first = day_first
        self._misses = 0
        self._read: dict[str, datetime | None] = {"": None}

    def __call__(self, text: str) -> datetime | None:
        if text not in self._read:
            self._read[text] = None
            with suppress(ValueError, ArithmeticError, OSError):
                moment = self._parse(_ZONE_NAMES.sub("", text[:_LONGEST_DATE]))
                if moment is not None and moment.year >= _EARLIEST_YEAR:
                    self._read[text] = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        return self._read[text]

    def _parse(self, text: str) -> datetime | None:
        if _SPREADSHEET_DAYS.fullmatch(text):
            return _SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", ".")))
        if (unix := whole(text) or number(text) or 0) >= _MIN_UNIX_TIME:
            return datetime.fromtimestamp(unix / 1000 if unix >= _MIN_UNIX_MILLISECONDS else unix, UTC)
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        with suppress(ValueError):
            day_first = self._day_first and bool(_DAY_AND_MONTH.match(text))
            # A zone's abbreviation can mean several zones, so only an offset counts.
            return parser.parse(text, default=_NO_YEAR, dayfirst=day_first, tzinfos=lambda _, offset: offset or 0)
        return self._in_another_language(text)

    def _in_another_language(self, text: str) -> datetime | None:
        if self._misses >= _MAX_MISSES or not (re.search(r"\d{4}", text) and re.search(r"[^\W\d]", text)):
            return None
        import dateparser  # slow to import, and seldom needed

        moment = dateparser.parse(text, languages=_LANGUAGES, settings={"STRICT_PARSING": True, "TIMEZONE": "UTC"})
        self._misses += moment is None
        return moment
