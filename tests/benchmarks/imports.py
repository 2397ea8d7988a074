"""Imports into a real bot process on ml-32m's 87,585 films: how many titles match, and how time grows with rows.

uv run python -m tests.benchmarks.imports [--home FOLDER]

Beside the match rates stands a look-up by exact title and year. While an import runs, another member keeps asking for
suggestions and rating films; beside their waits stand the same waits on the idle bot.
"""

import argparse
import asyncio
import csv
import os
import random
import tempfile
import time
from pathlib import Path

from bot.core.settings import Settings
from bot.core.trainer import load_or_build
from data.imports.formats.detect import read_export
from data.imports.history import NamedFilm, interpret
from data.imports.matching import match
from data.models import Models
from data.store import films
from data.store.database import opened_store
from data.training import job
from tests.benchmarks.crowd import FIRST_MEMBER, milliseconds
from tests.data.files import as_csv
from tests.datasets import DATASETS
from tests.standin.process import bot_process
from tests.standin.server import standing_in

SIZES = (2_000, 20_000)
UNKNOWN_SHARE = 0.1
CATALOGUE_COMPLETE_UNTIL = 2022
LETTERBOXD_SAMPLES = ("export.zip", "ratings-spreadsheet.csv", "diary-semicolons.csv")


async def print_match_rates(film_service, catalogue):
    exact = {(film.title.casefold(), film.year): film_id for film_id, film in catalogue.items()}
    named = {
        statement.film
        for name in LETTERBOXD_SAMPLES
        for statement in interpret(read_export((DATASETS / "exports" / f"letterboxd-{name}").read_bytes())).statements
        if (statement.film.year or 0) <= CATALOGUE_COMPLETE_UNTIL
    }
    with (DATASETS / "titles.csv").open(encoding="utf-8", newline="") as file:
        truth = {
            NamedFilm(row["title"], int(row["year"]) if row["year"] else None): int(row["movie_id"] or 0)
            for row in csv.DictReader(file)
        }
    usher = (await match(film_service, [*named, *truth], lambda done: None)).by_title
    lookup = {film: exact[key] for film in [*named, *truth] if (key := (film.title.casefold(), film.year)) in exact}
    listed = sum(map(bool, truth.values()))

    print(f"| Matcher | Letterboxd samples up to {CATALOGUE_COMPLETE_UNTIL}, matched (of {len(named)}) |", end="")
    print(f" titles.csv, right (of {listed} listed) | titles.csv, wrong (of {len(truth)}) |\n|---|---|---|---|")
    for name, found in (("Usher", usher), ("Exact title and year", lookup)):
        right = [catalogue[found[film]].movielens_id == truth[film] for film in truth if film in found]
        matched = len(named.intersection(found)) / len(named)
        print(f"| {name} | {matched:.1%} | {sum(right) / listed:.1%} | {right.count(False)} |")


def history(catalogue, size, with_ids):
    """An export of random films, a tenth of which the catalogue lacks: IMDb's with ids, else Letterboxd's."""
    chance = random.Random(size)
    chosen = chance.sample([film for film in catalogue.values() if film.year and (film.imdb_id or not with_ids)], size)
    rows = [["Const", "Your Rating", "Date Rated", "Title", "Year"]]
    if not with_ids:
        rows = [["Letterboxd URI", "Rating", "Date", "Name", "Year"]]
    for number, film in enumerate(chosen):
        title, year, imdb_id = film.title, film.year, film.imdb_id
        if chance.random() < UNKNOWN_SHARE:
            title, year, imdb_id = f"{title} {chance.choice(chosen).title}", 2025, 90_000_000 + number
        day = f"{chance.randint(2012, 2025)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        halves = chance.randint(1, 10)
        rows.append([films.imdb_code(imdb_id), halves if with_ids else halves / 2, day, title, year])
    return as_csv(rows)


async def waits_during(discord, work):
    """What `work` gives, and how long another member waited meanwhile for suggestions and for a rating to be saved."""
    task, suggesting, rating = asyncio.ensure_future(work), [], []

    async def keep_asking(waits, ask):
        while not task.done():
            start = time.perf_counter()
            await ask()
            waits.append(time.perf_counter() - start)
            await asyncio.wait([task], timeout=0.05)

    discord.stalls.clear()
    watching = asyncio.create_task(discord.watch_stalls())
    await asyncio.gather(
        keep_asking(suggesting, lambda: discord.autocomplete(FIRST_MEMBER, "rate", "title", "the matr")),
        keep_asking(rating, lambda: discord.slash(FIRST_MEMBER, "rate", title="Heat 1995", stars=4)),
    )
    watching.cancel()
    columns = ((suggesting, 50), (rating, 50), (discord.stalls, 99))
    return task.result(), " | ".join(f"{milliseconds(w, share)} / {milliseconds(w, 100)}" for w, share in columns)


async def print_times(data_dir, catalogue):
    print(
        "\n| File | Rows | Seconds | Suggestions, median / slowest ms | /rate, median / slowest ms |"
        " Event loop's stalls, p99 / longest ms | Reply |"
    )
    print("|---|---|---|---|---|---|---|")
    async with standing_in() as discord, bot_process(discord, data_dir / "bot.log", cold=True):
        await waits_during(discord, asyncio.sleep(1))
        print(f"| No import | | | {(await waits_during(discord, asyncio.sleep(2)))[1]} | |")
        for service in ("Letterboxd", "IMDb"):
            for size in SIZES:
                file = discord.attach("ratings.csv", history(catalogue, size, with_ids=service == "IMDb"))
                member, start = FIRST_MEMBER + time.time_ns() // 1000, time.perf_counter()
                answer, waits = await waits_during(discord, discord.slash(member, "import", file=file))
                counts = next(line for line in answer.text.splitlines() if "added" in line)
                print(f"| {service} | {size:,} | {time.perf_counter() - start:.1f} | {waits} | {counts} |")


async def measure(settings):
    async with opened_store(settings.store_url) as store:
        film_service = await load_or_build(settings, store)
        async with store.reading() as db:
            catalogue = await films.read(db, film_service.by_fame)
        await print_match_rates(film_service, catalogue)
    await print_times(settings.data_dir, catalogue)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, help="a data folder to reuse; the benchmark adds members to it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(USHER_DATA_DIR=str(options.home or scratch), USHER_OFFLINE="1", USHER_DATABASE_URL="")
        os.environ["USHER_GUIDE"] = "0"  # the right answers are MovieLens ids, which the guide's own films lack
        settings = Settings()
        if Models(settings.data_dir).current() is None:
            job.train(
                settings.data_dir, settings.store_url, DATASETS / "ml-32m-catalogue", lambda *_: None, guide=False
            )
        asyncio.run(measure(settings))
