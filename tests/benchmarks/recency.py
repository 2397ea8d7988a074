"""What timestamps earn: NDCG@10 with and without them, for the newest third of held-out users and for all."""

import sys

import numpy as np
import pandas as pd

from data.datasets import load_dataset
from engine import Recommender
from engine.evaluation.contenders import setting_of
from engine.evaluation.metrics import ndcg
from engine.evaluation.protocol import STANDARD, label
from engine.evaluation.splits import Split
from tests.datasets import DATASETS


def measured(films, ratings, seed):
    split, latest = Split.of(ratings, seed), ratings.groupby("user_id")["timestamp"].max()
    is_newest = (latest > latest.quantile(2 / 3)).drop(split.training["user_id"].unique())
    for name, training in {"without": split.training.drop(columns="timestamp"), "with": split.training}.items():
        lists = setting_of(Recommender.fit(films, training)).lists
        for shown in STANDARD:
            cases = split.cases(shown)
            newest = is_newest[[len(own) > shown for own in split.held_out]].to_numpy()
            gains = np.array([ndcg(picks, case.hidden) for picks, case in zip(lists(cases), cases, strict=True)])
            for users, chosen in {"newest third": gains[newest], "all": gains}.items():
                yield {"users": users, "timestamps": name, "shown": label(shown), "ndcg": np.nanmean(chosen)}


def main(seeds):
    dataset = load_dataset(DATASETS / "ml-latest-small")
    films = dataset.films[["movie_id", "title", "year", "genres"]]
    rows = pd.DataFrame(row for seed in seeds for row in measured(films, dataset.ratings, seed))
    print(rows.pivot_table("ndcg", ["users", "timestamps"], "shown", sort=False).round(3).to_string())


if __name__ == "__main__":
    main(map(int, sys.argv[1:] or (0, 1, 2)))
