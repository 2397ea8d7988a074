"""A night's channel: sending and editing its messages, and finding one again by its stamp."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

import discord

from bot.ui.card import Card
from data.store.nights import Night

_CLOCK_SKEW = timedelta(minutes=1)
_MESSAGES_SEARCHED = 500


def stamp_of(*identity: object) -> int:
    """A 31-bit id for a message's frame, far above those that a card's other parts get."""
    return zlib.crc32(" ".join(map(str, identity)).encode()) >> 2 | 1 << 30


def raise_if_temporary(error: discord.HTTPException) -> None:
    """Any other refusal would be the same on the next try."""
    if error.status >= 500 or error.status == 429:
        raise error


class NightChannel:
    def __init__(self, client: discord.Client, night: Night) -> None:
        self._client = client
        self._channel = client.get_partial_messageable(night.channel_id, guild_id=night.guild_id)

    async def send(self, card: Card, stamp: int, pinged: Sequence[int] = ()) -> discord.Message:
        """The stamp is also the nonce, so Discord drops the copy if discord.py has to repeat the request."""
        pings = discord.AllowedMentions(users=list(map(discord.Object, pinged)), everyone=False, roles=False)
        return await self._channel.send(**card.stamped(stamp).sending(), allowed_mentions=pings, nonce=stamp)

    async def edit(self, message_id: int, card: Card) -> discord.HTTPException | None:
        """Returns Discord's refusal, unless it is temporary."""
        try:
            await self._channel.get_partial_message(message_id).edit(**card.editing())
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
