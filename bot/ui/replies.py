"""Getting a card to Discord inside its three-second deadline."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Concatenate, Literal, ParamSpec, TypeAlias
from weakref import WeakValueDictionary

import discord

from bot.core.client import UsherBot
from bot.core.context import Context
from bot.ui.card import Card
from bot.ui.errors import report

Interaction = discord.Interaction[UsherBot]
Placement = Literal["private", "public", "update"]
"""A new message that only the member sees, a new message for the channel, or the pressed message redrawn."""

P = ParamSpec("P")
Screen: TypeAlias = Callable[Concatenate[Context, P], Awaitable[Card]]

_SECONDS_BEFORE_DEFERRING = 1.5
_LOCKS: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()


def context_of(interaction: Interaction, placement: Placement) -> Context:
    redraws_private = placement == "update" and interaction.message is not None and interaction.message.flags.ephemeral
    private = placement == "private" or redraws_private or _alone_with_bot(interaction)
    ctx = interaction.client.services.context(interaction.user.id, interaction.guild_id, private=private)
    if isinstance(interaction.user, discord.Member):
        ctx.roster.note_sender(interaction.user)
    return replace(ctx, wikidata=interaction.client.wikidata, in_group_dm=interaction.context.private_channel)


def _alone_with_bot(interaction: Interaction) -> bool:
    """A member who has installed Usher can also call it in DMs with other people, which have no server either."""
    return interaction.guild_id is None and interaction.context.dm_channel


async def reply(interaction: Interaction, screen: Screen[P], /, *args: P.args, **kwargs: P.kwargs) -> None:
    """Answer with a screen that only the member sees."""
    await deliver(interaction, lambda: screen(context_of(interaction, "private"), *args, **kwargs), "private")


async def announce(interaction: Interaction, screen: Screen[P], /, *args: P.args, **kwargs: P.kwargs) -> None:
    """Answer with a screen that the whole channel sees."""
    await deliver(interaction, lambda: screen(context_of(interaction, "public"), *args, **kwargs), "public")


async def deliver(interaction: Interaction, make: Callable[[], Awaitable[Card]], placement: Placement) -> None:
    """Send the card, or word of its failure: in one call if it is ready soon, and otherwise after deferring."""
    until_sent = AsyncExitStack()

    async def make_in_turn() -> Card:
        # Presses that redraw one message take turns, so that an older drawing never replaces a newer one.
        if placement == "update" and interaction.message is not None:
            await until_sent.enter_async_context(lock_for(interaction.message.id))
        return await make()

    try:
        with interaction.client.limiter.admit(interaction.user.id, _kind(interaction)):
            async with until_sent:
                await _send(interaction, make_in_turn(), placement)
    except Exception as error:
        await report(interaction, error)


def _kind(interaction: Interaction) -> str:
    if interaction.command:
        return interaction.command.qualified_name
    return f"button {(interaction.custom_id or '').partition(':')[0]}"


def lock_for(drawn: Hashable) -> asyncio.Lock:
    """The lock to hold while redrawing something, such as the message with this id."""
    return _LOCKS.setdefault(drawn, asyncio.Lock())


async def _send(interaction: Interaction, making: Awaitable[Card], placement: Placement) -> None:
    task = asyncio.ensure_future(making)
    # In a DM nobody else is reading, and an ordinary message stays in the history.
    ephemeral = placement == "private" and not _alone_with_bot(interaction)
    try:
        done, _ = await asyncio.wait([task], timeout=_SECONDS_BEFORE_DEFERRING)
        if not done and not interaction.response.is_done():
            await interaction.response.defer(ephemeral=ephemeral, thinking=placement != "update")
    finally:
        # Also when Discord fails: the member is then told that what they chose is saved.
        card = await task
    if interaction.response.is_done():
        await interaction.edit_original_response(**card.editing())
    elif placement == "update":
        await interaction.response.edit_message(**card.editing())
    else:
        await interaction.response.send_message(**card.sending(), ephemeral=ephemeral)
    if card.followup:
        await interaction.followup.send(**card.followup.sending(), ephemeral=True)
