"""Members and their consent: to training, and to sharing in a server."""

import sqlalchemy as sa

from data.store import withdrawals
from data.store.database import Connection
from data.store.schema import members, shares
from data.store.statements import MEMBER, upsert, value_by_key

_TOLD = sa.select(members.c.told_of_training).where(members.c.id == MEMBER)


async def enrol(db: Connection, *member_ids: int) -> None:
    """Make sure that the members exist, and hold their rows so that their changes happen one at a time."""
    # Always in one order, so that two transactions never wait for each other.
    await upsert(db, members, [{"id": member_id} for member_id in sorted(member_ids)])


async def trains(db: Connection, member_id: int) -> bool:
    """Whether the member's ratings join the shared model."""
    return await db.scalar(sa.select(members.c.trains).where(members.c.id == member_id)) is not False


async def set_trains(db: Connection, member_id: int, allowed: bool) -> None:
    await upsert(db, members, [{"id": member_id, "trains": allowed, "told_of_training": True}])
    if not allowed:
        await withdrawals.record(db, withdrawals.TRAINING, member_id)


async def told_of_training(db: Connection, member_id: int) -> bool:
    return bool(await value_by_key(db, _TOLD, member=member_id))


async def claim_training_notice(db: Connection, member_id: int) -> bool:
    """True once for each member: the caller must now tell them that their ratings train the model."""
    untold = sa.update(members).where(members.c.id == member_id, ~members.c.told_of_training)
    return (await db.execute(untold.values(told_of_training=True))).rowcount == 1


async def set_sharing(db: Connection, member_id: int, guild_id: int, sharing: bool) -> None:
    if sharing:
        await enrol(db, member_id)
        await upsert(db, shares, [{"member_id": member_id, "guild_id": guild_id}])
    else:
        await withdrawals.withdraw(db, withdrawals.SHARING, member_id, guild_id)


async def sharers(db: Connection, guild_id: int) -> list[int]:
    return list(await db.scalars(sa.select(shares.c.member_id).where(shares.c.guild_id == guild_id)))


async def shared_guilds(db: Connection, member_id: int) -> list[int]:
    return list(await db.scalars(sa.select(shares.c.guild_id).where(shares.c.member_id == member_id)))
