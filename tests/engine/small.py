"""Small catalogues and quick models for the engine's tests."""

from functools import cache

import pandas as pd

from data.datasets import load_dataset
from engine import Recommender
from tests.datasets import dataset_path


def films_of(*rows, **columns):
    """Films from (title, year, "Genre|Genre"), with ids 1, 2, 3 and so on."""
    films = pd.DataFrame(rows, columns=["title", "year", "genres"])
    return films.assign(movie_id=range(1, len(rows) + 1), genres=films["genres"].str.split("|")).assign(**columns)


def ratings_of(*rows):
    """Ratings from (user, film, stars) or (user, film, stars, timestamp)."""
    return pd.DataFrame(rows, columns=["user_id", "movie_id", "rating", "timestamp"][: max(map(len, rows), default=3)])


def classic(films, ratings=None):
    return Recommender.fit(films, ratings_of() if ratings is None else ratings, blend=False)


def public(name):
    """A public dataset and its model, fitted once."""
    return _fitted(dataset_path(name))


@cache
def _fitted(path):
    dataset = load_dataset(path)
    return dataset, classic(dataset.films, dataset.ratings)


def ratings_by(dataset, user):
    theirs = dataset.ratings[dataset.ratings["user_id"] == user]
    return dict(zip(theirs["movie_id"], theirs["rating"], strict=True))


def ids(picks):
    return [pick.movie_id for pick in picks]


def titles(model, picks):
    return [model.film(pick.movie_id).title for pick in picks]
