"""Consent that members have withdrawn: recording it, and withdrawing it again in a backup that is being restored."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from data.store.database import Connection
from data.store.schema import (
    club_members,
    group_members,
    groups,
    letterboxd_links,
    members,
    night_guests,
    night_ratings,
    shares,
    withdrawals,
)
from data.store.statements import upsert


@dataclass(frozen=True, eq=False)
class Consent:
    """Where a table keeps something that a member has agreed to."""

    name: str
    """Stored in `withdrawals`, so it never changes."""
    member: sa.Column[int]
    scope: sa.Column[int] | None = None
    refusal: tuple[sa.Column[Any], object] | None = None
    """The column and value that mean no. Without one, withdrawing deletes the row."""
    detail: sa.Column[Any] | None = None
    """With another value here, it is another consent."""


TRAINING = Consent("training", members.c.id, refusal=(members.c.trains, False))
SHARING = Consent("sharing", shares.c.member_id, shares.c.guild_id)
LETTERBOXD = Consent("letterboxd", letterboxd_links.c.member_id, detail=letterboxd_links.c.username)
GROUP = Consent("group", group_members.c.member_id, group_members.c.group_id, (group_members.c.standing, "left"))
ATTENDANCE = Consent("attendance", night_guests.c.member_id, night_guests.c.night_id, detail=night_guests.c.answer)
VERDICT = Consent("verdict", night_ratings.c.member_id, night_ratings.c.night_id, (night_ratings.c.shown, False))
NOTICES = Consent("notices", club_members.c.member_id, club_members.c.guild_id, (club_members.c.notified, False))
PREDICTIONS = Consent(
    "predictions", club_members.c.member_id, club_members.c.guild_id, (club_members.c.predicted, False)
)
_CONSENTS = (TRAINING, SHARING, LETTERBOXD, GROUP, ATTENDANCE, VERDICT, NOTICES, PREDICTIONS)


async def record(db: Connection, consent: Consent, member_id: int, scope_id: int = 0) -> None:
    guild_id = scope_id if consent.scope is not None and consent.scope.name == "guild_id" else None
    row = {"member_id": member_id, "consent": consent.name, "scope_id": scope_id, "guild_id": guild_id}
    await upsert(db, withdrawals, [row | {"made_at": datetime.now(UTC)}])


async def withdraw(db: Connection, consent: Consent, member_id: int, scope_id: int = 0) -> None:
    """End the consent if it stands, and record that."""
    if await _end(db, consent, member_id, scope_id):
        await record(db, consent, member_id, scope_id)


async def repeat(current: Connection, backup: Connection, *, without: Collection[int], unrecorded: bool) -> int:
    """Withdraw in the backup what the current store has seen withdrawn since, and copy the records. Returns how many.

    The records of the members and servers in `without` are left out. With `unrecorded`, the backup is older than the
    first records, so whatever it grants and a current member does not counts as withdrawn too.
    """
    known = {
        (row.member_id, row.consent, row.scope_id): row.made_at for row in await backup.execute(withdrawals.select())
    }
    later = [
        row
        for row in await current.execute(withdrawals.select())
        if row.member_id not in without and row.guild_id not in without
        if (made_at := known.get((row.member_id, row.consent, row.scope_id))) is None or made_at < row.made_at
    ]
    # An opt-out stands even if the member came after the backup.
    await upsert(backup, members, [{"id": row.member_id} for row in later])
    await upsert(backup, withdrawals, [row._asdict() for row in later])
    present = set(await current.scalars(sa.select(members.c.id))) if unrecorded else set()
    ended = 0
    for consent in _CONSENTS:
        now, then = await _granted(current, consent), await _granted(backup, consent)
        keys = {(row.member_id, row.scope_id) for row in later if row.consent == consent.name}
        if consent.refusal is None:
            keys |= {key for key in then if key[0] in present}
        for key in keys:
            if key in then and then[key] != now.get(key):  # or they have agreed again since
                ended += await _end(backup, consent, *key)
            elif consent is GROUP and key not in now:
                await _keep_out(backup, *key)
    return ended


def _stands(consent: Consent) -> sa.ColumnElement[bool]:
    return consent.refusal[0].is_distinct_from(consent.refusal[1]) if consent.refusal else sa.true()


def _scope(consent: Consent) -> sa.ColumnElement[int]:
    return sa.literal(0) if consent.scope is None else consent.scope


async def _granted(db: Connection, consent: Consent) -> dict[tuple[int, int], object]:
    """The detail of each consent that stands, by member and scope."""
    detail = sa.true() if consent.detail is None else consent.detail
    rows = await db.execute(sa.select(consent.member, _scope(consent), detail).where(_stands(consent)))
    return {(member_id, scope_id): value for member_id, scope_id, value in rows}


async def _end(db: Connection, consent: Consent, member_id: int, scope_id: int) -> int:
    table = consent.member.table
    ending = sa.update(table).values(dict([consent.refusal])) if consent.refusal else sa.delete(table)
    chosen = (consent.member == member_id, _scope(consent) == scope_id, _stands(consent))
    return (await db.execute(ending.where(*chosen))).rowcount


async def _keep_out(db: Connection, member_id: int, group_id: int) -> None:
    """Whoever has left a group may not be added again, even if they were not yet in it at the backup."""
    if await db.scalar(sa.select(groups.c.id).where(groups.c.id == group_id)):
        await upsert(db, group_members, [{"group_id": group_id, "member_id": member_id, "standing": "left"}])
