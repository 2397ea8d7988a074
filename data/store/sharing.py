"""What the members who share in a server have said, for the others there to see.

The store cannot know who has left a server, so callers pass in members that they have confirmed, or confirm those
that they get back.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

import sqlalchemy as sa

from data.store.database import Connection
from data.store.entries import IMPORTED
from data.store.films import CONFIRMED
from data.store.schema import entries, films, shares
from data.store.statements import batches, by_key

# Not a join, which SQLite would start from everyone who has rated the film.
_SHARES_HERE = entries.c.member_id.in_(sa.select(shares.c.member_id).where(shares.c.guild_id == sa.bindparam("guild")))
_STARS_FOR = (
    sa.select(entries.c.member_id, entries.c.stars)
    .where(_SHARES_HERE, entries.c.film_id == sa.bindparam("film"), entries.c.stars.is_not(None))
    .order_by(entries.c.rated_at.desc())
)


async def stars_for(db: Connection, guild_id: int, film_id: int) -> dict[int, float]:
    """Each sharing member's rating of a film, the latest first."""
    return {row[0]: row[1] for row in await by_key(db, _STARS_FOR, guild=guild_id, film=film_id)}


async def totals(db: Connection, member_ids: Collection[int]) -> dict[int, tuple[int, float]]:
    """For each film that these members have rated: how many did, and the sum of their stars."""
    found: dict[int, tuple[int, float]] = {}
    query = sa.select(entries.c.film_id, sa.func.count(), sa.func.sum(entries.c.stars)).group_by(entries.c.film_id)
    for batch in batches(list(member_ids)):
        for film_id, count, total in await db.execute(
            query.where(entries.c.member_id.in_(batch), entries.c.stars.is_not(None))
        ):
            earlier_count, earlier_total = found.get(film_id, (0, 0.0))
            found[film_id] = (earlier_count + count, earlier_total + total)
    return found


async def overlaps(db: Connection, member_id: int, others: Collection[int]) -> dict[int, dict[int, float]]:
    """The others' ratings of those films that this member has rated too."""
    own = sa.select(entries.c.film_id).join(films).where(entries.c.member_id == member_id, entries.c.stars.is_not(None))
    theirs = entries.alias()
    query = sa.select(theirs.c.member_id, theirs.c.film_id, theirs.c.stars).where(
        theirs.c.stars.is_not(None), theirs.c.film_id.in_(own.where(CONFIRMED))
    )
    found: dict[int, dict[int, float]] = defaultdict(dict)
    for batch in batches(list(others)):
        async for rows in (await db.stream(query.where(theirs.c.member_id.in_(batch)))).partitions(5000):
            for other, film_id, stars in rows:
                found[other][film_id] = stars
    return dict(found)


async def rated_since(db: Connection, member_ids: Collection[int], since: datetime) -> list[tuple[int, int, float]]:
    """Member, film and stars, the latest first. An import's ratings are not news."""
    query = sa.select(entries.c.member_id, entries.c.film_id, entries.c.stars).join(films)
    query = query.where(entries.c.rated_at > since, entries.c.source.not_in(IMPORTED), CONFIRMED)
    query = query.order_by(entries.c.rated_at.desc())
    return [
        (member_id, film_id, stars)
        for batch in batches(list(member_ids))
        for member_id, film_id, stars in await db.execute(query.where(entries.c.member_id.in_(batch)))
    ]
