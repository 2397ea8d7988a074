"""A night's entry among the server's scheduled events, where the bot is allowed to make one."""

import logging
from datetime import timedelta
from typing import TYPE_CHECKING

import discord
from discord.utils import utcnow

from bot.ui import text
from data.nights.schedule import ends_at
from data.store import nights
from data.store.nights import Night
from engine.picks import Film

if TYPE_CHECKING:
    from bot.client import UsherBot

log = logging.getLogger(__name__)

_SOONEST = timedelta(minutes=1)


async def sync_event(bot: "UsherBot", night: Night, film: Film | None) -> None:
    """Make, move or remove the event to match the night. One that a moderator has deleted stays deleted."""
    guild = bot.get_guild(night.guild_id)
    if guild is None or film is None or night.starts_at is None or not _may(guild):
        return
    ahead = night.stage in ("planned", "reminded") and night.starts_at > utcnow() + _SOONEST
    start, end = night.starts_at, ends_at(night.starts_at, film.minutes)
    link = f"https://discord.com/channels/{guild.id}/{night.channel_id}/{night.ballot_message_id}"
    # Found by its link, which also finds one made just before the bot was stopped.
    event = next((each for each in guild.scheduled_events if each.description == link), None)
    event = guild.get_scheduled_event(night.event_id or 0) or event
    try:
        if event and ahead and event.status is discord.EventStatus.scheduled:
            if abs(event.start_time - start) >= _SOONEST:
                await event.edit(start_time=start, end_time=end)
        elif event and (ahead or night.stage in ("cancelled", "watched") or event.start_time > utcnow() + _SOONEST):
            # One that has begun cannot be moved, so it makes way for another.
            await event.delete()
            event, night = None, await _record(bot, night, None)
        if ahead and event is None and night.event_id is None:
            channel = guild.get_channel_or_thread(night.channel_id)
            event = await guild.create_scheduled_event(
                name=f"Movie night: {text.label(film)}",
                description=link,
                start_time=start,
                end_time=end,
                entity_type=discord.EntityType.external,
                privacy_level=discord.PrivacyLevel.guild_only,
                location=text.shorten(f"#{channel.name}" if channel else guild.name, 100),
            )
        if event and event.id != night.event_id:
            await _record(bot, night, event.id)
    except discord.HTTPException as error:
        log.warning("Movie night %d goes on without its scheduled event: %s", night.id, error)


def _may(guild: discord.Guild) -> bool:
    granted = guild.me.guild_permissions
    return granted.create_events or granted.manage_events


async def _record(bot: "UsherBot", night: Night, event_id: int | None) -> Night:
    async with bot.services.store.writing() as db:
        return await nights.update(db, night, event_id=event_id)
