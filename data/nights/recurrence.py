"""When a club meets: the rule, as typed and as dates, and the calendar of its exceptions and themes.

The rule yields days, and only then is a day given its time in the club's zone, so 8pm stays 8pm when the clocks change.
"""

import calendar
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from dateutil import rrule
from pydantic import BaseModel

from data.nights.schedule import time_ahead
from data.nights.when import (
    DAY,
    WEEKDAYS,
    ZoneNeededError,
    find_clock,
    normalised,
    read_days,
    read_length,
    split_off_zone,
)
from engine.errors import UsherError

_NTH = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
_NTH_IN_FIGURES = {"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth"}
_EVERY_OTHER = ("other", "alternate", "fortnight", "fortnightly", "biweekly")
_FILLER = frozenset(
    (
        *("every", "each", "on", "at", "of", "the", "a", "in", "and", "&", "per", "once", "o'clock"),
        *(part + plural for part in ("night", "evening", "afternoon", "morning") for plural in ("", "s")),
    )
)
_MOST_APART = 12
_USUAL_TIME = time(20)
_EXAMPLES = "Try “every Friday 8pm”, “every other Sunday” or “first Tuesday of the month”."

USUAL_VOTE = timedelta(days=3)
_NOTICE = timedelta(days=1)
"""Between the result and the film."""
_MOST_OF_A_GAP = 0.75
"""A round takes at most this share of the time between two nights."""


class Rule(BaseModel, frozen=True):
    weekdays: tuple[int, ...]
    """Monday is 0."""
    nth: tuple[int, ...] = ()
    """Which of a month's, with -1 for the last. Empty for a rule that goes by weeks."""
    every: int = 1
    """In weeks or, with `nth`, months."""
    at: time
    past_midnight: bool = False
    zone: str
    first: date

    def days(self, since: date) -> Iterator[date]:
        weekdays = [rrule.weekday(day, nth) for day in self.weekdays for nth in self.nth or (None,)]
        start = datetime.combine(self.first, time())
        days = rrule.rrule(rrule.MONTHLY if self.nth else rrule.WEEKLY, start, self.every, byweekday=weekdays)
        return (day.date() for day in days.xafter(datetime.combine(since, time()), inc=True))

    def start_on(self, day: date) -> datetime:
        return datetime.combine(day + self.past_midnight * DAY, self.at, ZoneInfo(self.zone)).astimezone(UTC)

    def today(self, now: datetime) -> date:
        return now.astimezone(ZoneInfo(self.zone)).date()

    def __str__(self) -> str:
        names = " and ".join(WEEKDAYS[day].title() for day in self.weekdays)
        at = f"{names}{' night' if self.past_midnight else ''}"
        if self.nth:
            which = " and ".join(word for word, nth in _NTH.items() if nth in self.nth)
            months = {1: "the month", 2: "every other month"}.get(self.every, f"one month in {self.every}")
            return f"The {which} {at} of {months} at {self.at:%H:%M}"
        weeks = {1: "Every", 2: "Every other"}.get(self.every, f"Every {self.every} weeks on")
        return f"{weeks} {at} at {self.at:%H:%M}"


def read_rule(typed: str, zone: str | None, now: datetime, before: Rule | None = None) -> Rule:
    """Without a time it is that of the rule `before`, or 8pm. May be slow: use a thread."""
    words = normalised(typed)
    words, zone = split_off_zone(words) or (words, zone)
    # "From" also begins a range of times, which ends in no word.
    words, *starting = re.split(r" (?:starting(?: from)?|beginning|from(?=.*[a-z]{3})) ", words, maxsplit=1)
    words = re.sub(r"\b(\w+day)s\b", r"\1", words.replace("/", " and "))
    interval = re.search(r"\b(\d+) (?=weeks?\b|months?\b)", words)
    words = words.replace(interval[0], "", 1) if interval else words
    try:
        clock = find_clock(words)
        at = clock.time if clock else before.at if before else _USUAL_TIME
        weekdays, nth, every = _pattern(clock.other_words if clock else words, int(interval[1]) if interval else None)
        if zone is None:
            raise ZoneNeededError
        past_midnight = clock.is_past_midnight if clock else bool(before and before.past_midnight)
        today = now.astimezone(ZoneInfo(zone)).date()
        since = read_days(starting[0], today)[0] if starting else today - DAY
        if since > today + 366 * DAY:
            raise UsherError("Pick a start within the coming year.")
    except (ValueError, OverflowError):
        raise UsherError(f"I cannot read “{typed}” as a schedule. {_EXAMPLES}") from None
    rule = Rule(
        weekdays=weekdays, nth=nth, at=at, past_midnight=past_midnight, zone=zone, first=max(since, today - DAY)
    )
    # Another time of day must not swap the weeks of "every other Sunday".
    if before and not starting and (before.weekdays, before.nth, before.every) == (weekdays, nth, every):
        return rule.model_copy(update={"every": every, "first": before.first})
    first = next(day for day in rule.days(rule.first) if rule.start_on(day) > now)
    return rule.model_copy(update={"every": every, "first": first})


def _pattern(words: str, every: int | None) -> tuple[tuple[int, ...], tuple[int, ...], int]:
    """Weekdays, which of the month's, and the interval. Raises ValueError unless every word is understood."""
    said = {_NTH_IN_FIGURES.get(word, word) for word in words.split()} - _FILLER
    weekdays = tuple(number for number, name in enumerate(WEEKDAYS) if name in said)
    nth = tuple(number for word, number in _NTH.items() if word in said)
    by_month, by_week = said & {"month", "months", "monthly"}, said & {"week", "weeks", "weekly"}
    if not by_month and len(nth) == 1 and nth[0] > 1 and (by_week or re.search(r"\bevery (?:second|2nd)\b", words)):
        every, nth = max(nth), ()  # "every second Sunday"
    if every is None:
        every = 2 if said.intersection(_EVERY_OTHER) else 1
    unknown = said.difference(WEEKDAYS, _NTH, _EVERY_OTHER, by_month, by_week)
    if unknown or not weekdays or (by_month and not nth) or (by_week and nth) or not 1 <= every <= _MOST_APART:
        raise ValueError(words)
    return weekdays, nth, every


class Calendar(BaseModel):
    """Nights go by the day that the rule gives them, even when they are moved."""

    rule: Rule
    vote: timedelta = USUAL_VOTE
    opened: date = date.min
    """The latest day whose round has begun."""
    skipped: set[date] = set()
    moved: dict[date, datetime] = {}
    themes: dict[str, str] = {}
    """By day or by month, as 2026-10-30 or 2026-10."""

    def start_on(self, day: date) -> datetime:
        return self.moved.get(day) or self.rule.start_on(day)

    def theme_on(self, day: date) -> str:
        month = self.rule.today(self.moved[day]) if day in self.moved else day
        return self.themes.get(day.isoformat(), self.themes.get(f"{month:%Y-%m}", ""))

    def unopened(self, now: datetime) -> Iterator[date]:
        """The days of the nights ahead whose rounds have not begun, with those that are skipped."""
        since = min([self.rule.today(now) - DAY, *self.moved])
        return (day for day in self.rule.days(since) if day > self.opened and self.start_on(day) > now)

    def next_day(self, now: datetime) -> date:
        return next(day for day in self.unopened(now) if day not in self.skipped)

    def round_times(self, day: date) -> tuple[datetime, datetime]:
        """When choosing begins and ends."""
        days = self.rule.days(self.rule.first)
        gap = min(later - earlier for earlier, later in pairwise(next(days) for _ in range(2 * _MOST_APART)))
        scale = min(1, _MOST_OF_A_GAP * gap / (self.vote + _NOTICE))
        # On the wall clock, like the night itself.
        closes_at = self.start_on(day).astimezone(ZoneInfo(self.rule.zone)) - scale * _NOTICE
        return (closes_at - scale * self.vote).astimezone(UTC), closes_at.astimezone(UTC)

    def read_move(self, day: date, typed: str, now: datetime) -> datetime:
        """A weekday is the one nearest to the night, and a bare time is on the night's own day. May be slow."""
        zone, start = self.rule.zone, self.start_on(day)
        midnight = datetime.combine(self.rule.today(start), time(), ZoneInfo(zone))
        words = normalised(typed)
        words, _ = split_off_zone(words) or (words, zone)
        clock = find_clock(words)
        other = set(clock.other_words.split()) - _FILLER if clock else None
        if other is None or not other.issubset(WEEKDAYS):
            return time_ahead(typed, zone, now)
        return time_ahead(typed, zone, max(now, midnight - (3 if other else 0) * DAY))

    def forget_past(self, now: datetime) -> None:
        old = self.rule.today(now) - 7 * DAY
        self.moved = {day: start for day, start in self.moved.items() if start > now - 7 * DAY}
        self.skipped = {day for day in self.skipped if day >= old}
        self.themes = {key: theme for key, theme in self.themes.items() if key >= f"{min([old, *self.moved]):%Y-%m}"}


def read_vote_length(typed: str) -> timedelta:
    length = read_length(normalised(typed))
    if length is None or not timedelta(hours=1) <= length <= 21 * DAY:
        raise UsherError("Choosing can last from an hour to three weeks. Try “2 days”.")
    return length


def read_month(typed: str, today: date) -> str:
    """The next such month, as 2026-10."""
    words = normalised(typed).removeprefix("in ").removeprefix("all of ")
    months = [date(today.year + (today.month + n - 1) // 12, (today.month + n - 1) % 12 + 1, 1) for n in range(12)]
    for ahead, month in enumerate(months):
        name, relative = calendar.month_name[month.month].lower(), {0: "this month", 1: "next month"}.get(ahead)
        if words == relative or (len(words) >= 3 and name.startswith(words.removesuffix(f" {month.year}"))):
            return f"{month:%Y-%m}"
    raise UsherError(f"I cannot read “{typed}” as a month. Try “October” or “this month”.")
