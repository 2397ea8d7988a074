"""The ratings after a film, and the verdict that they add up to.

A rating that is not shown is not counted either, not even in the number of ratings: with the verdict redrawn after
each tap, anyone could work it out from the change in the average.
"""

from dataclasses import replace
from statistics import fmean

from bot.nights.managing import ask_to_cancel
from bot.nights.planning import tell_timer
from bot.services import Visit
from bot.ui import text
from bot.ui.actions import ANYONE, Press, action
from bot.ui.card import Card, button
from bot.ui.rating import STAR_STEPS, with_training_notice
from data.store import changes, groups, members, nights
from data.store.database import Connection
from data.store.nights import Night, NightRating
from engine.errors import UsherError

_NAMES_SHOWN = 20
_VERDICTS = ((4.25, "Loved it"), (3.5, "Liked it"), (2.75, "Lukewarm"), (0, "Not our film"))
_SPLIT_STARS = 2.5


async def shown_ratings(visit: Visit, night: Night, channel_id: int | None) -> list[tuple[str, float]]:
    """Names and stars that may be seen in this channel. Consent given for one night holds only in its own."""
    async with visit.store.reading() as db:
        given = await nights.ratings(db, night)
    offered = [member for member, rating in given.items() if rating.shown and channel_id == night.channel_id]
    not_withheld = [member for member, rating in given.items() if rating.shown is not False]
    names = await visit.roster.present(night.guild_id, offered)
    names |= await visit.roster.sharers(night.guild_id, not_withheld)
    return sorted(((name, given[member].stars) for member, name in names.items()), key=lambda pair: (-pair[1], pair[0]))


def average(ratings: list[tuple[str, float]]) -> str:
    return f"{text.predicted(fmean(stars for _, stars in ratings))} from {text.count(len(ratings), 'rating')}"


async def verdict_card(visit: Visit, night: Night, mentions: str = "") -> Card:
    assert night.film_id is not None, "only a night with a film is rated"
    film = (await visit.library.films([night.film_id]))[night.film_id]
    if night.stage != "watched":
        return Card(f"We did not watch {text.name(film)} after all.")
    card = Card().text(f"### How was {text.plain(text.label(film))}?", mentions)
    card.buttons(*(button(f"{stars:g} ★", rate_night.id(ANYONE, night.id, stars)) for stars in STAR_STEPS))
    if ratings := await shown_ratings(visit, night, night.channel_id):
        mean, split = fmean(stars for _, stars in ratings), ratings[0][1] - ratings[-1][1] >= _SPLIT_STARS
        verdict = "It split the room" if split else next(words for least, words in _VERDICTS if mean >= least)
        each = (f"{text.plain(name, 20)} {text.stars(stars)}" for name, stars in ratings[:_NAMES_SHOWN])
        more = f"and {len(ratings) - _NAMES_SHOWN} more" if len(ratings) > _NAMES_SHOWN else ""
        card.text(f"**Verdict: {verdict}.** {average(ratings)}", *each, more)
    card.text(
        "-# One tap saves your rating. It appears here if you share in this server or joined this night's group; "
        "otherwise it stays private unless you add it."
    )
    return card if ratings else card.buttons(button("We didn't watch it", ask_to_cancel.id(ANYONE, night.id)))


@action("private")
async def rate_night(press: Press, night_id: int, stars: float) -> Card:
    me = press.member_id
    async with press.store.writing() as db:
        night = await nights.read(db, night_id)
        if night.stage != "watched" or night.film_id is None:
            raise UsherError("That night was called off. You can still use /rate.")
        earlier = (await nights.ratings(db, night)).get(me)
        change = await changes.apply(db, me, {night.film_id: changes.rating(stars, "button")})
        rating = NightRating(stars, earlier.shown if earlier else await _agreed_by_joining(db, night, me))
        await nights.set_rating(db, night_id, me, rating)
    card = await _receipt(press, night, rating)
    card.buttons(button("Undo", unrate_night.id(me, night_id, change.id, earlier.stars if earlier else None)))
    return await with_training_notice(press, card)


async def _agreed_by_joining(db: Connection, night: Night, member_id: int) -> bool | None:
    """Join covers the group's own channel. For a member who shares it is left to that, which they can end."""
    if night.group_id is None or night.guild_id in await members.shared_guilds(db, member_id):
        return None
    group = await groups.read(db, night.guild_id, night.group_id)
    return (group.standings.get(member_id) == "joined" and group.channel_id == night.channel_id) or None


async def _receipt(press: Press, night: Night, rating: NightRating) -> Card:
    tell_timer(press.interaction, night.id)
    me, film = press.member_id, await press.library.film(night.film_id or 0, press.member_id)
    async with press.store.reading() as db:
        shown = night.guild_id in await members.shared_guilds(db, me) if rating.shown is None else rating.shown
    return Card().text(
        f"Rated {text.name(film)} {text.stars(rating.stars)}",
        "It is in the verdict, with your name." if shown else "It is private, and not part of the verdict.",
        beside=button("Keep it out" if shown else "Add it", show_night_rating.id(me, night.id, not shown)),
    )


@action("update")
async def show_night_rating(press: Press, night_id: int, shown: bool) -> Card:
    async with press.store.writing() as db:
        night = await nights.read(db, night_id)
        if (rating := (await nights.ratings(db, night)).get(press.member_id)) is None:
            raise UsherError("You no longer have a rating for that night.")
        await nights.set_rating(db, night_id, press.member_id, rating := replace(rating, shown=shown))
    return await _receipt(press, night, rating)


@action("update")
async def unrate_night(press: Press, night_id: int, change_id: int, earlier_stars: float | None) -> Card:
    async with press.store.writing() as db:
        rating = (await nights.ratings(db, await nights.read(db, night_id))).get(press.member_id)
        await changes.undo(db, press.member_id, change_id)
        restored = replace(rating, stars=earlier_stars) if rating and earlier_stars else None
        await nights.set_rating(db, night_id, press.member_id, restored)
    tell_timer(press.interaction, night_id)
    return Card("Undone.")
