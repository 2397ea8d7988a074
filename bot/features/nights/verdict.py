"""The ratings after a film, and the verdict that they add up to.

A rating that is not shown is not counted either, not even in the number of ratings: with the verdict redrawn after
each tap, anyone could work it out from the change in the average.
"""

from statistics import fmean
from typing import NamedTuple

from bot.core.context import Context
from bot.features.nights.access import night_here, refresh_night
from bot.features.nights.managing import ask_to_cancel
from bot.screens.film_controls import Stars, add_star_buttons, with_training_notice
from bot.ui import text
from bot.ui.actions import ANYONE, ComponentContext, action
from bot.ui.card import Button, Card, button
from data.nights import ratings as night_ratings
from data.store import nights
from data.store.nights import Night
from engine.picks import Film

_NAMES_SHOWN = 20
_VERDICTS = ((4.25, "Loved it"), (3.5, "Liked it"), (2.75, "Lukewarm"), (0, "Not our film"))
_SPLIT_STARS = 2.5


class ShownRating(NamedTuple):
    name: str
    stars: float


async def shown_ratings(ctx: Context, night: Night, channel_id: int | None) -> list[ShownRating]:
    """Those that may be seen in this channel, highest first. Consent given for one night holds only in its own."""
    async with ctx.store.reading() as db:
        given = await nights.ratings(db, night)
    offered = [member for member, rating in given.items() if rating.shown and channel_id == night.channel_id]
    not_withheld = [member for member, rating in given.items() if rating.shown is not False]
    names = await ctx.roster.present(night.guild_id, offered)
    names |= await ctx.roster.sharers(night.guild_id, not_withheld)
    shown = (ShownRating(name, given[member].stars) for member, name in names.items())
    return sorted(shown, key=lambda rating: (-rating.stars, rating.name))


def average(ratings: list[ShownRating]) -> str:
    return f"{text.predicted(fmean(rating.stars for rating in ratings))} from {text.count(len(ratings), 'rating')}"


async def verdict_card(ctx: Context, night: Night, mentions: str = "") -> Card:
    film = await _film(ctx, night)
    if night.stage != "watched":
        return Card(f"We did not watch {text.name(film)} after all.")
    card = Card().text(f"### How was {text.plain(text.label(film))}?", mentions)
    add_star_buttons(card, lambda stars: rate_night.id(ANYONE, night.id, stars))
    if ratings := await shown_ratings(ctx, night, night.channel_id):
        each = (f"{text.member(name)} {text.stars(stars)}" for name, stars in ratings[:_NAMES_SHOWN])
        more = f"and {len(ratings) - _NAMES_SHOWN} more" if len(ratings) > _NAMES_SHOWN else ""
        card.text(f"**Verdict: {_verdict(ratings)}.** {average(ratings)}", *each, more)
    card.text(
        "-# One tap saves your rating. It appears here if you share in this server or joined this night's group; "
        "otherwise it stays private unless you add it."
    )
    return card if ratings else card.buttons(button("We didn't watch it", ask_to_cancel.id(ANYONE, night.id)))


def _verdict(ratings: list[ShownRating]) -> str:
    stars = [rating.stars for rating in ratings]
    if max(stars) - min(stars) >= _SPLIT_STARS:
        return "It split the room"
    return next(words for least, words in _VERDICTS if fmean(stars) >= least)


async def _film(ctx: Context, night: Night) -> Film:
    assert night.film_id is not None, "only a night with a film is rated"
    return (await ctx.film_service.films([night.film_id]))[night.film_id]


@action("private")
async def rate_night(ctx: ComponentContext, night_id: int, stars: Stars) -> Card:
    await night_here(ctx, ctx.interaction, night_id)
    async with ctx.store.writing() as db:
        change_id, earlier_stars = await night_ratings.rate(db, night_id, ctx.member_id, stars)
    undo = button("Undo", unrate_night.id(ctx.member_id, night_id, change_id, earlier_stars))
    return await with_training_notice(ctx, await _receipt(ctx, night_id, undo))


async def _receipt(ctx: ComponentContext, night_id: int, undo: Button | None = None) -> Card:
    refresh_night(ctx.interaction, night_id)
    async with ctx.store.reading() as db:
        night = await nights.read(db, night_id)
        stars, shown = await night_ratings.own_rating(db, night, ctx.member_id)
    card = Card().text(
        f"Rated {text.name(await _film(ctx, night))} {text.stars(stars)}",
        "It is in the verdict, with your name." if shown else "It is private, and not part of the verdict.",
    )
    switch = show_night_rating.id(ctx.member_id, night_id, not shown)
    return card.buttons(button("Keep it out" if shown else "Add it", switch), undo)


@action("update")
async def show_night_rating(ctx: ComponentContext, night_id: int, shown: bool) -> Card:
    night = await night_here(ctx, ctx.interaction, night_id)
    async with ctx.store.writing() as db:
        await night_ratings.set_shown(db, night, ctx.member_id, shown)
    return await _receipt(ctx, night_id)


@action("update")
async def unrate_night(ctx: ComponentContext, night_id: int, change_id: int, earlier_stars: Stars | None) -> Card:
    night = await night_here(ctx, ctx.interaction, night_id)
    async with ctx.store.writing() as db:
        await night_ratings.undo(db, night, ctx.member_id, change_id, earlier_stars)
    refresh_night(ctx.interaction, night_id)
    return Card("Undone.")
