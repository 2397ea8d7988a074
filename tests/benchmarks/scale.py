"""`usher train` and serving at ml-32m's size, beside implicit's ALS with 64 factors.

uv run --group bench python -m tests.benchmarks.scale [--keep FOLDER]

The ratings and tags are synthetic, over ml-32m's real films. With `--keep` the dataset is written only once, and
FOLDER/home is a data folder for the other benchmarks.
"""

import argparse
import asyncio
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import psutil
from threadpoolctl import threadpool_limits

from data.datasets import load_dataset
from engine import Recommender
from engine.evaluation.contenders import Matrix
from engine.evaluation.splits import Split
from tests.benchmarks.peers import als_row, fitted_als
from tests.benchmarks.speed import median_seconds, timed
from tests.benchmarks.synthetic import full_catalogue, synthetic_ratings, synthetic_tags
from tests.datasets import DATASETS
from tests.standin.process import bot_process
from tests.standin.server import standing_in

RATINGS, TAGS = 32_000_000, 2_000_000


def write_dataset(folder):
    draft, films = folder.with_name("draft"), full_catalogue()
    draft.mkdir(parents=True, exist_ok=True)
    for name in ("movies.csv", "links.csv"):
        shutil.copyfile(DATASETS / "ml-32m-catalogue" / name, draft / name)
    tags = pd.DataFrame({"userId": 1, "movieId": films["movie_id"], "tag": synthetic_tags(films, TAGS), "timestamp": 0})
    tags.explode("tag").dropna().to_csv(draft / "tags.csv", index=False)
    header = ["userId", "movieId", "rating", "timestamp"]
    synthetic_ratings(films, RATINGS).to_csv(draft / "ratings.csv", index=False, header=header)
    draft.rename(folder)


def train(dataset):
    """The model's folder, the seconds taken and the peak of memory in bytes."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "bot", "train", dataset], stdout=subprocess.PIPE, text=True
    ) as process:
        folder = process.stdout.read().splitlines()[-1]
        peak = os.wait4(process.pid, 0)[2].ru_maxrss * 1024
    return folder, time.perf_counter() - start, peak


async def serving_memory(home, titles):
    """The memory of a real bot that has served a hundred members."""
    async with standing_in() as discord, bot_process(discord, home / "bot.log", cold=True) as process:
        for member, title in enumerate(titles * 3):
            member = 1 + member % 100
            await discord.slash(member, "rate", title=title, stars=4.5)
            for name, options in (("recommend", {}), ("like", {"title": title}), ("popular", {})):
                await discord.slash(member, name, **options)
        return psutil.Process(process.pid).memory_info()


def measure(folder):
    dataset, home = folder / "synthetic-32m", folder / "home"
    if not dataset.exists():
        # In a process of its own: a child would otherwise inherit this one's peak of memory.
        (writer := multiprocessing.Process(target=write_dataset, args=(dataset,))).start()
        writer.join()
    shutil.rmtree(home, ignore_errors=True)
    os.environ.update(USHER_DATA_DIR=str(home), USHER_OFFLINE="1", USHER_DATABASE_URL="")
    model_folder, seconds, peak = train(dataset)
    size = sum(path.stat().st_size for path in Path(model_folder).rglob("*"))
    print(f"usher train: {seconds:.0f} s, {peak / 1e9:.2f} GB at peak, a model of {size / 1e6:.0f} MB", flush=True)

    model = Recommender.load(model_folder)
    titles = [model.film(pick.movie_id).title for pick in model.popular(n=2000)[::20]]
    memory = asyncio.run(serving_memory(home, titles))
    print(f"The whole bot: {memory.rss / 1e6:.0f} MB resident, {memory.shared / 1e6:.0f} MB of it mapped files")

    loaded = load_dataset(dataset)
    split, matrix = Split.of(loaded.ratings, seed=0), Matrix(loaded.films, loaded.ratings)
    als, als_seconds = timed(lambda: fitted_als(matrix.stars > 0))
    print(f"implicit's fit: {als_seconds:.0f} s; Usher takes {seconds / als_seconds:.2f} times that")
    print("\n| Ratings | recommend, ms | implicit, ms | Times | neighbours, ms |\n|---|---|---|---|---|")
    with threadpool_limits(1):
        for shown in (5, 20, 200):
            members = [case.shown for case in split.cases(shown)]
            rows = [als_row(matrix.columns(member), len(loaded.films)) for member in members]
            ours = median_seconds(model.recommend, members)
            theirs = median_seconds(lambda row: als.recommend(0, row, recalculate_user=True), rows)
            classic = median_seconds(lambda member: model.recommend(member, method="neighbours"), members)
            print(f"| {shown} | {ours * 1000:.2f} | {theirs * 1000:.2f} | {ours / theirs:.2f} | {classic * 1000:.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        measure((parser.parse_args().keep or Path(scratch)).absolute())
