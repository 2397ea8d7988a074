"""The blend beside tuned EASE, implicit's ALS and Surprise, given only ids, titles, years, genres and ratings.

Takes datasets' paths as arguments; by default ml-latest-small and movietweetings-100k.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from data.datasets import load_dataset
from engine import Recommender
from engine.arrays import best
from engine.evaluation.contenders import BUILT_IN, Matrix, Setting, ease_scorers
from engine.evaluation.metrics import TOP, list_quality
from engine.evaluation.protocol import STANDARD, evaluate, label
from engine.evaluation.splits import Case, Split
from engine.index import FAMOUS_FILMS
from tests.benchmarks.peers import implicit_als, surprise_svd, surprise_svdpp
from tests.datasets import DATASETS

REAL_DATASETS = [DATASETS / "ml-latest-small", DATASETS / "movietweetings-100k"]
RANKERS = {"EASE, tuned": BUILT_IN["EASE, tuned"], "implicit ALS, tuned": implicit_als}
PREDICTORS = {"Surprise SVD, tuned": surprise_svd, "Surprise SVD++": surprise_svdpp}
CONTENDERS = {**BUILT_IN, **RANKERS, **PREDICTORS}
SHOWN = [label(amount) for amount in STANDARD]
TARGETS = {
    "NDCG@10 over the better of EASE and ALS": ("≥ 1.12 / 1.10 / 1.06", "1.25 / 1.20 / 1.15"),
    "Disliked picks over that peer's": ("≤ 1", "0.5"),
    "RMSE over Surprise's best": ("≤ 0.98", "0.95"),
}


def plain(path):
    dataset = load_dataset(path)
    return dataset.films[["movie_id", "title", "year", "genres"]], dataset.ratings[["user_id", "movie_id", "rating"]]


def measured(path, method):
    with threadpool_limits(1):
        return evaluate(*plain(path), contenders={method: CONTENDERS[method]})


def hidden_gems(path):
    """NDCG@10 among the films outside the thousand most rated, on one split."""
    films, ratings = plain(path)
    split = Split.of(ratings, seed=0)
    with threadpool_limits(1):
        model, matrix = Recommender.fit(films, split.training), Matrix(films, split.training)
        penalty = np.zeros(len(films))
        penalty[best(matrix.raters, matrix.raters > 0, FAMOUS_FILMS)] = np.inf
        gems = set(matrix.movie_ids[penalty == 0])
        cases = [
            [
                Case(case.shown, {key: case.hidden[key] for key in gems & set(case.hidden)})
                for case in split.cases(shown)
            ]
            for shown in STANDARD
        ]

        def gains(setting):
            return [list_quality(setting.lists(some), some)["ndcg"] for some in cases]

        def listed(case):
            return [pick.movie_id for pick in model.recommend(case.shown, TOP, depth="hidden-gems")]

        ours = gains(Setting(lambda some: [listed(case) for case in some]))
        settings = (
            matrix.ranking(lambda *shown, scores=scores: scores(*shown) - penalty) for scores in ease_scorers(matrix)
        )
        theirs = np.max([gains(setting) for setting in settings], axis=0)
    return pd.DataFrame([ours, theirs, ours / theirs], index=["Usher", "EASE, tuned", "Ratio"], columns=SHOWN)


def ratios(table):
    ndcg, disliked, rmse = (table[measure] for measure in ("ndcg", "disliked", "rmse"))
    rivals = ndcg.loc[list(RANKERS)].idxmax()
    rows = [
        ndcg.loc["Usher"] / ndcg.loc[list(RANKERS)].max(),
        disliked.loc["Usher"] / [disliked.loc[rivals[shown], shown] for shown in SHOWN],
        rmse.loc["Usher"] / rmse.loc[list(PREDICTORS)].min(),
    ]
    must, aim = zip(*TARGETS.values(), strict=True)
    return pd.DataFrame(rows, index=list(TARGETS)).round(3).assign(**{"must reach": must, "aim for": aim})


def main(paths):
    with ProcessPoolExecutor(2) as pool:
        jobs = {
            path: ([pool.submit(measured, path, method) for method in CONTENDERS], pool.submit(hidden_gems, path))
            for path in paths
        }
        for path, (methods, gems) in jobs.items():
            results = pd.concat(job.result() for job in methods)
            table = (
                results.pivot(index="method", columns="shown").reindex(list(CONTENDERS)).reindex(SHOWN, axis=1, level=1)
            )
            print(f"\n{path.name}: mean of three splits, by ratings shown")
            print(table.round(3).to_string(na_rep=""), ratios(table).to_string(), sep="\n\n")
            print(f"\nHidden gems, NDCG@10 on one split\n{gems.result().round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main([Path(path) for path in sys.argv[1:]] or REAL_DATASETS)
