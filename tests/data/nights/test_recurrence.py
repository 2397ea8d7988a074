from datetime import UTC, date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from data.nights.recurrence import Calendar, read_month, read_rule
from data.nights.when import ZoneNeededError
from engine.errors import UsherError

ZONE = "Europe/London"
NOW = datetime(2026, 3, 21, 15, tzinfo=UTC)  # a Saturday, a week before the clocks go forward


def starts(rule, n=3):
    calendar = Calendar(rule=rule)
    return [calendar.start_on(day).astimezone(ZoneInfo(ZONE)) for day in islice(calendar.unopened(NOW), n)]


@pytest.mark.parametrize(
    ("typed", "days", "at"),
    [
        ("every Friday 8pm", "03-27 04-03 04-10", "20:00"),
        ("Fridays at half past 7", "03-27 04-03 04-10", "19:30"),
        ("every friday night at 9", "03-27 04-03 04-10", "21:00"),
        ("weekly on Weds from 7-9pm", "03-25 04-01 04-08", "19:00"),
        ("every Saturday 2pm", "03-28 04-04 04-11", "14:00"),
        ("every Saturday midnight", "03-22 03-29 04-05", "00:00"),
        ("every other Sunday", "03-22 04-05 04-19", "20:00"),
        ("every other Saturday 2pm", "03-28 04-11 04-25", "14:00"),
        ("every second Sunday 6pm", "03-22 04-05 04-19", "18:00"),
        ("fortnightly on Monday starting 30 March", "03-30 04-13 04-27", "20:00"),
        ("every 3 weeks on Thursday 19:00", "03-26 04-16 05-07", "19:00"),
        ("Tuesdays and Fridays 8pm", "03-24 03-27 03-31", "20:00"),
        ("first Tuesday of the month", "04-07 05-05 06-02", "20:00"),
        ("last Friday of every month at 7", "03-27 04-24 05-29", "19:00"),
        ("2nd and 4th Monday", "03-23 04-13 04-27", "20:00"),
        ("first Sunday of every other month", "04-05 06-07 08-02", "20:00"),
    ],
)
def test_schedules_as_people_say_them(typed, days, at):
    rule = read_rule(typed, ZONE, NOW)
    assert [f"{start:%m-%d %H:%M}" for start in starts(rule)] == [f"{day} {at}" for day in days.split()]
    assert starts(read_rule(str(rule), ZONE, NOW, rule)) == starts(rule)


@pytest.mark.parametrize(
    "typed",
    [
        "often",
        "every day",
        "every month",
        "Friday monthly",
        "every Friday 25:00",
        "every 99 weeks on Friday",
        "every Friday except holidays",
    ],
)
def test_a_schedule_with_a_word_that_is_not_understood_is_refused(typed):
    with pytest.raises(UsherError, match="cannot read"):
        read_rule(typed, ZONE, NOW)


def test_a_zone_in_the_words_keeps_its_own_clock_changes():
    with pytest.raises(ZoneNeededError):
        read_rule("every Friday", None, NOW)
    assert [start.hour for start in starts(read_rule("every Friday 1pm New York", None, NOW), 2)] == [17, 18]


def test_a_new_time_of_day_keeps_the_weeks():
    rule = read_rule("every other Sunday", ZONE, NOW)
    later = read_rule("every other Sunday 6pm", ZONE, NOW + timedelta(days=4), rule)
    assert next(later.days(date(2026, 3, 25))) == date(2026, 4, 5)


def test_rounds_of_nights_that_are_close_together_do_not_overlap():
    calendar = Calendar(rule=read_rule("Fridays and Saturdays", ZONE, NOW))
    opens_at, closes_at = calendar.round_times(date(2026, 3, 28))
    assert calendar.start_on(date(2026, 3, 27)) < opens_at < closes_at < calendar.start_on(date(2026, 3, 28))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Thursday 8pm", "04-09 19:00"),
        ("Sunday 3pm", "04-12 14:00"),
        ("9pm", "04-10 20:00"),
        ("8 April 7pm", "04-08 18:00"),
    ],
)
def test_a_move_is_read_from_the_night_that_is_moved(typed, expected):
    calendar = Calendar(rule=read_rule("every Friday", ZONE, NOW))
    assert f"{calendar.read_move(date(2026, 4, 10), typed, NOW):%m-%d %H:%M}" == expected


@pytest.mark.parametrize(
    ("typed", "month"),
    [("October", "2026-10"), ("jan", "2027-01"), ("this month", "2026-03"), ("next month", "2026-04")],
)
def test_months(typed, month):
    assert read_month(typed, NOW.date()) == month


WORDS = [
    "every",
    "other",
    "first",
    "last",
    "friday",
    "sun",
    "month",
    "weeks",
    "0",
    "2",
    "31",
    "8pm",
    "from",
    "starting",
    "-",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=6))
def test_any_text_gives_nights_ahead_or_a_message(words):
    try:
        rule = read_rule(" ".join(words), ZONE, NOW)
    except UsherError:
        return
    first, second, third = starts(rule)
    assert NOW < first < second < third
