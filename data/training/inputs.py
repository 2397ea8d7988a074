"""What a model learns from: a dataset, plus the store's films, details and members' ratings."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from data.catalogue.frames import described_frame, with_details
from data.datasets import Dataset
from data.store import details, totals
from data.store import films as stored_films
from data.store.database import Store
from data.training.cohorts import in_fives

_RECENT_YEARS = 5


@dataclass(frozen=True, eq=False)
class TrainingData:
    films: pd.DataFrame
    film_ids: list[int]
    """The store's id for each film."""
    members: list[int]
    """The user ids that members have among the ratings."""
    cutoffs: pd.DataFrame
    ratings_read: int
    read_at: datetime
    details_at: datetime
    described: int
    hit_votes: int
    last_year: int | None


def votes_of(dataset: Dataset) -> "pd.Series[int]":
    films = dataset.films
    counted = films["movie_id"].map(dataset.ratings["movie_id"].value_counts()).fillna(0)
    return counted.clip(lower=films.get("votes")).astype(int)


async def load_training_data(
    store: Store, dataset: Dataset, films: pd.DataFrame, film_ids: list[int], cutoffs: pd.DataFrame
) -> tuple[TrainingData, pd.DataFrame]:
    """Also returns the ratings, apart so that their memory can be freed first.

    `films` are the dataset's and then any that the guide adds, and `film_ids` the store's ids for them.
    """
    read_at = datetime.now(UTC)
    async with store.reading() as db:
        details_at = await details.last_change(db)
        trainable = await totals.trainable_ratings(db)
        member_ratings, cutoffs = in_fives(trainable, cutoffs)
        # Films that the dataset lacks: those found on Wikidata, and those that enough members have rated.
        wanted = {*await details.discovered(db), *member_ratings["film_id"].unique().tolist()}
        extra = await stored_films.confirmed(db, wanted.difference(film_ids))
        described = await details.read(db, [*film_ids, *extra])

    years = dataset.films["year"].astype(float).where(lambda years: years <= read_at.year)
    last_year = int(years.max()) if years.notna().any() else None
    votes = votes_of(dataset)
    hit_votes = int((votes[years > last_year - _RECENT_YEARS] if last_year else votes).max())

    known = [described.get(film_id) for film_id in film_ids]
    # A dataset's year stands, and the guide's gives way to Wikidata's.
    is_dated = [row >= len(dataset.films) and bool(each and each.year) for row, each in enumerate(known)]
    films = with_details(films.assign(year=films["year"].mask(np.array(is_dated))), known)
    if extra:
        first = int(films["movie_id"].max()) + 1
        extra_films = described_frame(extra, described, hit_votes).assign(movie_id=range(first, first + len(extra)))
        films = pd.concat([films, extra_films], ignore_index=True)
    film_ids = [*film_ids, *extra]
    ratings = _with_members(dataset.ratings, member_ratings, films["movie_id"].set_axis(film_ids))
    members = ratings["user_id"].iloc[len(dataset.ratings) :].unique().tolist()
    data = TrainingData(
        films,
        film_ids,
        members,
        cutoffs,
        len(trainable),
        read_at,
        details_at,
        len(described),
        hit_votes,
        last_year,
    )
    return data, ratings


def _with_members(ratings: pd.DataFrame, member_ratings: pd.DataFrame, movie_ids: "pd.Series[int]") -> pd.DataFrame:
    """`movie_ids` gives the dataset's id for each of the store's."""
    member_ratings = member_ratings[member_ratings["film_id"].isin(movie_ids.index)]
    if member_ratings.empty:
        return ratings

    # Members are numbered by a hash of their ratings, which get no times, so nothing in the model leads back to an
    # account, and the same ratings always give the same model.
    if ratings["user_id"].dtype.kind != "i":
        ratings = ratings.assign(user_id=pd.factorize(ratings["user_id"])[0].astype("int32"))
    members = pd.factorize(member_ratings["member_id"])[0]
    hashes = pd.util.hash_pandas_object(member_ratings[["film_id", "stars"]], index=False).groupby(members).sum()
    user_ids = ratings["user_id"].to_numpy()
    numbers = user_ids.max(initial=0) + 1 + np.argsort(np.argsort(hashes.to_numpy()))
    anonymous = pd.DataFrame(
        {
            "user_id": numbers[members].astype(user_ids.dtype),
            "movie_id": movie_ids[member_ratings["film_id"]].astype(ratings["movie_id"].dtype).to_numpy(),
            "rating": member_ratings["stars"].to_numpy(),
        }
    )
    if "timestamp" in ratings:
        # Zero is "unknown", and unlike a gap it leaves the column as compact as it is.
        anonymous["timestamp"] = np.zeros(len(anonymous), ratings["timestamp"].to_numpy().dtype)
    anonymous = anonymous.sort_values(["user_id", "movie_id"])
    return pd.concat([ratings, anonymous], ignore_index=True)
