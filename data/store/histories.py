"""A member's whole history as plain rows, for an export. Building an `Entry` for each film takes much longer."""

from typing import Any

import sqlalchemy as sa

from data.store.database import Connection
from data.store.films import OUTSIDE_IDS
from data.store.schema import entries, films, list_films, lists, viewings
from data.store.statements import MEMBER, by_key

_FILM = [films.c[name] for name in ("title", "year", *OUTSIDE_IDS)]
_ENTRY = [column for column in entries.c if column.name not in ("member_id", "film_id", "changed_at")]
_FILMS = (
    sa.select(*_FILM, *_ENTRY, entries.c.film_id)
    .join_from(entries, films)
    .where(entries.c.member_id == MEMBER)
    .order_by(entries.c.film_id)
)
_VIEWINGS = (
    sa.select(viewings.c.film_id, viewings.c.day, viewings.c.stars, viewings.c.rewatch)
    .where(viewings.c.member_id == MEMBER)
    .order_by(viewings.c.film_id, viewings.c.number)
)
_LISTED = (
    sa.select(list_films.c.film_id, lists.c.name, list_films.c.position)
    .join_from(list_films, lists)
    .where(list_films.c.member_id == MEMBER)
)

FilmHistory = dict[str, Any]
"""A film's title, year and outside ids, and the fields of its `Entry`. Those without a value are left out."""


async def read(db: Connection, member_id: int) -> list[FilmHistory]:
    names = [str(column.name) for column in (*_FILM, *_ENTRY)]  # SQLAlchemy's own strings are slow to serialise
    found = {
        row[-1]: {name: value for name, value in zip(names, row, strict=False) if value is not None}
        for row in await by_key(db, _FILMS, member=member_id)
    }
    for film_id, day, stars, rewatch in await by_key(db, _VIEWINGS, member=member_id):
        found[film_id].setdefault("viewings", []).append({"day": day, "stars": stars, "rewatch": rewatch})
    for film_id, name, position in sorted(
        await by_key(db, _LISTED, member=member_id), key=lambda row: row[1].casefold()
    ):
        found[film_id].setdefault("lists", []).append({"name": name, "position": position})
    return list(found.values())
