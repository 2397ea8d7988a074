"""`usher run` as a real process that takes the stand-in for Discord."""

import asyncio
import multiprocessing
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path


def run_bot(url, environment, log):
    import discord
    import yarl

    from bot.cli import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(Path(log).parent)
    with Path(log).open("a") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    discord.http.Route.BASE = f"{url}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{url}/gateway").with_scheme("ws")
    sys.argv = ["usher", "run"]
    main()


def start_bot(discord, log, cold=False, **settings):
    """Forked from a process that has done the imports, which makes a hundred starts affordable; or `cold`."""
    from tests.standin.server import TOKEN

    context = multiprocessing.get_context("spawn" if cold else "forkserver")
    context.set_forkserver_preload(["__main__", "bot.cli", "bot.connecting", "aiosqlite", "alembic.ddl"])
    environment = {**os.environ, "DISCORD_TOKEN": TOKEN, "USHER_OFFLINE": "1", **settings}
    process = context.Process(target=run_bot, args=(discord.url, environment, log), daemon=True)
    process.start()
    return process


@asynccontextmanager
async def bot_process(discord, log, shard=0, cold=False, **settings):
    """A connected bot, which is killed outright on leaving."""
    process = start_bot(discord, log, cold, **settings)
    try:
        await discord.connected(shard)
        yield process
    finally:
        process.kill()
        await asyncio.to_thread(process.join)
        await discord.disconnected(shard)
