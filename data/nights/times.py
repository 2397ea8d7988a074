"""Moments, as people say them: a time of day, with perhaps a day and a zone, or a length of time from now."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from data.nights.days import DAY, read_days
from data.nights.lengths import read_length
from data.nights.zones import find_zone
from engine.errors import UsherError

_ONE_TO_TWELVE = "one two three four five six seven eight nine ten eleven twelve"
_SPELLINGS = {
    **{word: str(number) for number, word in enumerate(_ONE_TO_TWELVE.split(), 1)},
    "fifteen": "15",
    "twenty": "20",
    "thirty": "30",
    "noon": "12:00pm",
    "midday": "12:00pm",
    "midnight": "12:00am night",
    "tonite": "tonight",
    "tmr": "tomorrow",
    "tmrw": "tomorrow",
}
_NOISE = re.compile(r"[,!?()]|(?<=[\dm])-?ish\b")

_WITH_AM_OR_PM = re.compile(r"(?<![\d/.:])(?P<hour>\d{1,2})(?:[:.]?(?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b\.?")
_WITH_SEPARATOR = re.compile(r"(?<![\d/.:])(?P<hour>\d{1,2})[:h](?P<minute>\d\d)?(?::00)?(?![\d/])")
# With nothing to mark it as a time, a number is one only where it cannot be a day of the month.
_BARE_NUMBER = re.compile(
    r"(?:^|(?<=at )|(?<=day )|(?<=night )|(?<=morrow )|(?<=evening )|(?<=\b(?:mon|tue|wed|thu|fri|sat|sun) ))"
    r"(?P<hour>\d{1,2})(?:\.?(?P<minute>\d\d))?"
    r"(?=$| o'?clock| tonight| today| tomorrow| on | in the | at night)"
)
_EVENING_HOUR = re.compile(r"(?:1[3-9]|2[0-3])h(?:\d\d)?")
"""20h30, as much of the world writes it, looks like a length."""

_NIGHT_ENDS_AT_HOUR = 5
_LONGEST_ZONE_IN_WORDS = 3
_HOLIDAYS_THAT_ARE_ISLANDS = ("christmas", "easter")
_EXAMPLES = "Try “Saturday 8pm”, “tomorrow 20:30” or “in 2 hours”."


class ZoneNeededError(UsherError):
    def __init__(self) -> None:
        super().__init__("I need this server's time zone to read that time.")


def read_time(typed: str, zone: str | None, now: datetime) -> datetime:
    """The next moment that fits, in UTC. A bare length of time counts from now. May be slow: use a thread."""
    words = _normalised(typed)
    if words in ("now", "right now"):
        return now
    if stamp := re.fullmatch(r"<t:(\d{1,11})(?::\w)?>", words):
        return datetime.fromtimestamp(int(stamp[1]), UTC)
    if not _EVENING_HOUR.fullmatch(words) and (length := read_length(words)) is not None:
        return now + length
    words, zone = _split_off_zone(words) or (words, zone)
    clock = _WITH_AM_OR_PM.search(words) or _WITH_SEPARATOR.search(words) or _BARE_NUMBER.search(words)
    if clock is None:
        raise UsherError(f"I cannot find a time of day in “{typed}”. {_EXAMPLES}")
    if zone is None:
        raise ZoneNeededError
    try:
        moments = _moments(words, clock, now.astimezone(ZoneInfo(zone)))
    except ValueError:
        raise UsherError(f"I cannot read “{typed}” as a time. {_EXAMPLES}") from None
    if not (ahead := [moment for moment in moments if moment >= now]):
        raise UsherError(f"“{typed}” has already passed.")
    return ahead[0]


def _normalised(typed: str) -> str:
    words = _NOISE.sub(" ", typed.lower().replace("’", "'")).split()
    return " ".join(_SPELLINGS.get(word, word) for word in words)


def _split_off_zone(words: str) -> tuple[str, str] | None:
    """For "8pm EST": the rest of the words, and the zone that they end in."""
    parts = words.split()
    for start in range(max(1, len(parts) - _LONGEST_ZONE_IN_WORDS), len(parts)):
        ending = " ".join(parts[start:])
        if not ending[0].isdigit() and ending not in _HOLIDAYS_THAT_ARE_ISLANDS:
            with suppress(UsherError):
                return " ".join(parts[:start]), find_zone(ending)
    return None


def _moments(words: str, clock: re.Match[str], local_now: datetime) -> list[datetime]:
    """What the words may mean, in order and in UTC. `clock` is where they give the time of day."""
    time_of_day, today = _time_of_day(clock, words), local_now.date()
    day_words = f"{words[: clock.start()]} {words[clock.end() :]}"
    days, past_midnight = read_days(day_words, today), timedelta()
    # "Saturday midnight" and "tonight at 1am" end that day's evening, which may be the one still going on.
    if "night" in words and time_of_day.hour < _NIGHT_ENDS_AT_HOUR:
        past_midnight = DAY
        if local_now.hour < _NIGHT_ENDS_AT_HOUR:
            days = read_days(day_words, today - DAY) + days
    return [datetime.combine(day + past_midnight, time_of_day, local_now.tzinfo).astimezone(UTC) for day in days]


def _time_of_day(clock: re.Match[str], words: str) -> time:
    hour, half = int(clock["hour"]), clock.groupdict().get("half")
    if half == "a" and hour > 12:
        raise ValueError(clock[0])
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    elif "night" in words and hour <= 12 and hour % 12 < _NIGHT_ENDS_AT_HOUR:
        hour %= 12
    elif 1 <= hour <= 11 and "morning" not in words and not clock["hour"].startswith("0"):
        hour += 12  # films are for the evening
    return time(hour, int(clock["minute"] or 0))
