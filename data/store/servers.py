"""A server's settings."""

from dataclasses import dataclass, fields
from datetime import date, datetime
from typing import Literal
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from data.store.database import Connection
from data.store.schema import server_settings
from data.store.statements import by_key, upsert

Organisers = Literal["everyone", "moderators", "role"]


@dataclass(frozen=True)
class ServerSettings:
    time_zone: str | None = None
    night_channel_id: int | None = None
    """Where movie nights are posted. With none, each stays where it was started."""
    film_channel_id: int | None = None
    """Where the bot answers without being mentioned."""
    organisers: Organisers = "everyone"
    """Who may start a night. Moderators always may."""
    organiser_role_id: int | None = None

    def day_at(self, moment: datetime) -> date:
        """By the server's calendar, or by UTC's if it has no time zone."""
        return moment.astimezone(ZoneInfo(self.time_zone or "UTC")).date()


_READ = sa.select(*(server_settings.c[field.name] for field in fields(ServerSettings))).where(
    server_settings.c.guild_id == sa.bindparam("guild")
)


async def read(db: Connection, guild_id: int) -> ServerSettings:
    rows = await by_key(db, _READ, guild=guild_id)
    return ServerSettings(*rows[0]) if rows else ServerSettings()


async def update(db: Connection, guild_id: int, **chosen: str | int | None) -> None:
    """Set these fields of `ServerSettings`, and leave the others."""
    await upsert(db, server_settings, [{"guild_id": guild_id, **chosen}])
