"""Films as the store knows them. A film's id here outlasts every dataset and model."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields, replace

import sqlalchemy as sa

from data.store import members
from data.store.database import Connection
from data.store.schema import entries, films
from data.store.statements import KEYS, MEMBER, Rows, Statement, batches, by_keys, value_by_key
from engine.errors import UnknownFilmError

OUTSIDE_IDS = ("movielens_id", "imdb_id", "tmdb_id", "wikidata_id")
_LARGEST_ID = 2**31 - 1


@dataclass(frozen=True)
class FilmRecord:
    title: str
    year: int | None = None
    genres: tuple[str, ...] = ()
    movielens_id: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None
    wikidata_id: int | None = None
    added_by: int | None = None
    """The member who supplied the title, until a dataset confirms it. Only they may see the film."""


def imdb_code(imdb_id: int | None) -> str:
    """The id as IMDb writes it, tt0113277, or nothing."""
    return f"tt{imdb_id:07}" if imdb_id else ""


_RECORD_COLUMNS = [films.c[field.name] for field in fields(FilmRecord)]
# Nearly every film passes these two. Given a bare IS NULL, SQLite would go through them all by that column's index.
LIVE = films.c.merged_into.is_(None).is_(True)
CONFIRMED = films.c.added_by.is_(None).is_(True)
LISTED = CONFIRMED & (films.c.unlisted.is_(None) | films.c.wikidata_id.is_not(None)).is_(True)
"""May reach other servers, through the model or the trending list."""
_HAS_ENTRIES = sa.exists().where(entries.c.film_id == films.c.id)
_READ = sa.select(films.c.id, *_RECORD_COLUMNS).where(films.c.id.in_(KEYS))
_ADD = sa.insert(films)
_READ_LIVE = _READ.where(LIVE)
_READ_CONFIRMED = _READ_LIVE.where(CONFIRMED)
_HAS_OWN = sa.select(sa.exists().where(films.c.added_by == MEMBER))
_CURRENT_IDS = sa.select(films.c.id, sa.func.coalesce(films.c.merged_into, films.c.id)).where(
    films.c.id.in_(KEYS), CONFIRMED | (films.c.added_by == MEMBER)
)


async def add(db: Connection, records: Sequence[FilmRecord]) -> list[int]:
    """Store new films; returns their ids in the same order. Whoever is named in `added_by` must be enrolled."""
    ids: list[int] = []
    for batch in batches(records):
        # Ids rise in the order of the rows. Asking SQLAlchemy to sort them would make it insert one row at a time.
        ids += sorted(await db.scalars(sa.insert(films).returning(films.c.id), [vars(record) for record in batch]))
    return ids


class NewOwnFilms:
    """Films that only one member vouches for, ready to add."""

    def __init__(self, db: Connection, member_id: int, records: Sequence[FilmRecord]) -> None:
        self._rows = Rows(db, _ADD, [vars(record) | {"added_by": member_id} for record in records])
        own = sa.select(films.c.id).where(films.c.added_by == member_id)
        self._newest = own.order_by(films.c.id.desc()).limit(len(records))

    async def add(self, db: Connection) -> list[int]:
        """Their ids, in order. The transaction must have enrolled the member, so that no other adds any."""
        await self._rows.write(db)
        return sorted(await db.scalars(self._newest))


async def add_own(db: Connection, member_id: int, records: Sequence[FilmRecord]) -> list[int]:
    """Ids for films that only this member vouches for, in the same order. One that they gave before keeps its id."""

    def key(record: FilmRecord) -> tuple[object, ...]:
        return record.title.casefold(), record.year, record.imdb_id, record.tmdb_id

    await members.enrol(db, member_id)
    ids = {key(record): film_id for film_id, record in (await added_by(db, member_id)).items()}
    new = {key(record): replace(record, added_by=member_id) for record in records if key(record) not in ids}
    ids |= zip(new, await add(db, list(new.values())), strict=True)
    return [ids[key(record)] for record in records]


async def update(db: Connection, records: dict[int, FilmRecord]) -> None:
    statement = sa.update(films).where(films.c.id == sa.bindparam("film_id"))
    for batch in batches(list(records.items())):
        await db.execute(statement, [{"film_id": film_id, **vars(record)} for film_id, record in batch])


async def read(db: Connection, film_ids: Collection[int]) -> dict[int, FilmRecord]:
    return await _records(db, _READ, film_ids)


async def live(db: Connection, film_ids: Collection[int] | None = None) -> dict[int, FilmRecord]:
    """Those of the films, or of all films, that were not merged into another."""
    return await (_where(db) if film_ids is None else _records(db, _READ_LIVE, film_ids))


async def confirmed(db: Connection, film_ids: Collection[int]) -> dict[int, FilmRecord]:
    """Those of the films that everyone may see and that were not merged into another, in order of id."""
    return dict(sorted((await _records(db, _READ_CONFIRMED, film_ids)).items()))


async def confirmed_after(db: Connection, film_id: int) -> dict[int, FilmRecord]:
    return await _where(db, CONFIRMED, films.c.id > film_id)


async def with_outside_ids(db: Connection, **wanted: Collection[int]) -> dict[int, FilmRecord]:
    """The films that have any of these ids, as in `imdb_id=[113277]`. Members' own come too."""
    return await _where(db, sa.or_(sa.false(), *(films.c[name].in_(ids) for name, ids in wanted.items() if ids)))


async def own_named(db: Connection, title: str, year: int) -> dict[int, FilmRecord]:
    """Any member's own films of this title and year."""
    same_title = sa.func.lower(films.c.title) == sa.func.lower(title)
    return await _where(db, films.c.added_by > 0, films.c.year == year, same_title)


async def added_by(db: Connection, member_id: int) -> dict[int, FilmRecord]:
    return await _where(db, films.c.added_by == member_id)


async def own_in_use(db: Connection, member_id: int) -> dict[int, FilmRecord]:
    """Those that they have rated or marked. A mistyped one is gone from their searches once it is taken back."""
    return await _where(db, films.c.added_by == member_id, _HAS_ENTRIES)


async def own_merges(db: Connection, member_id: int) -> dict[int, int | None]:
    """Each film that the member ever added, and the one that it has turned out to be, if any."""
    own = sa.select(films.c.id, films.c.merged_into).where(films.c.added_by == member_id)
    return dict((await db.execute(own)).all())


async def identify_own(db: Connection, member_id: int, own_id: int, film_id: int | None) -> None:
    """Record which film the member says that their own one is, so that the next import knows; None takes it back."""
    own = sa.update(films).where(films.c.id == own_id, films.c.added_by == member_id)
    await db.execute(own.values(merged_into=film_id))


async def vouch_for(db: Connection, film_id: int) -> None:
    """Let others see a member's own film where it is named to them. It is still in no search and no list of picks."""
    own = sa.update(films).where(films.c.id == film_id, ~CONFIRMED)
    await db.execute(own.values(added_by=None, unlisted=True))


async def add_unlisted(db: Connection, records: Sequence[FilmRecord]) -> list[int]:
    """As `add`, for films that only a moderator vouches for."""
    film_ids = await add(db, records)
    await db.execute(sa.update(films).where(films.c.id.in_(film_ids)).values(unlisted=True))
    return film_ids


async def drop_unused_own(db: Connection, member_id: int, film_ids: Sequence[int]) -> None:
    for batch in batches(film_ids):
        await db.execute(sa.delete(films).where(films.c.id.in_(batch), films.c.added_by == member_id, ~_HAS_ENTRIES))


async def own_version(db: Connection, member_id: int) -> tuple[int, ...] | None:
    """A value that changes whenever `own_in_use` does. None if they have none."""
    if not await value_by_key(db, _HAS_OWN, member=member_id):
        return None
    counts = (sa.func.count(films.c[name]) for name in ("id", "imdb_id", "tmdb_id"))
    query = sa.select(*counts, sa.func.sum(films.c.id)).where(films.c.added_by == member_id, LIVE, _HAS_ENTRIES)
    version = tuple((await db.execute(query)).one())
    return version if version[0] else None


async def merges_version(db: Connection, member_id: int) -> tuple[object, ...]:
    """A value that changes when any films are merged, or the member's own gain or lose one, or an outside id."""
    merged = sa.select(sa.func.count(), sa.func.sum(films.c.merged_into)).where(films.c.merged_into > 0)
    own = sa.select(*(sa.func.sum(films.c[name]) for name in ("id", *OUTSIDE_IDS))).where(films.c.added_by == member_id)
    return *(await db.execute(merged)).one(), *(await db.execute(own)).one()


async def held_beyond(db: Connection, listed: Collection[int]) -> dict[int, list[int]]:
    """For each member who has any, their films that some dataset once had and that are not among the `listed`."""
    in_use = await db.scalars(sa.select(films.c.id).where(CONFIRMED, _HAS_ENTRIES))
    held: dict[int, list[int]] = {}
    for batch in batches(list(set(in_use).difference(listed))):
        holders = sa.select(entries.c.member_id, entries.c.film_id).where(entries.c.film_id.in_(batch))
        for member_id, film_id in await db.execute(holders):
            held.setdefault(member_id, []).append(film_id)
    return held


async def current_ids(db: Connection, film_ids: Iterable[int], member_id: int) -> dict[int, int]:
    """What each id has become after any merges. Refuses ids that do not exist or that are another member's own."""
    wanted = set(film_ids)
    storable = [film_id for film_id in wanted if 0 < film_id <= _LARGEST_ID]
    current = {row[0]: row[1] for row in await by_keys(db, _CURRENT_IDS, storable, member=member_id)}
    if len(current) < len(wanted):
        raise UnknownFilmError("I no longer know that film. Try its title.")
    return current


async def merged_away(db: Connection) -> list[int]:
    """Confirmed films that turned out to be others. A model may still hold them."""
    return list(await db.scalars(sa.select(films.c.id).where(films.c.merged_into > 0, CONFIRMED)))


async def _where(db: Connection, *conditions: sa.ColumnElement[bool]) -> dict[int, FilmRecord]:
    """Every live film that meets the conditions. The ids come first, so that the records can come in batches."""
    return await read(db, list(await db.scalars(sa.select(films.c.id).where(LIVE, *conditions))))


async def _records(db: Connection, query: Statement, film_ids: Collection[int]) -> dict[int, FilmRecord]:
    found: dict[int, FilmRecord] = {}
    for batch in batches(list(film_ids)):
        for film_id, title, year, genres, *ids in await by_keys(db, query, batch):
            found[film_id] = FilmRecord(title, year, tuple(genres), *ids)
    return found
