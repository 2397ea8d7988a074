"""The model and title index that the bot answers from, in the store's film ids."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from data.catalogue.frames import frame_of
from data.catalogue.linking import link
from data.rankings import Ranked, ranked
from data.store import films, totals
from data.store.database import Store
from data.training.models import Edition
from engine.picks import Film, Filters, Ranking
from engine.recommender import Recommender
from engine.titles.index import TitleIndex, TitleMatch


@dataclass(frozen=True)
class Library:
    """Never changes, so a request that holds one is safe while the bot switches to another."""

    store: Store
    edition: Edition
    model: Recommender
    titles: TitleIndex

    @classmethod
    async def load(cls, store: Store, edition: Edition) -> Self:
        fitted = await asyncio.to_thread(Recommender.load, edition.folder)
        film_ids = await link(store, await asyncio.to_thread(lambda: fitted.films))
        async with store.reading() as db:
            # A film that this dataset dropped stays findable for as long as a member has it.
            dropped = await films.confirmed_and_in_use(db, beyond=film_ids)
        model = await asyncio.to_thread(lambda: fitted.relabelled(film_ids).extended(frame_of(dropped)))
        return cls(store, edition, model, await asyncio.to_thread(lambda: TitleIndex(model.films)))

    async def films(self, film_ids: Collection[int]) -> dict[int, Film]:
        """Details of each film, from the model where it knows the film and from the store where not."""
        found = {film_id: self.model.film(film_id) for film_id in film_ids if film_id in self.model}
        if rest := set(film_ids).difference(found):
            async with self.store.reading() as db:
                records = await films.read(db, rest)
            found |= {film_id: Film(film_id, r.title, r.year, r.genres) for film_id, r in records.items()}
        return found

    async def film(self, film_id: int, member_id: int) -> Film:
        """The film that an id from a button or a choice stands for now."""
        async with self.store.reading() as db:
            film_id = (await films.current_ids(db, [film_id], member_id))[film_id]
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
        return await asyncio.to_thread(titles.search, text, n)

    async def match(self, text: str, member_id: int) -> TitleMatch:
        titles = await self.titles_for(member_id)
        return await asyncio.to_thread(titles.match, text)

    async def titles_for(self, member_id: int) -> TitleIndex:
        """The catalogue's titles plus those that this member supplied, which nobody else may see."""
        async with self.store.reading() as db:
            own = await films.added_by(db, member_id)
        return await asyncio.to_thread(lambda: self.titles.extended(frame_of(own))) if own else self.titles
