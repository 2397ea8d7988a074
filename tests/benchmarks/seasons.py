"""Seasons of twelve nights picked by Usher, beside choosing each night alone by the members' averaged EASE scores.

uv run python -m tests.benchmarks.seasons [DATASET ...]

Each member shows 20 ratings. A night is good for a member if their hidden rating of its film is four or more. After
it, both sides learn any hidden rating, and a member without one counts as lukewarm in Usher's memory. EASE gets the
setting with the best mean on these very clubs.
"""

import sys
from functools import partial

import numpy as np
import pandas as pd

from data.datasets import load_dataset
from engine import Recommender
from engine.arrays import one_blas_thread
from engine.evaluation.contenders import Matrix, ease_scorers
from engine.evaluation.splits import Split
from engine.picks import DISLIKED_STARS, LIKED_STARS
from engine.ranking.seasons import Outcome, fair_weights
from tests.benchmarks.today import default_model, histories, people
from tests.datasets import DATASETS

NIGHTS, SHOWN, SIZES, SEEDS, CLUBS = 12, 20, (4, 8, 12), range(3), 60
LETTERBOXD = "letterboxd-histories"


def season(club, pick):
    """nights × members of hidden stars, with zero for none."""
    known, watched, stars = [dict(case.shown) for case in club], [], []
    for _ in range(NIGHTS):
        watched.append(film := pick(known, watched, stars))
        stars.append([case.hidden.get(film, 0) for case in club])
        for own, given in zip(known, stars[-1], strict=True):
            own.update({film: given} if given else {})
    return stars


def usher_pick(model, known, watched, stars):
    past = [[Outcome(given or DISLIKED_STARS) for given in night] for night in reversed(stars)]
    weights = fair_weights(past, len(known))
    return model.recommend_group(known, 1, exclude=watched, member_weights=weights)[0].movie_id


def ease_pick(matrix, scorer, cache, known, watched, stars):
    def standardised(own):
        if (key := tuple(own.items())) not in cache:
            columns = matrix.columns(own)
            scores = scorer(columns[columns >= 0], np.array(list(own.values()))[columns >= 0])
            cache[key] = ((scores - scores.mean()) / scores.std()).astype(np.float32)
        return cache[key]

    total = sum(map(standardised, known))
    seen = matrix.columns(dict.fromkeys([*watched, *(film for own in known for film in own)]))
    total[seen[seen >= 0]] = -np.inf
    return matrix.movie_ids[total.argmax()]


def figures(clubs, pick):
    """Good nights for the mean member and for the least served, and the share of known ratings under three stars."""
    stars = np.array([season(club, pick) for club in clubs])
    good = (stars >= LIKED_STARS).sum(axis=1)
    return good.mean(), good.min(axis=1).mean(), (stars[stars > 0] < DISLIKED_STARS).mean()


def compare(model, matrix, clubs):
    ease = [figures(clubs, partial(ease_pick, matrix, scorer, {})) for scorer in matrix.scorers]
    return figures(clubs, partial(usher_pick, model)), ease


def with_scorers(films, ratings):
    matrix = Matrix(films, ratings)
    matrix.scorers = list(ease_scorers(matrix))
    return matrix


def drawn(cases, size, chance, n=CLUBS):
    return [[cases[at] for at in chance.choice(len(cases), size, replace=False)] for _ in range(n)]


def has_a_season(case):
    return sum(stars >= LIKED_STARS for stars in case.hidden.values()) >= NIGHTS


def held_out(name, seed):
    dataset = load_dataset(DATASETS / name)
    split = Split.of(dataset.ratings, seed)
    cases = list(filter(has_a_season, split.cases(SHOWN)))
    return Recommender.fit(dataset.films, split.training), with_scorers(dataset.films, split.training), cases


def letterboxd(seed, ratings):
    """Both sides learn from the half of the people who are in no club. Usher also has its guide and starter pack."""
    ids = np.random.default_rng(seed).permutation(ratings["person"].unique())
    is_member = ratings["person"].isin(ids[: len(ids) // 2])
    cases = [case for person in people(ratings[is_member]) for case in person.cases(SHOWN, [seed])]
    others = ratings[~is_member]
    films = pd.DataFrame({"movie_id": others["movie_id"].unique()})
    matrix = with_scorers(films, others.rename(columns={"person": "user_id"}))
    return default_model(others[others["movie_id"] > 0]), matrix, list(filter(has_a_season, cases))


@one_blas_thread()
def measure(name, seeds=SEEDS):
    prepare = partial(letterboxd, ratings=histories(default_model())) if name == LETTERBOXD else partial(held_out, name)
    results = {size: [] for size in SIZES}
    for seed in seeds:
        model, matrix, cases = prepare(seed)
        for size in SIZES:
            results[size].append(compare(model, matrix, drawn(cases, size, np.random.default_rng(seed))))
    print(f"\n{name}\n\n| Club | Picks | Mean | Times | Least served | Times | Disliked |\n{'|---' * 7}|")
    for size, runs in results.items():
        usher, ease = (np.mean(each, axis=0) for each in zip(*runs, strict=True))
        peer = max(ease, key=tuple)
        for label, (mean, least, disliked) in (("Usher", usher), ("EASE", peer)):
            cells = f"{mean:.2f} | {mean / peer[0]:.3f} | {least:.3f} | {least / peer[1]:.2f} | {disliked:.1%}"
            print(f"| {size} | {label} | {cells} |", flush=True)


if __name__ == "__main__":
    for dataset_name in sys.argv[1:] or ("ml-latest-small", LETTERBOXD):
        measure(dataset_name)
