"""Where the list verbs get their model and their person: the bot's own, or a dataset given with --data."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from bot.cli.models import bots_model
from bot.cli.output import progress_bar
from bot.settings import load_settings
from bot.ui import text
from data.datasets import Dataset, load_dataset
from data.rankings import Ranked, ranked
from data.training.sources import best_at_hand
from engine.errors import UnknownFilmError, UsherError
from engine.picks import Film, Filters, Pick, Ranking
from engine.recommender import Recommender
from engine.titles.index import TitleIndex

if TYPE_CHECKING:
    from data.catalogue.library import Library

T = TypeVar("T")

_LARGEST_DISCORD_ID = 2**63 - 1


@dataclass(frozen=True)
class Person:
    model: Recommender
    ratings: dict[int, float]
    closed: Collection[int] = ()
    dataset_id: int | str | None = None


def model_for(data: Path | None) -> Recommender:
    return _fit(load_dataset(data), blend=False) if data else bots_model(load_settings())


def with_library(work: Callable[["Library"], Awaitable[T]]) -> T:
    """Run something against the bot's own store and model."""
    from bot.trainer import load_or_build
    from data.store.database import opened_store

    async def run() -> T:
        settings = load_settings()
        async with opened_store(settings.store_url) as store:
            return await work(await load_or_build(settings, store))

    return asyncio.run(run())


def top_films(data: Path | None, by: Ranking, filters: Filters, n: int) -> tuple[Recommender, list[Ranked]]:
    if data or by != "trending":
        model = model_for(data)
        return model, ranked(model, by, filters, n, {})

    async def with_members(library: "Library") -> tuple[Recommender, list[Ranked]]:
        return library.model, await library.ranked(by, filters, n)

    return with_library(with_members)


def film_named(model: Recommender, typed: str) -> Film:
    match = TitleIndex(model.films).match(typed)
    if match.movie_id is not None:
        return model.film(match.movie_id)
    near = text.listed([text.label(model.film(other)) for other in match.others[:5]], "or")
    raise UnknownFilmError(f"Which film is “{typed}”? Perhaps {near}." if near else f"No film is called “{typed}”.")


def person_named(data: Path | None, user: str, *, blend: bool) -> Person:
    """Without --data, a member of the bot comes before a user of its dataset."""
    could_be_member = not data and user.isdecimal() and int(user) <= _LARGEST_DISCORD_ID
    if could_be_member and (member := with_library(lambda library: _member(library, int(user)))):
        return member
    dataset = load_dataset(data or best_at_hand(load_settings().data_dir))
    users = dataset.ratings["user_id"].drop_duplicates().tolist()
    named = [u for u in users if str(u) == user] or [u for u in users if str(u).casefold() == user.strip().casefold()]
    if not named:
        examples = f" It has users such as {text.listed([str(u) for u in users[:3]])}." if users else ""
        raise UsherError(f"There are no ratings by “{user}” in {dataset.name}.{examples}")
    own = dataset.ratings[dataset.ratings["user_id"] == named[0]]
    ratings = dict(zip(own["movie_id"].tolist(), own["rating"].tolist(), strict=True))
    # The bot's model may number its users differently, and neighbours has to know which row is this user's own.
    model = bots_model(load_settings()) if blend and not data else _fit(dataset, blend=blend)
    return Person(model, ratings, dataset_id=named[0])


def why(model: Recommender, pick: Pick) -> str:
    behind = text.listed([model.film(movie_id).title for movie_id in pick.because[:2]])
    return text.dotted(text.predicted(pick.stars) if pick.stars else "", behind and f"because of {behind}")


async def _member(library: "Library", member_id: int) -> Person | None:
    from data.store import entries

    async with library.store.reading() as db:
        taste = await entries.taste(db, member_id)
    return Person(library.model, taste.ratings, taste.dealt_with) if taste.ratings else None


def _fit(dataset: Dataset, *, blend: bool) -> Recommender:
    with progress_bar() as progress:
        return Recommender.fit(dataset.films, dataset.ratings, progress=progress, blend=blend)
