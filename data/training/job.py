"""One training run: a dataset and members' ratings in, a new current model out."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

from data.catalogue.frames import frame_of
from data.catalogue.linking import link
from data.datasets import Dataset, load_dataset
from data.store import films as stored_films
from data.store import totals
from data.store.database import Store, opened_store
from data.store.films import FilmRecord
from data.training import sources
from data.training.models import Edition, Models
from engine.recommender import Recommender

Progress = Callable[[str, float], None]

_FEWEST_CHANGES = 25
_SHARE_OF_RATINGS = 1 / 4000
_LONGEST_WAIT = timedelta(days=1)


def train(data_dir: Path, database_url: str, path: Path | None, progress: Progress) -> Edition:
    """Build the bot's model from `path`, or from the best dataset at hand. The old model serves until it is done."""
    models = Models(data_dir)
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    models.root.mkdir(mode=0o700, exist_ok=True)
    progress("Waiting for another training to finish", 0)
    with FileLock(models.root / "training.lock"):
        progress("Reading the dataset", 0)
        dataset = load_dataset(path or sources.best_at_hand(data_dir))
        edition = asyncio.run(_build(dataset, database_url, models, progress))
        if path:
            sources.keep_as_chosen(data_dir, path)
        models.switch_to(edition)
    return edition


async def is_due(store: Store, edition: Edition) -> bool:
    """Whether enough has changed to train again. Larger datasets take longer and move less, so they wait for more.

    Any change at all is due after a day, so that ratings which a member withdrew leave the model soon.
    """
    async with store.reading() as db:
        changes = await totals.changes_to_learn(db, edition.read_at, edition.member_ratings)
    enough = max(_FEWEST_CHANGES, (edition.dataset_ratings + edition.member_ratings) * _SHARE_OF_RATINGS)
    return changes >= enough or (changes > 0 and datetime.now(UTC) - edition.read_at > _LONGEST_WAIT)


async def _build(dataset: Dataset, database_url: str, models: Models, progress: Progress) -> Edition:
    async with opened_store(database_url) as store:
        film_ids = await link(store, dataset.films)
        read_at = datetime.now(UTC)
        async with store.reading() as db:
            taught = await totals.trainable_ratings(db)
            beyond = await stored_films.confirmed_and_in_use(db, beyond=film_ids)
        films, ratings = _with_members(dataset, film_ids, beyond, taught)
        model = Recommender.fit(films, ratings, progress=progress)
        folder = models.write(model)
        # Linking now spares the bot the work when it switches.
        await link(store, model.films)
    return Edition(
        folder=folder,
        dataset=dataset.name,
        films=len(films),
        dataset_ratings=len(dataset.ratings),
        member_ratings=len(ratings) - len(dataset.ratings),
        read_at=read_at,
    )


def _with_members(
    dataset: Dataset, film_ids: list[int], beyond: dict[int, FilmRecord], taught: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The dataset plus members' ratings, and the films `beyond` it that they use."""
    films, ratings = dataset.films, dataset.ratings
    if beyond:
        extra = frame_of(enumerate(beyond.values(), start=int(films["movie_id"].max()) + 1))
        films = pd.concat([films, extra], ignore_index=True)
    movie_ids = pd.Series(films["movie_id"].to_numpy(), index=[*film_ids, *beyond])
    taught = taught[taught["film_id"].isin(movie_ids.index)]
    if taught.empty:
        return films, ratings

    # Members get shuffled numbers and their ratings no times, so nothing in the model leads back to an account.
    users, user_ids = pd.factorize(ratings["user_id"])
    members, member_ids = pd.factorize(taught["member_id"])
    anonymous = pd.DataFrame(
        {
            "user_id": (len(user_ids) + np.random.default_rng().permutation(len(member_ids))[members]).astype("int32"),
            "movie_id": movie_ids[taught["film_id"]].astype(ratings["movie_id"].dtype).to_numpy(),
            "rating": taught["stars"].to_numpy(),
        }
    )
    return films, pd.concat([ratings.assign(user_id=users.astype("int32")), anonymous], ignore_index=True)
