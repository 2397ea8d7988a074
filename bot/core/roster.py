"""Who is still in a server. Without the members intent Discord reports nobody leaving, so the bot has to ask."""

import asyncio
import copy
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple, Self

import aiohttp
import discord
from discord.utils import as_chunks, utcnow

from data.store import members
from data.store.database import Store
from engine.errors import UsherError

_COUNTED_FOR = timedelta(minutes=5)
_IDS_IN_A_LOOKUP = 99  # and the bot's own makes Discord's 100
_MOST_ASKED_SINGLY = 25
_SECONDS_TO_ASK_SINGLY = 10
_UNKNOWN_MEMBER = 10007
_NO_ANSWER = (OSError, aiohttp.ClientError, discord.HTTPException, discord.ConnectionClosed)


class RosterError(UsherError):
    def __init__(self) -> None:
        super().__init__("Discord is not telling me who is in this server. Try again in a moment.")


class _CachedName(NamedTuple):
    name: str
    at: datetime


class Roster:
    def __init__(self, client: discord.Client, store: Store) -> None:
        self._client, self._store = client, store
        self._recent: dict[tuple[int, int], _CachedName] = {}
        """By server id and member id. All requests share it."""
        self._confirmed: dict[tuple[int, int], str | None] = {}
        """What this request has been told: a name, or None for someone who has left."""

    def for_request(self) -> Self:
        """A request asks about each member once, however many of its steps need the answer."""
        roster = copy.copy(self)
        roster._confirmed = {}
        return roster

    def is_in(self, guild_id: int) -> bool:
        """A member who has installed Usher can call it in servers that have not."""
        return self._client.get_guild(guild_id) is not None

    async def sharers(
        self, guild_id: int, among: Collection[int] | None = None, *, only_counted: bool = False
    ) -> dict[int, str]:
        """The names of those who share in the server and are still in it. Nobody else may be shown or counted."""
        async with self._store.reading() as db:
            sharing = set(await members.sharers(db, guild_id))
        member_ids = sorted(sharing if among is None else sharing.intersection(among))
        return await self.present(guild_id, member_ids, only_counted=only_counted)

    async def present(
        self, guild_id: int, member_ids: Collection[int], *, only_counted: bool = False
    ) -> dict[int, str]:
        """The names of those who are still in the server. Whoever has left stops sharing there.

        A shard may make about 100 look-ups a minute. So where members are `only_counted` and not named, and are many
        or the shard is busy, an answer from the last five minutes will do.
        """
        names: dict[int, str | None] = {}
        if only_counted and (len(member_ids) > _IDS_IN_A_LOOKUP or self._client.is_ws_ratelimited()):
            oldest = utcnow() - _COUNTED_FOR
            sightings = ((member_id, self._recent.get((guild_id, member_id))) for member_id in member_ids)
            names = {member_id: seen.name for member_id, seen in sightings if seen and seen.at > oldest}
        unasked = [each for each in member_ids if each not in names and (guild_id, each) not in self._confirmed]
        for batch in as_chunks(unasked, _IDS_IN_A_LOOKUP):
            await self._look_up(guild_id, batch)
        return {each: name for each in member_ids if (name := self._confirmed.get((guild_id, each), names.get(each)))}

    def forget_stale(self) -> None:
        oldest = utcnow() - _COUNTED_FOR
        for key in [key for key, seen in self._recent.items() if seen.at <= oldest]:
            del self._recent[key]

    def forget(self, member_id: int) -> None:
        for key in [key for key in self._recent if key[1] == member_id]:
            del self._recent[key]

    async def _look_up(self, guild_id: int, member_ids: list[int]) -> None:
        guild = self._client.get_guild(guild_id)
        # Neither an outage nor silence is proof that anyone has left, so their sharing stands.
        if guild is None or guild.unavailable:
            raise RosterError
        singly = self._client.is_ws_ratelimited() and len(member_ids) <= _MOST_ASKED_SINGLY
        try:
            found = await (self._ask_singly if singly else self._ask_gateway)(guild, member_ids)
        except _NO_ANSWER:
            raise RosterError from None
        names = {member.id: member.display_name for member in found}
        for member_id in member_ids:
            name = self._confirmed[guild_id, member_id] = names.get(member_id)
            if name is None:
                self._recent.pop((guild_id, member_id), None)
            else:
                self._recent[guild_id, member_id] = _CachedName(name, utcnow())
        if gone := set(member_ids).difference(names):
            async with self._store.writing() as db:
                for member_id in gone:
                    await members.set_sharing(db, member_id, guild_id, False)

    async def _ask_gateway(self, guild: discord.Guild, member_ids: list[int]) -> list[discord.Member]:
        """On a reconnect, discord.py ends a look-up with an empty list. A true answer always has the bot itself."""
        assert self._client.user is not None, "known once logged in"
        own_id = self._client.user.id
        found = await guild.query_members(user_ids=[*member_ids, own_id], limit=_IDS_IN_A_LOOKUP + 1, cache=False)
        if all(member.id != own_id for member in found):
            raise RosterError
        return found

    async def _ask_singly(self, guild: discord.Guild, member_ids: list[int]) -> list[discord.Member]:
        """Over HTTP, while the gateway would keep us waiting for up to a minute."""
        found = []
        async with asyncio.timeout(_SECONDS_TO_ASK_SINGLY):
            for member_id in member_ids:
                try:
                    found.append(await guild.fetch_member(member_id))
                except discord.NotFound as error:
                    if error.code != _UNKNOWN_MEMBER:
                        raise
        return found
