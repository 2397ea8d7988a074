"""Running statements: in batches, and straight on SQLite's driver where all else would be most of the cost.

The `by_key` functions are for statements that every request runs. Build those once, with `sa.bindparam`. On SQLite they
run on the event loop, so they must find their rows through an index: what scans or cascades goes through `db.execute`.
A few rows give the loop no turn, so pass many keys or rows to one call and never loop.
"""

import asyncio
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, Self, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from data.store.database import Connection
from data.store.sqlite import driver_of, sqlalchemy_errors

T = TypeVar("T")
Row = Sequence[Any]
Statement = sa.Select[*tuple[Any, ...]] | sa.Insert | sa.Update | sa.Delete
_Converters = list[tuple[int, Callable[[Any], Any]]]

MEMBER = sa.bindparam("member", type_=sa.BigInteger)
KEYS: sa.BindParameter[Any] = sa.bindparam("keys", expanding=True)

_BATCH_ROWS = 500
_FEW_ROWS = 50
_SQLITE = sqlite.dialect()


def batches(items: Sequence[T], size: int = _BATCH_ROWS) -> Iterator[Sequence[T]]:
    """Slices small enough for any database's parameter limit, and for the event loop to get a turn between them."""
    return (items[start : start + size] for start in range(0, len(items), size))


class _Compiled:
    """A statement as SQLite's driver takes it. SQLAlchemy's own execution costs ten times what a look-up does."""

    def __init__(self, statement: Statement, names: tuple[str, ...], keys: int) -> None:
        compiled: Any = statement.compile(dialect=_SQLITE, column_keys=list(names))
        expanded = compiled.construct_expanded_state(dict.fromkeys(names) | ({"keys": [0] * keys} if keys else {}))
        columns = statement.table.columns if isinstance(statement, sa.Insert) else ()
        self.sql: str = expanded.statement
        self.order: Sequence[str] = expanded.positiontup
        self._key_names = expanded.parameter_expansion.get("keys", ())
        self._fixed = expanded.parameters | {each.name: _default(each.default) for each in columns if each.default}
        bound = (compiled.binds[name].type if name in compiled.binds else sa.Integer() for name in self.order)
        self._to_store = _converters(kind.dialect_impl(_SQLITE).bind_processor(_SQLITE) for kind in bound)
        returned = (column.type.dialect_impl(_SQLITE) for column in statement.exported_columns)
        self._from_store = _converters(kind.result_processor(_SQLITE, None) for kind in returned)

    def values(self, parameters: Mapping[str, object], keys: Iterable[int] = ()) -> Row:
        given = {**self._fixed, **parameters}
        given.update(zip(self._key_names, keys, strict=True))
        return _converted(map(given.__getitem__, self.order), self._to_store)

    async def run(self, db: Connection, values: Row) -> list[Row]:
        rows: list[Row] = []
        with sqlalchemy_errors(self.sql), closing(driver_of(db).execute(self.sql, values)) as cursor:
            while True:
                batch = cursor.fetchmany(_BATCH_ROWS)
                rows += [_converted(row, self._from_store) for row in batch] if self._from_store else batch
                if len(batch) < _BATCH_ROWS:
                    return rows
                await asyncio.sleep(0)


_compiled = lru_cache(maxsize=1000)(_Compiled)


def _default(default: Any) -> Any:
    return default.arg(None) if default.is_callable else default.arg


def _converters(each: Iterable[Callable[[Any], Any] | None]) -> _Converters:
    return [(place, convert) for place, convert in enumerate(each) if convert]


def _converted(row: Iterable[Any], converters: _Converters) -> Row:
    values = list(row)
    for place, convert in converters:
        values[place] = convert(values[place])
    return values


async def by_key(db: Connection, statement: Statement, /, **parameters: object) -> Sequence[Row]:
    """The rows that the statement gives, if any."""
    if db.dialect.name != "sqlite":
        result = await db.execute(statement, parameters)
        return result.all() if result.returns_rows else []
    compiled = _compiled(statement, tuple(parameters), 0)
    return await compiled.run(db, compiled.values(parameters))


async def value_by_key(db: Connection, statement: Statement, /, **parameters: object) -> Any:
    """The first column of the first row, or None."""
    rows = await by_key(db, statement, **parameters)
    return rows[0][0] if rows else None


async def by_keys(db: Connection, query: Statement, keys: Collection[int], /, **parameters: object) -> list[Row]:
    """The rows of a query that has `in_(KEYS)`, for any number of keys."""
    if db.dialect.name == "sqlite" and 0 < len(keys) <= _FEW_ROWS:
        compiled = _compiled(query, tuple(parameters), len(keys))
        return await compiled.run(db, compiled.values(parameters, keys))
    rows: list[Row] = []
    for batch in batches(list(keys)):
        rows += (await db.execute(query, {"keys": batch, **parameters})).all()
    return rows


class Rows:
    """Rows of parameters for one statement. Making them ready is most of the work, and needs no lock or event loop."""

    def __init__(self, db: Connection, statement: Statement, rows: Sequence[dict[str, Any]]) -> None:
        self._statement, self._count = statement, len(rows)
        self._names: Sequence[str] = tuple(rows[0]) if rows else ()
        self._sql = ""
        values: Iterable[Iterable[Any]] = ([row[name] for name in self._names] for row in rows)
        if rows and db.dialect.name == "sqlite":
            compiled = _compiled(statement, tuple(self._names), 0)
            self._sql, self._names, values = compiled.sql, compiled.order, map(compiled.values, rows)
        self._values = [value for row in values for value in row]

    @classmethod
    def upserting(cls, db: Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> Self:
        return cls(db, _upsert_statement(db.dialect.name, table, tuple(rows[0]) if rows else ()), rows)

    async def write(self, db: Connection, **real_ids: Mapping[Any, int]) -> None:
        """`real_ids` has, by parameter, the ids for placeholders of rows that did not exist yet."""
        if not self._count:
            return
        values, width = self._values.copy(), len(self._names)
        for place, name in enumerate(self._names):
            if real := real_ids.get(name):
                values[place::width] = [real.get(value, value) for value in values[place::width]]
        if not self._sql:
            for batch in batches(values, _BATCH_ROWS * width):
                await db.execute(
                    self._statement, [dict(zip(self._names, row, strict=True)) for row in batches(batch, width)]
                )
        elif self._count <= _FEW_ROWS:
            with sqlalchemy_errors(self._sql):
                driver_of(db).executemany(self._sql, batches(values, width))
        else:
            # Between statements the driver's thread needs the GIL, so an insert takes hundreds of rows in one.
            row = f"({', '.join('?' * width)})"
            at_once = _BATCH_ROWS if f"VALUES {row}" in self._sql else 1
            for size, same in groupby(batches(values, at_once * width), len):
                sql = self._sql.replace(row, ", ".join([row] * (size // width)), 1)
                await db.exec_driver_sql(sql, list(map(tuple, same)))


async def write_rows(db: Connection, statement: Statement, rows: Sequence[dict[str, Any]]) -> None:
    """Run the statement once for each row of parameters."""
    for batch in batches(rows):
        await Rows(db, statement, batch).write(db)


async def upsert(db: Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    """Insert rows; where the primary key exists, overwrite the columns given. Either way the rows end up locked."""
    for batch in batches(rows):
        await Rows.upserting(db, table, batch).write(db)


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
