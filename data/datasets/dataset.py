"""What every kind of dataset is loaded into."""

from dataclasses import dataclass

import pandas as pd

from engine.errors import UsherError

# Sixteen bytes a rating, so that 32 million of them take half a gigabyte.
RATING_TYPES = {"user_id": "int32", "movie_id": "int32", "rating": "float32", "timestamp": "uint32"}


class DatasetError(UsherError):
    """The path holds no dataset, or one that cannot be read."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Films and ratings, with the columns that `Recommender.fit` takes."""

    name: str
    films: pd.DataFrame
    ratings: pd.DataFrame


def no_ratings() -> pd.DataFrame:
    return pd.DataFrame(columns=list(RATING_TYPES)).astype(RATING_TYPES)
