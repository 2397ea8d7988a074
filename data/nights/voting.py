"""The rules of the ballot. Each change holds the night's row, so that none slips in once the vote has closed."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from statistics import fmean

from data.nights.schedule import AWAITING_FILM
from data.store import films, groups, members, nights
from data.store.database import Connection
from data.store.nights import Candidate, Decider, Night
from engine.errors import UsherError
from engine.recommender import Recommender

MAX_CANDIDATES = 10
NOMINATIONS_EACH = 2


async def toggle_vote(db: Connection, night_id: int, member_id: int, film_id: int, now: datetime) -> bool:
    """Back the film, or stop backing it. A first vote also signs the member up. Returns whether they back it."""
    _, film_id = await _hold_open_vote(db, night_id, member_id, film_id, now)
    if all(candidate.film_id != film_id for candidate in await nights.ballot(db, night_id)):
        raise UsherError("That film is no longer on the ballot.")
    backed = await nights.backed_by(db, night_id, member_id)
    await nights.set_vote(db, night_id, member_id, film_id, film_id not in backed)
    if not backed:
        await nights.add_guests(db, night_id, [member_id])
    return film_id not in backed


async def set_coming(db: Connection, night_id: int, member_id: int, coming: bool) -> None:
    if (await nights.read(db, night_id)).stage not in ("voting", *AWAITING_FILM):
        raise UsherError("That night is over.")
    if coming:
        await nights.add_guests(db, night_id, [member_id])
    else:
        await nights.remove_guest(db, night_id, member_id)


async def fill_ballot(db: Connection, night: Night, film_ids: Sequence[int], most: int) -> None:
    """Put the first of the films on a new ballot, passing over any that has had its night."""
    past = await nights.chosen_films(db, night.guild_id)
    for film_id in [film_id for film_id in film_ids if film_id not in past][:most]:
        await nights.add_candidate(db, night.id, film_id)


async def nominate(db: Connection, night_id: int, member_id: int, film_id: int, now: datetime) -> None:
    night, film_id = await _hold_open_vote(db, night_id, member_id, film_id, now)
    if not await films.confirmed(db, [film_id]):
        raise UsherError("So far only you can see that title. It can go on a ballot once I have confirmed it.")
    ballot = await nights.ballot(db, night_id)
    if any(candidate.film_id == film_id for candidate in ballot):
        raise UsherError("That film is on the ballot already.")
    if film_id in await nights.chosen_films(db, night.guild_id):
        raise UsherError("That film has had its night here, so it stays off the ballot.")
    if len(ballot) >= MAX_CANDIDATES:
        raise UsherError(f"The ballot is full: it holds {MAX_CANDIDATES} films.")
    own = sum(candidate.nominated_by == member_id for candidate in ballot)
    if own >= NOMINATIONS_EACH and member_id != night.organiser_id:
        raise UsherError(f"Everyone gets {NOMINATIONS_EACH} nominations, and you have used yours.")
    await nights.add_candidate(db, night_id, film_id, member_id)


async def withdraw(db: Connection, night_id: int, member_id: int, film_id: int, now: datetime) -> None:
    _, film_id = await _hold_open_vote(db, night_id, member_id, film_id, now)
    own_votes = 1 if film_id in await nights.backed_by(db, night_id, member_id) else 0
    candidate = next((each for each in await nights.ballot(db, night_id) if each.film_id == film_id), None)
    if candidate is None or candidate.nominated_by != member_id:
        raise UsherError("That nomination is no longer yours to take back.")
    if candidate.votes > own_votes:
        raise UsherError("Others have voted for that film, so it stays on the ballot.")
    await nights.remove_candidate(db, night_id, film_id)


async def _hold_open_vote(
    db: Connection, night_id: int, member_id: int, film_id: int, now: datetime
) -> tuple[Night, int]:
    """The night, held, and the id that the film has now."""
    await members.enrol(db, member_id)
    night = await nights.read(db, night_id, hold=True)
    if night.stage != "voting" or now >= night.closes_at:
        raise UsherError("That vote has closed.")
    return night, (await films.current_ids(db, [film_id], member_id))[film_id]


def leaders(ballot: Sequence[Candidate]) -> list[int]:
    """The films with the most votes, in ballot order. There are none if nobody voted."""
    most = max((candidate.votes for candidate in ballot), default=0)
    return [candidate.film_id for candidate in ballot if most and candidate.votes == most]


async def taking_part(db: Connection, night: Night) -> set[int]:
    """Those who are coming, and the members of the group that the night came from."""
    standings = await groups.standings(db, night.group_id)
    in_group = {member_id for member_id, standing in standings.items() if standing != "left"}
    return in_group.union(await nights.guests(db, night.id))


def break_tie(model: Recommender, tied: Sequence[int], tastes: Collection[Mapping[int, float]]) -> tuple[int, Decider]:
    """The film with the highest mean of predicted stars or, with no tastes to go by, the best received one."""
    raters = [ratings for ratings in tastes if ratings]
    known = [film_id for film_id in tied if film_id in model]
    predicted = [model.predict(ratings, known) for ratings in raters or [{}]]
    means = dict(zip(known, map(fmean, zip(*predicted, strict=True)), strict=True))
    return max(tied, key=lambda film_id: means.get(film_id, 0)), "taste" if raters else "reception"
