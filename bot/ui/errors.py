"""The one place where a failure becomes words for the member."""

import logging

import aiohttp
import discord
import sqlalchemy as sa
from discord import app_commands

from bot.ui.card import Card
from bot.ui.text import plain
from engine.errors import UsherError

log = logging.getLogger(__name__)

_EXPIRED_CODES = (10015, 10062)  # unknown webhook, unknown interaction


def explain(error: BaseException) -> str:
    """Plain words for any failure. Surprises are logged, and their details kept out of the chat."""
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, UsherError):
        return str(error)
    if isinstance(error, app_commands.MissingPermissions):
        return "Only someone who can manage this server may do that."
    if isinstance(error, app_commands.NoPrivateMessage):
        return "That only works in a server."
    if isinstance(error, app_commands.TransformerError):
        return "I could not read one of those options. Pick it from the list and try again."
    if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        return "That command has just changed. Reload Discord and try again."
    if isinstance(error, discord.Forbidden):
        return "I lack a permission that I need here. Ask a moderator to check my role."
    if isinstance(error, discord.DiscordServerError | aiohttp.ClientError):
        log.warning("Discord failed: %s", _without_address(error))
        return "Discord had trouble with my answer. Anything that you just rated or chose is saved."
    log.error("A request failed", exc_info=error)
    # A database server that is down gives a bare OSError, and one that hangs uses up the pool of connections.
    if isinstance(error, sa.exc.DBAPIError | sa.exc.TimeoutError | OSError):
        return "I cannot use my database right now. Please try again in a moment."
    return "Something went wrong on my side. Please try again; if it keeps happening, /help says whom to tell."


def error_card(error: BaseException) -> Card:
    # Messages quote titles and whatever was typed, so none of it may count as markup.
    return Card("\n".join(plain(line, 600) for line in explain(error).splitlines()[:3]))


async def report(interaction: discord.Interaction, error: BaseException) -> None:
    """Answer a failed interaction, however far its reply had got: in private, unless it was deferred in public."""
    if isinstance(error, discord.NotFound) and error.code in _EXPIRED_CODES:
        log.warning("An interaction expired before its answer was sent")
        return
    card = error_card(error)
    try:
        if not interaction.response.is_done():
            await interaction.response.send_message(**card.sending(), ephemeral=True)
        elif interaction.response.type is discord.InteractionResponseType.deferred_channel_message:
            await interaction.edit_original_response(**card.editing())
        else:
            await interaction.followup.send(**card.sending(), ephemeral=True)
    except (discord.HTTPException, aiohttp.ClientError) as failure:
        log.warning("Could not tell a member of a failure: %s", _without_address(failure))


def _without_address(error: Exception) -> str:
    """aiohttp may name the address that it called, which holds an interaction's token."""
    return type(error).__name__ if isinstance(error, aiohttp.ClientError) else str(error)
