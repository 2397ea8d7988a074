"""How many kindred films `similar` finds in its top ten, beside item-to-item cosine on ratings.

The labels in kindred.txt are model-labelled. The weights were chosen on its odd seeds; the even ones are reported.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from data.datasets import STARTER_PACK, load_dataset
from engine import NO_FILTERS, TitleIndex
from engine.catalogue.frames import RatingTable, clean_films
from engine.catalogue.ratings import RatingSample
from engine.config import DEFAULT_CONFIG
from engine.index import FilmIndex
from tests.benchmarks.today import default_model
from tests.datasets import DATASETS

BARE = ["movie_id", "title", "year", "genres"]
FEWEST_KINDRED = 3


def kindred_sets(index):
    """{seed: its kindred films}, as positions, of those that the catalogue has."""
    titles = TitleIndex(index.catalogue.frame())

    def find(names):
        ids = (titles.resolve(name.strip()[:-5], int(name.strip()[-4:])) for name in names.split("|"))
        return set(index.catalogue.known(movie_id for movie_id in ids if movie_id is not None).tolist())

    lines = Path(__file__).with_name("kindred.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split("=>") for line in lines if not line.startswith("#")][1::2]
    found = ((find(seed), find(kindred)) for seed, kindred in rows)
    return {seed.pop(): kindred for seed, kindred in found if seed and len(kindred) >= FEWEST_KINDRED}


def found_in_top_ten(index, sets, by, sequels=True):
    """The mean over seeds. Without `sequels`, the seed's own series is taken out of both list and labels."""
    hits = []
    for seed, kindred in sets.items():
        allowed = index.allowed(NO_FILTERS) & (sequels | (index.series.series != index.series.series[seed]))
        picks = index.similar(index.catalogue.movie_ids[seed], 10, by, "tfidf", allowed)
        hits.append(len(kindred.intersection(index.catalogue.positions(pick.movie_id for pick in picks))))
    return float(np.mean(hits))


def fitted(films, ratings):
    films = clean_films(films)
    table = RatingTable.of(ratings, films["movie_id"].to_numpy())
    return FilmIndex.fit(films, table, DEFAULT_CONFIG), table


def compared(name, index, peer="fans", sequels=True, exact=None):
    sets = kindred_sets(index)
    ours = found_in_top_ten(index, sets, "both", sequels)
    theirs = found_in_top_ten(exact or index, sets, peer, sequels)
    return {
        "dataset": name,
        "seeds": len(sets),
        "both": ours,
        "peer": f"--by {peer}",
        "its": theirs,
        "times": ours / theirs,
    }


def main():
    small, tweets, tmdb = (
        load_dataset(DATASETS / name) for name in ("ml-latest-small", "movietweetings-100k", "tmdb-5000")
    )
    rows = []
    for dataset in (small, tweets, load_dataset(STARTER_PACK)):
        index, table = fitted(dataset.films[BARE], dataset.ratings.drop(columns="timestamp"))
        sample = replace(index, audience=RatingSample.fit(table, most_ratings=table.stars.nnz // 10))
        rows += [
            compared(dataset.name, index),
            compared("  other series only", index, sequels=False),
            compared("  a tenth of users kept whole", sample, exact=index),
        ]
    rows.append(compared("starter pack and the film guide", default_model().index))
    details = tmdb.films[["tmdb_id", "plot", "tags", "directors", "cast"]]
    joined = small.films.drop(columns="tags").merge(details, on="tmdb_id", how="left")
    rows.append(compared("ml-latest-small with TMDB's details", fitted(joined, small.ratings)[0]))
    rows.append(compared(tmdb.name, fitted(tmdb.films, tmdb.ratings)[0], peer="plot"))
    print("Kindred films in the top ten")
    print(pd.DataFrame(rows).to_string(index=False, float_format="%.2f"))


if __name__ == "__main__":
    main()
