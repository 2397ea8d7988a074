"""Who is still in a server. Without the members intent Discord reports nobody leaving, so the bot has to ask.

A shard's gateway takes 110 messages a minute, and discord.py makes any more wait for the next minute. So look-ups are
counted here and never reach that limit. As it nears, a few members are asked about over HTTP, and for more than a few
a recent answer will do.
"""

import asyncio
import copy
from collections import defaultdict, deque
from collections.abc import Awaitable, Collection
from time import monotonic
from typing import NamedTuple, Self
from weakref import WeakValueDictionary

import aiohttp
import discord
from discord.utils import as_chunks

from data.store import members
from data.store.database import Store
from engine.errors import UsherError

LOOKUPS_A_MINUTE = 100
RESERVE = 50
"""The last look-ups of a minute are kept for what is too much to ask over HTTP."""

_MINUTE = 60
_STANDS_NEAR_THE_LIMIT = 10
_COUNTED_FOR = 5 * _MINUTE
_IDS_IN_A_LOOKUP = 99  # and the bot's own makes Discord's 100
_FEW = 5
_MOST_ASKED_SINGLY = 25
_SECONDS_TO_ANSWER = 5
_UNKNOWN_MEMBER = 10007
_NO_ANSWER = (OSError, aiohttp.ClientError, discord.HTTPException, discord.ConnectionClosed)


class RosterError(UsherError):
    def __init__(self) -> None:
        super().__init__("Discord is not telling me who is in this server. Try again in a moment.")


class _CachedName(NamedTuple):
    name: str
    at: float


class Roster:
    def __init__(self, client: discord.Client, store: Store) -> None:
        self._client, self._store = client, store
        self._recent: dict[tuple[int, int], _CachedName] = {}
        """By server id and member id. All requests share it."""
        self._confirmed: dict[tuple[int, int], str | None] = {}
        """What this request has been told: a name, or None for someone who has left."""
        self._sent: dict[int, deque[float]] = defaultdict(deque)
        """When each shard made its latest look-ups."""
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def for_request(self) -> Self:
        """A request asks about each member once, however many of its steps need the answer."""
        roster = copy.copy(self)
        roster._confirmed = {}
        return roster

    def note_sender(self, member: discord.Member) -> None:
        """A request from a server proves that its sender is there."""
        if self.is_in(member.guild.id):
            self._confirmed[member.guild.id, member.id] = member.display_name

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

        Where members are `only_counted` and not named, and are many or the limit is near, an answer from the last five
        minutes will do.
        """
        if unasked := [each for each in member_ids if (guild_id, each) not in self._confirmed]:
            guild = self._client.get_guild(guild_id)
            # Neither an outage nor silence is proof that anyone has left, so their sharing stands.
            if guild is None or guild.unavailable:
                raise RosterError
            is_many = only_counted and len(member_ids) > _IDS_IN_A_LOOKUP
            recent = await self._confirm(guild, unasked, is_many or (only_counted and self._is_near_limit(guild)))
        else:
            recent = {}
        return {each: name for each in member_ids if (name := self._confirmed.get((guild_id, each), recent.get(each)))}

    def forget_stale(self) -> None:
        oldest = monotonic() - _COUNTED_FOR
        for key in [key for key, seen in self._recent.items() if seen.at <= oldest]:
            del self._recent[key]

    def forget(self, member_id: int) -> None:
        for key in [key for key in self._recent if key[1] == member_id]:
            del self._recent[key]

    async def _confirm(self, guild: discord.Guild, member_ids: list[int], may_be_old: bool) -> dict[int, str]:
        """Returns the names of those for whom an earlier answer stands, and asks about the rest."""
        if not may_be_old and (len(member_ids) <= _FEW or not self._is_near_limit(guild, len(member_ids))):
            await self._look_up(guild, member_ids)
            return {}
        # In turn, so that requests which come together share the first one's answer.
        async with self._turns.setdefault(guild.id, asyncio.Lock()):
            is_spent = self._lookups_left(guild) * _IDS_IN_A_LOOKUP < len(member_ids)
            oldest = monotonic() - (_COUNTED_FOR if may_be_old else _MINUTE if is_spent else _STANDS_NEAR_THE_LIMIT)
            sightings = ((each, self._recent.get((guild.id, each))) for each in member_ids)
            recent = {each: seen for each, seen in sightings if seen and seen.at > oldest}
            await self._look_up(guild, [each for each in member_ids if each not in recent])
        names = {each: seen.name for each, seen in recent.items()}
        if not may_be_old:
            self._confirmed |= {(guild.id, each): name for each, name in names.items()}
        return names

    def _lookups_left(self, guild: discord.Guild) -> int:
        sent, oldest = self._sent[guild.shard_id], monotonic() - _MINUTE
        while sent and sent[0] < oldest:
            sent.popleft()
        return 0 if self._client.is_ws_ratelimited() else LOOKUPS_A_MINUTE - len(sent)

    def _is_near_limit(self, guild: discord.Guild, asking_about: int = 1) -> bool:
        return (self._lookups_left(guild) - RESERVE) * _IDS_IN_A_LOOKUP < asking_about

    async def _look_up(self, guild: discord.Guild, member_ids: list[int]) -> None:
        spare = 0 if len(member_ids) <= _FEW and self._is_near_limit(guild) else self._lookups_left(guild)
        batches = list(as_chunks(member_ids, _IDS_IN_A_LOOKUP))[:spare]
        self._sent[guild.shard_id].extend([monotonic()] * len(batches))
        asking: list[Awaitable[None]] = [self._ask_gateway(guild, batch) for batch in batches]
        if len(rest := member_ids[spare * _IDS_IN_A_LOOKUP :]) <= _MOST_ASKED_SINGLY:
            asking += [self._ask_singly(guild, member_id) for member_id in rest]
        # Whatever is learnt is kept, so that a second try has less to ask.
        outcomes = await asyncio.gather(
            *(asyncio.wait_for(each, _SECONDS_TO_ANSWER) for each in asking), return_exceptions=True
        )
        if gone := [each for each in member_ids if self._confirmed.get((guild.id, each), "") is None]:
            async with self._store.writing() as db:
                for member_id in gone:
                    await members.set_sharing(db, member_id, guild.id, False)
        for outcome in outcomes:
            if outcome and not isinstance(outcome, _NO_ANSWER):
                raise outcome
        if any((guild.id, each) not in self._confirmed for each in member_ids):
            raise RosterError

    async def _ask_gateway(self, guild: discord.Guild, member_ids: list[int]) -> None:
        """On a reconnect, discord.py ends a look-up with an empty list. A true answer always has the bot itself."""
        assert self._client.user is not None, "known once logged in"
        own_id = self._client.user.id
        found = await guild.query_members(user_ids=[*member_ids, own_id], limit=_IDS_IN_A_LOOKUP + 1, cache=False)
        if own_id in (names := {member.id: member.display_name for member in found}):
            for member_id in member_ids:
                self._note(guild.id, member_id, names.get(member_id))

    async def _ask_singly(self, guild: discord.Guild, member_id: int) -> None:
        try:
            self._note(guild.id, member_id, (await guild.fetch_member(member_id)).display_name)
        except discord.NotFound as error:
            if error.code == _UNKNOWN_MEMBER:
                self._note(guild.id, member_id, None)

    def _note(self, guild_id: int, member_id: int, name: str | None) -> None:
        self._confirmed[guild_id, member_id] = name
        if name is None:
            self._recent.pop((guild_id, member_id), None)
        else:
            self._recent[guild_id, member_id] = _CachedName(name, monotonic())
