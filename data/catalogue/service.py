"""FilmService: the model and title index that the bot answers from, in the store's film ids."""

import asyncio
from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

import numpy as np
import pandas as pd
from cachetools import TTLCache

from data.catalogue.frames import described_frame, frame_of
from data.catalogue.linking import linked_once
from data.catalogue.pending_titles import read_pending_titles
from data.catalogue.rankings import Ranked, ranked
from data.guide.reading import title_index
from data.models import ModelVersion
from data.sentence_model import SentenceModel
from data.store import details, films, totals
from data.store.database import Store
from data.store.details import Details
from data.store.films import FilmRecord
from engine.catalogue.genres import true_genres
from engine.picks import Film, Filters, Ranking
from engine.recommender import Recommender
from engine.titles.index import TitleIndex, TitleMatch

_TITLE_COLUMNS = ["movie_id", "title", "other_titles", "year", "imdb_id", "tmdb_id"]


@dataclass(frozen=True)
class _OwnTitles:
    """The shared index, extended by one version of a member's own films."""

    shared: TitleIndex
    version: object
    extended: TitleIndex


def _no_searches() -> "TTLCache[tuple[str, int], array[int]]":
    return TTLCache(maxsize=5000, ttl=600)


@dataclass(eq=False)
class FilmService:
    """It only ever gains films, so a request that holds one is safe, also while the bot switches to another."""

    store: Store
    version: ModelVersion
    model: Recommender
    titles: TitleIndex
    by_fame: Sequence[int]
    """The films that the model was built with, best known first."""
    details_at: datetime
    """The last change to films' details that the model and the titles reflect."""
    _held: dict[int, list[int]]
    """For each member, their films that the dataset has dropped. That anyone has them is not for others to see."""
    _refreshing: asyncio.Lock = field(default_factory=asyncio.Lock)
    _own_titles: TTLCache[int, _OwnTitles] = field(default_factory=lambda: TTLCache(maxsize=16, ttl=600))
    _searches: "TTLCache[tuple[str, int], array[int]]" = field(default_factory=_no_searches)
    """What `titles` has lately found."""

    @classmethod
    async def load(cls, store: Store, version: ModelVersion, sentences: SentenceModel | None = None) -> Self:
        fitted = await asyncio.to_thread(Recommender.load, version.folder)
        fitted = sentences.attached(fitted) if sentences else fitted
        listed = await asyncio.to_thread(lambda: fitted.films)
        film_ids = await linked_once(store, listed)
        listed["movie_id"] = film_ids
        findable = await _with_pending_titles(store, version, listed) if version.pending_dataset else listed
        model, titles = await asyncio.to_thread(lambda: (fitted.relabelled(film_ids), title_index(findable)))
        by_fame = array("q", (film_ids[place] for place in np.argsort(-model.index.fame, kind="stable")))
        async with store.reading() as db:
            held = await films.held_beyond(db, film_ids)
        film_service = cls(store, version, model, titles, by_fame, version.details_at, held)
        await film_service.refresh({film_id for own in held.values() for film_id in own})
        return film_service

    async def refresh(self, also: Collection[int] = ()) -> None:
        """Take in the films and details that any process has stored since the last time, and these films too."""
        async with self._refreshing:
            async with self.store.reading() as db:
                latest = await details.last_change(db)
                changed = await details.changed_since(db, self.details_at) if latest > self.details_at else []
                if not (records := await films.confirmed(db, {*changed, *also})):
                    return
                described, discovered = await details.read(db, records), await details.discovered(db)
                merged = await films.read(db, await films.merged_away(db))
            self.model, self.titles = await asyncio.to_thread(self._updated, records, described, discovered, merged)
            self._searches = _no_searches()
            self.details_at = max(latest, self.details_at)

    def _updated(
        self,
        records: dict[int, FilmRecord],
        described: dict[int, Details],
        discovered: list[int],
        merged: dict[int, FilmRecord],
    ) -> tuple[Recommender, TitleIndex]:
        frame = described_frame(records, described, self.version.hit_votes)
        # Any other film is here only because a member has it, so it is never offered to the rest.
        is_public = frame["movie_id"].isin([*self.by_fame, *discovered])
        frame["pickable"] = is_public & frame.get("pickable", is_public).ne(False)
        model = self.model.revised(frame).extended(frame)
        if merged:
            model = model.revised(frame_of(merged).assign(pickable=False))
        fame = model.index.fame[model.index.catalogue.positions(records)]
        votes = fame if model.has_guide else np.maximum(frame["expected_votes"].round(), fame)
        titles = frame.filter(_TITLE_COLUMNS).assign(votes=votes)[is_public]
        return model, self.titles.extended(titles).without(merged)

    async def films(self, film_ids: Collection[int]) -> dict[int, Film]:
        """Details of each film, from the model where it knows the film and from the store where not."""
        found = {film_id: self.model.film(film_id) for film_id in film_ids if film_id in self.model}
        if rest := set(film_ids).difference(found):
            async with self.store.reading() as db:
                records = await films.read(db, rest)
            for film_id, record in records.items():
                found[film_id] = Film(film_id, record.title, record.year, true_genres(record.genres))
        return found

    async def film(self, film_id: int, member_id: int) -> Film:
        """The film that an id from a button or a choice stands for now."""
        async with self.store.reading() as db:
            film_id = (await films.current_ids(db, [film_id], member_id))[film_id]
        if film_id not in self.model:
            await self.refresh([film_id])  # just added by another process, or in a dataset other than the model's
        return (await self.films([film_id]))[film_id]

    async def ranked(self, by: Ranking, filters: Filters, n: int) -> list[Ranked]:
        """What members are rating this month leads the trending list; the dataset's last year fills the rest."""
        leaders: dict[int, int] = {}
        if by == "trending":
            async with self.store.reading() as db:
                leaders = await totals.trending(db)
        return await asyncio.to_thread(ranked, self.model, by, filters, n, leaders)

    async def search(self, text: str, member_id: int, n: int) -> list[int]:
        titles = await self.titles_for(member_id)
        if titles is not self.titles:
            return await asyncio.to_thread(titles.search, text, n)
        # Everyone types the same few beginnings of titles.
        searches = self._searches
        if (found := searches.get((text, n))) is None:
            found = searches[text, n] = array("l", await asyncio.to_thread(titles.search, text, n))
        return found.tolist()

    async def match(self, text: str, member_id: int) -> TitleMatch:
        titles = await self.titles_for(member_id)
        return await asyncio.to_thread(titles.match, text)

    async def resolve(self, title: str, year: int, member_id: int) -> int | None:
        titles = await self.titles_for(member_id)
        return await asyncio.to_thread(titles.resolve, title, year)

    async def titles_for(self, member_id: int) -> TitleIndex:
        """The catalogue's titles plus those that only this member has, which nobody else may see."""
        async with self.store.reading() as db:
            shared, version = self.titles, await films.own_version(db, member_id)
            if version is None and member_id not in self._held:
                return shared
            # An import may bring thousands, too many to index again at every key press.
            if (cached := self._own_titles.get(member_id)) and (cached.shared, cached.version) == (shared, version):
                return cached.extended
            own = await films.own_in_use(db, member_id) | await films.confirmed(db, self._held.get(member_id, ()))
        titles = await asyncio.to_thread(lambda: shared.extended(frame_of(own)))
        self._own_titles[member_id] = _OwnTitles(shared, version, titles)
        return titles

    def hold(self, member_id: int, film_id: int) -> None:
        """Let the member find a film by its title although the catalogue does not list it."""
        self._held.setdefault(member_id, []).append(film_id)
        self._own_titles.pop(member_id, None)

    def forget(self, member_id: int) -> None:
        self._own_titles.pop(member_id, None)
        self._held.pop(member_id, None)


async def _with_pending_titles(store: Store, version: ModelVersion, listed: pd.DataFrame) -> pd.DataFrame:
    """The model's titles and those of the dataset that is being learnt, with its votes on the model's scale."""
    titles = await asyncio.to_thread(read_pending_titles, version)
    # The guide has every film that is well known today, so any other counts as middling at best.
    column, most = ("fame", listed["fame"].median()) if "fame" in listed else ("votes", listed["votes"].max())
    titles[column] = np.ceil(titles["votes"] * most / max(titles["votes"].max(), 1)).astype("Int64")
    return pd.concat([listed, titles.assign(movie_id=await linked_once(store, titles))], ignore_index=True)
