"""The films that only one member vouches for, which is what an import makes of a row that the catalogue lacks."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Self

from data.catalogue.matching import contradict
from data.store import films
from data.store.database import Connection
from data.store.films import OUTSIDE_IDS, FilmRecord

# A file of nothing but namesakes with different ids must not take quadratic time.
_MAX_NAMESAKES = 20


class OwnFilms:
    """A member's own films during one transaction. Those added have negative draft ids until `save`."""

    def __init__(self, member_id: int, records: dict[int, FilmRecord], merged: dict[int, int]) -> None:
        self._member_id = member_id
        self._records = records
        self._merged = merged
        self._draft_ids: list[int] = []
        self._improved: set[int] = set()
        self._by_key: dict[Hashable, list[int]] = defaultdict(list)
        for film_id in records:
            self._index(film_id)

    @classmethod
    async def read(cls, db: Connection, member_id: int) -> Self:
        targets = await films.own_merges(db, member_id)
        merged = {film_id: target for film_id, target in targets.items() if target is not None}
        return cls(member_id, await films.read(db, targets), merged)

    def find(self, film: FilmRecord) -> int | None:
        """The own film that this is, or the film that one has since turned out to be. It learns any new ids."""
        candidates = (film_id for key in _keys(film) for film_id in self._by_key.get(key, ())[:_MAX_NAMESAKES])
        film_id = next((film_id for film_id in candidates if not contradict(film, self._records[film_id])), None)
        if film_id is None:
            return None
        if film_id in self._merged:
            return self._merged[film_id]
        known = self._records[film_id]
        improved = replace(known, **{name: getattr(known, name) or getattr(film, name) for name in OUTSIDE_IDS})
        if improved != known:
            self._records[film_id] = improved
            self._improved.add(film_id)
            self._index(film_id)
        return film_id

    def add(self, film: FilmRecord) -> int:
        draft_id = -len(self._draft_ids) - 1
        self._draft_ids.append(draft_id)
        self._records[draft_id] = replace(film, added_by=self._member_id)
        self._index(draft_id)
        return draft_id

    def __contains__(self, film_id: int) -> bool:
        return film_id in self._records

    async def save(self, db: Connection) -> dict[int, int]:
        """Returns the store's id for each draft id."""
        await films.update(db, {film_id: self._records[film_id] for film_id in self._improved if film_id > 0})
        stored_ids = await films.add(db, [self._records[draft_id] for draft_id in self._draft_ids])
        return dict(zip(self._draft_ids, stored_ids, strict=True))

    def _index(self, film_id: int) -> None:
        for key in _keys(self._records[film_id]):
            self._by_key[key].append(film_id)


def _keys(film: FilmRecord) -> Iterator[Hashable]:
    yield from ((name, getattr(film, name)) for name in ("imdb_id", "tmdb_id") if getattr(film, name))
    yield film.title.casefold(), film.year
