"""What Wikidata and Wikipedia say of each film, and when to ask them again."""

from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Literal

import sqlalchemy as sa
from pydantic import BaseModel

from data.store.database import Connection
from data.store.films import LIVE
from data.store.schema import entries, film_details, films
from data.store.statements import KEYS, batches, by_keys, upsert

NEVER = datetime(1970, 1, 1, tzinfo=UTC)

Kind = Literal["film", "project", "series", "pornographic", "other"]

_READ = sa.select(film_details.c.film_id, film_details.c.details).where(
    film_details.c.film_id.in_(KEYS), film_details.c.details.is_not(None)
)
_NEVER_ASKED = sa.select(films.c.id).where(
    films.c.id.in_(KEYS), LIVE, ~sa.exists().where(film_details.c.film_id == films.c.id)
)


class Details(BaseModel, frozen=True):
    wikidata_id: int
    title: str
    kind: Kind = "film"
    released: date | None = None
    """The first release. Where only its month or year is known, the last day of that."""
    imdb_ids: tuple[int, ...] = ()
    tmdb_id: int | None = None
    other_titles: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    minutes: int | None = None
    directors: tuple[str, ...] = ()
    cast: tuple[str, ...] = ()
    editions: int = 0
    """How many Wikipedias have an article on it."""
    article: str = ""
    """The English article's title. `plot` is the start of that article."""
    plot: str = ""
    poster: str = ""

    @property
    def year(self) -> int | None:
        return self.released.year if self.released else None

    @property
    def imdb_id(self) -> int | None:
        return next(iter(self.imdb_ids), None)

    @property
    def names(self) -> tuple[str, ...]:
        return self.title, *self.other_titles


async def read(db: Connection, film_ids: Collection[int]) -> dict[int, Details]:
    """The details of those films that have any."""
    found: dict[int, Details] = {}
    for batch in batches(list(film_ids)):
        rows = await by_keys(db, _READ, batch)
        found.update((film_id, Details.model_validate_json(details)) for film_id, details in rows)
    return found


async def write(db: Connection, film_id: int, details: Details, due_at: datetime, *, discovered: bool) -> None:
    """Needs `writing(alone=True)`, so that changes commit in the order of their times and no reader misses one."""
    stored = sa.select(film_details.c.details, film_details.c.discovered).where(film_details.c.film_id == film_id)
    before, was_discovered = (await db.execute(stored)).one_or_none() or (None, False)
    now = details.model_dump_json(exclude_defaults=True)
    row = {"film_id": film_id, "details": now, "due_at": due_at, "discovered": discovered or was_discovered}
    if now != before or discovered > was_discovered:
        row["changed_at"] = max(datetime.now(UTC), await last_change(db) + timedelta(microseconds=1))
    await upsert(db, film_details, [row])


async def forget(db: Connection, film_ids: Collection[int]) -> None:
    await db.execute(sa.delete(film_details).where(film_details.c.film_id.in_(film_ids)))


async def schedule(db: Connection, film_ids: Collection[int], due_at: datetime) -> None:
    # A member may have deleted their own film meanwhile.
    existing = await db.scalars(sa.select(films.c.id).where(films.c.id.in_(film_ids), LIVE))
    await upsert(db, film_details, [{"film_id": film_id, "due_at": due_at} for film_id in existing])


async def last_change(db: Connection) -> datetime:
    return await db.scalar(sa.select(sa.func.max(film_details.c.changed_at))) or NEVER


async def changed_since(db: Connection, moment: datetime) -> list[int]:
    return list(await db.scalars(sa.select(film_details.c.film_id).where(film_details.c.changed_at > moment)))


async def discovered(db: Connection) -> list[int]:
    return list(await db.scalars(sa.select(film_details.c.film_id).where(film_details.c.discovered)))


async def already_discovered(db: Connection, wikidata_ids: Sequence[int]) -> set[int]:
    query = sa.select(films.c.wikidata_id).join_from(films, film_details).where(film_details.c.discovered)
    return set(await db.scalars(query)).intersection(wikidata_ids)


async def never_asked(db: Connection, film_ids: Sequence[int]) -> list[int]:
    """Those of the films that Wikidata has not been asked about, in the same order."""
    unasked = {film_id for (film_id,) in await by_keys(db, _NEVER_ASKED, film_ids)}
    return [film_id for film_id in film_ids if film_id in unasked]


async def most_wanted(db: Connection, n: int) -> list[int]:
    """Members' own films and films in use that were never asked about, then those that are due again."""
    unasked = sa.select(films.c.id).where(LIVE, ~_has_row(film_details), _has_row(entries))
    due = sa.select(film_details.c.film_id).where(film_details.c.due_at <= datetime.now(UTC))
    first = await db.scalars(unasked.order_by(films.c.added_by.is_(None), films.c.id).limit(n))
    return [*first, *await db.scalars(due.order_by(film_details.c.due_at).limit(n))][:n]


def _has_row(table: sa.Table) -> sa.Exists:
    return sa.exists().where(table.c.film_id == films.c.id)
