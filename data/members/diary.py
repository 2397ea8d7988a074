"""The day of a viewing, as people type it."""

import re
from datetime import date, datetime, time, timedelta

from engine.errors import UsherError

_DAYS_AGO = {"": 0, "today": 0, "tonight": 0, "just now": 0, "yesterday": 1, "last night": 1}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_FILLER = re.compile(r"\b(?:on|the|this|last|night|evening|afternoon|morning)\b")
_IN_FIGURES = re.compile(r"(\d{1,2})[/.-](\d{1,2})(?:[/.-]\d{2,4})?")
_MONTHS = 12


def past_day(typed: str, today: date) -> date:
    """The latest day that the words can mean. Slow the first time, so call it in a thread."""
    phrase = " ".join(typed.lower().split())
    words = _FILLER.sub("", phrase).strip()
    if (ago := _DAYS_AGO.get(phrase, _DAYS_AGO.get(words))) is not None:
        return today - timedelta(days=ago)
    for weekday, name in enumerate(_WEEKDAYS):
        if words in (name, name[:3]):
            return today - timedelta(days=(today.weekday() - weekday) % 7 or (7 if "last" in phrase else 0))
    figures = _IN_FIGURES.fullmatch(words)
    if figures and int(figures[1]) != int(figures[2]) and max(int(figures[1]), int(figures[2])) <= _MONTHS:
        raise UsherError(f"“{typed}” could start with the day or with the month. Write the month in letters.")
    import dateparser  # slow to import

    now = datetime.combine(today, time.max)
    moment = dateparser.parse(
        words, languages=["en"], settings={"PREFER_DATES_FROM": "past", "RELATIVE_BASE": now, "REQUIRE_PARTS": ["day"]}
    )
    # "Last week" and "2019" name no one day, and none is made up.
    if moment is None or words.isdigit() or not re.search(r"\d|day", words):
        raise UsherError(f"I could not read “{typed}” as a day. Try: yesterday, last Friday, 3 March or 2024-03-03.")
    return moment.date()


def is_before_release(day: date, year: int | None) -> bool:
    """Such a day is a slip, or means another film of the same title."""
    return year is not None and day.year < year
