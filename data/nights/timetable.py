"""When a night's vote closes and its film starts, from what the organiser typed."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from data.nights.times import read_time
from data.store.nights import Night
from engine.errors import UsherError

_QUICK_VOTE = timedelta(minutes=10)
_SHORTEST_VOTE = timedelta(minutes=1)
_LONGEST_NOTICE = timedelta(days=1)
_FURTHEST_AHEAD = timedelta(days=366)


@dataclass(frozen=True)
class Timetable:
    closes_at: datetime
    starts_at: datetime | None


def timetable(when: str, vote: str, zone: str | None, now: datetime, night: Night | None = None) -> Timetable:
    """From the typed start and the typed end of the vote. A blank keeps what `night` has, or gets a default."""
    starts_at = night.starts_at if night else None
    if when.strip():
        starts_at = _ahead(when, zone, now)
    if night and night.film_id is not None:
        return Timetable(night.closes_at, starts_at)
    if starts_at and starts_at < now + _SHORTEST_VOTE:
        starts_at = None
    if vote.strip():
        return Timetable(_typed_close(vote.strip(), starts_at, zone, now), starts_at)
    if night and night.stage == "voting" and (starts_at is None or night.closes_at <= starts_at):
        return Timetable(night.closes_at, starts_at)
    return Timetable(_default_close(starts_at, now), starts_at)


def _typed_close(vote: str, starts_at: datetime | None, zone: str | None, now: datetime) -> datetime:
    # Asked how long, people mean minutes by "18" and hours by "18h". As a start, either is a time of day.
    if length := re.fullmatch(r"(\d+)(h?)", vote.lower()):
        vote = f"{length[1]} {'hours' if length[2] else 'minutes'}"
    closes_at = _ahead(vote, zone, now)
    if closes_at < now + _SHORTEST_VOTE:
        raise UsherError("A vote needs at least a minute.")
    if starts_at and closes_at > starts_at:
        raise UsherError("The vote would close after the film starts. Shorten it, or start later.")
    return closes_at


def _default_close(starts_at: datetime | None, now: datetime) -> datetime:
    """Half the time is for voting and half for finding the film, though a day is plenty for that."""
    if starts_at is None:
        return now + _QUICK_VOTE
    return max(starts_at - min((starts_at - now) / 2, _LONGEST_NOTICE), now + _SHORTEST_VOTE)


def _ahead(typed: str, zone: str | None, now: datetime) -> datetime:
    try:
        moment = read_time(typed, zone, now)
    except OverflowError:
        moment = datetime.max.replace(tzinfo=now.tzinfo)
    if not now <= moment <= now + _FURTHEST_AHEAD:
        raise UsherError("Pick a time within the coming year.")
    return moment
