"""Public catalogues with their votes, and titles from other sources whose right film is known by its id."""

from functools import cache

import pandas as pd

from data.datasets import STARTER_PACK, load_dataset
from tests.datasets import dataset_path


@cache
def catalogue(name):
    dataset = load_dataset(STARTER_PACK if name == "starter pack" else dataset_path(name))
    if dataset.ratings.empty:
        return dataset.films
    return dataset.films.assign(votes=dataset.films["movie_id"].map(dataset.ratings["movie_id"].value_counts()))


def listed_titles():
    """(title, year, ml-32m id or None) as IMDb and Trakt spell them. The rules were tuned on the even rows."""
    return _rows(pd.read_csv(dataset_path("titles.csv")))


def titles_of(name, id_column):
    """The same for the films of another dataset."""
    known = catalogue("ml-32m-catalogue").dropna(subset=id_column).drop_duplicates(id_column)
    films = catalogue(name).dropna(subset="year")
    return _rows(films.assign(movie_id=films[id_column].map(known.set_index(id_column)["movie_id"])))


def right_and_wrong(resolve, titles):
    """The shares that are resolved rightly (to None for a film that is absent) and to a wrong film."""
    answers = [(resolve(title, year), movie_id) for title, year, movie_id in titles]
    right = sum(answer == movie_id for answer, movie_id in answers)
    wrong = sum(answer not in (None, movie_id) for answer, movie_id in answers)
    return right / len(titles), wrong / len(titles)


def _rows(frame):
    rows = zip(frame["title"], frame["year"], frame["movie_id"], strict=True)
    return [(title, int(year), None if pd.isna(movie_id) else int(movie_id)) for title, year, movie_id in rows]
