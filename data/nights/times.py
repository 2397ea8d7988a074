"""Times and lengths of time, as people say them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from data.nights.zones import find_zone
from engine.errors import UsherError

_DAY = timedelta(days=1)
_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": _DAY, "w": 7 * _DAY}
_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10, "half an": 0.5}
_SPAN = rf"(\d{{1,5}}(?:\.\d+)?|(?:{'|'.join(_NUMBERS)})(?= )) ?(min(?:ute)?s?|m|h(?:ou)?rs?|h|days?|d|weeks?|w)"
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NEAR_DAYS = {"today": 0, "tonight": 0, "tonite": 0, "tomorrow": 1, "tmrw": 1, "day after tomorrow": 2}
_FILLER = re.compile(r"\b(?:at|on|the|this|coming|in|around|until|till|night|evening|afternoon|morning|o'?clock)\b|@")
_NAMED_CLOCKS = {"noon": "12:00pm", "midday": "12:00pm", "midnight": "12:00am"}
_CLOCKS = tuple(
    re.compile(pattern)
    for pattern in (
        r"(?<![\d/.:])(?P<hour>\d{1,2})(?:[:.]?(?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b\.?",
        r"(?<![\d/.:])(?P<hour>\d{1,2})[:h](?P<minute>\d\d)?(?::00)?(?P<half>)(?![\d/])",
        # With nothing to mark it as a time, a number is one only where it cannot be a day of the month.
        r"(?:^|(?<=at )|(?<=day )|(?<=night )|(?<=morrow )|(?<=evening )|(?<=\b(?:mon|tue|wed|thu|fri|sat|sun) ))"
        r"(?P<hour>\d{1,2})(?:\.?(?P<minute>\d\d))?(?P<half>)(?=$| o'?clock| tonight| today| tomorrow| on | in the )",
    )
)
_EXAMPLES = "Try “Saturday 8pm”, “tomorrow 20:30” or “in 2 hours”."


class ZoneNeededError(UsherError):
    def __init__(self) -> None:
        super().__init__("I need this server's time zone to read that time.")


def read_time(typed: str, zone: str | None, now: datetime) -> datetime:
    """The next moment that fits, in UTC. A bare length of time counts from now. May be slow: use a thread."""
    words = " ".join(typed.lower().replace("’", "'").replace(",", " ").split())
    if words in ("now", "right now"):
        return now
    if stamp := re.fullmatch(r"<t:(\d{1,11})(?::\w)?>", words):
        return datetime.fromtimestamp(int(stamp[1]), UTC)
    if (length := _length(words)) is not None:
        return now + length
    words, zone = _own_zone(words) or (words, zone)
    words = re.sub(rf"\b({'|'.join(_NAMED_CLOCKS)})\b", lambda name: _NAMED_CLOCKS[name[0]], words)
    found = next(filter(None, (pattern.search(words) for pattern in _CLOCKS)), None)
    if found is None:
        raise UsherError(f"I cannot find a time of day in “{typed}”. {_EXAMPLES}")
    if zone is None:
        raise ZoneNeededError
    local = now.astimezone(ZoneInfo(zone))
    try:
        clock = _clock(found, morning="morning" in words)
        days = _days(f"{words[: found.start()]} {words[found.end() :]}", local.date())
    except ValueError:
        raise UsherError(f"I cannot read “{typed}” as a time. {_EXAMPLES}") from None
    # "Saturday midnight" and "tonight at 1am" belong to that day's evening.
    late = _DAY if clock.hour < 5 and ("night" in typed.lower()) else timedelta()
    moments = (datetime.combine(day + late, clock, local.tzinfo).astimezone(UTC) for day in days)
    if (moment := next((moment for moment in moments if moment >= now), None)) is None:
        raise UsherError(f"“{typed}” has already passed.")
    return moment


def _length(words: str) -> timedelta | None:
    if re.fullmatch(r"(?:1[3-9]|2[0-3])h(?:\d\d)?", words):
        return None  # an evening hour, as much of the world writes it
    words = re.sub(r"^(\d+ ?h)(\d\d)$", r"\1 \2m", re.sub(r"^(?:in|for) | from now$", "", words))
    if not re.fullmatch(rf"(?:{_SPAN}(?: (?:and )?)?)+", words):
        return None
    spans = re.findall(_SPAN, words)
    return sum(((_NUMBERS.get(amount) or float(amount)) * _UNITS[unit[0]] for amount, unit in spans), timedelta())


def _own_zone(words: str) -> tuple[str, str] | None:
    """For "8pm EST": the rest of the words, and the zone that they end in."""
    rest, _, last = words.rpartition(" ")
    with suppress(UsherError):
        if rest and not last[0].isdigit():
            return rest, find_zone(last)
    return None


def _clock(found: re.Match[str], *, morning: bool) -> time:
    hour, half = int(found["hour"]), found["half"]
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    elif half == "a":
        raise ValueError(found[0])
    elif 1 <= hour <= 11 and not morning and not found["hour"].startswith("0"):
        hour += 12  # films are for the evening
    return time(hour, int(found["minute"] or 0))


def _days(words: str, today: date) -> list[date]:
    """The days that the words may mean, in order."""
    words = " ".join(_FILLER.sub(" ", words).split())
    if not words:
        return [today, today + _DAY]
    if words in _NEAR_DAYS:
        return [today + _NEAR_DAYS[words] * _DAY]
    if (length := _length(words)) is not None:
        return [today + length]
    name = words.removeprefix("next ").rstrip(".")
    for number, weekday in enumerate(_WEEKDAYS):
        if len(name) >= 3 and weekday.startswith(name):
            first = today + words.startswith("next ") * _DAY
            day = first + (number - first.weekday()) % 7 * _DAY
            return [day, day + 7 * _DAY]
    return [_date(words, today)]


def _date(words: str, today: date) -> date:
    import dateparser  # a second to import, and few times need it

    with suppress(ValueError):
        return date.fromisoformat(words)
    # From yesterday, as dateparser takes today's date for next year's.
    base = datetime.combine(today - _DAY, time(12))
    readings = {
        reading.date()
        for order in ("DMY", "MDY")
        if (
            reading := dateparser.parse(
                words,
                languages=["en"],
                settings={
                    "RELATIVE_BASE": base,
                    "PREFER_DATES_FROM": "future",
                    "DATE_ORDER": order,
                    "REQUIRE_PARTS": ["day", "month"],
                    "PARSERS": ["absolute-time"],
                },
            )
        )
    }
    if len(readings) > 1:
        raise UsherError(f"“{words}” is a different day in different countries. Write the month as a word.")
    if not readings:
        raise ValueError(words)
    return readings.pop()
