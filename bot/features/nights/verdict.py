"""The ratings after a film, and the verdict that they add up to."""

from collections.abc import Collection
from statistics import fmean

from bot.core.context import Context
from bot.features.nights.access import night_here, refresh_night
from bot.features.nights.managing import ask_to_cancel
from bot.features.nights.past import past_nights
from bot.screens.film_controls import Stars, add_star_buttons, with_training_notice
from bot.ui import text
from bot.ui.actions import ANYONE, ComponentContext, action
from bot.ui.card import Button, Card, button
from data.nights import ratings as night_ratings
from data.nights.stats import PastNight
from data.store import nights
from data.store.nights import Night
from data.store.panels import ExpiredError
from engine.picks import Film

_NAMES_SHOWN = 25
_VERDICTS = ((4.25, "Loved it"), (3.5, "Liked it"), (2.75, "Lukewarm"), (0, "Not our film"))
_SPLIT_STARS = 2.5


def average(stars: Collection[float]) -> str:
    return f"{text.predicted(fmean(stars))} from {text.count(len(stars), 'rating')}"


async def verdict_card(ctx: Context, night: Night) -> Card:
    film = await _film(ctx, night)
    if night.stage != "watched":
        return Card(f"We did not watch {text.name(film)} after all.")
    card = Card().text(
        f"### How was {text.plain(text.label(film))}?",
        "-# One tap saves your rating and puts it in the verdict and the club's stats, with your name.",
    )
    add_star_buttons(card, lambda stars: rate_in_verdict.id(ANYONE, night.id, stars))
    [past] = await past_nights(ctx, [night], [night.channel_id])
    if past.stars:
        card.text(f"**Verdict: {_verdict(past.stars.values())}.** {average(past.stars.values())}", *_each_rating(past))
    return card.buttons(
        button("Rate privately", ask_private_stars.id(ANYONE, night.id)),
        None if past.stars else button("We didn't watch it", ask_to_cancel.id(ANYONE, night.id)),
    )


def _each_rating(past: PastNight) -> list[str]:
    people = sorted(past.stars, key=lambda person: (-past.stars[person], person.name))
    lines = [
        text.dotted(
            f"{text.member(person.name)} {text.stars(past.stars[person])}",
            f"I said {text.predicted(past.predicted[person])}" if person in past.predicted else "",
        )
        for person in people[:_NAMES_SHOWN]
    ]
    errors = [abs(past.stars[person] - stars) for person, stars in past.predicted.items()]
    return [
        *lines,
        f"and {len(people) - _NAMES_SHOWN} more" if len(people) > _NAMES_SHOWN else "",
        f"-# 🔓 My sealed predictions were off by {fmean(errors):.1f} stars on average." if errors else "",
    ]


def _verdict(stars: Collection[float]) -> str:
    if max(stars) - min(stars) >= _SPLIT_STARS:
        return "It split the room"
    return next(words for least, words in _VERDICTS if fmean(stars) >= least)


async def _film(ctx: Context, night: Night) -> Film:
    if night.film_id is None:
        raise ExpiredError
    return (await ctx.film_service.films([night.film_id]))[night.film_id]


@action("private")
async def rate_in_verdict(ctx: ComponentContext, night_id: int, stars: Stars) -> Card:
    return await _rate(ctx, night_id, stars, shown=True)


@action("private")
async def rate_night(ctx: ComponentContext, night_id: int, stars: Stars) -> Card:
    """On posted cards which promise that a rating stays private unless its member shares."""
    return await _rate(ctx, night_id, stars, shown=None)


@action("private")
async def ask_private_stars(ctx: ComponentContext, night_id: int) -> Card:
    film = await _film(ctx, await night_here(ctx, ctx.interaction, night_id))
    card = Card(f"How many stars for {text.name(film)}? They stay out of the verdict.")
    return add_star_buttons(card, lambda stars: rate_privately.id(ctx.member_id, night_id, stars))


@action("update")
async def rate_privately(ctx: ComponentContext, night_id: int, stars: Stars) -> Card:
    return await _rate(ctx, night_id, stars, shown=False)


async def _rate(ctx: ComponentContext, night_id: int, stars: float, shown: bool | None) -> Card:
    await night_here(ctx, ctx.interaction, night_id)
    async with ctx.store.writing() as db:
        change_id, earlier_stars = await night_ratings.rate(db, night_id, ctx.member_id, stars, shown)
    undo = button("Undo", unrate_night.id(ctx.member_id, night_id, change_id, earlier_stars))
    return await with_training_notice(ctx, await _receipt(ctx, night_id, undo))


async def _receipt(ctx: ComponentContext, night_id: int, undo: Button | None = None) -> Card:
    refresh_night(ctx.interaction, night_id)
    async with ctx.store.reading() as db:
        night = await nights.read(db, night_id)
        stars, shown = await night_ratings.own_rating(db, night, ctx.member_id)
        shares = await night_ratings.shares(db, night, ctx.member_id)
    if shown:
        seen_by = "It is in the verdict, with your name. If you change your rating, the verdict follows."
    elif shares:
        seen_by = (
            "It is not part of the verdict. You share in this server, so its members can still see it in `/film`, "
            "`/compare` and a club's digest. `/privacy` ends that."
        )
    else:
        seen_by = "It is private here, and not part of the verdict."
    card = Card().text(f"Rated {text.name(await _film(ctx, night))} {text.stars(stars)}", seen_by)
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
