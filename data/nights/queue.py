"""The queue of films that a server's members have nominated, and how it fills a ballot."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from data.store import clubs, films, nights
from data.store.clubs import Queued
from data.store.database import Connection
from data.store.nights import Night
from engine.errors import UsherError

MOST_EACH = 10
MOST_QUEUED = 500
NEVER = datetime.min.replace(tzinfo=UTC)


class UnconfirmedFilmError(UsherError):
    def __init__(self) -> None:
        super().__init__("So far only you can see that title. A moderator can allow it.")


async def add(
    db: Connection, guild_id: int, member_id: int, film_id: int, now: datetime, *, limited: bool = True
) -> Queued:
    """Returns the entry, which stays another member's if they were first. Naming it again keeps it from ageing out."""
    if not await films.confirmed(db, [film_id]):
        raise UnconfirmedFilmError
    if film_id in await nights.chosen_films(db, guild_id):
        raise UsherError("That film has had its night here, so it stays off the ballot.")
    waiting = await clubs.queue(db, guild_id, now)
    entry = next((entry for entry in waiting if entry.film_id == film_id), None)
    if entry and entry.member_id:
        entry = replace(entry, wanted_at=now)
    elif limited and sum(entry.member_id == member_id for entry in waiting) >= MOST_EACH:
        raise UsherError(f"You have {MOST_EACH} films in the queue. Withdraw one in /club queue to make room.")
    elif entry is None and len(waiting) >= MOST_QUEUED:
        raise UsherError(f"The queue is full: it holds {MOST_QUEUED} films.")
    else:
        # After the member's earlier ones, however coarse the clock.
        latest = max((other.added_at + datetime.resolution for other in waiting), default=now)
        entry = Queued(film_id, member_id, None, max(now, latest), now)
    await clubs.enqueue(db, guild_id, [entry])
    return entry


async def credit(db: Connection, night: Night, film_id: int, now: datetime) -> str | None:
    """Put the chosen film on the night's record, under whoever queued it. Returns their name if they are no member."""
    entry = next((entry for entry in await clubs.queue(db, night.guild_id, now) if entry.film_id == film_id), None)
    listed = next((each for each in await nights.ballot(db, night.id) if each.film_id == film_id), None)
    if listed is None:
        await nights.add_candidate(db, night.id, film_id, entry.member_id if entry else None)
    return entry.member_name if entry and not (listed and listed.nominated_by) else None


async def keep_runners_up(db: Connection, night: Night, now: datetime) -> None:
    """Whatever got a vote starts its twelve weeks afresh, and that brings in those of Usher's picks that did."""
    backed = {film_id for film_ids in (await nights.votes(db, night.id)).values() for film_id in film_ids}
    waiting = {entry.film_id: entry for entry in await clubs.queue(db, night.guild_id, now)}
    entries = [
        replace(waiting.get(each.film_id) or Queued(each.film_id, each.nominated_by, None, now, now), wanted_at=now)
        for each in await nights.ballot(db, night.id)
        if each.film_id in backed and each.film_id != night.film_id
    ]
    await clubs.enqueue(db, night.guild_id, entries)


def one_each(waiting: Sequence[Queued], last_turns: Mapping[int, datetime]) -> list[Queued]:
    """Each member's film that was named first, beginning with whoever has gone longest without a win."""
    firsts: dict[int | str, Queued] = {}
    for entry in waiting:
        if who := entry.member_id or entry.member_name:
            firsts.setdefault(who, entry)
    return sorted(firsts.values(), key=lambda entry: last_turns.get(entry.member_id or 0, NEVER))


def turn_order(member_ids: Collection[int], last_turns: Mapping[int, datetime], waiting: Sequence[Queued]) -> list[int]:
    """Whoever has gone longest without a turn is first, and among equals whoever has had a film waiting longest."""
    places = {entry.member_id: place for place, entry in reversed(list(enumerate(waiting)))}
    return sorted(member_ids, key=lambda each: (last_turns.get(each, NEVER), places.get(each, len(waiting)), each))
