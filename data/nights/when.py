"""Parsing durations, days, time zones and times, as people type them."""

import functools
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo, available_timezones

from anyascii import anyascii

from engine.errors import UsherError

_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_ARTICLES = {
    **dict.fromkeys(("a", "an"), 1),
    **dict.fromkeys(("half", "half a", "half an", "a half"), 0.5),
    **dict.fromkeys(("quarter of an", "a quarter of an"), 0.25),
    **dict.fromkeys(("a couple", "a couple of"), 2),
}
_AMOUNT = rf"\d{{1,5}}(?:\.\d+)?|(?:{'|'.join(sorted(_ARTICLES, reverse=True))})(?= )"
_PART = rf"({_AMOUNT}) ?(min(?:ute)?s?|m|h(?:ou)?rs?|h|days?|d|weeks?|w)"

DAY = timedelta(days=1)

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AHEAD = {"today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2}
_FILLER = re.compile(
    r"\b(?:at|on|the|this|coming|in|from|around|until|till|night|evening|afternoon|morning|o'?clock)\b|@"
)

# Someone who says "EST" in July means New York's clock, so these lead to zones that follow summer time.
# Abbreviations that mean several things, such as IST, are left out.
_NICKNAMES = {
    "America/New_York": "et, est, edt, eastern, nyc, washington, boston",
    "America/Chicago": "ct, cst, cdt, central",
    "America/Denver": "mt, mst, mdt, mountain",
    "America/Los_Angeles": "pt, pst, pdt, pacific, san francisco, seattle",
    "Europe/London": "uk, bst, british",
    "Europe/Berlin": "cet, cest, central european, central europe",
    "Europe/Athens": "eet, eest, eastern european, eastern europe",
    "Europe/Lisbon": "western european",
    "Asia/Kolkata": "india, indian, delhi, new delhi, mumbai",
    "Asia/Shanghai": "china, beijing",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aest, aedt, australian eastern",
    "Pacific/Auckland": "nzst, nzdt, new zealand, wellington",
    "UTC": "utc, gmt, greenwich mean, coordinated universal",
}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(\d{1,2})(?::?([0-5]\d))?")
_ZONE_FILLER = re.compile(r" (?:standard|daylight|savings?|summer|time|zone|timezone|city)\b")

_ONE_TO_TWELVE = "one two three four five six seven eight nine ten eleven twelve"
_SPELLINGS = {
    **{word: str(number) for number, word in enumerate(_ONE_TO_TWELVE.split(), 1)},
    "fifteen": "15",
    "twenty": "20",
    "thirty": "30",
    **{name[:length]: name for name in WEEKDAYS for length in (3, 4, 5)},
    "weds": "wednesday",
    "noon": "12:00pm",
    "midday": "12:00pm",
    "midnight": "12:00am night",
    "tonite": "tonight",
    "tmr": "tomorrow",
    "tmrw": "tomorrow",
}
_NOISE = re.compile(r"[,!?()]|(?<=[\dm])-?ish\b|(?<=[a-z]{2})\.|\.$")
# As the time of a film, "5 to 8" is a range and not five minutes before eight.
_MINUTES_IN_WORDS = re.compile(
    r"\b(?:(half)(?: past)?|(?:a )?(quarter|(?:5|10|20|25)(?= past)) (past|to)) (\d{1,2})(?![\d:.])"
)
_SPACED_MINUTES = re.compile(r"(?:^|(?<=at )|(?<=day )|(?<=night )|(?<=morrow ))(\d{1,2}) ([0-5]\d)(?= ?[ap]\.?m\b|$)")
_CLOCK = r"(\d{1,2})((?:[:.]\d\d)?) ?(?:([ap])\.?m\b)?"
_FROM_TO = re.compile(rf"(?:from )?(?<![\d/.:-]){_CLOCK} ?(?:[-–—]|to|till|until) ?{_CLOCK}(?![\d/.:-])")

_WITH_AM_OR_PM = re.compile(r"(?<![\d/.:])(?P<hour>\d{1,2})(?:[:.]?(?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b\.?")
_WITH_SEPARATOR = re.compile(r"(?<![\d/.:])(?P<hour>\d{1,2})[:h](?P<minute>\d\d)?(?::00)?(?![\d/])")
# With nothing to mark it as a time, a number is one only where it cannot be a day of the month.
_BARE_NUMBER = re.compile(
    r"(?:^|(?<=at )|(?<=day )|(?<=night )|(?<=morrow )|(?<=evening ))"
    r"(?P<hour>\d{1,2})(?:\.?(?P<minute>\d\d))?"
    r"(?=$| o'?clock| tonight| today| tomorrow| on | in the | at night)"
)
_EVENING_HOUR = re.compile(r"(?:1[3-9]|2[0-3])h(?:\d\d)?")
"""20h30, as much of the world writes it, looks like a length."""

_NIGHT_ENDS_AT_HOUR = 5
_LONGEST_ZONE_IN_WORDS = 4
_HOLIDAYS_THAT_ARE_ISLANDS = ("christmas", "easter")
_EXAMPLES = "Try “Saturday 8pm”, “tomorrow 20:30” or “in 2 hours”."


def read_length(words: str) -> timedelta | None:
    """For "in 2 hours", "1h30" or "a day and 3 hours", in lower case. None for anything else."""
    words = re.sub(r"^(?:in|for) | from now$", "", words)
    words = re.sub(r"^(\d+ ?h)(\d\d)$", r"\1 \2m", words)
    words = re.sub(r"^(\d+) and a half ", r"\1.5 ", words)
    words = re.sub(r"\b(hour|day|week)(s?) and a half$", r"\1\2 and half \1", words)
    if not re.fullmatch(rf"(?:{_PART}(?: (?:and )?)?)+", words):
        return None
    total = timedelta()
    for amount, unit in re.findall(_PART, words):
        total += (_ARTICLES.get(amount) or float(amount)) * _UNITS[unit[0]]
    return total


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
    return next((number for number, name in enumerate(WEEKDAYS) if len(word) >= 3 and name.startswith(word)), None)


def _date(words: str, today: date) -> date:
    with suppress(ValueError):
        return date.fromisoformat(words)
    if (ordinal := re.fullmatch(r"(?:(\w+day) )?(\d{1,2})(?:st|nd|rd|th)", words)) and 1 <= int(ordinal[2]) <= 31:
        return next(day for ahead in range(62) if (day := today + ahead * DAY).day == int(ordinal[2]))
    import dateparser  # a second to import, and few times need it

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


def find_zone(typed: str) -> str:
    """The IANA name for a zone's own name, its city, a common abbreviation, or an offset from UTC."""
    key = _key(typed)
    if offset := _OFFSET.fullmatch(key):
        key = _zone_at(offset[1], int(offset[2]), int(offset[3] or 0))
    if zone := _zones().get(key):
        return zone
    raise UsherError(
        f"I do not know the time zone “{typed}”. Try the largest city on your clock, such as London or New York."
    )


def _zone_at(sign: str, hours: int, minutes: int) -> str:
    """The key of a zone at this offset. Only whole hours have zones of their own, so the rest go by a place."""
    if not minutes:
        return f"etc/gmt{'-' if sign == '+' else '+'}{hours}"  # these names count westwards
    wanted, year = int(f"{sign}1") * timedelta(hours=hours, minutes=minutes), datetime.now(UTC).year
    seasons = {
        name: sum(datetime(year, month, 1, tzinfo=ZoneInfo(name)).utcoffset() == wanted for month in (1, 7))
        for name in (*_NICKNAMES, *sorted(set(_zones().values())))
    }
    place = max(seasons, key=seasons.__getitem__)
    return _key(place) if seasons[place] else ""


def suggest_zones(typed: str) -> list[str]:
    key = _key(typed)
    if not key:
        return list(_NICKNAMES)
    names = sorted((name for name in _zones() if key in name), key=lambda name: (not name.startswith(key), len(name)))
    return list(dict.fromkeys(_zones()[name] for name in names))


def zone_label(zone: str) -> str:
    if offset := re.fullmatch(r"Etc/GMT([+-])(\d+)", zone):
        return f"UTC{'-' if offset[1] == '+' else '+'}{offset[2]}"
    return zone.removeprefix("Etc/").replace("_", " ")


def _key(name: str) -> str:
    return _ZONE_FILLER.sub("", " ".join(anyascii(name).lower().replace("_", " ").split()))


@functools.cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    return {
        **{_key(name.rpartition("/")[2]): name for name in names if not name.startswith("Etc/")},
        **{_key(name): name for name in names},
        **{nickname: zone for zone, nicknames in _NICKNAMES.items() for nickname in nicknames.split(", ")},
    }


class ZoneNeededError(UsherError):
    def __init__(self) -> None:
        super().__init__("I need this server's time zone to read that time.")


def read_time(typed: str, zone: str | None, now: datetime) -> datetime:
    """The next moment that fits, in UTC. A bare length of time counts from now. May be slow: use a thread."""
    words = normalised(typed)
    if words in ("now", "right now"):
        return now
    if stamp := re.fullmatch(r"<t:(\d{1,11})(?::\w)?>", words):
        return datetime.fromtimestamp(int(stamp[1]), UTC)
    if not _EVENING_HOUR.fullmatch(words) and (length := read_length(words)) is not None:
        return now + length
    words, zone = split_off_zone(words) or (words, zone)
    if (clock := find_clock(words)) is None:
        raise UsherError(f"I cannot find a time of day in “{typed}”. {_EXAMPLES}")
    if zone is None:
        raise ZoneNeededError
    try:
        moments = _moments(clock, now.astimezone(ZoneInfo(zone)))
    except ValueError:
        raise UsherError(f"I cannot read “{typed}” as a time. {_EXAMPLES}") from None
    if not (ahead := [moment for moment in moments if moment >= now]):
        raise UsherError(f"“{typed}” has already passed.")
    return ahead[0]


def normalised(typed: str) -> str:
    words = _NOISE.sub(" ", typed.lower().replace("’", "'")).split()
    return " ".join(_SPELLINGS.get(word, word) for word in words)


def split_off_zone(words: str) -> tuple[str, str] | None:
    """For "8pm EST": the rest of the words, and the zone that they end in."""
    parts = words.split()
    for start in range(max(1, len(parts) - _LONGEST_ZONE_IN_WORDS), len(parts)):
        ending = " ".join(parts[start:])
        if not ending[0].isdigit() and ending not in _HOLIDAYS_THAT_ARE_ISLANDS:
            with suppress(UsherError):
                return " ".join(parts[:start]), find_zone(ending)
    return None


@dataclass(frozen=True)
class Clock:
    """A time of day that was found among words."""

    match: re.Match[str]

    @property
    def time(self) -> time:
        """Raises ValueError for one such as 25:00."""
        return _time_of_day(self.match, self.match.string)

    @property
    def other_words(self) -> str:
        return f"{self.match.string[: self.match.start()]} {self.match.string[self.match.end() :]}"

    @property
    def is_past_midnight(self) -> bool:
        """As in "Saturday midnight" and "tonight at 1am", which end that day's evening."""
        return "night" in self.match.string and self.time.hour < _NIGHT_ENDS_AT_HOUR


def find_clock(words: str) -> Clock | None:
    """Of a range such as "8-10pm", the start."""
    words = _MINUTES_IN_WORDS.sub(_in_figures, words)
    words = _FROM_TO.sub(_start_of_range, _SPACED_MINUTES.sub(r"\1:\2", words))
    found = _WITH_AM_OR_PM.search(words) or _WITH_SEPARATOR.search(words) or _BARE_NUMBER.search(words)
    return Clock(found) if found else None


def _in_figures(spoken: re.Match[str]) -> str:
    half, amount, direction, hour = spoken.groups()
    minutes = 30 if half else 15 if amount == "quarter" else int(amount)
    return f"{int(hour) - 1 or 12}:{60 - minutes}" if direction == "to" else f"{hour}:{minutes:02}"


def _start_of_range(times: re.Match[str]) -> str:
    hour, minutes, half, last_hour, last_minutes, last_half = times.groups()
    # With nothing to mark them as times, "5-4" may be a date.
    if not (half or last_half or minutes or last_minutes or times.end() == len(times.string)):
        return times[0]
    if last_half and not half:
        crosses_twelve = int(hour) % 12 > int(last_hour) % 12
        half = {"a": "p", "p": "a"}[last_half] if crosses_twelve else last_half
    return f"{hour}:{minutes[1:] or '00'}{f'{half}m' if half else ''} "


def _moments(clock: Clock, local_now: datetime) -> list[datetime]:
    """What the words may mean, in order and in UTC."""
    today = local_now.date()
    days, past_midnight = read_days(clock.other_words, today), timedelta()
    if clock.is_past_midnight:
        past_midnight = DAY
        if local_now.hour < _NIGHT_ENDS_AT_HOUR:  # the evening may be the one still going on
            days = read_days(clock.other_words, today - DAY) + days
    return [datetime.combine(day + past_midnight, clock.time, local_now.tzinfo).astimezone(UTC) for day in days]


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
