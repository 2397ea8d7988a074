"""Members who leave a server, and look-ups that get no sure answer."""

import discord
import pytest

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
