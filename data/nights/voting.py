"""The rules of the ballot. Each change holds the night's row, so that none slips in once the vote has closed."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from data.nights import queue, schedule
from data.nights.schedule import AWAITING_FILM
from data.store import clubs, films, groups, members, nights
from data.store.clubs import Queued
from data.store.database import Connection
from data.store.nights import Answer, Candidate, Method, Night
from engine.errors import UsherError

MAX_CANDIDATES = 25
"""Room for one film from each of this many members."""
ROOM_FOR_EXTRAS = 10
"""From this length on, a nomination displaces one of Usher's picks or has to be its member's first."""
ROOM_FOR_PICKS = 9
"""A new ballot is filled only so far, which is as many films as can have a button each."""
NOMINATIONS_EACH = 2

Placed = Literal["ballot", "there-already", "used-up", "full"]
"""What became of a nomination. With either of the last two it waits in the queue."""
ON_BALLOT: tuple[Placed, ...] = ("ballot", "there-already")


async def toggle_vote(db: Connection, night_id: int, member_id: int, film_id: int, now: datetime) -> bool:
    """Back the film, or stop backing it. Returns whether they back it."""
    night = await _hold_open_vote(db, night_id, member_id, now)
    film_id = (await films.current_ids(db, [film_id], member_id))[film_id]
    backed = (await standing_votes(db, night_id)).get(member_id, [])
    if film_id in backed:
        await nights.set_votes(db, night, member_id, [other for other in backed if other != film_id])
    else:
        await vote(db, night_id, member_id, [film_id], now)
    return film_id not in backed


async def vote(
    db: Connection, night_id: int, member_id: int, film_ids: Sequence[int], now: datetime, *, afresh: bool = False
) -> None:
    """Back the films after, or in place of, those that the member backs. A voter is going, unless they say not."""
    night = await _hold_open_vote(db, night_id, member_id, now)
    current = await films.current_ids(db, film_ids, member_id)
    if not {candidate.film_id for candidate in await nights.ballot(db, night_id)}.issuperset(current.values()):
        raise UsherError("That film is no longer on the ballot.")
    earlier = [] if afresh else (await nights.votes(db, night_id)).get(member_id, [])
    await nights.set_votes(db, night, member_id, list(dict.fromkeys([*earlier, *map(current.__getitem__, film_ids)])))
    if film_ids:
        await nights.add_guests(db, night_id, [member_id])


async def standing_votes(db: Connection, night_id: int) -> dict[int, list[int]]:
    """Each member's votes for films that are still on the ballot, by rank."""
    on_ballot = {candidate.film_id for candidate in await nights.ballot(db, night_id)}
    votes = (await nights.votes(db, night_id)).items()
    return {member: kept for member, ids in votes if (kept := [film_id for film_id in ids if film_id in on_ballot])}


async def answer(db: Connection, night_id: int, member_id: int, given: Answer) -> None:
    if (await nights.read(db, night_id)).stage not in ("voting", *AWAITING_FILM):
        raise UsherError("That night is over.")
    await nights.set_answer(db, night_id, member_id, given)


async def fill_ballot(
    db: Connection, night: Night, nominated: Sequence[Queued], picks: Sequence[int], room: int = ROOM_FOR_PICKS
) -> None:
    """Members' films first, and then Usher's picks in the room that is left. None that has had its night."""
    listed = {candidate.film_id for candidate in await nights.ballot(db, night.id)}
    past = await nights.chosen_films(db, night.guild_id)
    offered = [(entry.film_id, entry.member_id, MAX_CANDIDATES) for entry in nominated]
    for film_id, member_id, most in [*offered, *((film_id, None, room) for film_id in picks)]:
        if len(listed) < most and film_id not in listed and film_id not in past:
            await nights.add_candidate(db, night.id, film_id, member_id)
            listed.add(film_id)


async def unbacked(db: Connection, night_id: int) -> list[Candidate]:
    """The candidates that nobody has voted for, at any rank."""
    backed = {film_id for film_ids in (await nights.votes(db, night_id)).values() for film_id in film_ids}
    return [candidate for candidate in await nights.ballot(db, night_id) if candidate.film_id not in backed]


async def nominate(db: Connection, night_id: int, member_id: int, film_id: int, now: datetime) -> Placed:
    """The film joins the queue, and also the ballot if there is room for it."""
    night = await _hold_open_vote(db, night_id, member_id, now)
    film_id = (await films.current_ids(db, [film_id], member_id))[film_id]
    if night.group_id and film_id in {
        film for _, film in (await groups.read(db, night.guild_id, night.group_id)).vetoes
    }:
        raise UsherError("That film was vetoed in this night's group, so it stays off the ballot.")
    ballot = await nights.ballot(db, night_id)
    placed = await _make_room(db, night, ballot, member_id, film_id)
    if placed != "there-already":
        await queue.add(db, night.guild_id, member_id, film_id, now, limited=placed != "ballot")
    if placed == "ballot":
        await nights.add_candidate(db, night_id, film_id, member_id)
    return placed


async def _make_room(db: Connection, night: Night, ballot: Sequence[Candidate], member_id: int, film_id: int) -> Placed:
    if any(candidate.film_id == film_id for candidate in ballot):
        return "there-already"
    own = sum(candidate.nominated_by == member_id for candidate in ballot)
    if own >= NOMINATIONS_EACH and member_id != night.organiser_id:
        return "used-up"
    if len(ballot) < ROOM_FOR_EXTRAS:
        return "ballot"
    named = {entry.film_id for entry in await clubs.queue(db, night.guild_id, night.closes_at) if entry.member_name}
    spare = [each for each in await unbacked(db, night.id) if not each.nominated_by and each.film_id not in named]
    if not spare and own:
        return "full"
    if not spare and len(ballot) >= MAX_CANDIDATES:
        # A member's first film is sure of a place, so the least wanted of those that are not one has to go.
        firsts = {each.nominated_by: each for each in reversed(ballot) if each.nominated_by}.values()
        extras = (each for each in ballot if each not in firsts and each.film_id not in named)
        if not (spare := sorted(extras, key=lambda each: -each.votes)):
            return "full"
    if spare:
        await nights.remove_candidate(db, night.id, spare[-1].film_id)
    return "ballot"


async def withdraw(
    db: Connection, guild_id: int, member_id: int, film_id: int, now: datetime, *, anyones: bool = False
) -> list[Night]:
    """Take a nomination out of the queue and off any open ballot. Returns the nights whose ballots it was on."""
    await members.enrol(db, member_id)
    film_id = (await films.current_ids(db, [film_id], member_id))[film_id]
    owners = [entry.member_id for entry in await clubs.queue(db, guild_id, now) if entry.film_id == film_id]
    if anyones or member_id in owners:
        await clubs.dequeue(db, guild_id, [film_id])
    changed = []
    for night in await nights.under_way(db, guild_id):
        if (night := await nights.read(db, night.id, hold=True)).stage != "voting":
            continue
        for candidate in await nights.ballot(db, night.id):
            if candidate.film_id == film_id and (anyones or candidate.nominated_by == member_id):
                votes = await nights.votes(db, night.id)
                if any(film_id in backed for voter, backed in votes.items() if voter != member_id):
                    raise UsherError("Others have voted for that film, so it stays on the ballot.")
                await nights.remove_candidate(db, night.id, film_id)
                if own := votes.get(member_id):
                    await nights.set_votes(db, night, member_id, [other for other in own if other != film_id])
                changed.append(night)
    if not (changed or member_id in owners or (anyones and owners)):
        raise UsherError("That nomination is no longer yours to take back.")
    return changed


async def choose(db: Connection, night_id: int, member_id: int, film_id: int, now: datetime) -> None:
    """The picker's choice, which ends the choosing."""
    night = await _hold_open_vote(db, night_id, member_id, now)
    await must_have_turn(db, night, member_id, now)
    film_id = (await films.current_ids(db, [film_id], member_id))[film_id]
    await queue.add(db, night.guild_id, member_id, film_id, now, limited=False)
    await nights.add_candidate(db, night_id, film_id, member_id)
    await nights.add_guests(db, night_id, [member_id])
    await schedule.decide(db, await nights.update(db, night, closes_at=now), (film_id, "picker"), now)


async def change_method(db: Connection, night: Night, method: Method, picker_id: int | None, now: datetime) -> Night:
    """Nominations that leave the ballot are still in the queue."""
    if not is_open(night, now):
        return night
    night = await nights.update(db, night, method=method)
    await nights.clear_turns(db, night.id)
    for candidate in [] if night.has_ballot else await nights.ballot(db, night.id):
        await nights.remove_candidate(db, night.id, candidate.film_id)
    return await schedule.give_turn(db, night, picker_id, now)


async def must_have_turn(db: Connection, night: Night, member_id: int, now: datetime) -> None:
    if not is_open(night, now):
        raise UsherError("The time to choose is over.")
    if await nights.picker(db, night.id) != member_id:
        raise UsherError("It is not your turn. /night nominate puts a film in the queue.")


async def _hold_open_vote(db: Connection, night_id: int, member_id: int, now: datetime) -> Night:
    await members.enrol(db, member_id)
    night = await nights.read(db, night_id, hold=True)
    if not is_open(night, now):
        raise UsherError("That vote has closed.")
    return night


def is_open(night: Night, now: datetime) -> bool:
    return night.stage == "voting" and now < night.closes_at


@dataclass(frozen=True)
class Count:
    leaders: list[int]
    """In ballot order. Several are a tie, and there are none if nobody voted."""
    votes: int = 0
    """What each of them had, in a ranked vote after the last transfer."""
    rounds: int = 1


async def count(db: Connection, night: Night) -> Count:
    ballot = await nights.ballot(db, night.id)
    if night.method == "ranked":
        return instant_runoff([each.film_id for each in ballot], (await standing_votes(db, night.id)).values())
    most = max((candidate.votes for candidate in ballot), default=0)
    return Count([candidate.film_id for candidate in ballot if most and candidate.votes == most], most)


def instant_runoff(film_ids: Sequence[int], rankings: Collection[Sequence[int]]) -> Count:
    """The film with the fewest first choices goes, and its votes move on, until one has a majority of those left.

    In a small club many films have one first choice each. Of those, the one with the fewest Borda points goes.
    """
    points: Counter[int] = Counter()
    for ranking in rankings:
        points.update({film_id: len(film_ids) - place for place, film_id in enumerate(ranking)})
    left, rounds = [film_id for film_id in film_ids if points[film_id]], 1
    while left:
        firsts = Counter(first for ranking in rankings if (first := next(filter(left.__contains__, ranking), None)))
        [(leader, votes)] = firsts.most_common(1)
        if 2 * votes > firsts.total():
            return Count([leader], votes, rounds)
        standings = {film_id: (firsts[film_id], points[film_id]) for film_id in left}
        if len(set(standings.values())) == 1:
            return Count(left, votes, rounds)
        left.remove(min(reversed(left), key=standings.__getitem__))
        rounds += 1
    return Count([])
