"""Group picks beside the members' standardised EASE scores averaged, and how their cost grows with the group.

uv run python -m tests.benchmarks.groups [DATASET ...]

Members are held-out users with 20 ratings shown. EASE gets the setting with the best mean on these very groups.
Opposed groups are two pairs from the opposite ends of the users' main axis of taste in genres.
"""

import sys
import time
from collections import defaultdict

import numpy as np

from data.datasets import load_dataset
from engine import Recommender
from engine.arrays import best, one_blas_thread
from engine.evaluation.contenders import Matrix, ease_scorers
from engine.evaluation.metrics import TOP, ndcg
from engine.evaluation.splits import Split
from engine.picks import LIKED_STARS
from tests.datasets import DATASETS

SPLITS, GROUPS, SHOWN = 3, 400, 20
STRATEGIES = ("fair", "average", "least-misery")


def draw_groups(cases, model, chance):
    liked = [[model.film(film).genres for film, stars in case.shown.items() if stars >= LIKED_STARS] for case in cases]
    shares = np.array([[sum(name in g for g in own) / max(len(own), 1) for name in model.genres] for own in liked])
    axis = np.argsort(np.linalg.svd(shares - shares.mean(axis=0), full_matrices=False)[0][:, 0])
    ends = axis[: len(axis) // 4], axis[-len(axis) // 4 :]
    groups = {str(size): [chance.choice(len(cases), size, replace=False) for _ in range(GROUPS)] for size in (4, 2, 8)}
    opposed = [np.concatenate([chance.choice(end, 2, replace=False) for end in ends]) for _ in range(GROUPS)]
    return groups | {"4, opposed": opposed}


def served(lists, groups, cases):
    """The members' mean NDCG@10 and the least-served member's, each averaged over the groups."""
    gains = np.array(
        [[ndcg(picks, cases[m].hidden) for m in group] for picks, group in zip(lists, groups, strict=True)]
    )
    return gains.mean(), gains.min(axis=1).mean()


def averaged(scorer, matrix, cases, groups_by_kind):
    columns = [matrix.columns(case.shown) for case in cases]
    scores = np.array(
        [scorer(own, np.array(list(case.shown.values()))) for own, case in zip(columns, cases, strict=True)]
    )
    scores = ((scores - scores.mean(axis=1, keepdims=True)) / scores.std(axis=1, keepdims=True)).astype(np.float32)

    def top(group):
        unseen = np.ones(scores.shape[1], bool)
        unseen[np.concatenate([columns[member] for member in group])] = False
        return matrix.movie_ids.to_numpy()[best(scores[group].mean(axis=0), unseen, TOP)].tolist()

    return {kind: served([top(group) for group in groups], groups, cases) for kind, groups in groups_by_kind.items()}


def prepared(dataset, seed):
    split = Split.of(dataset.ratings, seed)
    cases = [case for case in split.cases(SHOWN) if max(case.hidden.values()) >= LIKED_STARS]
    model, matrix = Recommender.fit(dataset.films, split.training), Matrix(dataset.films, split.training)
    groups = draw_groups(cases, model, np.random.default_rng(seed))
    return model, cases, groups, [averaged(scorer, matrix, cases, groups) for scorer in ease_scorers(matrix)]


def picks_for(model, cases, groups, strategy):
    lists = (model.recommend_group([cases[m].shown for m in group], TOP, strategy=strategy) for group in groups)
    return served([[pick.movie_id for pick in picks] for picks in lists], groups, cases)


@one_blas_thread()
def measure(name):
    dataset, usher, ease = load_dataset(DATASETS / name), defaultdict(list), []
    for seed in range(SPLITS):
        model, cases, groups_by_kind, settings = prepared(dataset, seed)
        ease.append(settings)
        for kind, groups in groups_by_kind.items():
            for strategy in STRATEGIES if kind == "4" else STRATEGIES[:1]:
                usher[kind, strategy].append(picks_for(model, cases, groups, strategy))
    print(f"\n{name}\n\n| Group | Strategy | Mean | EASE | Times | Least served | EASE | Times |\n{'|---' * 8}|")
    for (kind, strategy), figures in usher.items():
        peer = max(np.mean([[setting[kind] for setting in settings] for settings in ease], axis=0), key=tuple)
        cells = (
            f"{a:.4f} | {b:.4f} | {a / b if b else np.nan:.3f}"
            for a, b in zip(np.mean(figures, axis=0), peer, strict=True)
        )
        print(f"| {kind} | {strategy} | {' | '.join(cells)} |")

    histories = [case.shown | case.hidden for case in cases]
    for size in (2, 4, 8, 50):
        start = time.perf_counter()
        for first in range(10):
            model.recommend_group(histories[first : first + size])
        print(f"{size} members with whole histories: {(time.perf_counter() - start) * 100:.0f} ms")


if __name__ == "__main__":
    for dataset_name in sys.argv[1:] or ("ml-latest-small", "movietweetings-100k"):
        measure(dataset_name)
