"""Where the list verbs get their model and their person: the bot's own, or a dataset given with --data.

Most answers need neither the dataset readers nor the store, and loading those takes longer than answering.
"""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.models import LARGEST_DISCORD_ID, bots_model, with_film_service, with_sentences, with_store
from bot.cli.output import progress_bar
from bot.core.settings import load_settings
from bot.ui import text
from data.catalogue.rankings import Ranked, ranked
from engine.errors import UnknownFilmError, UsherError
from engine.picks import Film, Filters, Pick, Ranking
from engine.recommender import Recommender

if TYPE_CHECKING:
    from data.catalogue.service import FilmService
    from data.datasets import Dataset
    from data.store.database import Store
    from data.store.entries import Taste


@dataclass(frozen=True)
class Person:
    model: Recommender
    ratings: dict[int, float]
    dealt_with: Collection[int] = ()
    dataset_id: int | str | None = None


def model_for(data: Path | None) -> Recommender:
    if data is None:
        return bots_model()
    from data.datasets import load_dataset

    return _fit(load_dataset(data), blend=False)


def top_films(data: Path | None, by: Ranking, filters: Filters, n: int) -> tuple[Recommender, list[Ranked]]:
    if data or by != "trending":
        model = model_for(data)
        return model, ranked(model, by, filters, n, {})

    async def with_members(film_service: "FilmService") -> tuple[Recommender, list[Ranked]]:
        return film_service.model, await film_service.ranked(by, filters, n)

    return with_film_service(with_members)


def film_named(model: Recommender, typed: str) -> Film:
    from data.guide.reading import title_index

    match = title_index(model.films).match(typed)
    if match.movie_id is not None:
        return model.film(match.movie_id)
    if match.series:
        raise UnknownFilmError(f"{match.series} is a series, and Usher knows only films. For a film, add its year.")
    near = text.listed([text.label(model.film(other)) for other in match.others[:5]], "or")
    raise UnknownFilmError(f"Which film is “{typed}”? Perhaps {near}." if near else f"No film is called “{typed}”.")


def person_named(data: Path | None, user: str, *, blend: bool) -> Person:
    """Without --data, a member of the bot comes before a user of its dataset."""
    member_id = None if data else _as_member_id(user)
    if member_id and (member := _member(member_id)):
        return member
    dataset = _dataset_to_search(data, member_id)
    user_id = _user_in(dataset, user)
    own = dataset.ratings[dataset.ratings["user_id"] == user_id]
    ratings = dict(zip(own["movie_id"].tolist(), own["rating"].tolist(), strict=True))
    # The bot's model may number its users differently, and neighbours has to know which row is this user's own.
    model = bots_model() if blend and not data else _fit(dataset, blend=blend)
    return Person(model, ratings, dataset_id=user_id)


def why(model: Recommender, pick: Pick) -> str:
    behind = text.listed([model.film(movie_id).title for movie_id in pick.because[:2]])
    return text.dotted(text.predicted(pick.stars) if pick.stars else "", behind and f"because of {behind}")


def _as_member_id(user: str) -> int | None:
    is_short_number = user.isdecimal() and len(user) <= len(str(LARGEST_DISCORD_ID))
    return int(user) if is_short_number and int(user) <= LARGEST_DISCORD_ID else None


def _member(member_id: int) -> Person | None:
    """None if they have rated nothing."""
    from data.store import entries

    async def taste(store: "Store") -> "Taste":
        async with store.reading() as db:
            return await entries.taste(db, member_id)

    async def person(film_service: "FilmService") -> Person:
        current = await taste(film_service.store)  # loading the service may have merged films
        return Person(film_service.model, current.ratings, current.dealt_with)

    return with_film_service(person) if with_store(taste).ratings else None


def _dataset_to_search(data: Path | None, member_id: int | None) -> "Dataset":
    from data.datasets import load_dataset
    from data.tables.values import LARGEST_ID
    from data.training import sources

    if data:
        return load_dataset(data)
    data_dir = load_settings().data_dir
    # MovieLens has no user with a number as long as Discord's, and reading all its ratings to see that is slow.
    if member_id and member_id > LARGEST_ID and sources.chosen(data_dir) is None:
        raise UsherError(f"There are no ratings by the member with the Discord id {member_id}.")
    return load_dataset(sources.best_at_hand(data_dir))


def _user_in(dataset: "Dataset", typed: str) -> int | str:
    users: list[int | str] = dataset.ratings["user_id"].drop_duplicates().tolist()
    for user in users:
        if str(user).casefold() == typed.strip().casefold():
            return user
    examples = f" It has users such as {text.listed([str(user) for user in users[:3]])}." if users else ""
    raise UsherError(f"There are no ratings by “{typed}” in {dataset.name}.{examples}")


def _fit(dataset: "Dataset", *, blend: bool) -> Recommender:
    with progress_bar() as progress:
        return with_sentences(Recommender.fit(dataset.films, dataset.ratings, progress=progress, blend=blend))
