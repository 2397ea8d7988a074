"""`usher run` as a real process that takes the stand-in for Discord."""

import asyncio
import gc
import multiprocessing
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

TOKEN = "stand-in.token.never-logged"
_PRELOADED = ["__main__", "bot.cli", "bot.cli.connecting", "bot.features", "aiosqlite", "alembic.ddl", __name__]


def run_bot(url):
    import discord
    import yarl

    from bot.cli import main

    discord.http.Route.BASE = f"{url}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{url}/gateway").with_scheme("ws")
    sys.argv = ["usher", "run"]
    main()


def _child(url, environment, log, cold):
    gc.freeze()  # a collection would search, and so copy, all that the parent has imported
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(log.parent)
    with log.open("a") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    if cold:
        os.execv(sys.executable, [sys.executable, "-P", __file__, url])
    run_bot(url)


def start_bot(discord, log: Path, cold=False, **settings):
    """Forked from a process that has done the imports, which makes a hundred starts affordable; or `cold`."""
    context = multiprocessing.get_context("fork" if cold else "forkserver")
    context.set_forkserver_preload(_PRELOADED)
    environment = {**os.environ, "DISCORD_TOKEN": TOKEN, "USHER_OFFLINE": "1", **settings}
    process = context.Process(target=_child, args=(discord.url, environment, log, cold), daemon=True)
    process.start()
    return process


@asynccontextmanager
async def bot_process(discord, log, shard=0, cold=False, **settings):
    """A connected bot, which is killed outright on leaving."""
    process = start_bot(discord, log, cold, **settings)
    try:
        await discord.connected(shard, process)
        yield process
    finally:
        process.kill()
        await asyncio.to_thread(process.join)
        await discord.disconnected(shard)


if __name__ == "__main__":
    run_bot(sys.argv[1])
