"""Going, Maybe and Can't, and a member's consent to having their stars predicted."""

import asyncio

from discord.utils import utcnow

from bot.core.context import Context
from bot.features.nights.access import night_here, refresh_night
from bot.features.nights.choosing import restock
from bot.features.nights.turns import hand_on_turn
from bot.screens.group import tastes_of
from bot.screens.sharing import WHAT_SHARING_SHOWS, remember_button
from bot.ui.actions import ANYONE, ComponentContext, action
from bot.ui.card import Button, Card, Style, button
from data.nights import ratings, voting
from data.nights.schedule import AWAITING_FILM
from data.store import clubs, nights
from data.store.nights import Answer, Night

_ANSWERS: dict[Answer, tuple[str, str]] = {
    "going": ("Going", "You are going. I will mention you in the channel before the film."),
    "maybe": ("Maybe", "You may come. I will mention you in the channel before the film."),
    "cant": ("Can't", "You cannot come. I will not remind you, or pick with you in mind."),
}


def answer_buttons(night: Night) -> list[Button]:
    return [
        button(
            label, answer_night.id(ANYONE, night.id, answer), Style.success if answer == "going" else Style.secondary
        )
        for answer, (label, _) in _ANSWERS.items()
    ]


@action("private")
async def answer_night(ctx: ComponentContext, night_id: int, answer: Answer) -> Card:
    return await _answer(ctx, night_id, answer)


@action("private")
async def sign_up(ctx: ComponentContext, night_id: int) -> Card:
    return await _answer(ctx, night_id, "going")


@action("update")
async def switch_coming(ctx: ComponentContext, night_id: int, coming: bool) -> Card:
    return await _answer(ctx, night_id, "going" if coming else "cant")


async def _answer(ctx: ComponentContext, night_id: int, answer: Answer) -> Card:
    me, night = ctx.member_id, await night_here(ctx, ctx.interaction, night_id)
    async with ctx.store.writing() as db:
        await voting.answer(db, night_id, me, answer)
        shares, has_turn = await ratings.shares(db, night, me), await nights.picker(db, night_id) == me
    card, is_open = Card(_ANSWERS[answer][1]), voting.is_open(night, utcnow())
    try:
        if answer == "cant" and has_turn and is_open:
            await hand_on_turn(ctx, night)
            card.text("Your turn goes to the next member, and you keep your place for next time.")
        elif answer == "cant" and shares:
            await restock(ctx, night)
    finally:
        refresh_night(ctx.interaction, night_id)
    is_coming = answer != "cant"
    offer_sharing = is_coming and is_open and not shares
    card.text(f"-# Your taste counts in my picks only if you share. {WHAT_SHARING_SHOWS}" if offer_sharing else "")
    switch = button("Count me out" if is_coming else "Count me in", switch_coming.id(me, night_id, not is_coming))
    return card.buttons(switch, remember_button(ctx) if offer_sharing else None)


def predictions_button() -> Button:
    return button("Predict my stars", ask_predictions.id(ANYONE))


@action("private")
async def ask_predictions(ctx: ComponentContext) -> Card:
    return await _predictions_card(ctx)


@action("update")
async def set_predictions(ctx: ComponentContext, agrees: bool) -> Card:
    async with ctx.store.writing() as db:
        await clubs.set_agreed(db, ctx.server_id, ctx.member_id, "predicted", agrees)
        current = [*await nights.under_way(db, ctx.server_id), *await nights.history(db, ctx.server_id, 0, 1)]
    for night in current:
        refresh_night(ctx.interaction, night.id)
    return await _predictions_card(ctx)


async def _predictions_card(ctx: Context) -> Card:
    async with ctx.store.reading() as db:
        agrees = ctx.member_id in await clubs.agreed(db, ctx.server_id, "predicted")
    card = Card().text(
        "**I predict your stars.**" if agrees else "**Shall I predict your stars?**",
        "Before each film here that you have not rated, I seal the stars that I think you will give. Once you have "
        "rated it, they appear beside yours in the verdict and count in `/club stats`. Stopping deletes them all.",
        "" if (await ctx.taste()).ratings else "-# I need to know your taste first. `/start` takes a minute.",
    )
    switch = set_predictions.id(ctx.member_id, not agrees)
    return card.buttons(button("Stop", switch) if agrees else button("Yes, predict them", switch, Style.primary))


async def seal_predictions(ctx: Context, night: Night) -> None:
    """For those who agree and have none yet. A sealed prediction is never revised."""
    model, film_id = ctx.film_service.model, night.film_id
    if night.stage not in AWAITING_FILM or film_id is None or film_id not in model:
        return
    async with ctx.store.reading() as db:
        unsealed = set(await clubs.agreed(db, night.guild_id, "predicted")) - await nights.sealed(db, night.id)
    tastes = (await tastes_of(ctx, unsealed)).items()
    if not (
        raters := {member: taste.ratings for member, taste in tastes if taste.ratings and film_id not in taste.ratings}
    ):
        return
    stars = await asyncio.to_thread(
        lambda: {member: model.predict(own, [film_id])[0] for member, own in raters.items()}
    )
    async with ctx.store.writing() as db:
        still = set(await clubs.agreed(db, night.guild_id, "predicted"))
        await nights.seal(db, night.id, {member: stars[member] for member in still.intersection(stars)})
