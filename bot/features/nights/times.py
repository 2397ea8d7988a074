"""A night's times: the form that asks for them, reading what was typed, and showing them."""

import asyncio
from collections.abc import Mapping
from datetime import datetime
from zoneinfo import ZoneInfo

from discord import app_commands, ui
from discord.utils import format_dt, utcnow

from bot.core.context import Context
from bot.screens.time_zone import set_zone, zone_field
from bot.ui.actions import form
from data.nights.club import calendar_of
from data.nights.schedule import Timetable, timetable
from data.store import clubs
from data.store.nights import Night

TYPED_LENGTH = 60
Typed = app_commands.Range[str, 1, TYPED_LENGTH]


async def times_form(
    ctx: Context, title: str, action_id: str, night: Night | None = None, *, when: str = "", vote: str = ""
) -> ui.Modal:
    """Asks for the start, the end of the vote unless it is over, and the server's time zone the first time."""
    moving = night is not None and night.stage != "unvoted"
    when_hint = f"Saturday 8pm. Blank: {'as it is' if moving else 'after the vote'}"
    vote_hint = f"10 minutes, 2 days. Blank: {'as it is' if moving else 'I choose'}"
    fields = [("When does the film start?", text_field("when", when_hint, when))]
    if night is None or night.film_id is None:
        fields.append(("How long is the vote?", text_field("vote", vote_hint, vote)))
    if (await ctx.server_settings()).time_zone is None:
        fields.append(zone_field())
    return form(title, action_id, *fields)


def text_field(
    name: str, hint: str, typed: str = "", *, required: bool = False, length: int = TYPED_LENGTH
) -> ui.TextInput[ui.Modal]:
    return ui.TextInput(custom_id=name, placeholder=hint, default=typed or None, required=required, max_length=length)


async def club_zone(ctx: Context) -> ZoneInfo:
    """The zone in which a night's day and year are told."""
    async with ctx.store.reading() as db:
        club = await clubs.read(db, ctx.server_id)
    return ZoneInfo(calendar_of(club).rule.zone if club else (await ctx.server_settings()).time_zone or "UTC")


async def read_times(ctx: Context, typed: Mapping[str, str], night: Night | None = None) -> Timetable:
    """From the fields of `times_form`. A zone is kept only while the server has none: /settings changes it."""
    zone = (await ctx.server_settings()).time_zone
    if zone is None and typed.get("zone"):
        zone = await set_zone(ctx, typed["zone"])
    return await asyncio.to_thread(timetable, typed.get("when", ""), typed.get("vote", ""), zone, utcnow(), night)


def timestamp(at: datetime) -> str:
    """Discord shows it in each reader's own time zone."""
    return f"{format_dt(at, 'F')} ({format_dt(at, 'R')})"
