"""The Share button, which posts a private reply's text to the channel, and what sharing in a server means."""

import discord
from discord import ui

from bot.core.context import Context
from bot.ui.actions import ComponentContext, action
from bot.ui.card import FIRST_NOTE_ID, Button, Card, Style, button
from data.store import members
from data.store.panels import ExpiredError

WHAT_SHARING_SHOWS = (
    "If you share in this server, its members can see your ratings in `/film` and `/compare`, and can add you to "
    "groups, which may pick from your watchlist. You also count in the server's favourites and movie nights. "
    "A club's weekly digest shows what you rate, and may name a film that you and others have saved. "
    "You can stop at any time in `/privacy`."
)


def share_button(ctx: Context) -> Button | None:
    """Offered only where there is someone to share with."""
    has_company = ctx.guild_id is not None or ctx.in_group_dm
    return button("Share", share.id(ctx.member_id)) if has_company and ctx.private else None


def may_share(ctx: Context, film_id: int) -> bool:
    """A title that a member supplied is theirs alone until the catalogue confirms it."""
    return film_id in ctx.film_service.model


@action("public")
async def share(ctx: ComponentContext) -> Card:
    message: discord.Message | None = ctx.interaction.message
    if message is None:
        raise ExpiredError
    parts = (part for part in ui.LayoutView.from_message(message).walk_children() if isinstance(part, ui.TextDisplay))
    shown = (part.content for part in parts if (part.id or 0) < FIRST_NOTE_ID)
    return Card(f"-# Shared by <@{ctx.member_id}>").text(*shown)


def remember_button(ctx: Context) -> Button:
    """Starts the member's sharing in this server. Show `WHAT_SHARING_SHOWS` with it."""
    return button("Remember for this server", remember_sharing.id(ctx.member_id, True), Style.primary)


@action("update")
async def remember_sharing(ctx: ComponentContext, sharing: bool) -> Card:
    async with ctx.store.writing() as db:
        await members.set_sharing(db, ctx.member_id, ctx.server_id, sharing)
    if not sharing:
        return Card("You do not share here.").buttons(remember_button(ctx))
    undo = button("Undo", remember_sharing.id(ctx.member_id, False))
    return Card("You now share in this server, so groups can count you at once.").buttons(undo)
