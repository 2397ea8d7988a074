"""What is particular to SQLite: its file, and how a connection is made."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

import aiosqlite

_PRAGMAS = (
    "busy_timeout = 30000",
    "journal_mode = WAL",
    "synchronous = FULL",  # a confirmed rating survives a power cut
    "foreign_keys = ON",
    "secure_delete = ON",
)


class _Connection(aiosqlite.Connection):
    """aiosqlite takes every call to its thread. Opening and closing a cursor do no I/O, and are half of all calls."""

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if fn.__qualname__ in ("Connection.cursor", "Cursor.close"):
            return fn(*args, **kwargs)
        return await super()._execute(fn, *args, **kwargs)  # type: ignore[no-untyped-call]


async def connect(path: Path) -> aiosqlite.Connection:
    def configured() -> sqlite3.Connection:
        connection = sqlite3.connect(path, check_same_thread=False)
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        return connection

    connection = _Connection(configured, iter_chunk_size=64)
    connection._thread.daemon = True  # as SQLAlchemy does: an idle connection must not keep the process alive
    return await connection


def secure_file(path: Path, create: bool) -> None:
    """Readable by its owner alone. SQLite gives its write-ahead log the same permissions."""
    if create:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
    path.chmod(0o600)
