import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from data.nights import schedule, voting
from data.store import changes, films, merging, nights, totals
from data.store.database import opened_store
from data.store.films import FilmRecord
from engine.errors import UsherError

NOW = datetime(2026, 1, 1, tzinfo=UTC)
CLOSING = NOW + timedelta(hours=1)


@pytest.fixture
async def night(store):
    async with store.writing() as db:
        night = await nights.create(db, 1, guild_id=1, channel_id=1, closes_at=CLOSING, due_at=CLOSING)
        for film_id in await films.add(db, [FilmRecord("Heat", 1995), FilmRecord("Heat (Director's Cut)", 1995)]):
            await nights.add_candidate(db, night.id, film_id)
    return night


async def vote(store, night, member_id, film_id, at=NOW):
    async with store.writing() as db:
        await voting.toggle_vote(db, night.id, member_id, film_id, at)


async def tally(store, night):
    async with store.reading() as db:
        return {candidate.film_id: candidate.votes for candidate in await nights.ballot(db, night.id)}


async def test_of_two_processes_only_one_gets_a_night_that_is_due(store, store_url, night):
    async def claim(through, at):
        async with through.writing() as db:
            return await nights.claim(db, night.id, at, at + timedelta(minutes=1))

    async with opened_store(store_url) as other:
        assert not await claim(store, NOW)
        assert sorted(await asyncio.gather(claim(store, CLOSING), claim(other, CLOSING))) == [False, True]
        assert await claim(other, CLOSING + timedelta(minutes=1))


async def test_votes_cast_at_once_all_count_and_a_late_one_is_refused(store, night):
    first, second = await tally(store, night)
    await asyncio.gather(*(vote(store, night, member_id, first) for member_id in range(1, 21)))
    with pytest.raises(UsherError, match="closed"):
        await vote(store, night, 1, second, CLOSING)
    assert await tally(store, night) == {first: 20, second: 0}


async def test_votes_follow_when_two_candidates_prove_to_be_one_film(store, night):
    first, second = await tally(store, night)
    for member_id, film_id in ((1, first), (1, second), (2, second)):
        await vote(store, night, member_id, film_id)
    async with store.writing() as db:
        await merging.merge(db, second, first)
    await vote(store, night, 3, second)
    assert await tally(store, night) == {first: 3}


async def test_a_start_that_passed_before_anyone_knew_the_film_becomes_now(store, night):
    late = CLOSING + timedelta(days=2)
    async with store.writing() as db:
        night = await nights.update(db, night, starts_at=CLOSING + timedelta(hours=1))
        night = await schedule.decide(db, night, ((await nights.ballot(db, night.id))[0].film_id, "votes"), late)
        assert await nights.read(db, night.id) == night
    assert (night.stage, night.news, night.starts_at) == ("reminded", "result", late)


async def test_a_title_that_only_its_member_can_see_stays_off_the_ballot(store, night):
    async with store.writing() as db:
        (own,) = await films.add_own(db, 2, [FilmRecord("Our Holiday", 2020)])
        with pytest.raises(UsherError, match="only you"):
            await voting.nominate(db, night.id, 2, own, NOW)


async def test_a_title_that_a_moderator_allowed_reaches_no_model_and_no_trending_list(store):
    async with store.writing() as db:
        (own,) = await films.add_own(db, 1, [FilmRecord("Our Holiday", 2020)])
        await films.vouch_for(db, own)
        (known,) = await films.add(db, [FilmRecord("Heat", 1995)])
        for member_id in range(1, 6):
            await changes.apply(db, member_id, dict.fromkeys((own, known), changes.rating(4, "button")))
        assert set((await totals.trainable_ratings(db))["film_id"]) == {known}
        assert own not in await totals.trending(db)
