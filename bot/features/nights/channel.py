"""Sending to a channel exactly once, although any run may be cut short between sending and recording that."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

import aiohttp
import discord

from bot.ui.card import Card
from data.store.nights import Night
from engine.errors import UsherError

RETRY_AFTER = timedelta(minutes=1)
PASSING_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError, UsherError)
"""What a timer logs, and tries again after."""
CANNOT_POST = (
    "I cannot post in the channel for movie nights, so nothing was started. "
    "A moderator can let me view it and send messages there, or choose another in /settings."
)

_CLOCK_SKEW = timedelta(minutes=1)
_MESSAGES_SEARCHED = 500
_MOST_MENTIONS = 80
_MENTION_LENGTH = 24


@dataclass(frozen=True)
class Mentions:
    member_ids: Sequence[int] = ()
    role_id: int | None = None

    def within(self, characters: int) -> "Mentions":
        return Mentions(self.member_ids[: max(0, min(_MOST_MENTIONS, characters // _MENTION_LENGTH - 1))], self.role_id)

    def __str__(self) -> str:
        return " ".join(
            [*([f"<@&{self.role_id}>"] if self.role_id else []), *(f"<@{each}>" for each in self.member_ids)]
        )


NOBODY = Mentions()


def stamp_of(*identity: object) -> int:
    """A 31-bit id for a message's frame, far above those that a card's other parts get."""
    return zlib.crc32(" ".join(map(str, identity)).encode()) >> 2 | 1 << 30


def raise_if_temporary(error: discord.HTTPException) -> None:
    """Any other refusal would be the same on the next try."""
    if error.status >= 500 or error.status == 429:
        raise error


def ballot_link(night: Night) -> str:
    return f"https://discord.com/channels/{night.guild_id}/{night.channel_id}/{night.ballot_message_id}"


class NightChannel:
    def __init__(self, client: discord.Client, guild_id: int, channel_id: int) -> None:
        self._client = client
        self._channel = client.get_partial_messageable(channel_id, guild_id=guild_id)

    async def send(self, card: Card, stamp: int, mentions: Mentions = NOBODY) -> discord.Message:
        """The stamp is also the nonce, so Discord drops the copy if discord.py has to repeat the request."""
        mentions = mentions.within(card.room)
        users, roles = list(map(discord.Object, mentions.member_ids)), [discord.Object(mentions.role_id or 0)]
        pings = discord.AllowedMentions(users=users, roles=roles if mentions.role_id else False, everyone=False)
        sending = card.after_opening(str(mentions)).stamped(stamp).sending()
        return await self._channel.send(**sending, allowed_mentions=pings, nonce=stamp)

    async def edit(self, message_id: int, card: Card, mentions: Mentions = NOBODY) -> discord.HTTPException | None:
        """It pings nobody. Returns Discord's refusal, unless it is temporary."""
        try:
            editing = card.after_opening(str(mentions.within(card.room))).editing()
            await self._channel.get_partial_message(message_id).edit(**editing)
        except discord.HTTPException as error:
            raise_if_temporary(error)
            return error
        return None

    async def find(self, stamp: int, since: datetime) -> discord.Message | None:
        """The message, if a run that was cut short got as far as sending it."""
        with suppress(discord.Forbidden, discord.NotFound):
            async for message in self._channel.history(after=since - _CLOCK_SKEW, limit=_MESSAGES_SEARCHED):
                frames = (part for part in message.components if isinstance(part, discord.Container))
                if message.author == self._client.user and any(frame.id == stamp for frame in frames):
                    return message
        return None
