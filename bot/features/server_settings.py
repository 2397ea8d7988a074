"""/settings: a server's time zone, its channels, and who may start a movie night."""

from typing import Literal
from zoneinfo import ZoneInfo

import discord
from discord import app_commands, ui
from discord.utils import utcnow

from bot.core.cog import Cog
from bot.core.context import Context
from bot.screens.time_zone import set_zone, zone_field
from bot.ui.actions import ComponentContext, action, form, opens_form
from bot.ui.card import Card, button, select
from bot.ui.options import Zone, server_only
from bot.ui.replies import Interaction, reply
from data.nights.when import zone_label
from data.store import servers
from data.store.servers import Organisers

ChannelSetting = Literal["night_channel_id", "film_channel_id"]

_ORGANISERS: dict[Organisers, str] = {
    "everyone": "Everyone",
    "moderators": "Moderators only",
    "role": "Moderators and one role",
}
_TEXT_CHANNELS = [discord.ChannelType.text, discord.ChannelType.news]


class ServerSetup(Cog):
    @app_commands.command()
    @server_only
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.checks.has_permissions(manage_guild=True)
    @app_commands.describe(time_zone="The zone that typed times are in, such as London or New York")
    async def settings(self, interaction: Interaction, time_zone: Zone | None = None) -> None:
        """This server's time zone and channels, and who may start a movie night."""
        await reply(interaction, settings_card, time_zone)


async def settings_card(ctx: Context, new_zone: str | None = None) -> Card:
    if new_zone:
        await set_zone(ctx, new_zone)
    me, settings = ctx.member_id, await ctx.server_settings()
    card = Card("### Settings").text(
        "**Time zone**", _zone(settings.time_zone), beside=button("Change", ask_zone.id(me))
    )

    channel_id = settings.night_channel_id
    card.text("**Movie nights**", f"Posted in <#{channel_id}>." if channel_id else "Posted wherever they are started.")
    card.menu(_channel_menu(me, "night_channel_id", channel_id))

    card.text("**Who may start a night**", "-# Moderators can manage the server, its events or its messages.")
    card.menu(select("Who may start a night", set_organisers.id(me), _ORGANISERS, settings.organisers))
    if settings.organisers == "role":
        chosen = _as_chosen(settings.organiser_role_id)
        card.menu(ui.RoleSelect(custom_id=set_organiser_role.id(me), placeholder="Which role", default_values=chosen))

    if ctx.settings.message_content:
        card.text("**Film channel**", "-# There I notice ratings in ordinary talk, and offer to save them.")
        card.menu(_channel_menu(me, "film_channel_id", settings.film_channel_id))
    return card


def _zone(zone: str | None) -> str:
    if zone is None:
        return "Not set. I will ask whoever first types a time."
    return f"{zone_label(zone)}, where it is {utcnow().astimezone(ZoneInfo(zone)):%H:%M}."


def _as_chosen(discord_id: int | None) -> list[discord.Object]:
    return [discord.Object(discord_id)] if discord_id else []


def _channel_menu(me: int, setting: ChannelSetting, current: int | None) -> ui.ChannelSelect[ui.LayoutView]:
    """Emptying the menu clears the setting."""
    return ui.ChannelSelect(
        custom_id=set_channel.id(me, setting),
        placeholder="Channel for movie nights" if setting == "night_channel_id" else "Film channel",
        channel_types=_TEXT_CHANNELS,
        min_values=0,
        default_values=_as_chosen(current),
    )


def _must_manage(ctx: ComponentContext) -> None:
    """The card outlasts the permission that opened it."""
    if not ctx.interaction.permissions.manage_guild:
        raise app_commands.MissingPermissions(["manage_guild"])


async def _set(ctx: ComponentContext, **chosen: str | int | None) -> Card:
    _must_manage(ctx)
    async with ctx.store.writing() as db:
        await servers.update(db, ctx.server_id, **chosen)
    return await settings_card(ctx)


@opens_form
async def ask_zone(ctx: ComponentContext) -> ui.Modal:
    return form("Time zone", save_zone.id(ctx.member_id), zone_field())


@action("update")
async def save_zone(ctx: ComponentContext) -> Card:
    _must_manage(ctx)
    return await settings_card(ctx, ctx.chosen(str))


@action("update")
async def set_channel(ctx: ComponentContext, setting: ChannelSetting) -> Card:
    channel_id: int | None = ctx.chosen(int) if ctx.values else None
    return await _set(ctx, **{setting: channel_id})


@action("update")
async def set_organisers(ctx: ComponentContext) -> Card:
    return await _set(ctx, organisers=ctx.chosen(Organisers))


@action("update")
async def set_organiser_role(ctx: ComponentContext) -> Card:
    return await _set(ctx, organisers="role", organiser_role_id=ctx.chosen(int))
