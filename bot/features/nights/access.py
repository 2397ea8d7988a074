"""How a command or a button reaches a night, and who may do what with it."""

import discord

from bot.core.context import Context
from bot.ui.replies import Interaction
from data.store import nights
from data.store.nights import Night
from data.store.panels import ExpiredError
from engine.errors import UsherError


async def night_here(ctx: Context, interaction: Interaction, night_id: int) -> Night:
    """The night that a control names. A forged id, or one from before a restore, may be that of a night elsewhere."""
    async with ctx.store.reading() as db:
        night = await nights.read(db, night_id)
    if night.guild_id != ctx.guild_id or not await _is_visible_here(ctx, interaction, night):
        raise ExpiredError
    return night


async def next_night(ctx: Context, interaction: Interaction) -> Night:
    """An open vote if there is one, and otherwise the next film."""
    async with ctx.store.reading() as db:
        under_way = await nights.under_way(db, ctx.server_id)
    found = [night for night in under_way if await _is_visible_here(ctx, interaction, night)]
    if not found:
        raise UsherError("No movie night is planned here. Begin one with /night start.")
    return min(found, key=lambda night: (night.stage != "voting", night.starts_at or night.closes_at))


async def _is_visible_here(ctx: Context, interaction: Interaction, night: Night) -> bool:
    """In this channel or the server's channel for nights. Any other may be private."""
    if night.channel_id == interaction.channel_id:
        return True
    return night.channel_id == (await ctx.server_settings()).night_channel_id


def refresh_night(interaction: Interaction, night_id: int) -> None:
    """Have the night's messages redrawn, and whatever is now due done, without keeping the member waiting."""
    interaction.client.dispatch("night_changed", night_id)


def _is_moderator(interaction: Interaction) -> bool:
    granted = interaction.permissions
    return granted.manage_guild or granted.manage_events or granted.manage_messages


async def must_be_allowed_to_start(ctx: Context, interaction: Interaction) -> None:
    settings, user = await ctx.server_settings(), interaction.user
    role_id = settings.organiser_role_id if settings.organisers == "role" else None
    has_role = isinstance(user, discord.Member) and any(role.id == role_id for role in user.roles)
    if not (settings.organisers == "everyone" or has_role or _is_moderator(interaction)):
        raise UsherError(f"In this server only moderators{' and one role' if role_id else ''} may start a night.")


def must_be_organiser(interaction: Interaction, night: Night) -> None:
    if interaction.user.id != night.organiser_id and not _is_moderator(interaction):
        raise UsherError("Only the organiser or a moderator may do that.")
