"""Rating a night's film, and each member's say over whether their stars are in the verdict."""

from dataclasses import replace

from data.store import changes, members, nights, servers
from data.store.database import Connection
from data.store.nights import Night, NightRating
from engine.errors import UsherError


async def rate(
    db: Connection, night_id: int, member_id: int, stars: float, shown: bool | None
) -> tuple[int, float | None]:
    """Save it as a rating, a viewing and the night's. Returns what `undo` needs: the change and earlier stars.

    `shown` is what the pressed card promised. A rating that the member has kept out stays out.
    """
    night = await nights.read(db, night_id)
    if night.stage != "watched" or night.film_id is None:
        raise UsherError("That night was called off. You can still use /rate.")
    earlier = await _rating_by(db, night, member_id)
    day = (await servers.read(db, night.guild_id)).day_at(night.starts_at or night.closes_at)
    edit = changes.viewing(day, stars, "button")
    change = await changes.apply(db, member_id, {night.film_id: lambda entry: edit(entry).rated(stars, "button")})
    if earlier and earlier.shown is not None and shown is not False:
        shown = earlier.shown
    elif shown and await shares(db, night, member_id):
        shown = None  # left to their sharing, so that it ends with that
    await nights.set_rating(db, night_id, member_id, NightRating(stars, shown))
    return change.id, earlier.stars if earlier else None


async def undo(db: Connection, night: Night, member_id: int, change_id: int, earlier_stars: float | None) -> None:
    rating = await _rating_by(db, night, member_id)
    await changes.undo(db, member_id, change_id)
    restored = replace(rating, stars=earlier_stars) if rating and earlier_stars else None
    await nights.set_rating(db, night.id, member_id, restored)


async def set_shown(db: Connection, night: Night, member_id: int, shown: bool) -> None:
    rating = await _kept_rating(db, night, member_id)
    await nights.set_rating(db, night.id, member_id, replace(rating, shown=shown))


async def own_rating(db: Connection, night: Night, member_id: int) -> tuple[float, bool]:
    """The member's stars, and whether they are in the verdict."""
    rating = await _kept_rating(db, night, member_id)
    return rating.stars, await shares(db, night, member_id) if rating.shown is None else rating.shown


async def shares(db: Connection, night: Night, member_id: int) -> bool:
    return night.guild_id in await members.shared_guilds(db, member_id)


async def _rating_by(db: Connection, night: Night, member_id: int) -> NightRating | None:
    return (await nights.ratings(db, night)).get(member_id)


async def _kept_rating(db: Connection, night: Night, member_id: int) -> NightRating:
    if (rating := await _rating_by(db, night, member_id)) is None:
        raise UsherError("You no longer have a rating for that night.")
    return rating
