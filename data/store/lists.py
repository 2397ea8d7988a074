"""A member's named lists. Which lists a film is on is changed as part of its `Entry`."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from data.store import members
from data.store.database import Connection
from data.store.schema import list_films, lists
from data.store.statements import KEYS, MEMBER, Rows, by_keys
from engine.errors import UsherError

LONGEST_NAME = 100
MAX_LISTS = 1000

_OWN = list_films.c.member_id == MEMBER
_READ = (
    sa.select(list_films.c.film_id, lists.c.name, list_films.c.position)
    .join_from(list_films, lists)
    .where(_OWN, list_films.c.film_id.in_(KEYS))
)
_DELETE = sa.delete(list_films).where(_OWN, list_films.c.film_id == sa.bindparam("film"))
_INSERT = sa.insert(list_films)


@dataclass(frozen=True)
class ListItem:
    """A film's place on one list. It names the list, so it means the same in an export and after an Undo."""

    name: str
    position: int


@dataclass(frozen=True)
class FilmList:
    id: int
    name: str
    size: int


def one_each(items: Iterable[ListItem]) -> tuple[ListItem, ...]:
    """The first item for each list, in order of name. Names that differ only in case are one list's."""
    first = {item.name.casefold(): item for item in reversed(list(items))}
    return tuple(first[name] for name in sorted(first))


async def read(db: Connection, member_id: int, film_ids: Collection[int]) -> dict[int, tuple[ListItem, ...]]:
    """For those of the films that are on any list."""
    found: dict[int, list[ListItem]] = {}
    for film_id, *fields in await by_keys(db, _READ, film_ids, member=member_id):
        found.setdefault(film_id, []).append(ListItem(*fields))
    return {film_id: one_each(items) for film_id, items in found.items()}


def replacing(
    db: Connection, member_id: int, updated: Mapping[int, tuple[ListItem, ...]], held: Collection[int]
) -> list[Rows]:
    """`held` are those of the films that are on a list now. Write the rows with `list_id=await ids(...)`."""
    rows = [
        {"member_id": member_id, "film_id": film_id, "list_id": item.name.casefold(), "position": item.position}
        for film_id, items in updated.items()
        for item in items
    ]
    return [Rows(db, _DELETE, [{"member": member_id, "film": film_id} for film_id in held]), Rows(db, _INSERT, rows)]


async def create(db: Connection, member_id: int, names: Iterable[str]) -> list[int]:
    """Make those of the lists that the member lacks, and return their ids."""
    await members.enrol(db, member_id)
    held = await ids(db, member_id)
    new = {name.casefold(): name for name in sorted(names) if name.casefold() not in held}
    if not new:
        return []
    if len(held) + len(new) > MAX_LISTS:
        raise UsherError(f"I can keep up to {MAX_LISTS:,} lists for you. Delete some first.")
    rows = [{"member_id": member_id, "name": name} for name in new.values()]
    return list(await db.scalars(sa.insert(lists).returning(lists.c.id), rows))


async def owned(db: Connection, member_id: int) -> list[FilmList]:
    """In order of name."""
    size = sa.select(sa.func.count()).where(list_films.c.list_id == lists.c.id).scalar_subquery()
    rows = await db.execute(sa.select(lists.c.id, lists.c.name, size).where(lists.c.member_id == member_id))
    return sorted((FilmList(*row) for row in rows), key=lambda each: each.name.casefold())


async def get(db: Connection, member_id: int, list_id: int) -> FilmList:
    found = next((each for each in await owned(db, member_id) if each.id == list_id), None)
    if found is None:
        raise UsherError("That list has been deleted. /watchlist leads to those that you have.")
    return found


async def positions(db: Connection, film_list: FilmList) -> dict[int, int]:
    """By film id, in the list's own order."""
    query = sa.select(list_films.c.film_id, list_films.c.position).where(list_films.c.list_id == film_list.id)
    return dict((await db.execute(query.order_by(list_films.c.position, list_films.c.film_id))).all())


async def rename(db: Connection, member_id: int, list_id: int, name: str) -> None:
    await members.enrol(db, member_id)
    film_list = await get(db, member_id, list_id)
    if (await ids(db, member_id)).get(name.casefold(), list_id) != list_id:
        raise UsherError("You already have a list of that name.")
    await db.execute(sa.update(lists).where(lists.c.id == film_list.id).values(name=name))


async def drop_empty(db: Connection, member_id: int, list_ids: Collection[int]) -> int:
    """Delete those of the lists that hold no film. Returns how many."""
    unused = ~sa.exists().where(list_films.c.list_id == lists.c.id)
    chosen = sa.delete(lists).where(lists.c.member_id == member_id, lists.c.id.in_(list_ids), unused)
    return (await db.execute(chosen)).rowcount


async def ids(db: Connection, member_id: int) -> dict[str, int]:
    """By each list's case-folded name."""
    rows = await db.execute(sa.select(lists.c.name, lists.c.id).where(lists.c.member_id == member_id))
    return {name.casefold(): list_id for name, list_id in rows}
