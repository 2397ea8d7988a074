"""Who is still in a server. Without the members intent Discord reports nobody leaving, so the bot has to ask."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

import discord
from discord.utils import as_chunks, utcnow

from data.store import members
from data.store.database import Store
from engine.errors import UsherError

TRUSTED_FOR = timedelta(minutes=5)
_IDS_IN_A_LOOKUP = 100


class RosterError(UsherError):
    def __init__(self) -> None:
        super().__init__("Discord is not telling me who is in this server. Try again in a moment.")


class _Sighting(NamedTuple):
    name: str
    at: datetime


class Roster:
    def __init__(self, client: discord.Client, store: Store) -> None:
        self._client, self._store = client, store
        self._confirmed: dict[tuple[int, int], _Sighting] = {}
        """By server id and member id."""

    def is_in(self, guild_id: int) -> bool:
        """A member who has installed Usher can call it in servers that have not."""
        return self._client.get_guild(guild_id) is not None

    async def sharers(self, guild_id: int, among: Collection[int] | None = None) -> dict[int, str]:
        """The names of those who share in the server and are still in it. Nobody else may be shown or counted."""
        async with self._store.reading() as db:
            sharing = set(await members.sharers(db, guild_id))
        return await self.present(guild_id, sorted(sharing if among is None else sharing.intersection(among)))

    async def present(self, guild_id: int, member_ids: Collection[int]) -> dict[int, str]:
        """The names of those who are still in the server. Whoever has left stops sharing there."""
        oldest = utcnow() - TRUSTED_FOR
        sightings = {member_id: self._confirmed.get((guild_id, member_id)) for member_id in member_ids}
        names = {member_id: seen.name for member_id, seen in sightings.items() if seen and seen.at > oldest}
        for batch in as_chunks(sorted(sightings.keys() - names), _IDS_IN_A_LOOKUP):
            names |= await self._look_up(guild_id, batch)
        return {member_id: names[member_id] for member_id in sightings if member_id in names}

    def forget_stale(self) -> None:
        oldest = utcnow() - TRUSTED_FOR
        self._confirmed = {key: seen for key, seen in self._confirmed.items() if seen.at > oldest}

    def forget(self, member_id: int) -> None:
        self._confirmed = {
            (guild, member): seen for (guild, member), seen in self._confirmed.items() if member != member_id
        }

    async def _look_up(self, guild_id: int, member_ids: list[int]) -> dict[int, str]:
        guild = self._client.get_guild(guild_id)
        # Neither an outage nor silence is proof that anyone has left, so their sharing stands.
        if guild is None or guild.unavailable:
            raise RosterError
        try:
            found = await guild.query_members(user_ids=member_ids, limit=_IDS_IN_A_LOOKUP, cache=False)
        except TimeoutError:
            raise RosterError from None
        names = {member.id: member.display_name for member in found}
        for member_id, name in names.items():
            self._confirmed[guild_id, member_id] = _Sighting(name, utcnow())
        if gone := set(member_ids).difference(names):
            async with self._store.writing() as db:
                for member_id in gone:
                    await members.set_sharing(db, member_id, guild_id, False)
        return names
