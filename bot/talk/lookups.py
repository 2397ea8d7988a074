"""Look it up, for a title that the catalogue lacks. The title travels in the button's label, so nothing stores it."""

from typing import Literal

from discord import ui

from bot.cogs.film import film_typed
from bot.cogs.picks import like_typed
from bot.cogs.rate import rate_typed
from bot.services import Visit
from bot.ui.actions import Press, action
from bot.ui.card import Button, Card, button
from bot.ui.rating import Stars
from data.listing import Listing
from data.store.panels import ExpiredError

Purpose = Stars | Literal["film", "like"]
"""The stars to give the film, or the screen to show for it."""
Titles = dict[int, str]
"""Titles as they were typed, by their place in the message."""


def look_up_button(visit: Visit, place: int, typed: str, purpose: Purpose) -> Button:
    verb = "Add it" if visit.settings.offline and not isinstance(purpose, str) else "Look it up"
    return button(f"{verb}: {typed}", look_up.id(visit.member_id, place, purpose))


def titles_on(press: Press) -> Titles:
    """Read back from the buttons of the pressed message."""
    message, titles = press.interaction.message, {}
    for part in ui.LayoutView.from_message(message).walk_children() if message else ():
        if isinstance(part, ui.Button) and (part.custom_id or "").startswith(f"{look_up.name}:"):
            place, _ = look_up.parse(str(part.custom_id).split(":", 2)[2])
            titles[place] = str(part.label).partition(": ")[2]
    return titles


@action("private")
async def look_up(press: Press, place: int, purpose: Purpose) -> Card:
    if not (typed := titles_on(press).get(place)):
        raise ExpiredError
    if purpose == "film":
        return await film_typed(press, typed)
    if purpose == "like":
        return await like_typed(press, typed, Listing())
    return await rate_typed(press, typed, purpose, "conversation")
