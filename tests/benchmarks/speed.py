"""How long fitting and answering take, beside Surprise and implicit, on a million synthetic ratings."""

import tempfile
import time

import numpy as np
import pandas as pd
import surprise
from threadpoolctl import threadpool_limits

from data.datasets import STARTER_PACK, load_dataset
from engine import Recommender
from engine.evaluation.contenders import Matrix
from engine.evaluation.splits import Split
from tests.benchmarks.peers import als_row, fitted_als, svdpp, trainset
from tests.benchmarks.synthetic import synthetic_ratings

RATINGS = 1_000_000


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def median_seconds(answer, members):
    return float(np.median([timed(lambda member=member: answer(member))[1] for member in members]))


def main():
    starter = load_dataset(STARTER_PACK)
    print(f"Starter pack: fitted in {timed(lambda: Recommender.fit(starter.films, starter.ratings))[1]:.1f} s")

    films = starter.films
    ratings = synthetic_ratings(films, RATINGS)
    model, fit = timed(lambda: Recommender.fit(films, ratings))
    print(f"{len(ratings):,} ratings of {len(films):,} films: fitted in {fit:.1f} s", flush=True)
    split, matrix = Split.of(ratings, seed=0), Matrix(films, ratings)
    als = fitted_als(matrix.stars > 0)
    answers = {}
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        model.save(folder)
        served = Recommender.load(folder)
        for shown in (5, 20, 200):
            members = [case.shown for case in split.cases(shown)]
            rows = [als_row(matrix.columns(member), len(films)) for member in members]
            answers[f"{shown} ratings"] = {
                "Usher": median_seconds(served.recommend, members),
                "implicit ALS": median_seconds(lambda row: als.recommend(0, row, recalculate_user=True), rows),
            }
    print(f"\nMedian milliseconds for ten picks\n{(1000 * pd.DataFrame(answers)).round(2).to_string()}", flush=True)

    known = trainset(ratings)
    svd_fit, svdpp_fit = (timed(lambda peer=peer: peer.fit(known))[1] for peer in (surprise.SVD(), svdpp()))
    answer = answers["20 ratings"]["Usher"]
    rows = {
        "Whole fit, against SVD++": (fit, svdpp_fit, svdpp_fit / fit, 10, 25),
        "New rating to new picks, against refitting SVD": (answer, svd_fit, svd_fit / answer, 500, 3000),
    }
    columns = ["Usher, s", "Surprise, s", "times faster", "must reach", "aim for"]
    print(f"\n{pd.DataFrame.from_dict(rows, orient='index', columns=columns).round(4).to_string()}")


if __name__ == "__main__":
    main()
