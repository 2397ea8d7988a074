"""Dates in any common spelling, as aware times. One without a time zone is taken as UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from data.tables.errors import AmbiguousFileError
from data.tables.values import number, quoted, whole

_DAY_AND_MONTH = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(?:\d{4}|\d{2})(?!\d)", re.ASCII)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_LEAST_UNIX_TIME = 10**8  # anything less may be a date like 20240216
_NO_YEAR = datetime(1, 1, 1, tzinfo=UTC)
_LANGUAGES = ["de", "fr", "es", "it", "pt", "nl", "sv", "pl", "tr", "ru", "ja", "zh", "ko"]
# Trying every language on text that is no date is slow, so a file gets only so many misses.
_MOST_MISSES = 25


def is_day_first(dates: Iterable[str], other_dates: Iterable[str] = ()) -> bool:
    """Whether 01/02/2024 is in February, going by the file's other dates. Raises `AmbiguousFileError` if none tells."""
    spelled = [found for text in dates if (found := _DAY_AND_MONTH.match(text))]
    unclear = [found[0] for found in spelled if found[1].lstrip("0") != found[3].lstrip("0") and _fits_both(found)]
    if not unclear:
        return True
    spelled += [found for text in other_dates if (found := _DAY_AND_MONTH.match(text))]
    # Nobody writes the month first between dots.
    orders = {found[2] == "." or int(found[1]) > 12 for found in spelled if found[2] == "." or not _fits_both(found)}
    if len(orders) != 1:
        question = f"Does the date {quoted(unclear[0])} start with the day or with the month?"
        raise AmbiguousFileError(question, "dates", {"day-first": "Day first", "month-first": "Month first"})
    return orders.pop()


def _fits_both(found: re.Match[str]) -> bool:
    return (int(found[1]) > 12) == (int(found[3]) > 12)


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
                moment = self._parse(text[:60])
                if moment is not None and moment.year >= 1870:
                    self._read[text] = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        return self._read[text]

    def _parse(self, text: str) -> datetime | None:
        if re.fullmatch(r"\d{5}([.,]\d+)?", text):
            return _SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", ".")))
        if (unix := whole(text) or number(text) or 0) >= _LEAST_UNIX_TIME:
            return datetime.fromtimestamp(unix / 1000 if unix >= 1000 * _LEAST_UNIX_TIME else unix, UTC)
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        with suppress(ValueError):
            day_first = self._day_first and bool(_DAY_AND_MONTH.match(text))
            # A zone's abbreviation can mean several zones, so only an offset counts.
            return parser.parse(text, default=_NO_YEAR, dayfirst=day_first, tzinfos=lambda _, offset: offset or 0)
        return self._in_another_language(text)

    def _in_another_language(self, text: str) -> datetime | None:
        if self._misses >= _MOST_MISSES or not (re.search(r"\d{4}", text) and re.search(r"[^\W\d]", text)):
            return None
        import dateparser  # slow to import, and seldom needed

        moment = dateparser.parse(text, languages=_LANGUAGES, settings={"STRICT_PARSING": True, "TIMEZONE": "UTC"})
        self._misses += moment is None
        return moment
