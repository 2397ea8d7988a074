"""Recurring work that several bot processes share, and that goes on after a restart where it stopped."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from data.store.database import Connection
from data.store.schema import jobs
from data.store.statements import upsert


async def is_due(db: Connection, name: str) -> bool:
    due_at = await db.scalar(sa.select(jobs.c.due_at).where(jobs.c.name == name))
    return due_at is None or due_at <= datetime.now(UTC)


async def postpone(db: Connection, name: str, by: timedelta) -> None:
    await upsert(db, jobs, [{"name": name, "due_at": datetime.now(UTC) + by}])


async def claim(db: Connection, name: str, lease: timedelta) -> bool:
    """True for one caller, who has the job until they postpone it or the lease ends. Needs `writing(alone=True)`."""
    if due := await is_due(db, name):
        await postpone(db, name, lease)
    return due


async def backlog(db: Connection, name: str) -> list[int]:
    return await db.scalar(sa.select(jobs.c.backlog).where(jobs.c.name == name)) or []


async def set_backlog(db: Connection, name: str, items: Sequence[int]) -> None:
    await db.execute(sa.update(jobs).where(jobs.c.name == name).values(backlog=list(items)))
