"""Members' ratings taken together: anonymous totals, and what the shared model may learn from."""

from datetime import UTC, datetime, timedelta

import pandas as pd
import sqlalchemy as sa

from data.store.database import Connection
from data.store.entries import IMPORTED
from data.store.films import LISTED
from data.store.schema import entries, films, members
from engine.picks import ANONYMOUS_MINIMUM

TRENDING_PERIOD = timedelta(days=30)
_MOST_TRENDING_RATINGS = 20_000
"""On a very busy bot "lately" gets shorter, and the query stays quick."""

_CHANGED_AT = sa.type_coerce(entries.c.changed_at, sa.BigInteger)
# Discord's developer policy bars training on message content, and a rating read from a sentence may count as that.
# With joins instead of subqueries, SQLite goes through the table film by film, which takes many times as long.
_TRAINABLE = sa.select(entries.c.member_id, entries.c.film_id, entries.c.stars, _CHANGED_AT).where(
    entries.c.stars.is_not(None),
    entries.c.source != "conversation",
    ~sa.exists().where(members.c.id == entries.c.member_id, ~members.c.trains),
    ~sa.exists().where(films.c.id == entries.c.film_id, ~LISTED),
)


async def trending(db: Connection) -> dict[int, int]:
    """How many members have rated each film lately, most first, rounded down to fives so that no one member
    moves a figure or the order. Imports may carry no dates, so they do not count."""
    latest = (
        sa.select(entries.c.film_id)
        .where(entries.c.rated_at > datetime.now(UTC) - TRENDING_PERIOD, entries.c.source.not_in(IMPORTED))
        .order_by(entries.c.rated_at.desc())
        .limit(_MOST_TRENDING_RATINGS)
        .subquery()
    )
    raters = sa.func.count() - sa.func.count() % ANONYMOUS_MINIMUM
    query = (
        sa.select(latest.c.film_id, raters)
        .join_from(latest, films, latest.c.film_id == films.c.id)
        .where(LISTED)
        .group_by(latest.c.film_id)
        .having(raters > 0)
        .order_by(raters.desc(), latest.c.film_id)
    )
    return dict((await db.execute(query)).all())


async def trainable_ratings(db: Connection) -> pd.DataFrame:
    """Columns member_id, film_id, stars and changed_at, which is in microseconds."""
    types = {"member_id": "int64", "film_id": "int64", "stars": "float32", "changed_at": "int64"}
    parts = [pd.DataFrame(columns=list(types)).astype(types)]
    async for rows in (await db.stream(_TRAINABLE)).partitions(100_000):
        parts.append(pd.DataFrame(rows, columns=list(types)).astype(types))
    return pd.concat(parts, ignore_index=True)


async def changes_to_learn(db: Connection, read_at: datetime, read: int) -> tuple[int, int]:
    """How far the trainable ratings are from the `read` that a model had: how many are new, and how many withdrawn."""
    counts = _TRAINABLE.with_only_columns(sa.func.count(), sa.func.count().filter(entries.c.changed_at > read_at))
    total, new = (await db.execute(counts)).one()
    return new, abs(read - (total - new))


async def member_count(db: Connection) -> int:
    return await db.scalar(sa.select(sa.func.count()).select_from(members)) or 0
