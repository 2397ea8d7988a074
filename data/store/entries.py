"""What a member has said of a film: a rating, the marks seen, saved and dismissed, viewings, and places on lists."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Literal, Self

import sqlalchemy as sa

from data.store import lists, viewings
from data.store.database import Connection
from data.store.lists import ListItem, one_each
from data.store.schema import entries
from data.store.statements import KEYS, MEMBER, Row, Rows, batches, by_key, by_keys
from data.store.viewings import Viewing, in_order, unpaired
from engine.errors import UsherError
from engine.picks import DISLIKED_STARS, MAX_STARS, MIN_STARS

Mark = Literal["seen", "saved", "dismissed"]
Source = Literal["command", "button", "conversation", "import", "undated import", "letterboxd"]
IMPORTED: tuple[Source, ...] = ("import", "undated import")
UNDATED: Source = "undated import"
"""The file gave no date, so `rated_at` is only when it was imported. Any dated rating counts as newer."""

_DAY = timedelta(days=1)
_LATELY = timedelta(days=7)
_FIRST_SCREENING = date(1888, 1, 1)


@dataclass(frozen=True)
class Entry:
    """One member's record of one film. `Entry()` is the record of a film that they have said nothing about."""

    stars: float | None = None
    rated_at: datetime | None = None
    source: Source | None = None
    seen_at: datetime | None = None
    saved_at: datetime | None = None
    dismissed_at: datetime | None = None
    viewings: tuple[Viewing, ...] = ()
    """Oldest first."""
    lists: tuple[ListItem, ...] = ()

    def rated(self, stars: float, source: Source, at: datetime | None = None) -> Self:
        """With this rating, which also takes the film off the watchlist and, unless it is a low one, off Not for me."""
        _check_stars(stars)
        at = at or datetime.now(UTC)
        stays_dismissed = stars < DISLIKED_STARS or (self.dismissed_at or at) > at
        dismissed_at = self.dismissed_at if stays_dismissed else None
        return replace(self, stars=float(stars), rated_at=at, source=source, saved_at=None, dismissed_at=dismissed_at)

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
        lifted: dict[str, Any] = {f"{mark}_at": None}
        return replace(self, **lifted)

    def has(self, mark: Mark) -> bool:
        return getattr(self, f"{mark}_at") is not None

    @property
    def rating_order(self) -> tuple[bool, bool, float]:
        """Sorts no rating first, then those without a date, then the rest by their date."""
        return self.rated_at is not None, self.source != UNDATED, self.rated_at.timestamp() if self.rated_at else 0

    def watched(self, day: date, stars: float | None, source: Source, rewatch: bool = False) -> Self:
        """With a viewing on this day, or with these stars for the one that it has.

        The stars also become the rating, unless the member has judged the film since.
        """
        now = datetime.now(UTC)
        # What is logged within days is the member's opinion now. An old viewing is their opinion then.
        at = now if now.date() - day <= _LATELY else datetime.combine(day, time(12), UTC)
        known_since = min(filter(None, (self.rated_at, self.seen_at)), default=now)
        held = next((viewing for viewing in reversed(self.viewings) if viewing.day == day), None)
        if held:
            new = Viewing(day, held.stars if stars is None else stars, rewatch or held.rewatch)
        else:
            # A day's grace, as the member's calendar is not UTC's.
            new = Viewing(day, stars, rewatch or known_since.date() + _DAY < day)
        entry = replace(self._with_viewing(held, new), seen_at=self.seen_at or at)
        rated_since = self.source != UNDATED and (self.rated_at or at) > at
        judged_since = rated_since or any(each.day > day and each.stars for each in self.viewings)
        if stars is not None and not (judged_since and self.stars):
            entry = entry.rated(stars, source, at)
        return replace(entry, saved_at=self.saved_at if (self.saved_at or at) > at else None)

    def viewing_changed(self, old: Viewing, new: Viewing | None) -> Self:
        """With a viewing corrected or, for None, removed. A rating that came from the latest one follows its stars."""
        if old not in self.viewings:
            raise UsherError("That diary entry has been changed or removed since. /diary shows it as it is now.")
        entry = self._with_viewing(old, new)
        if (
            new
            and new.stars
            and new.stars != old.stars
            and old == self.viewings[-1]
            and self.stars in (None, old.stars)
        ):
            return replace(entry.rated(new.stars, "button"), saved_at=self.saved_at)
        return entry

    def _with_viewing(self, old: Viewing | None, new: Viewing | None) -> Self:
        if new and new.stars is not None:
            _check_stars(new.stars)
        # It is already tomorrow somewhere.
        if new and not _FIRST_SCREENING <= new.day <= datetime.now(UTC).date() + _DAY:
            raise UsherError("A diary entry needs a day on which you could have watched the film: today or earlier.")
        kept = list(self.viewings)
        index = kept.index(old) if old else len(kept)
        kept[index : index + 1] = [new] if new else []
        return replace(self, viewings=in_order(kept))

    def listed(self, name: str, position: int) -> Self:
        """On this list. A film that is on it already keeps its place."""
        return replace(self, lists=one_each([*self.lists, ListItem(name, position)]))

    def unlisted(self, name: str) -> Self:
        return replace(self, lists=tuple(item for item in self.lists if item.name != name))

    def combined(self, other: Self) -> Self:
        """For two entries of what proved to be one film: the newer rating, and all else of both."""
        other_is_newer = other.rating_order > self.rating_order
        return replace(
            other if other_is_newer else self,
            seen_at=self.seen_at or other.seen_at,
            saved_at=self.saved_at or other.saved_at,
            dismissed_at=self.dismissed_at or other.dismissed_at,
            viewings=in_order([*self.viewings, *unpaired(other.viewings, self.viewings)]),
            lists=one_each([*self.lists, *other.lists]),
        )


def _check_stars(stars: float) -> None:
    if not MIN_STARS <= stars <= MAX_STARS or stars * 2 % 1:
        raise UsherError("Stars run from 0.5 to 5, in halves.")


_BLANK = Entry()
_FIELDS = [field.name for field in fields(Entry) if field.name in entries.c]
_COLUMNS = [entries.c[name] for name in _FIELDS]
_OWN = entries.c.member_id == MEMBER
_READ_ALL = sa.select(entries.c.film_id, *_COLUMNS).where(_OWN)
_READ = _READ_ALL.where(entries.c.film_id.in_(KEYS))
_STARS = sa.select(entries.c.film_id, entries.c.stars).where(_OWN, entries.c.film_id.in_(KEYS))
_DELETE = sa.delete(entries).where(_OWN, entries.c.film_id == sa.bindparam("film"))
_MARKS = [sa.type_coerce(entries.c[name], sa.BigInteger) for name in ("seen_at", "saved_at", "dismissed_at")]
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
    rows = await by_key(db, _TASTE, member=member_id)
    return Taste(
        ratings={film_id: stars for film_id, stars, _, _, _ in rows if stars is not None},
        seen=frozenset(film_id for film_id, stars, seen, _, _ in rows if seen is not None or stars is not None),
        saved=frozenset(film_id for film_id, _, _, saved, _ in rows if saved is not None),
        dismissed=frozenset(film_id for film_id, _, _, _, dismissed in rows if dismissed is not None),
    )


async def stars(db: Connection, member_id: int, film_ids: Collection[int]) -> dict[int, float]:
    """For those of the films that the member has rated."""
    return {film_id: given for film_id, given in await by_keys(db, _STARS, film_ids, member=member_id) if given}


async def read_all(db: Connection, member_id: int) -> dict[int, Entry]:
    found: dict[int, Entry] = {}
    async for rows in (await db.stream(_READ_ALL, {"member": member_id})).partitions(1000):
        found.update(await _entries(db, member_id, rows))
    return found


async def read(db: Connection, member_id: int, film_ids: Collection[int]) -> dict[int, Entry]:
    """The member's entry for each film, blank if need be."""
    found = dict.fromkeys(film_ids, _BLANK)
    for batch in batches(list(found)):
        found.update(await _entries(db, member_id, await by_keys(db, _READ, batch, member=member_id)))
    return found


async def _entries(db: Connection, member_id: int, rows: Sequence[Row]) -> dict[int, Entry]:
    values = {row[0]: dict(zip(_FIELDS, row[1:], strict=True)) for row in rows}
    watched, listed = await viewings.read(db, member_id, values), await lists.read(db, member_id, values)
    return {
        film_id: Entry(**own, viewings=watched.get(film_id, ()), lists=listed.get(film_id, ()))
        for film_id, own in values.items()
    }


async def any_held(db: Connection, member_id: int) -> bool:
    return bool(await db.scalar(sa.select(sa.exists().where(entries.c.member_id == member_id))))


async def version(db: Connection, member_id: int) -> tuple[object, ...]:
    """A value that changes whenever any of the member's entries does."""
    times = sa.type_coerce(entries.c.changed_at, sa.BigInteger) % 2**31
    sums = sa.select(sa.func.count(), sa.func.sum(entries.c.film_id), sa.func.sum(times))
    own = (await db.execute(sums.where(entries.c.member_id == member_id))).one()
    return *own, [(each.id, each.name) for each in await lists.owned(db, member_id)]


class Replacement:
    """The rows that turn the `held` entries into the `updated` ones."""

    def __init__(self, db: Connection, member_id: int, updated: Mapping[int, Entry], held: Mapping[int, Entry]) -> None:
        watched = {film_id: new.viewings for film_id, new in updated.items() if new.viewings != held[film_id].viewings}
        listed = {film_id: new.lists for film_id, new in updated.items() if new.lists != held[film_id].lists}
        shared = {"member_id": member_id, "changed_at": datetime.now(UTC)}
        kept = [
            {"film_id": film_id, **shared, **{name: getattr(entry, name) for name in _FIELDS}}
            for film_id, entry in updated.items()
            if entry != _BLANK
        ]
        emptied = [{"member": member_id, "film": film_id} for film_id, entry in updated.items() if entry == _BLANK]
        self._member_id = member_id
        self._list_names = {item.name for items in listed.values() for item in items}
        self._rows = [Rows.upserting(db, entries, kept), Rows(db, _DELETE, emptied)]
        if watched:
            self._rows += viewings.replacing(db, member_id, watched, [key for key in watched if held[key].viewings])
        if listed:
            self._rows += lists.replacing(db, member_id, listed, [key for key in listed if held[key].lists])

    async def write(self, db: Connection, film_ids: Mapping[int, int] = {}) -> None:
        """`film_ids` has the store's id for each film that had only a draft id. Missing lists are made."""
        list_ids = {}
        if self._list_names:
            await lists.create(db, self._member_id, self._list_names)
            list_ids = await lists.ids(db, self._member_id)
        for rows in self._rows:
            await rows.write(db, film_id=film_ids, list_id=list_ids)


async def write(
    db: Connection, member_id: int, updated: Mapping[int, Entry], held: Mapping[int, Entry] | None = None
) -> None:
    """Replace entries, with no way back. What a member asks for goes through `changes.apply`.

    `held` is what they are now, where the caller has just read that.
    """
    await Replacement(db, member_id, updated, held or await read(db, member_id, updated)).write(db)
