"""Ten of /start's questions against the ten most-rated films, and a question's time at full scale.

Each held-out user's ratings are halved once. They answer from one half, and say "Haven't seen" to anything else.
NDCG@10 of the picks that follow is measured on the other half. `--scale` adds 87,585 films and 32M made-up ratings.
"""

import sys
import time

import numpy as np
import pandas as pd

from data.datasets import load_dataset
from engine.evaluation.metrics import ndcg
from engine.evaluation.splits import Split
from engine.ranking.questions import ROUND
from engine.recommender import Recommender
from tests.benchmarks.synthetic import full_catalogue, synthetic_ratings
from tests.datasets import DATASETS

NAMES = ("ml-latest-small", "movietweetings-100k")
SPLITS = 3


def interview(model, known):
    answers, asked = {}, []
    for _ in range(ROUND):
        asked.append(film := model.next_question(answers, asked))
        if film in known:
            answers[film] = known[film]
    return answers


def compare(name):
    dataset, rows = load_dataset(DATASETS / name), []
    for seed in range(SPLITS):
        split = Split.of(dataset.ratings, seed)
        model = Recommender.fit(dataset.films, split.training)
        most_rated = split.training["movie_id"].value_counts().index[:ROUND].tolist()
        for case in split.cases(0.5):
            known = case.shown
            chosen, fixed = interview(model, known), {film: known[film] for film in most_rated if film in known}
            scores = [
                ndcg([pick.movie_id for pick in model.recommend(given)], case.hidden) for given in (chosen, fixed, {})
            ]
            rows.append((seed, *scores, len(chosen), len(fixed)))
    columns = ["split", "/start", "ten most-rated", "no questions", "films rated: /start", "most-rated"]
    users = pd.DataFrame(rows, columns=columns).dropna()
    table, gains = users.groupby("split").mean(), users["/start"] - users["ten most-rated"]
    table.loc["mean"] = table.mean()
    table.insert(2, "ratio", table["/start"] / table["ten most-rated"])
    print(f"\nNDCG@10 on {name}\n{table.to_string(float_format='%.3f')}")
    print(f"Gain: {gains.mean():.3f}, standard error {gains.sem():.3f}, over {len(users):,} interviews", flush=True)


def time_at_scale():
    films = full_catalogue()
    ratings = synthetic_ratings(films, 32_000_000)
    model = Recommender.fit(films, ratings, blend=False)
    famous = [pick.movie_id for pick in model.popular(n=1000, by="most-rated")]
    print(f"\nMedian time of a question: {len(films):,} films, {len(ratings):,} ratings")
    for size in (0, 5, 100, 1000):
        times = []
        for _ in range(30):
            start = time.perf_counter()
            model.next_question(dict.fromkeys(famous[:size], 4), famous[: min(size + 4, ROUND)])
            times.append(time.perf_counter() - start)
        print(f"{size:5} ratings  {1000 * np.median(times):.1f} ms")


if __name__ == "__main__":
    for dataset_name in NAMES:
        compare(dataset_name)
    if "--scale" in sys.argv:
        time_at_scale()
