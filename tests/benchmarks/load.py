"""A real bot process under a steady crowd: deadlines, lost writes and memory.

uv run python -m tests.benchmarks.load [--rate 200] [--seconds 300]
"""

import argparse
import asyncio
import gc
import os
import random
import sqlite3
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import psutil

from tests.benchmarks.crowd import add_members, milliseconds, prepare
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


class Crowd:
    def __init__(self, discord, members, films):
        self.discord, self.members, self.films = discord, members, films[:3000]
        self.chance = random.Random(0)
        self.acknowledged, self.confirmed, self.refused = defaultdict(list), {}, 0
        self.open_lists = []

    async def act(self, kind):
        chance, discord = self.chance, self.discord
        member, (film_id, title) = chance.choice(self.members), chance.choice(self.films)
        stars = chance.randint(1, 10) / 2
        if kind == "button" and not self.open_lists:
            kind = "recommend"
        match kind:
            case "autocomplete":
                answer = await discord.autocomplete(member, "rate", "title", title[: chance.randint(1, 10)])
            case "rate":
                answer = await discord.slash(member, "rate", title=f"usher:{film_id}", stars=stars)
                if "Rated" in answer.text:
                    self.confirmed[member, film_id] = stars
            case "button":
                member, shown = self.open_lists.pop()
                answer = await discord.press(member, shown, shown.control(chance.choice(["More", "Seen it", "Save"])))
            case "film" | "like":
                answer = await discord.slash(member, kind, title=title)
            case "message":
                answer = await discord.say(member, f"would I enjoy {title}?")
            case "popular":
                answer = await discord.slash(member, kind, genre=chance.choice(["", "horror", "comedy", "sci-fi"]))
            case _:
                answer = await discord.slash(member, kind)
        if "Not for me" in str(answer.parts) and kind in ("recommend", "button"):
            self.open_lists = [*self.open_lists[-50:], (member, answer)]
        self.refused += any(words in answer.text for words in ("very busy", "went wrong", "my database"))
        self.acknowledged[kind].append(answer.acknowledged)


async def measure(data_dir, rate, seconds):
    films = await prepare(data_dir)
    sizes = random.Random(0).choices([5, 20, 200, 2000], [40, 40, 19, 1], k=5000)
    members = add_members(data_dir, films, sizes)
    async with standing_in() as discord, bot_process(discord, data_dir / "bot.log", cold=True) as process:
        crowd, bot = Crowd(discord, members, films), psutil.Process(process.pid)
        for kind in MIX:
            await crowd.act(kind)
        crowd.acknowledged.clear()
        gc.freeze()
        memory, cpu, start = [], sum(bot.cpu_times()[:2]), time.perf_counter()
        async with asyncio.TaskGroup() as group:
            for number, kind in enumerate(random.Random(1).choices(list(MIX), list(MIX.values()), k=rate * seconds)):
                await asyncio.sleep(start + number / rate - time.perf_counter())
                group.create_task(crowd.act(kind))
                if (number + 1) % (rate * seconds // 5) == 0:
                    memory.append(round(bot.memory_info().rss / 1e6))
        elapsed, cpu = time.perf_counter() - start, sum(bot.cpu_times()[:2]) - cpu

    with closing(sqlite3.connect(data_dir / "usher.db")) as db:
        stored = {
            (member, film): stars for member, film, stars in db.execute("SELECT member_id, film_id, stars FROM entries")
        }
    print("| Kind | Count | Median ms | p99 ms | Slowest ms |\n|---|---|---|---|---|")
    for kind in MIX:
        times = crowd.acknowledged[kind]
        print(f"| {kind} | {len(times)} | {' | '.join(milliseconds(times, share) for share in (50, 99, 100))} |")
    every = [seconds for times in crowd.acknowledged.values() for seconds in times]
    lost = sum(stored.get(key) != stars for key, stars in crowd.confirmed.items())
    print(f"\n{len(every) / elapsed:.0f} a second for {elapsed:.0f} s, on {cpu / elapsed:.0%} of one core")
    print(f"Missed deadlines: {sum(seconds > 3 for seconds in every)}. Busy or failed: {crowd.refused}.")
    print(f"Lost writes: {lost} of {len(crowd.confirmed)}. Memory after each fifth: {memory} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--home", type=Path, help="a data folder to reuse; the benchmark adds members to it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(USHER_DATA_DIR=str(options.home or scratch), USHER_OFFLINE="1", USHER_DATABASE_URL="")
        asyncio.run(measure(options.home or Path(scratch), options.rate, options.seconds))
