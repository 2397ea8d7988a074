from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from data.imports import letterboxd
from data.store import feeds, personal_data
from tests.data.files import letterboxd_feed

HEAT = ("Heat", 1995, 4, "2020-01-01", 949)
ALIEN = ("Alien", 1979, 5, "2020-02-01", 348)


class Site:
    """Letterboxd, with one member."""

    def __init__(self):
        self.entries, self.requests, self.trouble, self.meanwhile = [HEAT], [], None, None

    async def answer(self, request):
        self.requests.append(request)
        if self.meanwhile:
            await self.meanwhile()
        if self.trouble:
            return web.Response(**self.trouble)
        if request.path != "/ann_1/rss/":
            return web.Response(status=404)
        etag = f'"{hash(tuple(self.entries))}"'
        if request.headers.get("If-None-Match") == etag:
            return web.Response(status=304)
        return web.Response(body=letterboxd_feed(*self.entries), headers={"ETag": etag})


@pytest.fixture
async def site(monkeypatch, club):
    site, app = Site(), web.Application()
    app.router.add_get("/{path:.*}", site.answer)
    async with TestServer(app) as server:
        monkeypatch.setattr(letterboxd, "FEED_URL", f"http://{server.host}:{server.port}/{{username}}/rss/")
        # Only this cog goes online, so that nothing else reaches for an outside host.
        club.bot.get_cog("Letterboxd").web = letterboxd.client("")
        await club.env.advance_time(2)  # so that each run of the job ends well within the five seconds of `sync`
        yield site


async def link_of(person):
    async with person.club.bot.services.store.reading() as db:
        return await feeds.read(db, person.id)


async def sync(person, *, due=True):
    bot = person.club.bot
    if due and (link := await link_of(person)):
        async with bot.services.store.writing() as db:
            await feeds.replace(db, link, replace(link, due_at=datetime.now(UTC)))
    await person.club.env.advance_time(5)


async def test_ratings_follow_the_feed_until_it_is_unlinked(ann, site):
    reply = await ann.slash("letterboxd", username="https://letterboxd.com/Ann_1/films/")
    assert reply.private
    assert await ann.ratings() == {"Heat": 4}
    await sync(ann, due=False)
    assert len(site.requests) == 1

    await sync(ann)
    assert "If-None-Match" in site.requests[1].headers
    assert site.requests[1].headers["User-Agent"].startswith("Usher/")

    # What was taken back here stays away while its entry is unchanged, and an edit there counts as new.
    await reply.press("Undo import")
    site.entries = [ALIEN, HEAT]
    await sync(ann)
    assert await ann.ratings() == {"Alien": 5}
    await ann.rate_all(["Alien"], 1)
    site.entries = [("Alien", 1979, 3, "2020-02-01", 348), HEAT]
    await sync(ann)
    assert await ann.ratings() == {"Alien": 3}
    assert [(str(each.day), each.stars) for each in (await ann.entries())["Alien"].viewings] == [("2020-02-01", 3)]

    await (await ann.slash("letterboxd")).press("Unlink")
    await sync(ann)
    assert len(site.requests) == 4
    assert await ann.ratings() == {"Alien": 3}


async def test_failures_back_off_and_a_requested_pause_holds_for_everyone(ann, bob, site):
    await ann.slash("letterboxd", username="ann_1")
    site.trouble = {"body": b"<html>Just a moment</html>"}
    for hours in (6, 12):
        await sync(ann)
        assert round(((await link_of(ann)).due_at - datetime.now(UTC)) / timedelta(hours=1)) == hours
    assert "could not read" in (await ann.slash("letterboxd")).text

    site.trouble = {"status": 429, "headers": {"Retry-After": "36000"}}
    await sync(ann)
    assert round(((await link_of(ann)).due_at - datetime.now(UTC)) / timedelta(hours=1)) == 10
    assert "try again later" in (await bob.slash("letterboxd", username="bob")).text
    assert len(site.requests) == 4


@pytest.mark.parametrize("refusal", [{"status": 403}, {"body": b"<!DOCTYPE html><title>Just a moment</title>"}])
async def test_a_refusal_is_logged_and_the_member_is_told_its_cause_and_of_import(ann, bob, site, caplog, refusal):
    await ann.slash("letterboxd", username="ann_1")
    site.trouble = refusal
    await sync(ann)
    assert "Letterboxd may refuse all scripts" in caplog.text
    assert "ann_1" not in "".join(record.getMessage() for record in caplog.records if record.name.startswith("data"))
    for card in (await ann.slash("letterboxd"), await bob.slash("letterboxd", username="bob")):
        assert "Letterboxd is refusing requests from bots" in card.text
        assert " /import " in card.text
        assert "username" not in card.text
        assert "try again" not in card.text

    site.trouble = None
    await sync(ann)
    assert "refusing" not in (await ann.slash("letterboxd")).text
    site.trouble = {"status": 404}
    await sync(ann)
    assert "If your username has changed" in (await ann.slash("letterboxd")).text


async def test_only_a_username_ever_reaches_the_address(ann, site):
    for typed in ("../admin", "a/b", "ann?x=1", "ann 1", "https://example.invalid/ann_1"):
        assert "not a Letterboxd username" in (await ann.slash("letterboxd", username=typed)).text
    assert "no public profile" in (await ann.slash("letterboxd", username="nobody")).text
    site.trouble = {"status": 302, "headers": {"Location": "/elsewhere"}}
    assert "nothing was linked" in (await ann.slash("letterboxd", username="ann_1")).text
    assert [request.path for request in site.requests] == ["/nobody/rss/", "/ann_1/rss/"]
    assert await link_of(ann) is None


async def test_a_member_who_deletes_everything_during_a_sync_stays_deleted(ann, site, club):
    await ann.slash("letterboxd", username="ann_1")
    site.entries = [ALIEN]
    site.meanwhile = lambda: personal_data.forget_member(club.bot.services.store, ann.id)
    await sync(ann)
    assert (await ann.entries(), await link_of(ann)) == ({}, None)


async def test_an_offline_bot_links_nothing(ann):
    assert "nobody but Discord" in (await ann.slash("letterboxd")).text
    assert "nobody but Discord" in (await ann.slash("letterboxd", username="ann_1")).text
    assert await link_of(ann) is None
