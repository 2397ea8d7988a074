"""The Share button, which posts a private reply's text to the channel, and what sharing in a server means."""

import discord
from discord import ui

from bot.services import Visit
from bot.ui.actions import Press, action
from bot.ui.card import FIRST_NOTE_ID, Button, Card, button
from data.store.panels import ExpiredError

WHAT_SHARING_SHOWS = (
    "If you share in this server, its members can see your ratings in `/film` and `/compare`, and can add you to their "
    "groups. You also count in its favourites, tie-breaks and verdicts. `/privacy` ends it."
)


def share_button(visit: Visit) -> Button | None:
    """Offered only where there is someone to share with."""
    has_company = visit.guild_id is not None or visit.in_group_dm
    return button("Share", share.id(visit.member_id)) if has_company and visit.private else None


def may_share(visit: Visit, film_id: int) -> bool:
    """A title that a member supplied is theirs alone until the catalogue confirms it."""
    return film_id in visit.library.model


@action("public")
async def share(press: Press) -> Card:
    message: discord.Message | None = press.interaction.message
    if message is None:
        raise ExpiredError
    parts = (part for part in ui.LayoutView.from_message(message).walk_children() if isinstance(part, ui.TextDisplay))
    shown = (part.content for part in parts if (part.id or 0) < FIRST_NOTE_ID)
    return Card(f"-# Shared by <@{press.member_id}>").text(*shown)
