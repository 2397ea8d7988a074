import asyncio
import tomllib
from datetime import UTC, datetime, timedelta
from importlib.resources import files

import aiohttp
import pytest
from yarl import URL

from bot import create_bot
from bot.demo.relay import relaying
from bot.demo.sample_club import add_sample_club
from bot.demo.sample_members import SampleMembers, add_sample_members
from bot.demo.session import keep_pace, start_at_the_real_time
from tests.bot.club import FAMILY, HORROR, Person, Seen
from tests.bot.nights import posts, seed, votes


async def test_the_demo_keeps_real_time_while_its_sample_members_vote_and_rate(club, ann):
    samples = [await seed(club.join(name), films, shares=True) for name, films in (("h", HORROR), ("f", FAMILY))]
    await club.bot.close()
    await start_at_the_real_time(club.env, create_bot())
    sample_members = SampleMembers(club.bot, club.channel, [sample.actor for sample in samples])
    await ann.slash("night start")
    (ballot,) = posts(ann)
    started, ticked = club.env.now(), asyncio.Event()

    async def each_tick():
        await sample_members.take_part()
        ticked.set()

    async with club.env.preview(club.channel, viewers=[ann.actor], layout="channel") as page:
        pacing = asyncio.create_task(keep_pace(club.env, page, asyncio.Lock(), each_tick))
        await ticked.wait()
    await pacing
    assert datetime.now(UTC) - timedelta(hours=1) < started < club.env.now() <= datetime.now(UTC)
    await sample_members.take_part()
    assert sum(votes(ballot)) == 2

    await ballot.press("Close vote")
    await ballot.press("We've watched it")
    await sample_members.take_part()
    assert "from 2 ratings" in posts(ann, "How was")[0].text


async def test_every_sample_member_shares_and_can_be_compared_with_every_other(club):
    samples = [Person(club, actor) for actor in await add_sample_members(club.env, club.guild, club.bot.services)]
    listed = tomllib.loads(files("bot.demo").joinpath("members.toml").read_text("utf-8"))
    assert [len(await sample.ratings()) for sample in samples] == [len(ratings) for ratings in listed.values()]
    for sample in samples:
        assert (await sample.slash("compare")).text.count("films in common") == len(samples) - 1
        assert "↻ 1 rewatched" in (await sample.slash("diary")).text


@pytest.mark.parametrize("method", ["A vote", "A ranked vote", "Taking turns", "Usher picks"])
async def test_the_demos_club_has_a_past_and_plays_a_round_at_once(club, ann, method):
    samples = await add_sample_members(club.env, club.guild, club.bot.services)
    await add_sample_club(
        club.bot.services, club.channel, ann.actor, {each.name: each.id for each in samples}, club.env.now()
    )
    sample_members = SampleMembers(club.bot, club.channel, samples)
    assert len((await ann.slash("club queue")).titles) == 7
    panel = await (await ann.slash("club schedule")).choose("How films", method)
    await panel.press("Open the next round now")
    await sample_members.take_part()
    (card,) = posts(ann, "### Movie night")
    if method != "Taking turns":
        await card.press("Pick now" if method == "Usher picks" else "Close vote")
    await card.press("We've watched it")
    await sample_members.take_part()
    assert posts(ann, "How was")[0].text.count("I said") == 5
    stats = (await ann.slash("club stats")).text
    assert all(words in stats for words in ("12 nights", "Most divisive", "The contrarian", "Hardest to predict"))


async def test_a_message_from_the_page_waits_its_turn_and_mentions_the_bot_by_name(club, ann):
    turn = asyncio.Lock()
    async with (
        club.env.preview(club.channel, viewers=[ann.actor], layout="channel") as page,
        relaying(page.url, None, turn, club.bot.user.mention) as url,
        aiohttp.ClientSession(URL(url).origin(), headers={"X-Simcord-Capability": URL(url).fragment}) as browser,
    ):
        assert (await browser.post("/api/pages", json={}, headers={"Origin": "http://films.example"})).status == 401
        opened = await browser.post("/api/pages", json={}, headers={"Origin": str(URL(url).origin())})
        shown = await opened.json()
        action = {
            "protocol_version": 3,
            "sequence": 1,
            "request_id": "1",
            "published_revision": shown["publishedRevision"],
            "generation": shown["context"]["generation"],
            "bot_generation": shown["botGeneration"],
            "kind": "send_message",
            "content": "@Usher a western",
        }
        async with turn:
            headers = {"X-Simcord-Context": shown["context"]["id"]}
            sending = asyncio.ensure_future(browser.post("/api/action", json=action, headers=headers))
            await asyncio.sleep(0.1)
            assert not club.channel.history()
        assert (await sending).status == 200
    assert len(Seen(ann, club.channel.last_message).titles) == 5
