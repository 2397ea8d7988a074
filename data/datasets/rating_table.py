"""One table of person, title and rating."""

import pandas as pd

from data.datasets.dataset import Dataset
from data.datasets.listing import films_of
from data.datasets.source import Source


def recognises(source: Source) -> bool:
    return len(source.files) == 1


def load(source: Source) -> Dataset:
    with source.open(next(iter(source.files))) as stream:
        table = pd.read_csv(stream, header=0, names=["user_id", "title", "rating"], dtype={"title": "str"})
    codes, titles = pd.factorize(table["title"])
    films = films_of(pd.DataFrame({"movie_id": range(1, len(titles) + 1), "title": titles, "genres": ""}))
    ratings = pd.DataFrame({"user_id": table["user_id"], "movie_id": codes + 1, "rating": table["rating"]})
    return Dataset(source.name, films, ratings)
