"""Real bot processes under a steady crowd: deadlines, lost writes, memory and CPU.

uv run python -m tests.benchmarks.load [--rate 400] [--seconds 300] [--postgres URL --processes 2] [--peer CHECKOUT]

Interactions are sent on a timetable, whether or not earlier ones are answered, and timed from when they were due.
A peer runs on this checkout's libraries. For 0.2.0, begin with `uv run --with aiolimiter`.
"""

import argparse
import asyncio
import gc
import json
import os
import random
import secrets
import shutil
import sqlite3
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path

import asyncpg
import psutil
import uvloop
from sqlalchemy import make_url

from tests.benchmarks.checkouts import path_for
from tests.benchmarks.crowd import add_members, milliseconds
from tests.standin.payloads import GUILD_ID
from tests.standin.process import bot_process
from tests.standin.server import standing_in

# Discord asks for suggestions at nearly every key press, so they outnumber the commands that they lead to.
MIX = {
    "autocomplete": 60,
    "rate": 14,
    "button": 8,
    "recommend": 6,
    "film": 4,
    "like": 3,
    "message": 2,
    "popular": 2,
    "ratings": 1,
}
WRITES = ("rate", "button", "recommend", "like")
DEADLINE_SECONDS = 3
ROOT = Path(__file__).parents[2]
# Each checkout builds its own model and store.
PREPARE = """
import asyncio, json, pathlib, sys
from tests.benchmarks.crowd import prepare
home = pathlib.Path(sys.argv[1])
(home / "films.json").write_text(json.dumps(asyncio.run(prepare(home))))
"""
STORED = "SELECT member_id, film_id, stars FROM entries"


class Crowd:
    def __init__(self, discord, members, films, shards):
        self.discord, self.members, self.films, self.shards = discord, members, films[:3000], shards
        self.chance = random.Random(0)
        self.finished, self.confirmed, self.refused, self.missed = defaultdict(list), {}, 0, 0
        self.open_lists, self.speaking = [], defaultdict(asyncio.Lock)

    async def act(self, kind, due):
        chance, discord, late = self.chance, self.discord, max(0, time.perf_counter() - due)
        member, (film_id, title) = chance.choice(self.members), chance.choice(self.films)
        stars = chance.randint(1, 10) / 2
        if kind == "button" and not self.open_lists:
            kind = "recommend"
        elif kind == "button":
            member, shown = self.open_lists.pop()
        guild = GUILD_ID + (member % self.shards << 22)
        match kind:
            case "autocomplete":
                answer = await discord.autocomplete(member, "rate", "title", title[: chance.randint(1, 10)], guild)
            case "rate":
                answer = await discord.slash(member, "rate", guild, title=f"usher:{film_id}", stars=stars)
                if "Rated" in answer.text:
                    self.confirmed[member, film_id] = stars
            case "button":
                pressed = shown.control(chance.choice(["More", "Seen it", "Save"]))
                answer = await discord.press(member, shown, pressed, guild_id=guild)
            case "film" | "like":
                answer = await discord.slash(member, kind, guild, title=title)
            case "message":
                async with self.speaking[member]:  # the stand-in knows a DM's answer only by its channel
                    answer = await discord.say(member, f"would I enjoy {title}?")
            case "popular":
                answer = await discord.slash(
                    member, kind, guild, genre=chance.choice(["", "horror", "comedy", "sci-fi"])
                )
            case _:
                answer = await discord.slash(member, kind, guild)
        if kind in ("recommend", "button") and any(part.get("label") == "More" for part in answer.parts):
            self.open_lists = [*self.open_lists[-50:], (member, answer)]
        said = answer.choices[0]["name"] if answer.choices else answer.text
        self.refused += any(words in said for words in ("very busy", "went wrong", "my database", "too old"))
        self.missed += late + answer.acknowledged > DEADLINE_SECONDS
        self.finished[kind].append(late + answer.finished)


async def run_in(checkout, *arguments, **settings):
    environment = {**os.environ, "PYTHONPATH": path_for(checkout), **settings}
    process = await asyncio.create_subprocess_exec(
        sys.executable, *map(str, arguments), cwd=checkout, env=environment, stdout=sys.stderr
    )
    assert await process.wait() == 0, arguments


@asynccontextmanager
async def on_postgres(server_url, checkout, home):
    """A new database on that server, with the contents of the folder's SQLite store. It is dropped afterwards."""
    name, server = f"usher_load_{secrets.token_hex(6)}", await asyncpg.connect(server_url)
    await server.execute(f"CREATE DATABASE {name}")
    try:
        url = make_url(server_url).set(database=name).render_as_string(hide_password=False)
        await run_in(checkout, "-m", "bot", "backup", home / "copy.db")
        await run_in(checkout, "-m", "bot", "restore", home / "copy.db", USHER_DATABASE_URL=url)
        db = await asyncpg.connect(url)
        await db.execute("ANALYZE")
        await db.close()
        yield url
    finally:
        await server.execute(f"DROP DATABASE {name} WITH (FORCE)")
        await server.close()


async def stored_stars(url, home):
    if url:
        db = await asyncpg.connect(url)
        rows = await db.fetch(STORED)
        await db.close()
    else:
        with closing(sqlite3.connect(home / "usher.db")) as db:
            rows = db.execute(STORED).fetchall()
    return {(member, film): stars for member, film, stars in rows}


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


async def warm_up(crowd, bots):
    """What a process does once, such as loading the sentence model, is not part of a steady load."""
    for kind in [*MIX] * 4:
        await crowd.act(kind, time.perf_counter())
    before = -1
    while (now := cpu_seconds(bots)) - before > 0.05:
        before = now
        await asyncio.sleep(1)
    crowd.finished.clear()
    crowd.refused = crowd.missed = 0


async def drive(crowd, bots, rate, seconds):
    """Returns the seconds that passed, the CPU seconds of the bots and of this process, and the bots' memory."""
    kinds = random.Random(1).choices(list(MIX), list(MIX.values()), k=rate * seconds)
    gc.freeze()
    memory, cpu, own_cpu, start = [], cpu_seconds(bots), time.process_time(), time.perf_counter()
    async with asyncio.TaskGroup() as group:
        for number, kind in enumerate(kinds):
            due = start + number / rate
            await asyncio.sleep(due - time.perf_counter())
            group.create_task(crowd.act(kind, due))
            if (number + 1) % (len(kinds) // 5) == 0:
                memory.append(round(sum(bot.memory_info().rss for bot in bots) / 1e6))
    return time.perf_counter() - start, cpu_seconds(bots) - cpu, time.process_time() - own_cpu, memory


async def measure(checkout, kept, home, options):
    """Prints each kind's times, and returns the checkout's row of the summary."""
    if not (kept / "films.json").exists():
        await run_in(checkout, "-c", PREPARE, kept)
    shutil.copytree(kept, home)
    os.environ["USHER_DATA_DIR"] = str(home)
    films = json.loads((home / "films.json").read_text())
    members = add_members(home, films, random.Random(0).choices([5, 20, 200, 2000], [40, 40, 19, 1], k=5000))
    async with AsyncExitStack() as stack:
        url = options.postgres and await stack.enter_async_context(on_postgres(options.postgres, checkout, home))
        settings = {
            "PYTHONPATH": path_for(checkout),
            "USHER_DATABASE_URL": url,
            "USHER_SHARD_COUNT": str(options.processes),
        }
        async with standing_in() as discord, AsyncExitStack() as running:
            bots = []
            for shard in range(options.processes):
                starting = bot_process(discord, home / "bot.log", shard, True, USHER_SHARDS=str(shard), **settings)
                bots.append(psutil.Process((await running.enter_async_context(starting)).pid))
            crowd = Crowd(discord, members, films, options.processes)
            await warm_up(crowd, bots)
            print(f"Driving {checkout}, process {' and '.join(str(bot.pid) for bot in bots)}", file=sys.stderr)
            elapsed, cpu, own_cpu, memory = await drive(crowd, bots, options.rate, options.seconds)
        stored = await stored_stars(url, home)

    print(f"\n{checkout}\n\n| Kind | Count | Median ms | p99 ms | Slowest ms |\n|---|---|---|---|---|")
    for kind in MIX:
        times = crowd.finished[kind]
        print(f"| {kind} | {len(times)} | {' | '.join(milliseconds(times, share) for share in (50, 99, 100))} |")
    print(f"\nThe benchmark itself took {own_cpu / elapsed:.0%} of one core.")
    if "Traceback" in (log := (home / "bot.log").read_text()):
        print(f"The bot logged errors. The first:\n{log[log.index('Traceback') :][:4000]}")
    count = sum(map(len, crowd.finished.values()))
    served = max(1, count - crowd.refused)
    writes = [seconds for kind in WRITES for seconds in crowd.finished[kind]]
    lost = sum(stored.get(key) != stars for key, stars in crowd.confirmed.items())
    return (
        f"| {checkout.name} | {served / elapsed:.0f} | {crowd.missed:,} of {count:,} | {crowd.refused:,} "
        f"| {lost} of {len(crowd.confirmed):,} | {milliseconds(writes, 50)} / {milliseconds(writes, 99)} "
        f"| {', '.join(map(str, memory))} | {cpu / elapsed:.0%} | {1000 * cpu / served:.2f} |"
    )


async def compare(options, scratch):
    rows = []
    for checkout in [ROOT, *(peer.resolve() for peer in options.peer)]:
        kept = (options.keep or scratch / "kept").resolve() / checkout.name
        rows.append(await measure(checkout, kept, scratch / str(len(rows)), options))
    print(
        "\n| Checkout | Served a second | Missed deadlines | Refused or failed | Lost writes | Write ms, median / p99 "
        "| MB after each fifth | CPU, of one core | CPU ms each |\n" + "|---" * 9 + "|",
        *rows,
        sep="\n",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=int, default=400)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--postgres", default="", metavar="URL", help="a server on which to make a database")
    parser.add_argument("--processes", type=int, choices=(1, 2), default=1, help="with a shard each")
    parser.add_argument("--peer", type=Path, action="append", default=[], help="another checkout, measured afterwards")
    parser.add_argument("--keep", type=Path, help="a folder that keeps each checkout's model for the next run")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(USHER_OFFLINE="1", USHER_DATABASE_URL="")
        uvloop.run(compare(parser.parse_args(), Path(folder)))
