"""A night's times, from what the organiser typed, and its steps from one stage to the next.

voting → planned → reminded → watched, or voting → unvoted, or cancelled from any of them. A step records in the same
commit what the channel must be told, so that a restart neither loses an announcement nor repeats a step.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from data.nights import queue
from data.nights.when import read_time
from data.store import members, nights
from data.store.database import Connection
from data.store.nights import Announcement, Decider, Method, Night, Stage
from engine.errors import UsherError
from engine.picks import Filters

_QUICK_VOTE = timedelta(minutes=10)
_SHORTEST_VOTE = timedelta(minutes=1)
_LONGEST_NOTICE = timedelta(days=1)
_FURTHEST_AHEAD = timedelta(days=366)

REMINDER_LEAD = timedelta(minutes=30)
_NUDGE_LEAD = timedelta(hours=3)
_USUAL_MINUTES = 120

AWAITING_FILM: tuple[Stage, ...] = ("planned", "reminded")
"""The stages in which the film is chosen and not yet watched."""


@dataclass(frozen=True)
class Timetable:
    closes_at: datetime
    starts_at: datetime | None


def timetable(when: str, vote: str, zone: str | None, now: datetime, night: Night | None = None) -> Timetable:
    """From the typed start and the typed end of the vote. A blank keeps what `night` has, or gets a default."""
    starts_at = night.starts_at if night else None
    if when.strip():
        starts_at = time_ahead(when, zone, now)
    if night and night.film_id is not None:
        return Timetable(night.closes_at, starts_at)
    if starts_at and starts_at < now + _SHORTEST_VOTE:
        starts_at = None
    if vote.strip():
        return Timetable(_typed_close(vote.strip(), starts_at, zone, now), starts_at)
    if night and night.stage == "voting" and (starts_at is None or night.closes_at <= starts_at):
        return Timetable(night.closes_at, starts_at)
    return Timetable(default_close(starts_at, now), starts_at)


def _typed_close(vote: str, starts_at: datetime | None, zone: str | None, now: datetime) -> datetime:
    # Asked how long, people mean minutes by "18" and hours by "18h". As a start, either is a time of day.
    if length := re.fullmatch(r"(\d+)(h?)", vote.lower()):
        vote = f"{length[1]} {'hours' if length[2] else 'minutes'}"
    closes_at = time_ahead(vote, zone, now)
    if closes_at < now + _SHORTEST_VOTE:
        raise UsherError("A vote needs at least a minute.")
    if starts_at and closes_at > starts_at:
        raise UsherError("The vote would close after the film starts. Shorten it, or start later.")
    return closes_at


def default_close(starts_at: datetime | None, now: datetime) -> datetime:
    """Half the time is for voting and half for finding the film, though a day is plenty for that."""
    if starts_at is None:
        return now + _QUICK_VOTE
    return max(starts_at - min((starts_at - now) / 2, _LONGEST_NOTICE), now + _SHORTEST_VOTE)


def time_ahead(typed: str, zone: str | None, now: datetime) -> datetime:
    try:
        moment = read_time(typed, zone, now)
    except OverflowError:
        moment = datetime.max.replace(tzinfo=now.tzinfo)
    if not now <= moment <= now + _FURTHEST_AHEAD:
        raise UsherError("Pick a time within the coming year.")
    return moment


def nudge_time(closes_at: datetime, now: datetime) -> datetime | None:
    """A short vote needs no nudge."""
    return closes_at - _NUDGE_LEAD if closes_at - now >= 2 * _NUDGE_LEAD else None


def is_missed(night: Night, now: datetime) -> bool:
    """Whether a club's night went by with no film chosen, as the bot was down. Nobody wants it at a random hour."""
    undecided_round = night.club_date is not None and night.stage == "voting"
    return undecided_round and night.starts_at is not None and now > night.starts_at + REMINDER_LEAD


def ends_at(starts_at: datetime, minutes: int | None) -> datetime:
    return starts_at + timedelta(minutes=minutes or _USUAL_MINUTES)


def next_due(night: Night, minutes: int | None) -> datetime | None:
    """When something next has to happen, given the film's runtime."""
    if night.news:
        return night.news_at
    if night.stage == "voting":
        return night.nudge_at or night.closes_at
    if night.starts_at and night.stage == "planned":
        return night.starts_at - REMINDER_LEAD
    if night.starts_at and night.stage == "reminded":
        return ends_at(night.starts_at, minutes)
    return None


async def open_vote(
    db: Connection,
    organiser_id: int,
    now: datetime,
    *,
    guild_id: int,
    channel_id: int,
    group_id: int | None,
    times: Timetable,
    guests: Collection[int],
    filters: Filters,
    method: Method,
) -> Night:
    """A new night with an empty ballot. The organiser is coming, and so are `guests`."""
    await _must_be_only_vote(db, guild_id, channel_id)
    night = await nights.create(
        db,
        organiser_id,
        guild_id=guild_id,
        channel_id=channel_id,
        group_id=group_id,
        filters=filters,
        method=method,
        closes_at=times.closes_at,
        starts_at=times.starts_at,
        news_at=now,
        due_at=times.closes_at,
    )
    await nights.add_guests(db, night.id, {organiser_id, *guests})
    return night


async def decide(db: Connection, night: Night, winner: tuple[int, Decider] | None, now: datetime) -> Night:
    if winner is None:
        return await _step(db, night, "unvoted", "result", now)
    # If the start went by while the bot was down, nobody knew what to watch, so it starts now.
    starts_at = max(night.starts_at or now, now)
    (film_id, decided_by), stage = winner, _stage_before(starts_at, now)
    chosen = {"film_id": film_id, "decided_by": decided_by, "picker_name": await queue.credit(db, night, film_id, now)}
    night = await _step(db, night, stage, "result", now, starts_at=starts_at, **chosen)
    await queue.keep_runners_up(db, night, now)
    return night


async def pass_time(db: Connection, night: Night, minutes: int | None, now: datetime) -> Night:
    """Nudge, remind, or ask for ratings, if it is time. A reminder that the film has outlasted is not sent."""
    if is_nudge_due(night, now):
        return await _step(db, night, "voting", "nudge", now, nudge_at=None)
    if night.news or night.starts_at is None or night.stage not in AWAITING_FILM:
        return night
    if now >= ends_at(night.starts_at, minutes):
        return await finish(db, night, now)
    if night.stage == "planned" and _stage_before(night.starts_at, now) == "reminded":
        return await _step(db, night, "reminded", "reminder", now)
    return night


def is_nudge_due(night: Night, now: datetime) -> bool:
    return night.stage == "voting" and not night.news and night.nudge_at is not None and night.nudge_at <= now


def is_stale(night: Night, minutes: int | None, now: datetime) -> bool:
    """Whether the announcement that is waiting has been overtaken, so that only the next one is worth sending."""
    if night.stage == "voting":
        return now >= night.closes_at and (night.news != "opened" or is_missed(night, now))
    is_over = night.starts_at is not None and now >= ends_at(night.starts_at, minutes)
    return night.stage in AWAITING_FILM and night.news != "result" and is_over


async def give_turn(db: Connection, night: Night, member_id: int | None, now: datetime) -> Night:
    """With nobody to take it, Usher chooses at the close."""
    if member_id is None:
        return night
    await nights.set_turn(db, night.id, member_id)
    return night if night.news == "opened" else await _step(db, night, "voting", "turn", now)


async def close_early(db: Connection, night: Night, now: datetime) -> Night:
    if night.stage != "voting":
        raise UsherError("That vote has already closed.")
    return await nights.update(db, night, closes_at=min(night.closes_at, now), due_at=now)


async def move(db: Connection, night: Night, to: Timetable, now: datetime) -> Night:
    """A night that nobody voted on gets a new vote."""
    if night.stage in ("watched", "cancelled"):
        raise UsherError("That night is over.")
    if night.stage in ("voting", "unvoted"):
        if night.stage == "unvoted":
            await _must_be_only_vote(db, night.guild_id, night.channel_id)
        nudge_at = nudge_time(to.closes_at, now) if night.club_date else None
        news: Announcement = "reopened" if night.stage == "unvoted" else "opened" if night.news == "opened" else "moved"
        starts_at = to.starts_at or (to.closes_at if night.club_date else None)
        return await _step(
            db, night, "voting", news, now, closes_at=to.closes_at, starts_at=starts_at, nudge_at=nudge_at
        )
    starts_at = to.starts_at or now
    # A result that is still to be told will carry the new time.
    news = "result" if night.news == "result" else "moved"
    return await _step(db, night, _stage_before(starts_at, now), news, now, starts_at=starts_at)


async def finish(db: Connection, night: Night, now: datetime) -> Night:
    if night.stage not in AWAITING_FILM:
        raise UsherError("That night is over.")
    return await _step(db, night, "watched", "ratings", now, starts_at=min(night.starts_at or now, now))


async def cancel(db: Connection, night: Night, now: datetime, *, quietly: bool = False) -> Night:
    if not quietly:
        await must_be_cancellable(db, night)
    return await _step(db, night, "cancelled", None if quietly or night.news == "opened" else "cancelled", now)


async def must_be_cancellable(db: Connection, night: Night) -> None:
    """A night that has ended can be taken back only while it has no verdict. Private ratings must not show in that."""
    if night.stage in ("cancelled", "unvoted"):
        raise UsherError("That night is already off.")
    if night.stage == "watched":
        sharers = set(await members.sharers(db, night.guild_id))
        given = (await nights.ratings(db, night)).items()
        if any(member_id in sharers if rating.shown is None else rating.shown for member_id, rating in given):
            raise UsherError("That night is over.")


async def _must_be_only_vote(db: Connection, guild_id: int, channel_id: int) -> None:
    for other in await nights.under_way(db, guild_id):
        if other.stage == "voting" and other.channel_id == channel_id:
            raise UsherError(
                "A vote is already open in that channel. Use /night show to see it, close it or cancel it."
            )


def _stage_before(starts_at: datetime, now: datetime) -> Stage:
    """An announcement so close to the start serves as the reminder too."""
    return "reminded" if starts_at - now <= REMINDER_LEAD else "planned"


async def _step(
    db: Connection, night: Night, stage: Stage, news: Announcement | None, now: datetime, **more: Any
) -> Night:
    return await nights.update(db, night, stage=stage, news=news, news_at=now, due_at=now, **more)
