"""Times every command, control, suggestion, form of conversation and command-line verb on a real bot process.

uv run python -m tests.benchmarks.responses [--home FOLDER] [--crowd 100000] [--rounds 30]

Each round is a new member who runs every command and presses whatever the replies offer, until no new kind of control
turns up. `--home` takes a data folder, such as the one that `tests.benchmarks.scale --keep` leaves.
"""

import argparse
import asyncio
import gc
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import psutil

import bot.cogs  # noqa: F401 (registers the actions)
from bot.ui.actions import _ACTIONS
from tests.benchmarks.crowd import FIRST_MEMBER, add_members, milliseconds, prepare
from tests.standin.payloads import GUILD_ID
from tests.standin.process import bot_process
from tests.standin.server import standing_in

SIZES = (5, 200, 5000)
SHARERS = 30
# These end what the other controls act on, so they are pressed last.
_FINAL_WORDS = ("undo", "wrong", "drop", "leave", "close", "finish", "cancel", "delete")


class Tour:
    """One member's way through everything."""

    def __init__(self, discord, member, films, times):
        self.discord, self.member, self.times = discord, member, times
        self.chance, self.films, self.pressed = random.Random(member), films, set()

    def title(self):
        return self.chance.choice(self.films[:2000])[1]

    async def run(self):
        for _ in range(10):
            typed = self.title()[: self.chance.randint(0, 12)]
            self.record("autocomplete", "title", await self.discord.autocomplete(self.member, "rate", "title", typed))
        self.record("autocomplete", "genre", await self.discord.autocomplete(self.member, "popular", "genre", "co"))
        for name, content in self.messages().items():
            await self.explore(self.record("message", name, await self.discord.say(self.member, content)))
        for name, options in self.commands():
            known = len(self.discord.posts)
            label = " ".join(["/" + name, *(key for key in options if key in ("by", "depth", "genre", "start_from"))])
            await self.explore(self.record("command", label, await self.discord.slash(self.member, name, **options)))
            while known < len(self.discord.posts):
                await self.explore(self.discord.posts[known])
                known += 1

    def messages(self):
        return {
            "one rating": f"I give {self.title()} 4/5",
            "three ratings": f"loved {self.title()}, hated {self.title()} and {self.title()} was fine",
            "a doubt": "Rocky 4",
            "an unknown film": "Zorblax Rising (2025) 4/5",
            "nothing saved": f"haven't seen {self.title()}",
            "like": f"something like {self.title()}",
            "picks": "a comedy from the 90s",
            "popular": "popular horror",
            "would I enjoy": f"would I enjoy {self.title()}?",
            "undo": "undo",
        }

    def commands(self):
        rows = "".join(f'"{self.title()}",{self.chance.randint(6, 10)}\n' for _ in range(20))
        genre = self.chance.choice(["Horror", "Comedy", "Drama", "Western", "War", "Musical", "Crime", "Romance"])
        return [
            ("rate", {"title": self.title(), "stars": 4.5}),
            ("rate", {"title": "harry potter and the", "stars": 3.0}),
            ("recommend", {}),
            ("recommend", {"genre": genre, "to_year": 1990}),
            ("recommend", {"depth": "hidden-gems"}),
            ("like", {"title": self.title()}),
            ("like", {"title": "harry potter and the"}),
            ("film", {"title": self.title()}),
            ("popular", {"genre": genre, "from_year": self.chance.randint(1950, 2010)}),
            ("popular", {"by": "trending"}),
            ("import", {"file": self.discord.attach("films.csv", f"Title,Rating\n{rows}".encode())}),
            ("group", {}),
            ("group", {"start_from": "everyone"}),
            *((name, {}) for name in ("night start", "night show", "night history", "ratings", "start", "watchlist")),
            *((name, {}) for name in ("compare", "letterboxd", "settings", "export", "help", "privacy")),
        ]

    async def explore(self, answer):
        controls = [part for part in answer.parts if "custom_id" in part and not part.get("disabled")]
        for control in sorted(controls, key=lambda part: max(_lateness(part["custom_id"]), default=-1)):
            if (name := control["custom_id"].split(":")[0]) not in self.pressed:
                self.pressed.add(name)
                values = [control["options"][-1]["value"]] if "options" in control else None
                values = [str(FIRST_MEMBER)] if control["type"] > 3 else values
                result = await self.discord.press(self.member, answer, control["custom_id"], values)
                self.record("control", name, result)
                if result.form:
                    name = result.form["custom_id"].split(":")[0]
                    typed = {"title": self.title(), "year": "2001", "zone": "London", "when": "in 3 hours"}
                    result = self.record("control", name, await self.discord.submit(self.member, result, **typed))
                await self.explore(result)

    def record(self, kind, name, answer):
        assert "went wrong" not in answer.text, name
        self.times[kind, name].append(answer.finished)
        return answer


def _lateness(custom_id):
    return (rank for rank, word in enumerate(_FINAL_WORDS) if word in custom_id.split(":")[0])


def time_verbs(member, scratch):
    verbs = ["--help", "popular", "like Alien", f"recommend --user {member}", "status", f"backup {scratch}/backup.db"]
    print("\n| Verb | Seconds |\n|---|---|")
    for verb in verbs:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "bot", *verb.split()], capture_output=True, check=verb != "status")
        print(f"| {verb.split()[0]} | {time.perf_counter() - start:.2f} |")


async def measure(data_dir, crowd, rounds, scratch):
    films = await prepare(data_dir)
    others = add_members(data_dir, films, [100] * max(crowd, SHARERS))
    with closing(sqlite3.connect(data_dir / "usher.db")) as db, db:
        db.executemany("INSERT OR IGNORE INTO shares VALUES (?, ?)", [(other, GUILD_ID) for other in others[:SHARERS]])
    first = int(time.time() * 1000)
    members = {size: add_members(data_dir, films, [size] * (rounds + 1), first + size * 1000) for size in SIZES}
    times = {size: defaultdict(list) for size in SIZES}
    gc.freeze()
    started = time.perf_counter()
    async with standing_in() as discord, bot_process(discord, data_dir / "bot.log", cold=True) as process:
        print(f"Warm start: {time.perf_counter() - started:.1f} s")
        await Tour(discord, members[SIZES[0]].pop(), films, defaultdict(list)).run()
        watching = asyncio.create_task(discord.watch_stalls())
        for size in SIZES:
            for member in members[size][:rounds]:
                await Tour(discord, member, films, times[size]).run()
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
    time_verbs(others[0], scratch)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--crowd", type=int, default=0, help="other members in the store, with 100 ratings each")
    parser.add_argument("--rounds", type=int, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = options.home or Path(folder)
        os.environ.update(USHER_DATA_DIR=str(home), USHER_OFFLINE="1", USHER_DATABASE_URL="")
        asyncio.run(measure(home, options.crowd, options.rounds, folder))
