"""A club's steps: setting it up, opening each round, skipping, moving and pausing.

A round is a night with a `club_date`. Each function here needs the club's row held.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from data.nights import schedule
from data.nights.recurrence import Calendar, Rule
from data.nights.schedule import Timetable
from data.nights.when import DAY
from data.store import clubs, nights
from data.store.clubs import Club, Pause
from data.store.database import Connection
from data.store.nights import Method, Night
from engine.errors import UsherError
from engine.picks import Filters

UNANSWERED_ROUNDS = 3
DATES_AHEAD = 12
_LEAST_NOTICE = timedelta(minutes=2)
_DIGEST_TIME = time(10)


class NoClubError(UsherError):
    def __init__(self) -> None:
        super().__init__("This server has no club yet. Begin one with /club schedule, as in “every Friday 8pm”.")


@dataclass(frozen=True)
class Meeting:
    """A coming night of the club."""

    day: date
    starts_at: datetime
    theme: str
    skipped: bool = False
    night: Night | None = None
    """Once its round has begun."""


def calendar_of(club: Club) -> Calendar:
    return Calendar.model_validate_json(club.calendar)


async def existing(db: Connection, guild_id: int, *, hold: bool = False) -> Club:
    if (club := await clubs.read(db, guild_id, hold=hold)) is None:
        raise NoClubError
    return club


async def meetings(db: Connection, club: Club, now: datetime) -> list[Meeting]:
    """The rounds under way, and then the dates ahead."""
    calendar = calendar_of(club)
    begun = [
        Meeting(date.fromisoformat(night.club_date), night.starts_at, night.filters.about, night=night)
        for night in reversed(await nights.under_way(db, club.guild_id))
        if night.club_date and night.starts_at
    ]
    ahead = (
        Meeting(day, calendar.start_on(day), calendar.theme_on(day), day in calendar.skipped)
        for day in islice(calendar.unopened(now), DATES_AHEAD)
    )
    return [*begun, *ahead]


async def meeting_on(db: Connection, club: Club, day: date, now: datetime) -> Meeting:
    if found := next((meeting for meeting in await meetings(db, club, now) if meeting.day == day), None):
        return found
    raise UsherError("That night is no longer ahead. /club schedule shows those that are.")


async def change(db: Connection, club: Club, now: datetime, calendar: Calendar | None = None, **fields: Any) -> Club:
    """Save it, and have the timer look at the club again."""
    if calendar:
        calendar.forget_past(now)
        fields["calendar"] = calendar.model_dump_json()
    return await clubs.update(db, club, due_at=now, **fields)


async def set_up(
    db: Connection, club: Club, channel_id: int, method: Method | None, vote: timedelta | None, now: datetime
) -> Club:
    """What is None stays as it is."""
    calendar, fields = calendar_of(club), dict[str, Any](method=method or club.method)
    calendar.vote = vote or calendar.vote
    if channel_id != club.channel_id or (club.message_id is None and club.news is None):
        fields |= {"channel_id": channel_id, "message_id": None, "news": "card", "news_at": now}
    return await change(db, club, now, calendar, **fields)


async def set_rule(db: Connection, club: Club, rule: Rule, now: datetime) -> Club:
    """A round under way moves to the new rule's first night, unless its day still fits. Exceptions that fit stay."""
    calendar = calendar_of(club)
    if rule == calendar.rule:
        return club
    begun = [meeting for meeting in await meetings(db, club, now) if meeting.night and meeting.starts_at > now]
    calendar.rule = rule

    def fits(day: date) -> bool:
        return next(rule.days(day)) == day

    calendar.skipped = set(filter(fits, calendar.skipped))
    calendar.moved = {day: start for day, start in calendar.moved.items() if fits(day)}
    if not fits(calendar.opened) or begun:
        calendar.opened = date.min
    for meeting in begun:
        assert meeting.night is not None
        calendar.opened = day = calendar.next_day(now + _LEAST_NOTICE)
        night = await nights.update(db, meeting.night, club_date=day.isoformat())
        if calendar.start_on(day) != night.starts_at:
            await _move_round(db, night, calendar.start_on(day), now)
    return await change(db, club, now, calendar)


async def skip(db: Connection, club: Club, day: date, skipped: bool, now: datetime) -> Club:
    """Skipping a round that has begun calls it off. Its day stays in the calendar, so that it can be put back."""
    calendar, meeting = calendar_of(club), await meeting_on(db, club, day, now)
    calendar.skipped = calendar.skipped | {day} if skipped else calendar.skipped - {day}
    if skipped and meeting.night:
        await schedule.cancel(db, await nights.read(db, meeting.night.id, hold=True), now)
        if calendar.opened == day:
            calendar.opened = day - DAY
    return await change(db, club, now, calendar)


async def move(db: Connection, club: Club, day: date, starts_at: datetime, now: datetime) -> Club:
    calendar, meeting = calendar_of(club), await meeting_on(db, club, day, now)
    if starts_at < now + _LEAST_NOTICE:
        raise UsherError("That is too soon. Pick a later time.")
    others = [other for other in await meetings(db, club, now) if other.day != day and not other.skipped]
    if any((other.day < day) != (other.starts_at < starts_at) or other.starts_at == starts_at for other in others):
        raise UsherError("That is past another of the club's nights. Skip that one first, or pick a nearer time.")
    calendar.moved[day] = starts_at
    calendar.skipped.discard(day)
    if meeting.night:
        await _move_round(db, meeting.night, starts_at, now)
    return await change(db, club, now, calendar)


async def _move_round(db: Connection, night: Night, starts_at: datetime, now: datetime) -> None:
    night = await nights.read(db, night.id, hold=True)
    closes_at = schedule.default_close(starts_at, now) if night.stage == "voting" else night.closes_at
    await schedule.move(db, night, Timetable(closes_at, starts_at), now)


async def set_theme(db: Connection, club: Club, key: str, theme: str, now: datetime) -> list[Night]:
    """For a day or a month; an empty theme removes it. Returns the open rounds whose theme has changed."""
    calendar = calendar_of(club)
    calendar.themes.pop(key, None)
    if theme:
        calendar.themes[key] = theme
    await change(db, club, now, calendar)
    return [
        await nights.update(db, night, filters=replace(night.filters, about=calendar.theme_on(meeting.day)))
        for meeting in await meetings(db, club, now)
        if (night := meeting.night) and night.stage == "voting" and meeting.theme != calendar.theme_on(meeting.day)
    ]


async def pause(db: Connection, club: Club, why: Pause, now: datetime) -> Club:
    """The channel is told only when nobody asked for it."""
    news = {"news": "paused", "news_at": now} if why == "unanswered" else {}
    return await change(db, club, now, None, paused=why, **news)


async def resume(db: Connection, club: Club, now: datetime) -> Club:
    digest_at = club.digest_at and next_digest(club, now)
    return await change(db, club, now, paused=None, active_since=now, digest_at=digest_at)


def next_digest(club: Club, now: datetime) -> datetime:
    """Monday morning, in the club's zone."""
    rule = calendar_of(club).rule
    monday = (today := rule.today(now)) - today.weekday() * DAY
    times = (datetime.combine(monday + weeks * 7 * DAY, _DIGEST_TIME, ZoneInfo(rule.zone)) for weeks in (0, 1))
    return next(at for at in times if at > now).astimezone(UTC)


async def queue_digest(db: Connection, club: Club, now: datetime) -> None:
    """However many were missed, there is only one."""
    if club.digest_at and club.news is None:
        await clubs.update(db, club, news="digest", news_at=now, digest_at=next_digest(club, now))


def next_round(club: Club, now: datetime) -> tuple[date, datetime]:
    """Its day, and when it opens. A night whose time went by while the bot was down is passed over."""
    calendar = calendar_of(club)
    day = calendar.next_day(now + _LEAST_NOTICE)
    return day, calendar.round_times(day)[0]


def next_due(club: Club, now: datetime) -> datetime | None:
    if club.news:
        return club.news_at
    return None if club.paused else min(filter(None, (next_round(club, now)[1], club.digest_at)))


async def is_unanswered(db: Connection, club: Club) -> bool:
    """Whether nobody has voted, answered, chosen or rated in the last three rounds."""
    rounds = await nights.latest_rounds(db, club.guild_id, club.active_since, UNANSWERED_ROUNDS)
    return len(rounds) == UNANSWERED_ROUNDS and not await _anyone_answered(db, rounds)


async def _anyone_answered(db: Connection, rounds: Sequence[Night]) -> bool:
    """Whoever votes or chooses is also put down as going."""
    return any([await nights.answers(db, night.id) or await nights.ratings(db, night) for night in rounds])


async def open_round(db: Connection, club: Club, day: date, channel_id: int, now: datetime) -> Night:
    """A new night with an empty ballot, which is still to be posted."""
    calendar = calendar_of(club)
    starts_at, (_, closes_at) = calendar.start_on(day), calendar.round_times(day)
    # A round that opens late still leaves half of the time for choosing.
    closes_at = max(closes_at, schedule.default_close(starts_at, now))
    calendar.opened = day
    await change(db, club, now, calendar)
    return await nights.create(
        db,
        club.organiser_id,
        guild_id=club.guild_id,
        channel_id=channel_id,
        method=club.method,
        club_date=day.isoformat(),
        filters=Filters(about=calendar.theme_on(day)),
        closes_at=closes_at,
        starts_at=starts_at,
        nudge_at=schedule.nudge_time(closes_at, now),
        news="opened",
        news_at=now,
        due_at=now,
    )
