"""Running statements: in batches, and without a trip to SQLite's thread where the trip is most of the cost.

The `by_key` functions are for statements that every request runs. Build those once, with `sa.bindparam`. They must
find their rows through an index and touch only a few: anything that scans or cascades goes through `db.execute`.
They give the event loop no turn, nor does writing a few rows, so pass many keys or rows to one call and never loop.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from data.store.database import Connection
from data.store.sqlite import on_this_thread

T = TypeVar("T")
Row = sa.Row[*tuple[Any, ...]]

MEMBER = sa.bindparam("member", type_=sa.BigInteger)
KEYS: sa.BindParameter[Any] = sa.bindparam("keys", expanding=True)

_BATCH_ROWS = 500
_FEW_ROWS = 50


def batches(items: Sequence[T], size: int = _BATCH_ROWS) -> Iterator[Sequence[T]]:
    """Slices small enough for any database's parameter limit, and for the event loop to get a turn between them."""
    return (items[start : start + size] for start in range(0, len(items), size))


async def by_key(db: Connection, statement: sa.Executable, /, **parameters: object) -> sa.CursorResult[Any]:
    with on_this_thread():
        return await db.execute(statement, parameters)


async def by_keys(db: Connection, query: sa.Executable, keys: Collection[int], /, **parameters: object) -> list[Row]:
    """The rows of a query that has `in_(KEYS)`, for any number of keys."""
    rows: list[Row] = []
    for batch in batches(list(keys)):
        with on_this_thread(len(keys) <= _FEW_ROWS):
            rows += (await db.execute(query, {"keys": batch, **parameters})).all()
    return rows


async def write_rows(db: Connection, statement: sa.Executable, rows: Sequence[dict[str, Any]]) -> None:
    """Run the statement once for each row of parameters."""
    for batch in batches(rows):
        with on_this_thread(len(rows) <= _FEW_ROWS):
            await db.execute(statement, batch)


async def upsert(db: Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    """Insert rows; where the primary key exists, overwrite the columns given. Either way the rows end up locked."""
    if rows:
        await write_rows(db, _upsert_statement(db.dialect.name, table, tuple(rows[0])), rows)


@cache
def _upsert_statement(dialect: str, table: sa.Table, columns: tuple[str, ...]) -> sa.Insert:
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    # Setting a key, even to itself, makes SQLite visit every row that points at it. It needs no row lock anyway.
    overwritten = [name for name in columns if dialect != "sqlite" or not table.c[name].primary_key]
    if not overwritten:
        return insert.on_conflict_do_nothing()
    given = {name: insert.excluded[name] for name in overwritten}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=given)


async def set_row(db: Connection, table: sa.Table, key: dict[str, Any], present: bool) -> None:
    """Make a row exist or not, whichever it did before."""
    if present:
        await upsert(db, table, [key])
    else:
        await db.execute(sa.delete(table).filter_by(**key))
