"""Onboarding: ten taps on one message and then the first picks, and the button that explains importing."""

import asyncio

from bot.core.context import Context
from bot.screens.film_controls import Stars, entry_of, with_training_notice
from bot.screens.pick_pages import open_listing
from bot.ui import reasons, text
from bot.ui.actions import ANYONE, ComponentContext, action, action_named
from bot.ui.card import Button, Card, Style, button, link
from bot.ui.posters import credit, details_of, poster
from data.members.listing import Listing
from data.store import answers
from engine.ranking.questions import ROUND

_FEELINGS = {5.0: "Loved", 4.0: "Liked", 3.0: "Okay", 2.0: "Disliked", 1.0: "Hated"}
_UNSEEN = "Haven't seen"


def rate_a_few_button(style: Style = Style.secondary) -> Button:
    """For any card: opens /start, in private, for whoever presses it."""
    return button("Rate a few films", rate_a_few.id(ANYONE), style)


async def next_question(ctx: Context) -> Card:
    given, taste = await _answers(ctx), await ctx.taste()
    film_id = await asyncio.to_thread(
        ctx.film_service.model.next_question, taste.ratings, given, exclude=taste.dealt_with
    )
    if film_id is None:
        return await _picks(ctx, given, more=False)
    return await _question(ctx, film_id, given)


async def _answers(ctx: Context) -> list[int]:
    async with ctx.store.reading() as db:
        return await answers.read(db, ctx.member_id)


async def _question(ctx: Context, film_id: int, given: list[int]) -> Card:
    me, done = ctx.member_id, len(given) % ROUND
    last = given[-1] if done else None
    film, details = (await ctx.film_service.films([film_id]))[film_id], await details_of(ctx, film_id)
    facts = text.dotted(reasons.facts(film), text.plain(text.listed(film.cast[:2] or film.directors[:1]), 60))
    card = Card().text(
        f"-# {'●' * done}{'○' * (ROUND - done)} {done + 1} of {ROUND}",
        f"### {text.plain(text.label(film))}",
        facts and f"-# {facts}",
        credit(ctx, details),
        beside=poster(ctx, details),
    )
    card.buttons(*(button(label, answer_question.id(me, film_id, stars)) for stars, label in _FEELINGS.items()))
    card.buttons(button(_UNSEEN, answer_question.id(me, film_id, None), Style.primary), _undo_button(ctx, last))
    footer = await _last_answer(ctx, last) if last else "What did you make of it? Each answer chooses the next film."
    return card.note(f"-# {footer}")


async def _last_answer(ctx: Context, film_id: int) -> str:
    film, stars = (await ctx.film_service.films([film_id]))[film_id], (await entry_of(ctx, film_id)).stars
    answer = _FEELINGS.get(stars, text.stars(stars)) if stars else _UNSEEN
    return f"{answer}: {text.plain(film.title, 36)}"


async def _picks(ctx: Context, given: list[int], *, more: bool) -> Card:
    offers = (
        button("More questions", ask_more.id(ctx.member_id)) if more else None,
        button("My stats", action_named("open_stats").id(ctx.member_id)),
        import_button(),
        _undo_button(ctx, given[-1] if given else None),
    )
    return await open_listing(ctx, Listing(), offers)


def _undo_button(ctx: Context, film_id: int | None) -> Button | None:
    return button("Undo", ask_again.id(ctx.member_id, film_id)) if film_id else None


@action("private")
async def rate_a_few(ctx: ComponentContext) -> Card:
    return await next_question(ctx)


@action("update")
async def ask_more(ctx: ComponentContext) -> Card:
    return await next_question(ctx)


@action("update")
async def answer_question(ctx: ComponentContext, film_id: int, stars: Stars | None) -> Card:
    async with ctx.store.writing() as db:
        await answers.give(db, ctx.member_id, film_id, stars)
        given = await answers.read(db, ctx.member_id)
    round_is_over = len(given) % ROUND == 0
    card = await _picks(ctx, given, more=True) if round_is_over else await next_question(ctx)
    return await with_training_notice(ctx, card) if stars else card


@action("update")
async def ask_again(ctx: ComponentContext, film_id: int) -> Card:
    async with ctx.store.writing() as db:
        film_id = await answers.withdraw(db, ctx.member_id, film_id)
    return await _question(ctx, film_id, await _answers(ctx))


def import_button() -> Button:
    return button("Import my ratings", how_to_import.id(ANYONE))


@action("private")
async def how_to_import(ctx: ComponentContext) -> Card:
    return Card(
        "### Bring your ratings\nDownload your export, then run `/import` with the file, or send it to me in a DM.",
        "**Letterboxd:** Settings → Data → Export your data. Send the zip as it is.\n"
        "**IMDb:** Your Ratings → Export.\n"
        "**Others:** exports from Netflix, Trakt, Simkl, TMDB, MovieLens and Criticker, or any table or list.",
    ).buttons(
        link("Letterboxd", "https://letterboxd.com/settings/data/"), link("IMDb", "https://www.imdb.com/list/ratings/")
    )
