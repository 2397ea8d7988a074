"""Finding films by title in ml-32m's catalogue, beside a rapidfuzz WRatio scan.

uv run --group bench python -m tests.benchmarks.titles
"""

import random
import time
import tracemalloc

import numpy as np
from rapidfuzz import fuzz, process, utils
from rich.console import Console
from rich.table import Table

from engine.titles.index import TitleIndex
from engine.titles.movielens import display_title
from tests.engine.real_titles import catalogue, listed_titles, right_and_wrong, titles_of

QUERIES = 300
SCANNED = 60


class Scan:
    """What other bots do, at its best: titles are put in display form and normalised beforehand."""

    def __init__(self, films):
        self.ids = films["movie_id"].tolist()
        self.titles = [utils.default_process(display_title(title)) for title in films["title"]]
        years = films["year"].fillna(0).to_numpy(int)
        self.near = {
            year: {at: self.titles[at] for at in np.flatnonzero(abs(years - year) <= 1)} for year in set(years)
        }

    def search(self, text, n=25):
        found = process.extract(utils.default_process(text), self.titles, scorer=fuzz.WRatio, limit=n)
        return [self.ids[at] for _, _, at in found]

    def resolve(self, title, year):
        titles = self.near.get(year, {})
        found = process.extractOne(utils.default_process(title), titles, scorer=fuzz.WRatio, score_cutoff=91)
        return found and self.ids[found[2]]


def mistyped(title, chance):
    at = chance.choice([at for at, char in enumerate(title[:-1]) if char.isalpha()] or [0])
    swapped = title[:at] + title[at + 1 : at + 2] + title[at] + title[at + 2 :]
    return chance.choice(
        [swapped, title[:at] + title[at + 1 :], title[:at] + chance.choice("aeinost") + title[at + 1 :]]
    )


def timed(function, arguments):
    answers, seconds = [], []
    for argument in arguments:
        start = time.perf_counter()
        answers.append(function(argument))
        seconds.append(time.perf_counter() - start)
    return answers, 1000 * np.array(seconds)


def accuracy(index, scan):
    listed = listed_titles()
    table = Table("titles", "rows", "right", "wrong", "WRatio right", "WRatio wrong", title="resolve")
    for name, titles in {
        "titles.csv": listed,
        "  its tuning half": listed[::2],
        "  its other half": listed[1::2],
        "TMDB 5000": titles_of("tmdb-5000", "tmdb_id"),
        "MovieTweetings (original languages)": titles_of("movietweetings-100k", "imdb_id"),
    }.items():
        shares = (*right_and_wrong(index.resolve, titles), *right_and_wrong(scan.resolve, titles))
        table.add_row(name, f"{len(titles):,}", *(f"{share:.2%}" for share in shares))
    return table


def searching(films):
    """Asks for films in proportion to their votes, which ml-latest-small lends to the catalogue."""
    votes = catalogue("ml-latest-small").set_index("movie_id")["votes"]
    films = films.assign(votes=films["movie_id"].map(votes).fillna(0))
    index, scan, chance = TitleIndex(films), Scan(films), random.Random(0)
    wanted = films.sample(QUERIES, weights="votes", replace=True, random_state=0)
    titles = [display_title(title).lower() for title in wanted["title"]]
    columns = ("typed", "in top 5", "mean ms", "p99 ms", "WRatio top 5", "WRatio ms", "times faster")
    table = Table(*columns, title=f"search ({QUERIES} queries; WRatio on the first {SCANNED})")
    for name, queries in {
        "first 6 letters": [title.removeprefix("the ")[:6] for title in titles],
        "whole title": titles,
        "with a typo": [mistyped(title, chance) for title in titles],
        "first 12, with a typo": [mistyped(title[:12], chance) for title in titles],
    }.items():
        (ours, our_ms), (theirs, their_ms) = timed(index.search, queries), timed(scan.search, queries[:SCANNED])
        hits = [
            np.mean([id_ in found[:5] for id_, found in zip(wanted["movie_id"], answers, strict=False)])
            for answers in (ours, theirs)
        ]
        speeds = f"{our_ms.mean():.2f}", f"{np.percentile(our_ms, 99):.1f}"
        ratio = their_ms.mean() / our_ms.mean()
        table.add_row(name, f"{hits[0]:.0%}", *speeds, f"{hits[1]:.0%}", f"{their_ms.mean():.0f}", f"{ratio:.0f}")
    return table


def costs(films, index):
    table = Table("job", "cost", title=f"{len(films):,} films")
    table.add_row("build", f"{timed(TitleIndex, [films])[1][0]:.0f} ms")
    tracemalloc.start()
    kept = TitleIndex(films)
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    table.add_row("memory", f"{held / 1e6:.0f} MB, {peak / 1e6:.0f} MB while building")
    table.add_row("add 5 films", f"{timed(kept.extended, [films.tail(5)])[1][0]:.1f} ms")
    for rows in (2_000, 20_000):
        sample = films.dropna(subset="year").sample(rows, random_state=0)
        known = list(zip(map(display_title, sample["title"]), sample["year"], strict=True))
        for name, titles in (("known", known), ("unknown", [(title, year - 7) for title, year in known])):
            table.add_row(
                f"resolve {rows:,} {name}", f"{timed(lambda row: index.resolve(*row), titles)[1].sum():.0f} ms"
            )
    return table


def main():
    films = catalogue("ml-32m-catalogue")
    index, console = TitleIndex(films), Console(width=120)
    console.print(costs(films, index))
    console.print(searching(films))
    console.print(accuracy(index, Scan(films)))


if __name__ == "__main__":
    main()
