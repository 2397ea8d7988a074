"""Two real processes, a shard each, on one database and one models folder."""

import asyncio
from contextlib import AsyncExitStack, suppress

import asyncpg
import sqlalchemy as sa
from discord.utils import utcnow

from bot.features.nights.cog import TICK_SECONDS
from data.models import Models
from data.store.database import opened_store
from data.store.schema import nights
from data.training import sources
from tests.samples import GENTLE, SCARY, write_movielens
from tests.standin.payloads import GUILD_ID
from tests.standin.process import bot_process

ANN = 101
ON_SHARD_1 = GUILD_ID + (1 << 22)


async def test_two_processes_share_ratings_and_do_each_job_once(discord, store_url, log, tmp_path):
    home = tmp_path / "usher"
    sources.keep_as_chosen(home, write_movielens(tmp_path / "tiny"))
    shared = {"USHER_DATABASE_URL": store_url, "USHER_SHARD_COUNT": "2", "USHER_GUIDE": "0"}
    async with AsyncExitStack() as running:
        # Both start at once, with no tables and no model.
        starting = (bot_process(discord, log, shard, USHER_SHARDS=str(shard), **shared) for shard in (0, 1))
        await asyncio.gather(*map(running.enter_async_context, starting))
        assert discord.syncs == 1
        assert len(list(Models(home).root.glob("model-*"))) == 1

        await discord.slash(ANN, "rate", title=SCARY[0], stars=5.0)
        assert f"Because you loved {SCARY[0]}" in (await discord.slash(ANN, "recommend", guild_id=ON_SHARD_1)).text
        await discord.slash(ANN, "rate", title=GENTLE[0], stars=1.0, guild_id=ON_SHARD_1)
        assert GENTLE[0] in (await discord.slash(ANN, "ratings")).text

        await discord.slash(ANN, "night start")
        [ballot] = discord.posts
        await discord.press(ANN, ballot, ballot.control("Vote"))
        # The vote's time runs out, and both processes' timers find it due.
        async with opened_store(store_url) as store, store.writing() as db:
            await db.execute(sa.update(nights).values(closes_at=utcnow(), due_at=utcnow()))
        async with asyncio.timeout(4 * TICK_SECONDS):
            while len(discord.posts) < 2:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        await asyncio.sleep(2)  # they started together, so the other's timer is no further behind
    assert sum("We are watching" in post.text for post in discord.posts) == 1
    assert "Traceback" not in log.read_text()


async def test_an_unreachable_database_is_named_and_the_bot_recovers(discord, data_dir, postgres_url, log):
    server_url, name = postgres_url.rsplit("/", 1)
    server = await asyncpg.connect(f"{server_url}/postgres")
    async with bot_process(discord, log, USHER_DATABASE_URL=postgres_url.replace("@", ":hunter2@", 1)):
        await discord.slash(ANN, "rate", title="Jaws", stars=3.0)
        await server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        await server.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", name)
        assert "cannot use my database" in (await discord.slash(ANN, "rate", title="Fargo", stars=4.0)).text
        await server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        listed = (await discord.slash(ANN, "ratings")).text
    await server.close()
    assert ("Jaws" in listed, "Fargo" in listed) == (True, False)
    assert "hunter2" not in log.read_text()


class Relay:
    """A port that leads to the database server until it is cut, and then refuses as a stopped server does."""

    def __init__(self, url):
        self.url, self.port, self.ends = url, 0, []

    async def open(self):
        self.server = await asyncio.start_server(self._join, "127.0.0.1", self.port)
        self.port = self.server.sockets[0].getsockname()[1]
        return self.url.set(host="127.0.0.1", port=self.port).render_as_string(hide_password=False)

    def cut(self):
        for end in (self.server, *self.ends):
            end.close()

    async def _join(self, from_bot, to_bot):
        from_database, to_database = await asyncio.open_connection(self.url.host, self.url.port or 5432)
        self.ends += [to_bot, to_database]
        await asyncio.gather(self._pass_on(from_bot, to_database), self._pass_on(from_database, to_bot))

    async def _pass_on(self, reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(2**16):
                writer.write(data)
        writer.close()


async def test_a_database_server_that_is_down_is_named_and_the_bot_recovers(discord, postgres_url, log, tmp_path):
    sources.keep_as_chosen(tmp_path / "usher", write_movielens(tmp_path / "tiny"))
    relay = Relay(sa.make_url(postgres_url))
    async with bot_process(discord, log, USHER_DATABASE_URL=await relay.open(), USHER_GUIDE="0"):
        relay.cut()
        assert "cannot use my database" in (await discord.slash(ANN, "rate", title=SCARY[0], stars=4.0)).text
        await relay.open()
        assert "Rated" in (await discord.slash(ANN, "rate", title=SCARY[0], stars=4.0)).text
    relay.cut()
