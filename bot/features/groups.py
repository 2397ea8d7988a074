"""/group: picks for several members together."""

import re
from typing import Literal

import discord
from discord import app_commands

from bot.core.cog import Cog
from bot.core.context import Context
from bot.screens.group import STRATEGIES, open_group
from bot.ui import options
from bot.ui.card import Card
from bot.ui.options import server_only, with_filters
from bot.ui.replies import Interaction, announce
from data.nights.group import GroupOptions
from engine.errors import UsherError
from engine.picks import Depth, Filters, Strategy

Crowd = Literal["voice", "everyone"]

_CROWDS: dict[Crowd, str] = {"voice": "My voice channel", "everyone": "Everyone who shares here"}


class Group(Cog):
    @app_commands.command()
    @server_only
    @app_commands.describe(
        members="Who is watching: @mention them",
        start_from="Or start from a whole crowd",
        strategy="How to weigh everyone's tastes",
        rewatches="Allow films that someone has seen",
        watchlists="Choose only from your watchlists",
        depth="How far from the best-known films to look",
    )
    @app_commands.choices(
        start_from=options.choices(_CROWDS), strategy=options.choices(STRATEGIES), depth=options.choices(options.DEPTHS)
    )
    @with_filters
    async def group(
        self,
        interaction: Interaction,
        members: app_commands.Range[str, 1, 2000] | None = None,
        start_from: Crowd | None = None,
        strategy: Strategy = "fair",
        rewatches: bool = False,
        watchlists: bool = False,
        *,
        filters: Filters,
        depth: Depth = "balanced",
    ) -> None:
        """What should we watch? Picks for everyone who joins."""
        chosen = GroupOptions(
            strategy=strategy, depth=depth, filters=filters, rewatches=rewatches, watchlists=watchlists
        )
        await announce(interaction, _open, interaction, chosen, members, start_from)


async def _open(
    ctx: Context, interaction: Interaction, chosen: GroupOptions, members: str | None, crowd: Crowd | None
) -> Card:
    named = [int(member_id) for member_id in re.findall(r"<@!?([0-9]{1,19})>", members or "")]
    if members and not named:
        raise UsherError("Name members by typing @ and picking them from the list.")
    if crowd == "everyone":
        named += await ctx.roster.sharers(ctx.server_id, only_counted=True)
    if crowd == "voice":
        named += _in_voice_with(interaction)
    return await open_group(ctx, interaction.channel_id or 0, chosen, named)


def _in_voice_with(interaction: Interaction) -> list[int]:
    voice = interaction.user.voice if isinstance(interaction.user, discord.Member) else None
    if voice is None or voice.channel is None:
        raise UsherError("You are not in a voice channel of this server.")
    return list(voice.channel.voice_states)
