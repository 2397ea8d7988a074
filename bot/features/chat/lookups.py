"""Titles that are doubtful or unknown. An unknown one travels in its button's label, so nothing stores it."""

import re
from collections.abc import Collection
from typing import Literal

from discord import ui

from bot.core.context import Context
from bot.screens.film import film_typed
from bot.screens.film_controls import Stars
from bot.screens.picks import like_typed
from bot.screens.rating import rate_typed
from bot.screens.title_search import MAX_CANDIDATES
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Button, Card, button
from data.members.listing import Listing
from data.store.films import added_by
from data.store.panels import ExpiredError

_LOOK_UP_ID = re.compile(r"(?:look_up|look_up_line|add_line):\d+:\[(\d+),")

Purpose = Stars | Literal["film", "like"]
"""The stars to give the film, or the screen to show for it."""
Titles = dict[int, str]
"""Titles as they were typed, by their place in the message."""


async def films_to_offer(ctx: Context, film_ids: tuple[int, ...]) -> tuple[int, ...]:
    """A film that the member added is theirs alone, so a channel is not offered it."""
    hidden: Collection[int] = ()
    if not ctx.private and not all(film_id in ctx.film_service.model for film_id in film_ids):
        async with ctx.store.reading() as db:
            hidden = await added_by(db, ctx.member_id)
    return tuple(film_id for film_id in film_ids if film_id not in hidden)[:MAX_CANDIDATES]


def look_up_button(ctx: Context, place: int, typed: str, purpose: Purpose) -> Button:
    return button(f"Look it up: {typed}", look_up.id(ctx.member_id, place, purpose))


def titles_on(ctx: ComponentContext) -> Titles:
    """Read back from the buttons of the pressed message."""
    message, titles = ctx.interaction.message, {}
    for part in ui.LayoutView.from_message(message).walk_children() if message else ():
        if isinstance(part, ui.Button) and (place := _LOOK_UP_ID.match(part.custom_id or "")):
            titles[int(place[1])] = str(part.label).partition(": ")[2]
    return titles


@action("private")
async def look_up(ctx: ComponentContext, place: int, purpose: Purpose) -> Card:
    if not (typed := titles_on(ctx).get(place)):
        raise ExpiredError
    if purpose == "film":
        return await film_typed(ctx, typed)
    if purpose == "like":
        return await like_typed(ctx, typed, Listing())
    return await rate_typed(ctx, typed, purpose, "conversation")
