"""The `::` layout of MovieTweetings and of MovieLens 1M and 10M: movies.dat, ratings.dat and perhaps tags.dat."""

import pandas as pd

from data.datasets.dataset import RATING_TYPES, Dataset, DatasetError, films_of, no_ratings, tags_of
from data.datasets.source import Source
from data.tables.records import split_lines
from data.tables.text import clean, decode


def recognises(source: Source) -> bool:
    return "movies.dat" in source


def load(source: Source) -> Dataset:
    listing = pd.DataFrame(
        [(fields[0], "::".join(fields[1:-1]), fields[-1]) for fields in _lines(source, "movies.dat")],
        columns=["movie_id", "title", "genres"],
    )
    # MovieTweetings keys films by IMDb id, padded to seven digits; MovieLens counts from 1.
    from_imdb = bool((listing["movie_id"].str.len() >= 7).all())
    films = films_of(listing.astype({"movie_id": "int64"}))
    films["imdb_id" if from_imdb else "movielens_id"] = films["movie_id"]
    if "tags.dat" in source:
        tags = [(int(fields[1]), "::".join(fields[2:-1])) for fields in _lines(source, "tags.dat")]
        films["tags"] = tags_of(films, pd.DataFrame(tags, columns=["movie_id", "tag"]))
    ratings = _ratings(source) if "ratings.dat" in source else no_ratings()
    if from_imdb:
        # IMDb's scale is out of ten. Its few zeros become the lowest rating there is.
        ratings["rating"] = (ratings["rating"] / 2).clip(lower=0.5)
    return Dataset(source.name, films, ratings)


def _lines(source: Source, name: str) -> list[list[str]]:
    lines = [clean(line).split("::") for line in split_lines(decode(source.read(name)))]
    if short := [number for number, fields in enumerate(lines, 1) if any(fields) and len(fields) < 3]:
        raise DatasetError(f"Line {short[0]} of {name} is incomplete.")
    return [fields for fields in lines if any(fields)]


def _ratings(source: Source) -> pd.DataFrame:
    with source.open("ratings.dat") as stream:
        try:
            # The fast parser takes one character as separator, so every other column is empty.
            return pd.read_csv(stream, sep=":", usecols=[0, 2, 4, 6], names=list(RATING_TYPES), dtype=RATING_TYPES)
        except (ValueError, OverflowError) as error:
            raise DatasetError("ratings.dat is cut off, or has a line that is not user::film::rating::time.") from error
