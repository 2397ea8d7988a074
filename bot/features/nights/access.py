"""How a command or a button reaches a night, and who may do what with it."""

import discord
from discord.utils import utcnow

from bot.core.context import Context
from bot.ui.replies import Interaction
from data.nights.voting import is_open
from data.store import nights
from data.store.clubs import Club
from data.store.nights import Night
from data.store.panels import ExpiredError
from engine.errors import UsherError

Where = Interaction | int
"""A message has only its channel's id."""


async def night_here(ctx: Context, where: Where, night_id: int) -> Night:
    """The night that a control names. A forged id, or one from before a restore, may be that of a night elsewhere."""
    async with ctx.store.reading() as db:
        night = await nights.read(db, night_id)
    if night.guild_id != ctx.guild_id or not await _is_visible_here(ctx, where, night):
        raise ExpiredError
    return night


async def nights_here(ctx: Context, where: Where) -> list[Night]:
    """Those to come: open votes first, and then the soonest."""
    async with ctx.store.reading() as db:
        under_way = await nights.under_way(db, ctx.server_id)
    found = [night for night in under_way if await _is_visible_here(ctx, where, night)]
    return sorted(found, key=lambda night: (night.stage != "voting", night.starts_at or night.closes_at))


async def open_ballot_here(ctx: Context, interaction: Interaction) -> Night | None:
    coming = await nights_here(ctx, interaction)
    return next((night for night in coming if night.has_ballot and is_open(night, utcnow())), None)


def channels_of(interaction: Interaction) -> set[int]:
    """This channel and, for a thread, its parent, whose messages everyone here can read."""
    parent_id = interaction.channel.parent_id if isinstance(interaction.channel, discord.Thread) else None
    return set(filter(None, (interaction.channel_id, parent_id)))


async def _is_visible_here(ctx: Context, where: Where, night: Night) -> bool:
    """In this channel or the server's channel for nights, or a club's that the member sees. Others may be private."""
    if night.channel_id == where if isinstance(where, int) else _is_visible_to(where, night):
        return True
    return night.channel_id == (await ctx.server_settings()).night_channel_id


def _is_visible_to(interaction: Interaction, night: Night) -> bool:
    channel = interaction.guild.get_channel(night.channel_id) if interaction.guild and night.club_date else None
    if channel and isinstance(user := interaction.user, discord.Member):
        return channel.permissions_for(user).view_channel
    return night.channel_id in channels_of(interaction)


def refresh_night(interaction: Interaction, night_id: int) -> None:
    """Have the night's messages redrawn, and whatever is now due done, without keeping the member waiting."""
    interaction.client.dispatch("night_changed", night_id)


def is_moderator(interaction: Interaction) -> bool:
    granted = interaction.permissions
    return granted.manage_guild or granted.manage_events or granted.manage_messages


async def must_be_allowed_to_start(ctx: Context, interaction: Interaction) -> None:
    settings, user = await ctx.server_settings(), interaction.user
    role_id = settings.organiser_role_id if settings.organisers == "role" else None
    has_role = isinstance(user, discord.Member) and any(role.id == role_id for role in user.roles)
    if not (settings.organisers == "everyone" or has_role or is_moderator(interaction)):
        raise UsherError(f"In this server only moderators{' and one role' if role_id else ''} may start a night.")


def must_be_moderator(interaction: Interaction) -> None:
    if not is_moderator(interaction):
        raise UsherError("Only a moderator may do that.")


def is_organiser(interaction: Interaction, of: Night | Club) -> bool:
    return interaction.user.id == of.organiser_id or is_moderator(interaction)


def must_be_organiser(interaction: Interaction, of: Night | Club) -> None:
    if not is_organiser(interaction, of):
        raise UsherError("Only the organiser or a moderator may do that.")
