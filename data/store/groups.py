"""A group choosing a film: its state, its members and their vetoes."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from data.store import members, withdrawals
from data.store.database import Connection
from data.store.panels import IDLE_PERIOD, ExpiredError
from data.store.schema import group_members, group_vetoes, groups
from data.store.statements import set_row, upsert

Standing = Literal["added", "joined", "left"]
"""Added by anyone, and counted only while sharing; in by their own press; or out by it, and not to be added again."""


@dataclass(frozen=True)
class Group:
    id: int
    channel_id: int
    state: str
    standings: dict[int, Standing]
    vetoes: list[tuple[int, int]]
    """Member id and film id."""


async def create(db: Connection, guild_id: int, channel_id: int, state: str, now: datetime) -> int:
    insert = sa.insert(groups).values(guild_id=guild_id, channel_id=channel_id, state=state, used_at=now)
    group_id: int = (await db.execute(insert.returning(groups.c.id))).scalar_one()
    return group_id


async def read(db: Connection, guild_id: int, group_id: int) -> Group:
    query = sa.select(groups.c.channel_id, groups.c.state).where(groups.c.id == group_id, groups.c.guild_id == guild_id)
    if (row := (await db.execute(query)).first()) is None:
        raise ExpiredError
    vetoes = sa.select(group_vetoes.c.member_id, group_vetoes.c.film_id).where(group_vetoes.c.group_id == group_id)
    cast = [(member_id, film_id) for member_id, film_id in await db.execute(vetoes)]
    return Group(group_id, row.channel_id, row.state, await standings(db, group_id), cast)


async def standings(db: Connection, group_id: int | None) -> dict[int, Standing]:
    query = sa.select(group_members.c.member_id, group_members.c.standing).where(group_members.c.group_id == group_id)
    return dict((await db.execute(query.order_by(group_members.c.member_id))).all())


async def latest(db: Connection, channel_id: int, since: datetime, *, for_member: int | None = None) -> int | None:
    """`for_member` passes over any group of fewer than two, unless it is that member's."""
    recent = sa.select(groups.c.id).where(groups.c.channel_id == channel_id, groups.c.used_at > since)
    if for_member:
        inside = (group_members.c.group_id == groups.c.id) & (group_members.c.standing != "left")
        size = sa.select(sa.func.count()).where(inside).scalar_subquery()
        recent = recent.where(sa.exists().where(inside, group_members.c.member_id == for_member) | (size > 1))
    group_id: int | None = await db.scalar(recent.order_by(groups.c.used_at.desc(), groups.c.id.desc()).limit(1))
    return group_id


async def save(db: Connection, group_id: int, state: str, now: datetime) -> None:
    await db.execute(sa.update(groups).where(groups.c.id == group_id).values(state=state, used_at=now))


async def set_standing(db: Connection, group_id: int, member_ids: Collection[int], standing: Standing) -> None:
    await members.enrol(db, *member_ids)
    rows = [{"group_id": group_id, "member_id": member_id, "standing": standing} for member_id in member_ids]
    await upsert(db, group_members, rows)
    if standing == "left":
        for member_id in member_ids:
            await withdrawals.record(db, withdrawals.GROUP, member_id, group_id)


async def set_veto(db: Connection, group_id: int, member_id: int, film_id: int, vetoed: bool) -> None:
    await set_row(db, group_vetoes, {"group_id": group_id, "member_id": member_id, "film_id": film_id}, vetoed)


async def expire(db: Connection, now: datetime) -> None:
    await db.execute(sa.delete(groups).where(groups.c.used_at < now - IDLE_PERIOD))


async def remove(db: Connection, group_id: int) -> None:
    await db.execute(sa.delete(groups).where(groups.c.id == group_id))
