"""A night's entry among the server's scheduled events, where the bot is allowed to make one."""

import logging
from datetime import datetime, timedelta

import discord
from discord.utils import utcnow

from bot.core.client import UsherBot
from bot.features.nights.channel import ballot_link
from bot.ui import text
from data.nights.schedule import AWAITING_FILM, ends_at
from data.store import nights
from data.store.nights import Night
from engine.picks import Film

log = logging.getLogger(__name__)

_SOONEST = timedelta(minutes=1)


async def sync_event(bot: UsherBot, night: Night, film: Film | None) -> None:
    """Make, move or remove the event to match the night. One that a moderator has deleted stays deleted."""
    guild = bot.get_guild(night.guild_id)
    if guild is None or film is None or night.starts_at is None or not _may_create_events(guild):
        return
    start, event = night.starts_at, _find(guild, night)
    is_ahead = night.stage in AWAITING_FILM and _in_future(start)
    try:
        if event and is_ahead and event.status is discord.EventStatus.scheduled:
            if abs(event.start_time - start) >= _SOONEST:
                await event.edit(start_time=start, end_time=ends_at(start, film.minutes))
        elif event and (is_ahead or night.stage not in AWAITING_FILM or _in_future(event.start_time)):
            # The night is over, or its new time is one that the event cannot take: a begun event cannot be moved,
            # and none can be moved into the past.
            await event.delete()
            event, night = None, await _record(bot, night, None)
        if is_ahead and event is None and night.event_id is None:
            event = await _create(guild, night, film, start)
        if event and event.id != night.event_id:
            await _record(bot, night, event.id)
    except discord.HTTPException as error:
        log.warning("Movie night %d goes on without its scheduled event: %s", night.id, error)


def _in_future(moment: datetime) -> bool:
    return moment > utcnow() + _SOONEST


def _find(guild: discord.Guild, night: Night) -> discord.ScheduledEvent | None:
    if night.event_id and (event := guild.get_scheduled_event(night.event_id)):
        return event
    # The link also finds one that was made just before the bot was stopped, and never recorded.
    return discord.utils.get(guild.scheduled_events, description=ballot_link(night))


async def _create(guild: discord.Guild, night: Night, film: Film, start: datetime) -> discord.ScheduledEvent:
    channel = guild.get_channel_or_thread(night.channel_id)
    return await guild.create_scheduled_event(
        name=f"Movie night: {text.label(film)}",
        description=ballot_link(night),
        start_time=start,
        end_time=ends_at(start, film.minutes),
        entity_type=discord.EntityType.external,
        privacy_level=discord.PrivacyLevel.guild_only,
        location=text.shorten(f"#{channel.name}" if channel else guild.name, 100),
    )


def _may_create_events(guild: discord.Guild) -> bool:
    granted = guild.me.guild_permissions
    return granted.create_events or granted.manage_events


async def _record(bot: UsherBot, night: Night, event_id: int | None) -> Night:
    async with bot.services.store.writing() as db:
        return await nights.update(db, night, event_id=event_id)
