"""A member's diary: the days on which they watched each film. Viewings are changed as part of an `Entry`."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import sqlalchemy as sa

from data.store.database import Connection
from data.store.schema import viewings
from data.store.statements import KEYS, MEMBER, Rows, by_keys

_OWN = viewings.c.member_id == MEMBER
_READ = (
    sa.select(viewings.c.film_id, viewings.c.day, viewings.c.stars, viewings.c.rewatch)
    .where(_OWN, viewings.c.film_id.in_(KEYS))
    .order_by(viewings.c.film_id, viewings.c.number)
)
_DELETE = sa.delete(viewings).where(_OWN, viewings.c.film_id == sa.bindparam("film"))
_INSERT = sa.insert(viewings)


@dataclass(frozen=True)
class Viewing:
    day: date
    """As the member's own calendar has it, so it belongs to no time zone."""
    stars: float | None = None
    """Given at this viewing. The film's rating today may differ."""
    rewatch: bool = False
    """Whether it is known to be one, even with no earlier viewing in the diary."""


@dataclass(frozen=True)
class DiaryRow:
    film_id: int
    number: int
    """The viewing's index among those of its film."""
    day: date
    stars: float | None
    rewatch: bool


def in_order(found: Iterable[Viewing]) -> tuple[Viewing, ...]:
    return tuple(sorted(found, key=lambda viewing: viewing.day))


def unpaired(found: Sequence[Viewing], others: Sequence[Viewing]) -> list[Viewing]:
    """Those left once each of the `others` has taken one of its own day, with its own stars if there is one."""

    def with_stars(viewing: Viewing) -> Hashable:
        return viewing.day, viewing.stars

    return _beyond(_beyond(found, others, with_stars), _beyond(others, found, with_stars), lambda viewing: viewing.day)


def _beyond(found: Sequence[Viewing], others: Sequence[Viewing], key: Callable[[Viewing], Hashable]) -> list[Viewing]:
    spare, left = Counter(map(key, others)), []
    for viewing in found:
        spare[key(viewing)] -= 1
        if spare[key(viewing)] < 0:
            left.append(viewing)
    return left


async def read(db: Connection, member_id: int, film_ids: Collection[int]) -> dict[int, tuple[Viewing, ...]]:
    """Oldest first, for those of the films that have any."""
    found: dict[int, list[Viewing]] = {}
    for film_id, *fields in await by_keys(db, _READ, film_ids, member=member_id):
        found.setdefault(film_id, []).append(Viewing(*fields))
    return {film_id: tuple(each) for film_id, each in found.items()}


def replacing(
    db: Connection, member_id: int, updated: Mapping[int, tuple[Viewing, ...]], held: Collection[int]
) -> list[Rows]:
    """`held` are those of the films that have viewings now."""
    rows = [
        {"member_id": member_id, "film_id": film_id, "number": number, **vars(viewing)}
        for film_id, each in updated.items()
        for number, viewing in enumerate(each)
    ]
    return [Rows(db, _DELETE, [{"member": member_id, "film": film_id} for film_id in held]), Rows(db, _INSERT, rows)]


async def between(db: Connection, member_id: int, first: date = date.min, last: date = date.max) -> list[DiaryRow]:
    """Oldest first. Every viewing of a film after its first counts as a rewatch."""
    column = viewings.c
    query = sa.select(column.film_id, column.number, column.day, column.stars, column.rewatch | (column.number > 0))
    query = query.where(column.member_id == member_id, column.day.between(first, last))
    found: list[DiaryRow] = []
    async for rows in (await db.stream(query.order_by(column.day, column.film_id, column.number))).partitions(1000):
        found += (DiaryRow(*row) for row in rows)
    return found


async def months(db: Connection, member_id: int) -> dict[date, int]:
    """How many viewings each month has, by its first day, oldest first."""
    year, month = sa.extract("year", viewings.c.day), sa.extract("month", viewings.c.day)
    query = sa.select(year, month, sa.func.count()).where(viewings.c.member_id == member_id)
    rows = await db.execute(query.group_by(year, month).order_by(year, month))
    return {date(int(row[0]), int(row[1]), 1): row[2] for row in rows}
