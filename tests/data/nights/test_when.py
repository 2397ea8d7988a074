from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from data.nights.schedule import timetable
from data.nights.when import ZoneNeededError, find_zone, read_time, zone_label
from engine.errors import UsherError

ZONE = "Europe/London"
NOW = datetime(2026, 3, 21, 15, tzinfo=UTC)  # a Saturday, a week before the clocks go forward


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Saturday 8pm", "03-21 20:00"),
        ("saturday 2 PM", "03-28 14:00"),
        ("next Saturday 8pm", "03-28 20:00"),
        ("this Friday at 8", "03-27 20:00"),
        ("8:30pm on Tues", "03-24 20:30"),
        ("fri 7.30", "03-27 19:30"),
        ("Friday night at 9", "03-27 21:00"),
        ("thursday, 8 o'clock", "03-26 20:00"),
        ("sunday morning at 10", "03-22 10:00"),
        ("sunday noon", "03-22 12:00"),
        ("Saturday midnight", "03-22 00:00"),
        ("tonight 8", "03-21 20:00"),
        ("8 tonight", "03-21 20:00"),
        ("tonight at 1am", "03-22 01:00"),
        ("tonight at 12", "03-22 00:00"),
        ("tonight at 2", "03-22 02:00"),
        ("Friday night at 12", "03-28 00:00"),
        ("tomorrow at 12", "03-22 12:00"),
        ("tomorrow 9 at night", "03-22 21:00"),
        ("tmr eight pm", "03-22 20:00"),
        ("sat 8ish", "03-21 20:00"),
        ("8pm!", "03-21 20:00"),
        ("8pm (EST)", "03-22 00:00"),
        ("8pm New York", "03-22 00:00"),
        ("8pm Eastern time", "03-22 00:00"),
        ("six hours", "03-21 21:00"),
        ("twenty minutes", "03-21 15:20"),
        ("tomorrow 20:30", "03-22 20:30"),
        ("tomorrow 08:30", "03-22 08:30"),
        ("2pm", "03-22 14:00"),
        ("830 p.m.", "03-21 20:30"),
        ("20h30", "03-21 20:30"),
        ("8pm EST", "03-22 00:00"),
        ("Friday 8pm UTC+2", "03-27 18:00"),
        ("21 March 8pm", "03-21 20:00"),
        ("April 4th at 8pm", "04-04 20:00"),
        ("Saturday 4 April 8pm", "04-04 20:00"),
        ("25/4 8pm", "04-25 20:00"),
        ("2026-04-05 20:00", "04-05 20:00"),
        ("in 10 days at 8pm", "03-31 20:00"),
        ("in 2 hours", "03-21 17:00"),
        ("1h 30m", "03-21 16:30"),
        ("half an hour", "03-21 15:30"),
        ("2 days", "03-23 15:00"),
        ("Tues 8", "03-24 20:00"),
        ("Weds 8pm", "03-25 20:00"),
        ("thurs. 7", "03-26 19:00"),
        ("half past 8", "03-21 20:30"),
        ("Friday quarter to nine", "03-27 20:45"),
        ("ten past 8 pm", "03-21 20:10"),
        ("8 30 pm", "03-21 20:30"),
        ("tomorrow eight thirty", "03-22 20:30"),
        ("April 4 10 pm", "04-04 22:00"),
        ("Friday the 27th 8pm", "03-27 20:00"),
        ("the 8th at 8pm", "04-08 20:00"),
        ("Saturday 8-10pm", "03-21 20:00"),
        ("Sunday 11–1pm", "03-22 11:00"),
        ("Friday from 7:30 to 10", "03-27 19:30"),
        ("Friday 20:00-22:00", "03-27 20:00"),
        ("8pm-10pm tomorrow", "03-22 20:00"),
        ("in an hour and a half", "03-21 16:30"),
        ("two and a half hours", "03-21 17:30"),
        ("half hour", "03-21 15:30"),
        ("a quarter of an hour", "03-21 15:15"),
        ("5 min.", "03-21 15:05"),
        ("8pm Central European Summer Time", "03-21 19:00"),
        ("11pm UTC+5:30", "03-21 17:30"),
        ("<t:1774123200:F>", "03-21 20:00"),
    ],
)
def test_times_as_people_say_them(typed, expected):
    assert f"{read_time(typed, ZONE, NOW).astimezone(ZoneInfo(ZONE)):%Y %m-%d %H:%M}" == f"2026 {expected}"


@pytest.mark.parametrize(
    ("when", "vote", "message"),
    [
        ("Saturday", "", "time of day"),
        ("April 4", "", "time of day"),
        ("25:00", "", "cannot read"),
        ("someday 8pm", "", "cannot read"),
        ("Friday 4 April 8pm", "", "is a Saturday"),
        ("Friday the 8th 8pm", "", "is a Wednesday"),
        ("8pm Christmas", "", "cannot read"),
        ("today 2pm", "", "already passed"),
        ("5/4 8pm", "", "month as a word"),
        ("in 99999 weeks", "", "coming year"),
        ("<t:5:F>", "", "coming year"),
        ("8pm", "2 days", "after the film starts"),
        ("", "0 minutes", "at least a minute"),
    ],
)
def test_a_time_that_will_not_do_is_refused_with_the_reason(when, vote, message):
    with pytest.raises(UsherError, match=message):
        timetable(when, vote, ZONE, NOW)


@pytest.mark.parametrize(("when", "vote_hours"), [("", 1 / 6), ("now", 1 / 6), ("in 2 hours", 1), ("in 7 days", 144)])
def test_the_vote_has_a_sensible_length_by_default(when, vote_hours):
    assert timetable(when, "", None, NOW).closes_at == NOW + timedelta(hours=vote_hours)


def test_in_the_small_hours_tonight_is_the_night_that_has_begun():
    half_past_midnight = datetime(2026, 3, 22, 0, 30, tzinfo=UTC)
    assert read_time("tonight at 1am", ZONE, half_past_midnight) == half_past_midnight + timedelta(minutes=30)
    assert read_time("tonight at 8", ZONE, half_past_midnight) == datetime(2026, 3, 22, 20, tzinfo=UTC)
    assert read_time("midnight", ZONE, half_past_midnight) == datetime(2026, 3, 23, tzinfo=UTC)


@pytest.mark.parametrize("hours", [12, 18, 24])
def test_a_vote_of_so_many_h_is_a_length_and_no_time_of_day(hours):
    assert timetable("", f"{hours}h", ZONE, NOW).closes_at == NOW + timedelta(hours=hours)


def test_only_a_time_of_day_needs_the_zone():
    with pytest.raises(ZoneNeededError):
        read_time("8pm", None, NOW)


WORDS = ["in", "at", "next", "sat", "march", "8", "31", "99999", "0", "pm", "am", ":", "/", "h", "days", "utc+99", "²"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=5), st.sampled_from(["", " "]))
def test_any_text_gives_a_future_time_or_a_message(words, gap):
    try:
        times = timetable(gap.join(words), "", ZONE, NOW)
    except UsherError:
        return
    assert NOW < times.closes_at <= (times.starts_at or times.closes_at)


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("são paulo", "America/Sao Paulo"),
        ("Pacific Time", "America/Los Angeles"),
        ("GMT-5", "UTC-5"),
        ("utc", "UTC"),
        ("Eastern Standard Time", "America/New York"),
        ("Central European Time", "Europe/Berlin"),
        ("British Summer Time", "Europe/London"),
        ("New York City", "America/New York"),
        ("Mexico City", "America/Mexico City"),
        ("UTC+5:30", "Asia/Kolkata"),
        ("GMT+0545", "Asia/Kathmandu"),
    ],
)
def test_zones_by_city_nickname_or_offset(typed, label):
    assert zone_label(find_zone(typed)) == label
