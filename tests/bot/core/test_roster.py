"""Members who leave a server, and look-ups that get no sure answer."""

import asyncio

import discord
import pytest

from bot.core.roster import LOOKUPS_A_MINUTE, RESERVE, RosterError
from tests.bot.club import HORROR
from tests.bot.nights import seed, sharers

RATINGS = dict(zip(HORROR, [5, 4, 3, 2, 1], strict=True))
NAMING = [("film", {"title": HORROR[0]}), ("compare", {}), ("group", {"start_from": "everyone"})]


@pytest.fixture(autouse=True)
async def sharing(ann, bob):
    for person in (ann, bob):
        await seed(person, RATINGS, shares=True)


@pytest.fixture
def look_ups(club, monkeypatch):
    asked, real = [], discord.Guild.query_members

    async def noting(guild, **options):
        assert len(options["user_ids"]) <= options["limit"] <= 100
        asked.append(options["user_ids"])
        return await real(guild, **options)

    monkeypatch.setattr(discord.Guild, "query_members", noting)
    return asked


@pytest.mark.parametrize("server", ["small", "large", "busy"])
@pytest.mark.parametrize(("command", "options"), NAMING)
async def test_a_sharer_who_has_just_left_is_not_named(club, ann, bob, look_ups, monkeypatch, server, command, options):
    for number in range(110 if server == "large" else 0):
        await seed(club.join(f"member{number}"), {HORROR[0]: 3}, shares=True)
    await seed(bob, {HORROR[0]: 4.5}, shares=True)
    if server == "busy":
        monkeypatch.setattr(club.bot, "is_ws_ratelimited", lambda: True)
    trace = "112 members" if (server, command) == ("large", "group") else "bob"
    assert trace in (await ann.slash(command, **options)).text
    club.guild.remove_member(bob.actor)
    look_ups.clear()
    assert trace not in str((await ann.slash(command, **options)).parts)
    assert bob.id not in await sharers(club)
    # Each member is asked about once, and in a large server only those who are named.
    assert len(look_ups) <= {"small": 1, "large": 2 if command == "group" else 1, "busy": 0}[server]


@pytest.mark.parametrize("failure", ["reconnect", TimeoutError, ConnectionResetError, "unknown server"])
async def test_without_a_sure_answer_nobody_is_named_and_nobodys_sharing_ends(club, ann, bob, monkeypatch, failure):
    state = club.bot._connection

    async def request_chunks(*_, **__):
        if failure != "reconnect":
            raise failure
        # What discord.py does at READY, once the look-up is waiting.
        club.bot.loop.call_soon(club.bot.loop.call_soon, state.clear_chunk_requests, None)

    async def not_found(*_):
        response = type("Response", (), {"status": 404, "reason": "Not Found"})
        raise discord.NotFound(response, {"code": 10004, "message": "Unknown Guild"})

    monkeypatch.setattr(club.bot.ws, "request_chunks", request_chunks)
    monkeypatch.setattr(club.bot, "is_ws_ratelimited", lambda: failure == "unknown server")
    monkeypatch.setattr(discord.Guild, "fetch_member", not_found)
    film, *others = [(await ann.slash(command, **options)).text for command, options in NAMING]
    assert "### Halloween" in film
    assert "bob" not in film
    assert all("Try again" in text for text in others)
    assert await sharers(club) == {ann.id, bob.id}


@pytest.fixture
def present(club):
    """Each call is a request of its own."""
    return lambda people: club.bot.services.roster.for_request().present(club.guild.id, [each.id for each in people])


@pytest.fixture
def crowd(club):
    return [club.join(f"member{number}") for number in range(30)]


@pytest.fixture
def clock(monkeypatch):
    now = [0]
    monkeypatch.setattr("bot.core.roster.monotonic", lambda: now[0])
    return now


async def use_up(present, person, look_ups, until):
    while len(look_ups) < until:
        await present([person])


async def test_the_sender_is_not_asked_about(ann, bob, look_ups):
    assert "bob" in (await ann.slash("group", start_from="everyone")).text
    assert [ann.id in asked for asked in look_ups] == [False]


async def test_a_rush_of_requests_stays_far_from_the_gateways_limit(present, crowd, look_ups):
    answers = await asyncio.gather(*(present(crowd if number % 2 else crowd[:2]) for number in range(300)))
    assert [len(names) for names in answers] == [2, 30] * 150
    assert len(look_ups) <= LOOKUPS_A_MINUTE - RESERVE + 1


async def test_near_the_limit_an_answer_about_many_stands_for_ten_seconds(club, present, crowd, look_ups, clock):
    await use_up(present, crowd[0], look_ups, LOOKUPS_A_MINUTE - RESERVE)
    await present(crowd)
    club.guild.remove_member(crowd[0].actor)
    assert len(await present(crowd)) == 30
    clock[0] += 11
    assert len(await present(crowd)) == 29
    club.guild.remove_member(crowd[1].actor)
    assert list(await present(crowd[1:3])) == [crowd[2].id]


async def test_at_the_limit_nothing_more_goes_to_the_gateway(club, ann, present, crowd, look_ups, clock):
    roster = club.bot.services.roster
    await use_up(present, ann, look_ups, LOOKUPS_A_MINUTE - RESERVE)
    while len(look_ups) < LOOKUPS_A_MINUTE:
        await present(crowd[:6])
        for person in crowd[:6]:
            roster.forget(person.id)
    with pytest.raises(RosterError):
        await present(crowd)
    assert len(await present(crowd[:25])) == 25
    clock[0] += 30
    assert len(await present(crowd)) == 30
    assert len(look_ups) == LOOKUPS_A_MINUTE
    club.guild.remove_member(crowd[0].actor)
    clock[0] += 31
    assert len(await present(crowd)) == 29
