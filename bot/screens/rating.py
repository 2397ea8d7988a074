"""Rating a film by title, and correcting it: Undo, Wrong film and other stars."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import discord

from bot.core.context import Context
from bot.screens.film_controls import Stars, outcome, save, star_card, take_back, with_training_notice
from bot.screens.picks import more_like, open_picks
from bot.screens.sharing import may_share, share_button
from bot.screens.title_search import MAX_CANDIDATES, add_button, alternatives, ask_which, chooser, find_film, title_form
from bot.ui import text
from bot.ui.actions import ComponentContext, action, opens_form
from bot.ui.card import Button, Card, Style, button
from bot.ui.posters import credit, details_of, poster
from data.store import changes
from data.store.changes import NothingToUndoError
from data.store.entries import Source
from engine.picks import LIKED_STARS, Film


async def rate_typed(ctx: Context, typed: str, stars: float, source: Source, rejected: Sequence[int] = ()) -> Card:
    match = await find_film(ctx, typed, rejected)
    if match.movie_id is not None:
        return await rate_film(ctx, match.movie_id, stars, source, match.others)
    card = await ask_which(
        ctx, typed, match, lambda film_id: rate_this.id(ctx.member_id, film_id, stars, source), rejected
    )
    return card.note("-# Nothing is saved yet.").buttons(_retype_button(ctx, stars, source, rejected))


async def rate_film(ctx: Context, film_id: int, stars: float, source: Source, others: Sequence[int] = ()) -> Card:
    """Save a rating and confirm it. `others` are the films that Wrong film offers."""
    change = await save(ctx, film_id, changes.rating(stars, source))
    step, me = change.steps[0], ctx.member_id
    details = await details_of(ctx, step.film_id)
    card = Card().text(await outcome(ctx, step), credit(ctx, details), beside=poster(ctx, details))
    if ctx.private and step.before.stars not in (None, stars):
        card.note(f"-# It was {text.stars(step.before.stars or 0)}")
    similar = stars >= LIKED_STARS and step.film_id in ctx.film_service.model
    card.buttons(
        button("Undo", undo.id(me, change.id)),
        wrong_film_button(ctx, change.id, step.film_id, stars, others),
        button("More like this", more_like.id(me, step.film_id)) if similar else None,
        button("My picks", open_picks.id(me), Style.primary),
        share_button(ctx) if may_share(ctx, step.film_id) else None,
    )
    return await with_training_notice(ctx, card)


def wrong_film_button(ctx: Context, change_id: int, film_id: int, stars: float, others: Sequence[int]) -> Button:
    return button("Wrong film", wrong_film.id(ctx.member_id, change_id, film_id, stars, others[:MAX_CANDIDATES]))


async def undo_change(ctx: Context, change_id: int) -> Card:
    steps = await take_back(ctx, change_id)
    if not ctx.private:
        return Card("Undone.")
    if len(steps) > MAX_CANDIDATES:
        return Card(f"Undone: {text.count(len(steps), 'film')} are as they were.")
    return Card().text("Undone.", *[await outcome(ctx, step) for step in steps])


def _retype_button(ctx: Context, stars: float, source: Source, rejected: Sequence[int]) -> Button:
    return button("Type it again", retype.id(ctx.member_id, stars, source, rejected))


@action("update")
async def rate_this(ctx: ComponentContext, film_id: int, stars: Stars, source: Source) -> Card:
    return await rate_film(ctx, film_id, stars, source)


@action("private")
async def ask_stars(ctx: ComponentContext) -> Card:
    """For a menu whose values are film ids."""
    film_id: int = ctx.chosen(int)
    return await star_card(ctx, film_id, lambda stars: rate_this.id(ctx.member_id, film_id, stars, "button"))


@action("update")
async def undo(ctx: ComponentContext, change_id: int) -> Card:
    return await undo_change(ctx, change_id)


@action("update")
async def wrong_film(ctx: ComponentContext, change_id: int, film_id: int, stars: Stars, others: Sequence[int]) -> Card:
    # Taken back at once: a member who walks away now must not be left with a rating that they said was wrong.
    steps = []
    with suppress(NothingToUndoError):
        steps = await take_back(ctx, change_id, film_id)
    # Stars read from a sentence stay out of training, whichever film ends up with them.
    source: Source = "conversation" if steps and steps[0].before.source == "conversation" else "button"
    me, wrong = ctx.member_id, await ctx.film_service.film(film_id, ctx.member_id)
    # Through `film`, which refuses an id that is another member's own title.
    others = [(await ctx.film_service.film(other, me)).movie_id for other in others[:MAX_CANDIDATES]]
    question = f"{took_back(wrong, bool(steps))} Which film gets {text.stars(stars)}?"
    rate_it, rejected = partial(rate_this.id, me, stars=stars, source=source), [wrong.movie_id]
    card = await chooser(ctx, question, await alternatives(ctx, wrong, others), rate_it)
    return card.buttons(
        _retype_button(ctx, stars, source, rejected),
        button("Look it up", look_up_namesake.id(me, wrong.movie_id, stars, source)) if ctx.wikidata else None,
        await add_button(ctx, wrong.title, rate_it, rejected),
    )


def took_back(wrong: Film, was_taken: bool) -> str:
    if was_taken:
        return f"I took that back from {text.name(wrong)}."
    return f"Your rating of {text.name(wrong)} has changed since, so I left it as it is."


@action("update")
async def look_up_namesake(ctx: ComponentContext, film_id: int, stars: Stars, source: Source) -> Card:
    wrong = await ctx.film_service.film(film_id, ctx.member_id)
    return await rate_typed(ctx, wrong.title, stars, source, [wrong.movie_id])


@opens_form
async def retype(ctx: ComponentContext, stars: Stars, source: Source, rejected: Sequence[int] = ()) -> discord.ui.Modal:
    return title_form(retyped.id(ctx.member_id, stars, source, rejected[:1]))


@action("update")
async def retyped(ctx: ComponentContext, stars: Stars, source: Source, rejected: Sequence[int] = ()) -> Card:
    return await rate_typed(ctx, ctx.chosen(str), stars, source, rejected[:1])
