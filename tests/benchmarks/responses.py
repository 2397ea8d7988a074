"""Times every command, control, suggestion, form of conversation and command-line verb on a real bot process.

uv run python -m tests.benchmarks.responses [--home FOLDER] [--crowd 100000] [--rounds 30]

Each round is a new member on the `tour`.
`--home` takes a data folder, such as the one that `tests.benchmarks.scale --keep` leaves.
"""

import argparse
import asyncio
import gc
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil

import bot.cogs  # noqa: F401 (registers the actions)
from bot.ui.actions import _ACTIONS
from tests.benchmarks.crowd import add_members, milliseconds, prepare
from tests.benchmarks.tour import Tour
from tests.standin.payloads import GUILD_ID
from tests.standin.process import bot_process
from tests.standin.server import standing_in

SIZES = (5, 200, 5000)
SHARERS = 30


def time_verbs(member, scratch):
    verbs = [
        "--help",
        "popular",
        "like Alien",
        f"recommend --user {member}",
        "status",
        f"backup {scratch}/backup.db",
        f"import {scratch}/mine.csv --user 1",
    ]
    Path(scratch, "mine.csv").write_text("Title,Year,Rating\nHeat,1995,4.5")
    print("\n| Verb | Seconds |\n|---|---|")
    for verb in verbs:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "bot", *verb.split()], capture_output=True, check=verb != "status")
        print(f"| {verb.split()[0]} | {time.perf_counter() - start:.2f} |")


async def measure(data_dir, crowd, rounds, scratch):
    films = await prepare(data_dir)
    others = add_members(data_dir, films, [100] * max(crowd, SHARERS))
    db = sqlite3.connect(data_dir / "usher.db", timeout=30)
    with db:
        db.executemany("INSERT OR IGNORE INTO shares VALUES (?, ?)", [(other, GUILD_ID) for other in others[:SHARERS]])
    first = int(time.time() * 1000)
    members = {size: add_members(data_dir, films, [size] * (rounds + 1), first + size * 1000) for size in SIZES}
    times = {size: defaultdict(list) for size in SIZES}
    gc.freeze()
    started = time.perf_counter()
    async with standing_in() as discord, bot_process(discord, data_dir / "bot.log", cold=True) as process:
        print(f"Warm start: {time.perf_counter() - started:.1f} s")
        await Tour(discord, db, members[SIZES[0]].pop(), films, defaultdict(list)).run()
        watching = asyncio.create_task(discord.watch_stalls())
        for size in SIZES:
            for member in members[size][:rounds]:
                await Tour(discord, db, member, films, times[size]).run()
        watching.cancel()
        memory = psutil.Process(process.pid).memory_info().rss / 1e6

    print(f"\nMedian / p99 in ms, by the member's ratings\n\n| | {' | '.join(map(str, SIZES))} |\n|---|---|---|---|")
    names = sorted({name for by_name in times.values() for name in by_name})
    for kind, name in [*names, *((kind, None) for kind in dict(names))]:
        samples = (
            [t for (k, n), ts in times[size].items() if k == kind and name in (n, None) for t in ts] for size in SIZES
        )
        cells = (f"{milliseconds(ts, 50)} / {milliseconds(ts, 99)}" if ts else "" for ts in samples)
        print(f"| {kind}: {name or 'all'} | {' | '.join(cells)} |")
    print(
        f"\nEvent loop: p99 {milliseconds(discord.stalls, 99)} ms, longest stall {milliseconds(discord.stalls, 100)} ms"
    )
    print(f"Memory: {memory:.0f} MB. Controls not reached: {', '.join(sorted(set(_ACTIONS) - {n for _, n in names}))}")
    db.close()
    time_verbs(others[0], scratch)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--crowd", type=int, default=0, help="other members in the store, with 100 ratings each")
    parser.add_argument("--rounds", type=int, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = options.home or Path(folder)
        os.environ.update(USHER_DATA_DIR=str(home), USHER_OFFLINE="1", USHER_DATABASE_URL="", USHER_MESSAGE_CONTENT="1")
        asyncio.run(measure(home, options.crowd, options.rounds, folder))
