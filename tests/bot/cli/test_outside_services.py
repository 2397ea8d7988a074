"""What outside services are told, and what the operator is told of them. Every address leads to a local server."""

import asyncio
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from aiohttp import web
from discord.http import Route

from data.imports import letterboxd
from engine.errors import UsherError
from tests.bot.cli.test_operating import usher
from tests.bot.conftest import running_club
from tests.bot.features.test_current_films import update_catalogue
from tests.data.files import letterboxd_feed
from tests.samples import write_movielens, zipped
from tests.standin import payloads
from tests.standin.process import TOKEN

LINK = "(https://discord.com/oauth2/authorize?client_id={})"
KINDS = ["Wikidata searches", "Wikidata items", "Wikipedia articles", "Wikipedia releases", "Letterboxd feeds"]


@pytest.fixture(autouse=True)
def online(data_dir, wikimedia, monkeypatch):
    monkeypatch.setattr(letterboxd, "FEED_URL", f"{wikimedia.url}/files/{{username}}")
    wikimedia.go_online(monkeypatch)
    monkeypatch.delenv("USHER_CONTACT")
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    wikimedia.add("The Hollow Lantern", f"{datetime.now(UTC).year - 1}-10-04", directors=["Mara Vex"])
    matrix = {"item": "Q83495", "article": "The Matrix", "directors": ["Lana Wachowski"], "plot": "A hacker wakes."}
    wikimedia.add("The Matrix", "1999-03-31", imdb=133093, **matrix)
    wikimedia.files["crew"] = letterboxd_feed(("Heat", 1995, 4, "2020-01-01", 949))


@pytest.fixture
def live(discord, wikimedia, monkeypatch, tmp_path):
    monkeypatch.setattr(Route, "BASE", f"{discord.url}/api")
    wikimedia.files["ml-full.zip"] = zipped(write_movielens(tmp_path / "ml-full"))
    return lambda: status("--live")


async def status(*options):
    """The rows that are not ok, by their subjects."""
    result = await usher("status", *options)
    assert result.exit_code == ("FAILED" in result.stdout)
    assert TOKEN not in result.output
    rows = (line.strip().partition("  ") for line in result.stdout.splitlines())
    return {subject: rest.strip() for subject, _, rest in rows if rest.strip().startswith(("FAILED", "warning"))}


def user_agents(wikimedia):
    return {request.headers["User-Agent"].partition(" ")[2] for request in wikimedia.requests}


@pytest.mark.parametrize("contact", ["", "ask @ann"])
async def test_with_no_address_every_service_is_given_the_applications_link(wikimedia, monkeypatch, contact):
    monkeypatch.setenv("USHER_CONTACT", contact)
    wikimedia.faults.append(web.Response(status=403))
    async with running_club() as club:
        maintenance, ann = club.bot.get_cog("Maintenance"), club.join("ann")
        await maintenance.fetch_full_dataset.coro.__wrapped__(maintenance)
        await asyncio.to_thread(maintenance.training.wait)
        assert "Rated" in (await ann.slash("rate", title="The Hollow Lantern", stars=4)).text
        await ann.slash("letterboxd", username="crew")
        assert "oauth2" not in (await ann.slash("help")).text
        assert user_agents(wikimedia) == {LINK.format(club.bot.application_id)}
    assert {"/files/ml-full.zip", "/files/crew", "/wikidata"} <= {request.path for request in wikimedia.requests}
    assert "USHER_CONTACT" in (await status())["Training"]


async def test_a_download_from_the_command_line_takes_the_link_from_the_token(wikimedia, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", f"{b64encode(b'1234567890123456789').decode().rstrip('=')}.made.up")
    wikimedia.faults.append(web.Response(status=403))
    with pytest.raises(UsherError):
        await usher("train", "--download")
    assert user_agents(wikimedia) == {LINK.format(1234567890123456789)}


@pytest.mark.parametrize(("answered", "kind"), [(0, KINDS[0]), (1, KINDS[1]), (2, KINDS[1]), (3, KINDS[2])])
async def test_a_403_at_any_step_shows_in_the_log_and_in_status_until_it_is_over(wikimedia, caplog, answered, kind):
    wikimedia.faults.extend([*[None] * answered, web.Response(status=403)])
    async with running_club() as club:
        await club.join("ann").slash("film", title="The Hollow Lantern")
        [(subject, finding)] = (await status()).items()
        assert (subject, finding.split()[0]) == (kind, "warning")
        for text in (finding, caplog.text):
            assert "HTTP 403. Set USHER_CONTACT" in text
        await club.join("bob").slash("film", title="The Hollow Lantern")
        await update_catalogue(club)
        assert await status() == {}


async def test_a_job_that_has_fetched_nothing_for_a_day_shows_though_others_work(wikimedia, monkeypatch, caplog):
    start, wikimedia.counts_languages = datetime.now(UTC), False
    async with running_club() as club:
        for hours in (0, 23, 25):
            assert await status() == {}
            assert "USHER_WIKIPEDIA_URL" not in caplog.text
            now = start + timedelta(hours=hours)
            for module in ("data.outages", "data.store.jobs"):
                monkeypatch.setattr(f"{module}.datetime", SimpleNamespace(now=lambda zone, now=now: now))
            await update_catalogue(club)
            await club.restart()
    [(subject, finding)] = (await status()).items()
    assert subject == "Wikipedia releases"
    for text in (finding, caplog.text):
        assert f"Nothing fetched since {start:%Y-%m-%d}" in text
        assert "USHER_WIKIPEDIA_URL" in text
    monkeypatch.setenv("USHER_OFFLINE", "1")
    assert await status() == {}


async def test_live_makes_one_request_of_each_kind_and_plain_status_none(live, wikimedia):
    assert await status() == {}
    assert not wikimedia.requests
    report = (await usher("status", "--live")).stdout
    assert "FAILED" not in report
    assert all(subject in report for subject in ("Discord", "Dataset", *KINDS))
    paths = [request.path for request in wikimedia.requests]
    assert paths == ["/files/ml-full.zip", *["/wikidata"] * 5, *["/wikipedia"] * 2, "/files/crew"]
    assert user_agents(wikimedia) == {LINK.format(payloads.BOT_ID)}


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        ({"status": 403}, ["USHER_CONTACT"] * 5 + ["/import"]),
        ({"text": "{}"}, ["USHER_MOVIELENS_URL", *["USHER_WIKIDATA_URL"] * 2, *["USHER_WIKIPEDIA_URL"] * 2, "reach"]),
    ],
)
async def test_live_says_what_to_do_about_each_failure(live, wikimedia, data_dir, fault, advice):
    wikimedia.faults.extend(web.Response(**fault) for _ in range(6))
    found = await live()
    assert list(found) == ["Dataset", *KINDS]
    for finding, words in zip(found.values(), advice, strict=True):
        assert finding.startswith("FAILED")
        assert words in finding
    assert not (data_dir / "outages").exists()


async def test_live_does_not_take_an_empty_answer_for_a_working_service(live, wikimedia):
    for held in (wikimedia.entities, wikimedia.pages, wikimedia.categories):
        held.clear()
    assert list(await live()) == KINDS[:4]


async def test_live_asks_only_discord_when_offline_and_names_what_is_wrong_there(live, wikimedia, monkeypatch):
    monkeypatch.setenv("USHER_OFFLINE", "1")
    assert await live() == {}
    application = payloads.application() | {"interactions_endpoint_url": "https://example.invalid"}
    monkeypatch.setattr(payloads, "application", lambda: application)
    assert "Interactions Endpoint URL" in (await live())["Discord"]
    monkeypatch.setenv("USHER_MESSAGE_CONTENT", "1")
    assert "Message Content Intent" in (await live())["Discord"]
    monkeypatch.setenv("DISCORD_TOKEN", "wrong")
    assert "Reset Token" in (await live())["Discord"]
    monkeypatch.setattr(Route, "BASE", f"{wikimedia.url}/files")
    assert "can reach discord.com" in (await live())["Discord"]
    assert [request.path for request in wikimedia.requests] == ["/files/users/@me"]
