"""What a member has said of a film: a rating, and the marks seen, saved and dismissed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from typing import Literal, Self

import sqlalchemy as sa

from data.store.database import Connection
from data.store.schema import entries
from data.store.statements import KEYS, MEMBER, batches, by_keys, upsert, write_rows
from engine.errors import UsherError
from engine.picks import MAX_STARS, MIN_STARS

Mark = Literal["seen", "saved", "dismissed"]
Source = Literal["command", "button", "conversation", "import", "undated import", "letterboxd"]
UNDATED: Source = "undated import"
"""The file gave no date, so `rated_at` is only when it was imported. Any dated rating counts as newer."""


@dataclass(frozen=True)
class Entry:
    """One member's record of one film. `Entry()` is the record of a film that they have said nothing about."""

    stars: float | None = None
    rated_at: datetime | None = None
    source: Source | None = None
    seen_at: datetime | None = None
    saved_at: datetime | None = None
    dismissed_at: datetime | None = None

    def rated(self, stars: float, source: Source, at: datetime | None = None) -> Self:
        """With this rating, which also takes the film off the watchlist."""
        if not MIN_STARS <= stars <= MAX_STARS or stars * 2 % 1:
            raise UsherError("Stars run from 0.5 to 5, in halves.")
        return replace(self, stars=float(stars), rated_at=at or datetime.now(UTC), source=source, saved_at=None)

    def unrated(self) -> Self:
        return replace(self, stars=None, rated_at=None, source=None)

    def marked(self, mark: Mark, at: datetime | None = None) -> Self:
        """With this mark. Saving lifts a dismissal; seeing or dismissing a film takes it off the watchlist."""
        if self.has(mark):
            return self
        at = at or datetime.now(UTC)
        if mark == "saved":
            return replace(self, saved_at=at, dismissed_at=None)
        if mark == "seen":
            return replace(self, seen_at=at, saved_at=None)
        return replace(self, dismissed_at=at, saved_at=None)

    def unmarked(self, mark: Mark) -> Self:
        return replace(self, **{f"{mark}_at": None})

    def has(self, mark: Mark) -> bool:
        return getattr(self, f"{mark}_at") is not None

    @property
    def rating_order(self) -> tuple[bool, bool, float]:
        """Sorts no rating first, then those without a date, then the rest by their date."""
        return self.rated_at is not None, self.source != UNDATED, self.rated_at.timestamp() if self.rated_at else 0

    def combined(self, other: Self) -> Self:
        """For two entries of what proved to be one film: the newer rating, and the marks of both."""
        other_is_newer = other.rating_order > self.rating_order
        return replace(
            other if other_is_newer else self,
            seen_at=self.seen_at or other.seen_at,
            saved_at=self.saved_at or other.saved_at,
            dismissed_at=self.dismissed_at or other.dismissed_at,
        )


_COLUMNS = [entries.c[field.name] for field in fields(Entry)]
_OWN = entries.c.member_id == MEMBER
_READ_ALL = sa.select(entries.c.film_id, *_COLUMNS).where(_OWN)
_READ = _READ_ALL.where(entries.c.film_id.in_(KEYS))
_DELETE = sa.delete(entries).where(_OWN, entries.c.film_id == sa.bindparam("film"))
_MARKS = [entries.c[name].is_not(None) for name in ("seen_at", "saved_at", "dismissed_at")]
_TASTE = sa.select(entries.c.film_id, entries.c.stars, *_MARKS).where(_OWN)


@dataclass(frozen=True)
class Taste:
    """A member as the engine needs them, by film id."""

    ratings: dict[int, float]
    seen: frozenset[int]
    """Rated, or marked seen."""
    saved: frozenset[int]
    dismissed: frozenset[int]

    @property
    def dealt_with(self) -> frozenset[int]:
        """Films that the member needs no recommendation of."""
        return self.seen | self.saved | self.dismissed


async def taste(db: Connection, member_id: int) -> Taste:
    rows = (await db.execute(_TASTE, {"member": member_id})).all()
    return Taste(
        ratings={film_id: stars for film_id, stars, _, _, _ in rows if stars is not None},
        seen=frozenset(film_id for film_id, stars, seen, _, _ in rows if seen or stars is not None),
        saved=frozenset(film_id for film_id, _, _, saved, _ in rows if saved),
        dismissed=frozenset(film_id for film_id, _, _, _, dismissed in rows if dismissed),
    )


async def read_all(db: Connection, member_id: int) -> dict[int, Entry]:
    found: dict[int, Entry] = {}
    async for rows in (await db.stream(_READ_ALL, {"member": member_id})).partitions(1000):
        found.update((row[0], Entry(*row[1:])) for row in rows)
    return found


async def read(db: Connection, member_id: int, film_ids: Collection[int]) -> dict[int, Entry]:
    """The member's entry for each film, blank if need be."""
    found = dict.fromkeys(film_ids, Entry())
    for batch in batches(list(found)):
        found.update((row[0], Entry(*row[1:])) for row in await by_keys(db, _READ, batch, member=member_id))
    return found


async def any_held(db: Connection, member_id: int) -> bool:
    return bool(await db.scalar(sa.select(sa.exists().where(entries.c.member_id == member_id))))


async def write(db: Connection, member_id: int, updated: Mapping[int, Entry]) -> None:
    """Replace entries, with no way back. What a member asks for goes through `changes.apply`."""
    blank = Entry()
    shared = {"member_id": member_id, "changed_at": datetime.now(UTC)}
    kept = [{"film_id": film_id, **shared, **vars(entry)} for film_id, entry in updated.items() if entry != blank]
    await upsert(db, entries, kept)
    emptied = [{"member": member_id, "film": film_id} for film_id, entry in updated.items() if entry == blank]
    await write_rows(db, _DELETE, emptied)
