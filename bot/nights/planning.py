"""What starting a night and changing one have in common: who may, and the form that asks for its times."""

import asyncio
from collections.abc import Mapping
from datetime import datetime

import discord
from discord import ui
from discord.utils import format_dt, utcnow

from bot.services import Visit
from bot.ui.actions import form
from bot.ui.replies import Interaction
from data.nights.schedule import Timetable, timetable
from data.nights.zones import find_zone
from data.store import servers
from data.store.nights import Night
from engine.errors import UsherError

TYPED_LENGTH = 60


def is_moderator(interaction: Interaction) -> bool:
    granted = interaction.permissions
    return granted.manage_guild or granted.manage_events or granted.manage_messages


async def must_be_organiser(visit: Visit, interaction: Interaction) -> None:
    settings, user = await visit.server_settings(), interaction.user
    role_id = settings.organiser_role_id if settings.organisers == "role" else None
    has_role = isinstance(user, discord.Member) and any(role.id == role_id for role in user.roles)
    if not (settings.organisers == "everyone" or has_role or is_moderator(interaction)):
        raise UsherError(f"In this server only moderators{' and one role' if role_id else ''} may start a night.")


def must_be_in_charge(interaction: Interaction, night: Night) -> None:
    if interaction.user.id != night.organiser_id and not is_moderator(interaction):
        raise UsherError("Only the organiser or a moderator may do that.")


async def times_form(
    visit: Visit, title: str, action_id: str, night: Night | None = None, typed: tuple[str, str] = ("", "")
) -> ui.Modal:
    """Asks for the start, the end of the vote unless it is over, and the server's time zone the first time."""
    blank = "as it is" if night and night.stage != "unvoted" else None
    voting = night is None or night.stage in ("voting", "unvoted")
    fields = [
        ("When does the film start?", _field("when", f"Saturday 8pm. Blank: {blank or 'after the vote'}", typed[0])),
        ("How long is the vote?", _field("vote", f"10 minutes, 2 days. Blank: {blank or 'I choose'}", typed[1])),
    ][: 2 if voting else 1]
    if (await visit.server_settings()).time_zone is None:
        fields.append(zone_field())
    return form(title, action_id, *fields)


def _field(name: str, hint: str, typed: str) -> ui.TextInput[ui.Modal]:
    return ui.TextInput(
        custom_id=name, placeholder=hint, default=typed or None, required=False, max_length=TYPED_LENGTH
    )


def zone_field() -> tuple[str, ui.TextInput[ui.Modal]]:
    return "This server's time zone", ui.TextInput(custom_id="zone", placeholder="London, New York…", max_length=100)


async def set_zone(visit: Visit, typed: str) -> str:
    zone = await asyncio.to_thread(find_zone, typed)
    async with visit.store.writing() as db:
        await servers.update(db, visit.server_id, time_zone=zone)
    return zone


async def read_times(visit: Visit, typed: Mapping[str, str], night: Night | None = None) -> Timetable:
    """From the fields of `times_form`. A zone is kept only while the server has none: /settings changes it."""
    zone = (await visit.server_settings()).time_zone
    if zone is None and typed.get("zone"):
        zone = await set_zone(visit, typed["zone"])
    return await asyncio.to_thread(timetable, typed.get("when", ""), typed.get("vote", ""), zone, utcnow(), night)


def moment(at: datetime) -> str:
    """In each reader's own time zone."""
    return f"{format_dt(at, 'F')} ({format_dt(at, 'R')})"


def tell_timer(interaction: Interaction, night_id: int) -> None:
    """Have the night's messages redrawn, and whatever is now due done, without keeping the member waiting."""
    interaction.client.dispatch("night_changed", night_id)
