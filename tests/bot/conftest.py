from contextlib import asynccontextmanager

import psutil
import pytest
import simcord

from bot import create_bot
from tests.bot.api_spec import check_against_spec
from tests.bot.club import Club
from tests.bot.limits import check_request
from tests.standin.server import standing_in


@asynccontextmanager
async def running_club():
    """The real bot, set up from the environment. Everything that it sent is held to Discord's limits at the end."""
    # Not `simcord.run`: it must be entered and left in one context, and a fixture's two halves run in two.
    env = simcord.Env(create_bot(), settle_timeout=60)
    await env.start()
    try:
        yield Club(env)
    finally:
        await env.bot.close()
        await env.shutdown()
    env.raise_errors()
    for request in env.http_requests:
        check_request(request.json)
        check_against_spec(request)


@pytest.fixture(autouse=True)
def trainings_get_their_turn(monkeypatch):
    """At the lowest priority, one that a test waits for would take minutes beside other tests."""
    monkeypatch.setattr("bot.core.trainer.BACKGROUND_PRIORITY", psutil.Process().nice())


@pytest.fixture
async def club(data_dir):
    async with running_club() as running:
        yield running


@pytest.fixture
def ann(club):
    return club.join("ann")


@pytest.fixture
def bob(club):
    return club.join("bob")


@pytest.fixture
async def discord():
    """The stand-in for Discord, for tests of real processes."""
    async with standing_in() as server:
        yield server


@pytest.fixture
def log(tmp_path):
    return tmp_path / "bot.log"
