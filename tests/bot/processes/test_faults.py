"""A real bot process, against a stand-in Discord that misbehaves and members who do not wait their turn."""

import asyncio
import resource
import sqlite3
from contextlib import closing

import pytest

from bot.core.rate_limits import MOST_AT_ONCE, PER_MINUTE
from tests.standin.process import TOKEN, bot_process, start_bot

ANN, BOB = 101, 102


@pytest.fixture
async def process(discord, data_dir, log):
    async with bot_process(discord, log) as running:
        yield running
    assert TOKEN not in log.read_text()


@pytest.fixture
def database(data_dir):
    with closing(sqlite3.connect(data_dir / "usher.db", isolation_level=None)) as connection:
        yield connection


def stored(database):
    query = "SELECT member_id, title, stars FROM entries JOIN films ON id = film_id WHERE stars ORDER BY 1, 2"
    return database.execute(query).fetchall()


async def logged(log, words):
    async with asyncio.timeout(30):
        while words not in log.read_text():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def test_run_prints_the_invite_link(process, log):
    assert "https://discord.com/oauth2/authorize?client_id=" in log.read_text()


async def test_a_refused_token_gets_one_helpful_line(discord, data_dir, log):
    refused = start_bot(discord, log, DISCORD_TOKEN="not-the-token")
    await asyncio.to_thread(refused.join, 60)
    [line] = log.read_text().splitlines()
    assert refused.exitcode == 1
    assert "refused DISCORD_TOKEN" in line
    assert "not-the-token" not in line


@pytest.mark.parametrize("failure", [(429, {"retry_after": 0.05, "global": False}), (502, {}), (503, {})])
async def test_rate_limits_and_outages_lose_no_rating_and_the_member_hears(discord, process, database, failure):
    discord.failures.append(failure)
    answer = await discord.slash(ANN, "rate", title="Fargo", stars=4.0)
    assert "Rated" in answer.text or "is saved" in answer.text
    assert stored(database) == [(ANN, "Fargo", 4)]


async def test_a_missing_permission_is_named(discord, process):
    discord.failures.append((403, {"code": 50013, "message": "Missing Permissions"}))
    assert "lack a permission" in (await discord.slash(ANN, "popular")).text


async def test_an_expired_interaction_is_no_error(discord, process, database, log):
    discord.failures.append((404, {"code": 10062, "message": "Unknown interaction"}))
    lost = asyncio.create_task(discord.slash(ANN, "rate", title="Fargo", stars=4.0))
    await logged(log, "expired")
    lost.cancel()
    assert "Fargo" in (await discord.slash(ANN, "ratings")).text
    assert "Traceback" not in log.read_text()


async def test_a_locked_database_meets_the_deadline_and_saves_once_it_is_free(discord, process, database):
    database.execute("BEGIN IMMEDIATE")
    rating = asyncio.create_task(discord.slash(ANN, "rate", title="Fargo", stars=4.0))
    assert (await discord.autocomplete(BOB, "rate", "title", "farg")).choices
    await asyncio.sleep(2)
    assert not rating.done()
    database.execute("ROLLBACK")
    answer = await rating
    assert answer.acknowledged < answer.finished
    assert "Rated" in answer.text
    assert stored(database) == [(ANN, "Fargo", 4)]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_full_disk_confirms_nothing_and_the_bot_recovers(discord, process, database):
    await discord.slash(ANN, "rate", title="Jaws", stars=3.0)
    room = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, room[1]))
    assert "cannot use my database" in (await discord.slash(ANN, "rate", title="Fargo", stars=4.0)).text
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, room)
    assert "Rated" in (await discord.slash(ANN, "rate", title="Alien", stars=5.0)).text
    assert stored(database) == [(ANN, "Alien", 5), (ANN, "Jaws", 3)]


async def test_sigterm_lets_a_rating_under_way_finish(discord, process, database):
    database.execute("BEGIN IMMEDIATE")
    rating = asyncio.create_task(discord.slash(ANN, "rate", title="Fargo", stars=4.0))
    await asyncio.sleep(0)
    await discord.autocomplete(BOB, "rate", "title", "farg")
    process.terminate()
    await asyncio.sleep(0.3)
    database.execute("ROLLBACK")
    assert "Rated" in (await rating).text
    await asyncio.to_thread(process.join, 30)
    assert (process.exitcode, stored(database)) == (0, [(ANN, "Fargo", 4)])


async def test_a_double_click_acts_once(discord, process, database):
    await discord.slash(ANN, "rate", title="Fargo", stars=2.0)
    rated = await discord.slash(ANN, "rate", title="Fargo", stars=4.0)
    answers = await asyncio.gather(*(discord.press(ANN, rated, rated.control("Undo")) for _ in range(2)))
    assert sorted("Undone" in answer.text for answer in answers) == [False, True]
    assert stored(database) == [(ANN, "Fargo", 2)]

    picks = await discord.slash(ANN, "recommend")
    first, second = await asyncio.gather(*(discord.press(ANN, picks, picks.control("Save")) for _ in range(2)))
    assert first.text.splitlines()[:12] == second.text.splitlines()[:12]
    assert database.execute("SELECT count(saved_at) FROM entries").fetchone() == (1,)


async def test_a_press_that_waits_its_turn_is_saved_even_if_discord_fails(discord, process, database):
    picks = await discord.slash(ANN, "recommend")
    turn, save = picks.control("More"), picks.control("Save")
    database.execute("BEGIN IMMEDIATE")
    first = asyncio.create_task(discord.press(ANN, picks, turn))
    await asyncio.sleep(2)
    discord.failures.append((403, {"code": 50013, "message": "Missing Permissions"}))  # a 5xx is retried for 25 s
    second = asyncio.create_task(discord.press(ANN, picks, save))
    async with asyncio.timeout(30):
        while discord.failures:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    database.execute("ROLLBACK")
    await asyncio.gather(first, second)
    assert database.execute("SELECT count(saved_at) FROM entries").fetchone() == (1,)


async def test_members_voting_at_once_are_all_counted(discord, process, database):
    await discord.slash(ANN, "night start")
    [ballot] = discord.posts
    await asyncio.gather(*(discord.press(voter, ballot, ballot.control("Vote")) for voter in range(1000, 1020)))
    assert database.execute("SELECT count(*) FROM night_votes").fetchone() == (20,)
    async with asyncio.timeout(30):
        while "20 votes" not in ballot.text:  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def test_what_members_write_stays_out_of_the_log(discord, process, database, log):
    database.execute("ALTER TABLE entries RENAME TO broken")
    assert "my database" in (await discord.say(ANN, "honestly, loved Fargo")).text
    assert "Traceback" in log.read_text()
    assert not any(word in log.read_text() for word in ("honestly", "Fargo"))


async def test_forged_and_stale_ids_touch_nothing_of_another_members(discord, process, database):
    rated = await discord.slash(ANN, "rate", title="Fargo", stars=4.0)
    picks = await discord.slash(ANN, "recommend")
    own = await discord.slash(BOB, "help")
    undo, more = rated.control("Undo"), picks.control("More")
    forged = [undo, more, *(c.replace(f":{ANN}:", f":{owner}:") for c in (undo, more) for owner in (BOB, 0))]
    stale = ["", "gone:0:[]", "undo", "undo:x:[1]", "undo:0:[", "undo:0:{}", f"undo:0:[{10**30}]", 'undo:0:["1 OR 1"]']
    for custom_id in forged + stale:
        answer = await discord.press(BOB, own, custom_id)
        assert any(words in answer.text for words in ("someone else's", "nothing to undo", "too old")), custom_id
    assert stored(database) == [(ANN, "Fargo", 4)]


async def test_beyond_its_limit_the_bot_says_it_is_busy_and_then_recovers(discord, process, database):
    database.execute("BEGIN IMMEDIATE")
    members = range(1000, 1000 + MOST_AT_ONCE + 20)
    ratings = [asyncio.create_task(discord.slash(member, "rate", title="Fargo", stars=4.0)) for member in members]
    assert "busy" in (await ratings[-1]).text
    database.execute("ROLLBACK")
    answers = dict(zip(members, await asyncio.gather(*ratings), strict=True))
    confirmed = [member for member, answer in answers.items() if "Rated" in answer.text]
    assert len(confirmed) == MOST_AT_ONCE
    assert [member for member, _, _ in stored(database)] == confirmed


async def test_costly_commands_are_limited_for_each_member_and_never_use_up_export(discord, process):
    answers = await asyncio.gather(*(discord.slash(ANN, "ratings") for _ in range(PER_MINUTE["ratings"] + 2)))
    assert sum("try again in" in answer.text for answer in answers) == 2
    assert "try again" not in (await discord.slash(ANN, "export")).text
    assert "try again" not in (await discord.slash(BOB, "ratings")).text


async def test_deleting_over_and_over_cannot_hold_up_the_database(discord, process):
    privacy = await discord.slash(ANN, "privacy")
    asked = await discord.press(ANN, privacy, privacy.control("Delete"))
    limit = PER_MINUTE["button delete_everything"]
    answers = [await discord.press(ANN, asked, asked.control("Yes")) for _ in range(limit + 1)]
    assert ["Deleted" in answer.text for answer in answers] == [True] * limit + [False]
