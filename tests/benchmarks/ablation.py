"""What each hand-set adjustment earns: the same users' lists with and without it, on splits that are not reported."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine import Recommender
from engine.config import CollaborativeConfig, Config
from engine.evaluation.contenders import setting_of
from engine.evaluation.metrics import ndcg
from engine.evaluation.protocol import evaluate
from engine.evaluation.splits import Split
from tests.benchmarks.quality import REAL_DATASETS, SHOWN, plain

FIRST_SEED, SPLITS = 10, 2
ADJUSTMENTS = {"dislike_cost": 0, "aversion_cost": 0, "focus_cost": 0, "autoencoder_weight": 0}
REFITTED = {"recent_share": Config(collaborative=CollaborativeConfig(recent_share=0))}
GROUPS = {"hate_cost": 0, "exponent": 1, "normalisation": 0, "head_start": 0, "fairness": 0}


def adjusted(model, **changes):
    blend = model.scorers.blend
    blend = replace(blend, adjustments=replace(blend.adjustments, **changes))
    return replace(model, scorers=replace(model.scorers, blend=blend))


def personal(films, ratings, seed):
    training = Split.of(ratings, seed).training
    model = Recommender.fit(films, training)
    models = {"As shipped": model} | {name: adjusted(model, **{name: off}) for name, off in ADJUSTMENTS.items()}
    models |= {name: Recommender.fit(films, training, config=config) for name, config in REFITTED.items()}
    contenders = {name: lambda *_, each=each: [replace(setting_of(each), stars=None)] for name, each in models.items()}
    return model, evaluate(films, ratings, contenders=contenders, splits=1, first_seed=seed)


def of_groups(model, cases):
    random = np.random.default_rng(0)
    groups = [[cases[at] for at in random.choice(len(cases), 4, replace=False)] for _ in range(300)]
    for name, changes in ({"As shipped": {}} | {name: {name: off} for name, off in GROUPS.items()}).items():
        each = replace(model, config=replace(model.config, groups=replace(model.config.groups, **changes)))
        for group in groups:
            picks = [pick.movie_id for pick in each.recommend_group([case.shown for case in group])]
            gains = np.nan_to_num([ndcg(picks, case.hidden) for case in group])
            hated = sum(case.hidden.get(film, 5) <= 2 for case in group for film in picks)
            yield {"without": name, "mean": gains.mean(), "least served": gains.min(), "hated": hated}


def main():
    for path in REAL_DATASETS:
        (films, ratings), results, groups = plain(path), [], []
        for seed in range(FIRST_SEED, FIRST_SEED + SPLITS):
            model, result = personal(films, ratings, seed)
            results.append(result)
            groups += of_groups(model, Split.of(ratings, seed).cases(20))
        table = pd.concat(results).pivot_table(["ndcg", "disliked"], "method", "shown", sort=False)
        print(f"\n{path.name}, without each\n{table.reindex(SHOWN, axis=1, level=1).round(4).to_string()}")
        print(pd.DataFrame(groups).groupby("without", sort=False).mean().round(4).to_string(), flush=True)


if __name__ == "__main__":
    main()
