"""The form field for a server's time zone, and saving what was typed in it."""

import asyncio

from discord import ui

from bot.core.context import Context
from data.nights.when import find_zone
from data.store import servers


def zone_field() -> tuple[str, ui.TextInput[ui.Modal]]:
    return "This server's time zone", ui.TextInput(custom_id="zone", placeholder="London, New York…", max_length=100)


async def set_zone(ctx: Context, typed: str) -> str:
    zone = await asyncio.to_thread(find_zone, typed)
    async with ctx.store.writing() as db:
        await servers.update(db, ctx.server_id, time_zone=zone)
    return zone
