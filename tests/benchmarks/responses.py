"""Times every command, control, suggestion, form of conversation and command-line verb on a real bot process.

uv run python -m tests.benchmarks.responses [--home FOLDER] [--crowd 100000] [--rounds 30] [--tour-only]
    [--peer CHECKOUT [--peer-home FOLDER]]

Each round is a new member on the `tour`.
`--home` takes a data folder, such as the one that `tests.benchmarks.scale --keep` leaves. `--peer` then runs another
checkout's own version of this benchmark, which tours what that release has.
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

import numpy as np
import psutil

import bot.features  # noqa: F401 (registers the actions)
from bot.core.settings import Settings
from bot.core.trainer import start_training
from bot.ui.actions import _ACTIONS
from data.store import films
from data.store.database import opened_store
from tests.benchmarks.checkouts import python_in
from tests.benchmarks.crowd import add_members, milliseconds, prepare
from tests.benchmarks.imports import history, waits_during
from tests.benchmarks.tour import Tour
from tests.standin.payloads import GUILD_ID
from tests.standin.process import bot_process
from tests.standin.server import standing_in

SIZES = (5, 200, 5000)
SLOW = 0.06
SHARERS = 30
IMPORTED_ROWS = 20_000


def time_verbs(member, scratch):
    verbs = [
        "--help",
        "popular",
        "like Alien",
        "ask something like Heat but funnier",
        f"recommend --user {member}",
        "status",
        f"import {scratch}/mine.csv --user 1",
        f"backup {scratch}/backup.db",
        f"restore {scratch}/backup.db --replace",
        "evaluate --splits 1",
    ]
    Path(scratch, "mine.csv").write_text("Title,Year,Rating\nHeat,1995,4.5")
    print("\n| Verb | Seconds |\n|---|---|")
    for verb in verbs:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "bot", *verb.split()], capture_output=True, check=verb != "status")
        print(f"| {verb.split()[0]} | {time.perf_counter() - start:.2f} |", flush=True)


async def time_background_work(discord, log, film_ids):
    """The event loop's stalls, and another member's waits, during the largest jobs."""
    async with opened_store(Settings().store_url) as store, store.reading() as db:
        rows = min(IMPORTED_ROWS, len(film_ids) * 9 // 10)
        file = discord.attach("ratings.csv", history(await films.read(db, film_ids), rows, with_ids=False))

    async def train_and_switch():
        switches = log.read_text().count("Now serving")
        with start_training(Settings(), "download", in_background=True) as training:
            assert await asyncio.to_thread(training.wait) == 0
        while log.read_text().count("Now serving") == switches:  # noqa: ASYNC110
            await asyncio.sleep(0.2)

    jobs = {
        "Nothing": lambda: asyncio.sleep(5),
        f"An import of {rows:,} rows": lambda: discord.slash(int(time.time() * 1000), "import", file=file),
        "`usher train` and the switch to its model": train_and_switch,
    }
    print("\n| During | Seconds | Longest stall, ms | Suggestions, median / slowest ms | /rate, median / slowest ms |")
    print("|---|---|---|---|---|")
    for name, job in jobs.items():
        discord.stalls.clear()
        start = time.perf_counter()
        _, waits = await waits_during(discord, job())
        print(f"| {name} | {time.perf_counter() - start:.1f} | {milliseconds(discord.stalls, 100)} | {waits} |")


def print_times(times):
    print(f"\nMedian / p99 in ms, by the member's ratings\n\n| | {' | '.join(map(str, SIZES))} |\n|---|---|---|---|")
    names = sorted({name for by_name in times.values() for name in by_name})
    for kind, name in [*names, *((kind, None) for kind in dict(names))]:
        samples = (
            [t for (k, n), ts in times[size].items() if k == kind and name in (n, None) for t in ts] for size in SIZES
        )
        cells = (f"{milliseconds(ts, 50)} / {milliseconds(ts, 99)}" if ts else "" for ts in samples)
        print(f"| {kind}: {name or 'all'} | {' | '.join(cells)} |")
    slowest = sorted(((np.percentile(ts, 99), *key) for size in SIZES for key, ts in times[size].items()), reverse=True)
    over = dict.fromkeys(name for seconds, _, name in slowest if seconds > SLOW)
    print(f"\nWith a p99 over {1000 * SLOW:.0f} ms, slowest first: {', '.join(over) or 'none'}")
    print(f"\nControls not reached: {', '.join(sorted(set(_ACTIONS) - {name for _, name in names})) or 'none'}")


async def measure(data_dir, crowd, rounds, scratch):
    titled = await prepare(data_dir)
    others = add_members(data_dir, titled, [100] * max(crowd, SHARERS))
    db = sqlite3.connect(data_dir / "usher.db", timeout=30)
    db.execute("PRAGMA foreign_keys = ON")  # The tour deletes earlier nights.
    with db:
        db.executemany("INSERT OR IGNORE INTO shares VALUES (?, ?)", [(other, GUILD_ID) for other in others[:SHARERS]])
    first = int(time.time() * 1000)
    members = {size: add_members(data_dir, titled, [size] * (rounds + 1), first + size * 1000) for size in SIZES}
    times = {size: defaultdict(list) for size in SIZES}
    gc.freeze()
    started, log = time.perf_counter(), data_dir / "bot.log"
    async with standing_in() as discord, bot_process(discord, log, cold=True) as process:
        print(f"Warm start: {time.perf_counter() - started:.1f} s")
        await Tour(discord, db, members[SIZES[0]].pop(), titled, defaultdict(list)).run()
        watching = asyncio.create_task(discord.watch_stalls())
        for size in SIZES:
            for member in members[size][:rounds]:
                await Tour(discord, db, member, titled, times[size]).run()
        print_times(times)
        stalls, memory = discord.stalls, psutil.Process(process.pid).memory_info()
        print(f"Event loop: p99 {milliseconds(stalls, 99)} ms, longest stall {milliseconds(stalls, 100)} ms")
        print(
            f"Memory: {memory.rss / 1e6:.0f} MB resident, {memory.shared / 1e6:.0f} MB of it mapped files", flush=True
        )
        if scratch:
            await time_background_work(discord, log, [film_id for film_id, _ in titled])
        watching.cancel()
    db.close()
    if scratch:
        time_verbs(others[0], scratch)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--crowd", type=int, default=0, help="other members in the store, with 100 ratings each")
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--tour-only", action="store_true", help="without the background jobs and the verbs")
    parser.add_argument("--peer", type=Path, help="another checkout")
    parser.add_argument("--peer-home", type=Path, help="a data folder that the other checkout made")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = options.home or Path(folder)
        os.environ.update(USHER_DATA_DIR=str(home), USHER_OFFLINE="1", USHER_DATABASE_URL="", USHER_MESSAGE_CONTENT="1")
        asyncio.run(measure(home, options.crowd, options.rounds, None if options.tour_only else folder))
    if options.peer:
        print(f"\n## {options.peer}\n", flush=True)
        same = [f"--crowd={options.crowd}", f"--rounds={options.rounds}", *["--tour-only"] * options.tour_only]
        peer_home = [f"--home={options.peer_home.absolute()}"] if options.peer_home else []
        with python_in(options.peer, "-m", "tests.benchmarks.responses", *same, *peer_home) as process:
            sys.exit(process.wait())
