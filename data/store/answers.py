"""What a member has answered in /start. The stars are kept as an ordinary rating, and only there."""

from contextlib import suppress
from datetime import UTC, datetime

import sqlalchemy as sa

from data.store import changes, films, members
from data.store.changes import NothingToUndoError
from data.store.database import Connection
from data.store.schema import start_answers
from data.store.statements import MEMBER, by_key

_READ = (
    sa.select(start_answers.c.film_id).where(start_answers.c.member_id == MEMBER).order_by(start_answers.c.answered_at)
)


async def read(db: Connection, member_id: int) -> list[int]:
    """The films answered about, oldest first."""
    return [film_id for (film_id,) in await by_key(db, _READ, member=member_id)]


async def give(db: Connection, member_id: int, film_id: int, stars: float | None) -> None:
    """No stars is "Haven't seen". A second answer about one film, as from a double tap, replaces the first."""
    film_id = await withdraw(db, member_id, film_id)
    change = await changes.apply(db, member_id, {film_id: changes.rating(stars, "button")}) if stars else None
    answer = {"answered_at": datetime.now(UTC), "change_id": change.id if change else None}
    await db.execute(sa.insert(start_answers).values(member_id=member_id, film_id=film_id, **answer))


async def withdraw(db: Connection, member_id: int, film_id: int) -> int:
    """Forget the answer, if there is one, and undo its rating. Returns the id that the film has now."""
    await members.enrol(db, member_id)
    film_id = (await films.current_ids(db, [film_id], member_id))[film_id]
    answer = sa.delete(start_answers).where(start_answers.c.member_id == member_id, start_answers.c.film_id == film_id)
    if change_id := await db.scalar(answer.returning(start_answers.c.change_id)):
        with suppress(NothingToUndoError):
            await changes.undo(db, member_id, change_id)
    return film_id
