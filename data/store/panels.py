"""The state behind a reply's buttons, where it is too large for a button's id: a list's filters and pages, say."""

from datetime import UTC, datetime, timedelta
from typing import TypeVar

import sqlalchemy as sa
from pydantic import BaseModel, ValidationError

from data.store import members
from data.store.database import Connection
from data.store.schema import panels
from data.store.statements import MEMBER, by_key, value_by_key
from engine.errors import UsherError

IDLE_PERIOD = timedelta(days=30)

State = TypeVar("State", bound=BaseModel)

_OWN = (panels.c.id == sa.bindparam("panel")) & (panels.c.member_id == MEMBER)
_CREATE = sa.insert(panels).returning(panels.c.id)
_READ = sa.select(panels.c.state).where(_OWN)
_LATEST = (
    sa.select(panels.c.state, panels.c.used_at)
    .where(panels.c.member_id == MEMBER)
    .order_by(panels.c.id.desc())
    .limit(sa.bindparam("n", type_=sa.Integer))
)
_UPDATE = sa.update(panels).where(_OWN)


class ExpiredError(UsherError):
    def __init__(self) -> None:
        super().__init__("That reply is too old to use. Run the command again for a fresh one.")


async def create(db: Connection, member_id: int, state: BaseModel) -> int:
    await members.enrol(db, member_id)
    row = {"member_id": member_id, "state": state.model_dump_json(), "used_at": datetime.now(UTC)}
    panel_id: int = await value_by_key(db, _CREATE, **row)
    return panel_id


async def read(db: Connection, member_id: int, panel_id: int, kind: type[State]) -> State:
    state = await value_by_key(db, _READ, panel=panel_id, member=member_id)
    try:
        return kind.model_validate_json(state or "")
    except ValidationError:
        raise ExpiredError from None


async def latest(db: Connection, member_id: int, n: int) -> list[tuple[str, datetime]]:
    """The member's last panels, of whatever kind: each one's state as JSON, and when it was last used."""
    return [(state, used_at) for state, used_at in await by_key(db, _LATEST, member=member_id, n=n)]


async def update(db: Connection, member_id: int, panel_id: int, state: BaseModel) -> None:
    now = datetime.now(UTC)
    await by_key(db, _UPDATE, panel=panel_id, member=member_id, state=state.model_dump_json(), used_at=now)


async def expire(db: Connection) -> None:
    await db.execute(sa.delete(panels).where(panels.c.used_at < datetime.now(UTC) - IDLE_PERIOD))
