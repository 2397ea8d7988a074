"""The demo's film club: its past nights, its queue and its schedule."""

import asyncio
import tomllib
from collections.abc import Mapping
from datetime import datetime, timedelta
from importlib.resources import files

import simcord

from bot.core.context import Services
from data.nights import queue
from data.nights.when import WEEKDAYS
from data.store import clubs, entries, nights, servers
from data.store.nights import NightRating

_WEEK = timedelta(days=7)
_FIRST_NIGHT_IN = timedelta(days=6)
"""Far enough ahead that no vote is open, which would keep the visitor from starting a night of their own."""


async def add_sample_club(
    services: Services,
    channel: simcord.ChannelHandle,
    visitor: simcord.MemberActor,
    member_ids: Mapping[str, int],
    now: datetime,
) -> None:
    """The visitor is its organiser. `member_ids` has the sample members, by name, and `now` is in the server's zone."""
    listed = tomllib.loads(files(__package__).joinpath("club.toml").read_text("utf-8"))
    guild_id, model, titles = visitor.guild.id, services.film_service.model, services.film_service.titles
    past, waiting = (
        {film_id: member_ids[name] for title, name in listed[part].items() if (film_id := titles.match(title).movie_id)}
        for part in ("past", "queue")
    )
    first = (now + _FIRST_NIGHT_IN).replace(hour=20, minute=0, second=0, microsecond=0)
    async with services.store.reading() as db:
        ratings = {member_id: (await entries.taste(db, member_id)).ratings for member_id in member_ids.values()}

    def predictions(film_id: int) -> dict[int, float]:
        """Each from the member's other ratings."""
        raters = {member_id: own for member_id, own in ratings.items() if film_id in own}
        return {
            member: model.predict({film: stars for film, stars in own.items() if film != film_id}, [film_id])[0]
            for member, own in raters.items()
        }

    predicted = await asyncio.to_thread(lambda: {film_id: predictions(film_id) for film_id in past})
    async with services.store.writing() as db:
        await servers.update(db, guild_id, time_zone=str(now.tzinfo))
        for member_id in member_ids.values():
            await clubs.set_agreed(db, guild_id, member_id, "predicted", True)
        for weeks_ago, (film_id, picker_id) in enumerate(reversed(past.items()), 1):
            at = first - weeks_ago * _WEEK
            place = {"guild_id": guild_id, "channel_id": channel.id, "closes_at": at, "starts_at": at}
            night = await nights.create(db, None, stage="watched", film_id=film_id, decided_by="votes", **place)
            await nights.add_candidate(db, night.id, film_id, picker_id)
            await nights.seal(db, night.id, predicted[film_id])
            for member_id in predicted[film_id]:
                await nights.set_rating(db, night.id, member_id, NightRating(ratings[member_id][film_id], None))
        for film_id, member_id in waiting.items():
            await queue.add(db, guild_id, member_id, film_id, now)
    await visitor.slash(channel, "club schedule", when=f"every {WEEKDAYS[first.weekday()]} 8pm")
