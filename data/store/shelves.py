"""A member's own films, a page at a time."""

from typing import Literal

import sqlalchemy as sa

from data.store.database import Connection
from data.store.entries import Mark
from data.store.schema import entries, films

Shelf = Literal["rated", Mark]
Order = Literal["newest", "highest", "lowest", "title", "year"]

_TITLE = sa.func.lower(films.c.title)
_FILED_TITLE = sa.case(
    *((_TITLE.startswith(article), sa.func.substr(_TITLE, len(article) + 1)) for article in ("the ", "a ", "an ")),
    else_=_TITLE,
)


def _on(shelf: Shelf, member_id: int) -> sa.ColumnElement[bool]:
    return (entries.c.member_id == member_id) & entries.c[f"{shelf}_at"].is_not(None)


async def sizes(db: Connection, member_id: int, shelves: tuple[Shelf, ...]) -> dict[Shelf, int]:
    counts = sa.select(*(sa.func.count(entries.c[f"{shelf}_at"]) for shelf in shelves))
    return dict(zip(shelves, (await db.execute(counts.where(entries.c.member_id == member_id))).one(), strict=True))


async def page(
    db: Connection, member_id: int, shelf: Shelf, order: Order, start: int = 0, size: int | None = None
) -> list[int]:
    """Film ids. Ties go to the newest."""
    newest = entries.c[f"{shelf}_at"].desc()
    first = {
        "newest": newest,
        "highest": entries.c.stars.desc().nulls_last(),
        "lowest": entries.c.stars.asc().nulls_last(),
        "title": _FILED_TITLE.asc(),
        "year": films.c.year.desc().nulls_last(),
    }[order]
    query = sa.select(films.c.id).join_from(entries, films).where(_on(shelf, member_id))
    return list(await db.scalars(query.order_by(first, newest, films.c.id).offset(start).limit(size)))


async def star_counts(db: Connection, member_id: int) -> dict[float, int]:
    query = sa.select(entries.c.stars, sa.func.count()).where(_on("rated", member_id)).group_by(entries.c.stars)
    return dict((await db.execute(query)).all())
