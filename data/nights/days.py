"""Days, as people name them."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from data.nights.lengths import read_length
from engine.errors import UsherError

DAY = timedelta(days=1)

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AHEAD = {"today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2}
_FILLER = re.compile(r"\b(?:at|on|the|this|coming|in|around|until|till|night|evening|afternoon|morning|o'?clock)\b|@")


def read_days(words: str, today: date) -> list[date]:
    """The days that the lower-case words may mean, in order. Raises ValueError if they name none."""
    words = " ".join(_FILLER.sub(" ", words).split())
    if not words:
        return [today, today + DAY]
    if words in _DAYS_AHEAD:
        return [today + _DAYS_AHEAD[words] * DAY]
    if (length := read_length(words)) is not None:
        return [today + length]
    if (weekday := _weekday(words.removeprefix("next "))) is not None:
        earliest = today + DAY if words.startswith("next ") else today
        day = earliest + (weekday - earliest.weekday()) % 7 * DAY
        return [day, day + 7 * DAY]
    day = _date(words, today)
    if any(_weekday(word) not in (None, day.weekday()) for word in words.split()):
        raise UsherError(f"{day.day} {day:%B %Y} is a {day:%A}. Check the date, or leave the weekday out.")
    return [day]


def _weekday(word: str) -> int | None:
    """Monday is 0. Three letters are enough."""
    word = word.rstrip(".")
    return next((number for number, name in enumerate(_WEEKDAYS) if len(word) >= 3 and name.startswith(word)), None)


def _date(words: str, today: date) -> date:
    import dateparser  # a second to import, and few times need it

    with suppress(ValueError):
        return date.fromisoformat(words)
    readings = set()
    for order in ("DMY", "MDY"):
        reading = dateparser.parse(
            words,
            languages=["en"],
            settings={
                # From yesterday, as dateparser takes today's date for next year's.
                "RELATIVE_BASE": datetime.combine(today - DAY, time(12)),
                "PREFER_DATES_FROM": "future",
                "DATE_ORDER": order,
                "REQUIRE_PARTS": ["day", "month"],
                "PARSERS": ["absolute-time"],
            },
        )
        if reading:
            readings.add(reading.date())
    if len(readings) > 1:
        raise UsherError(f"“{words}” is a different day in different countries. Write the month as a word.")
    if not readings:
        raise ValueError(words)
    return readings.pop()
