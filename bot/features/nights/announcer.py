"""Does whatever is due for a night: closing its vote, telling the channel, and keeping its messages up to date.

Any run may be cut short. The night then falls due again, and a run repeats nothing that an earlier one got done.
"""

import asyncio
import logging
import zlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

import aiohttp
import discord
from discord.utils import utcnow

from bot.core.client import UsherBot
from bot.core.context import Context
from bot.features.nights.cards import news_card, night_card
from bot.features.nights.events import sync_event
from bot.features.nights.verdict import verdict_card
from bot.screens.group import tastes_of
from bot.ui.actions import ANYONE
from bot.ui.card import Card
from bot.ui.replies import lock_for
from data.nights import schedule, voting
from data.nights.group import MAX_MEMBERS
from data.store import nights
from data.store.nights import Decider, Night
from engine.errors import UsherError
from engine.picks import Film

log = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=1)
_MOST_MENTIONS = 80
_UNKNOWN_CHANNEL = 10003

_CLOCK_SKEW = timedelta(minutes=1)
_MESSAGES_SEARCHED = 500


async def advance_night(bot: UsherBot, night_id: int) -> None:
    """Do what is due, if anything, and redraw. When Discord fails, what was due is tried again later."""
    try:
        async with lock_for(("night", night_id)):
            await _Announcer(bot, await _read(bot, night_id)).run()
    except (discord.HTTPException, aiohttp.ClientError, OSError, UsherError) as error:
        log.warning("Could not catch up with movie night %d for now: %s", night_id, error)


async def post_ballot(bot: UsherBot, night: Night) -> None:
    """A night whose ballot cannot be posted is cancelled."""
    async with lock_for(("night", night.id)):
        await _Announcer(bot, night).post_ballot()


async def check_ballots(bot: UsherBot, guild_id: int, channel_id: int) -> None:
    """End any vote in the channel whose message has been deleted, so that it does not block a new one."""
    async with bot.services.store.reading() as db:
        current = await nights.under_way(db, guild_id)
    for night in current:
        if night.stage == "voting" and night.channel_id == channel_id:
            await advance_night(bot, night.id)


async def _read(bot: UsherBot, night_id: int) -> Night:
    async with bot.services.store.reading() as db:
        return await nights.read(db, night_id)


class _Announcer:
    def __init__(self, bot: UsherBot, night: Night) -> None:
        self.bot, self.night, self.store = bot, night, bot.services.store
        self.ctx: Context = bot.services.context(ANYONE, night.guild_id, private=False)
        self.channel = NightChannel(bot, night)

    async def post_ballot(self) -> None:
        card = await night_card(self.ctx, self.night)
        try:
            message = await self.channel.send(card, stamp_of(self.night.id))
        except discord.HTTPException as error:
            await self._abandon()
            raise_if_temporary(error)
            raise UsherError(
                "I cannot post in the channel for movie nights, so nothing was started. "
                "A moderator can let me view it and send messages there, or choose another in /settings."
            ) from None
        await self._record_ballot(message)

    async def run(self) -> None:
        async with self.store.writing() as db:
            claimed = await nights.claim(db, self.night.id, utcnow(), utcnow() + RETRY_AFTER)
        # Before any step, to learn whether there is still a ballot and a channel to go on with.
        await self._redraw()
        if not claimed:
            return
        await self._announce(maybe_sent=True)
        await self._step()
        if self.night.news:
            await self._announce(maybe_sent=False)
            await self._redraw()
        film = await self._film()
        await sync_event(self.bot, self.night, film)
        async with self.store.writing() as db:
            night = await nights.read(db, self.night.id, hold=True)
            await nights.update(db, night, due_at=schedule.next_due(night, film.minutes if film else None))

    async def _film(self) -> Film | None:
        film_id = self.night.film_id
        return (await self.ctx.film_service.films([film_id]))[film_id] if film_id else None

    async def _step(self) -> None:
        now, film = utcnow(), await self._film()
        closing = self.night.stage == "voting" and self.night.closes_at <= now
        winner = await self._winner() if closing else None
        async with self.store.writing() as db:
            night = await nights.read(db, self.night.id, hold=True)
            # The organiser may have moved or cancelled it while the votes were counted.
            if closing and night.stage == "voting" and night.closes_at == self.night.closes_at:
                self.night = await schedule.decide(db, night, winner, now)
            else:
                self.night = await schedule.pass_time(db, night, film.minutes if film else None, now)

    async def _winner(self) -> tuple[int, Decider] | None:
        # Holding the night waits for any vote that was cast in time and is still being saved.
        async with self.store.writing() as db:
            await nights.read(db, self.night.id, hold=True)
            tied = voting.leaders(await nights.ballot(db, self.night.id))
            taking_part = await voting.taking_part(db, self.night)
        if len(tied) < 2:
            return (tied[0], "votes") if tied else None
        sharers = list(await self.ctx.roster.sharers(self.night.guild_id, taking_part))[:MAX_MEMBERS]
        tastes = [taste.ratings for taste in (await tastes_of(self.ctx, sharers)).values()]
        return await asyncio.to_thread(voting.break_tie, self.ctx.film_service.model, tied, tastes)

    async def _announce(self, *, maybe_sent: bool) -> None:
        night = self.night
        if night.news is None:
            return
        stamp = stamp_of(night.id, night.news, night.news_at, night.starts_at, night.closes_at)
        message = (await self._find(stamp) if maybe_sent else None) or await self._send(stamp)
        async with self.store.writing() as db:
            latest = await nights.read(db, night.id, hold=True)
            if message and night.news == "ratings":
                latest = await nights.update(db, latest, verdict_message_id=message.id)
            # The organiser may have caused a newer announcement while this was being sent.
            is_latest_news = (latest.news, latest.news_at) == (night.news, night.news_at)
            self.night = await nights.update(db, latest, news=None) if is_latest_news else latest

    async def _find(self, stamp: int) -> discord.Message | None:
        return await self.channel.find(stamp, since=self.night.news_at or utcnow())

    async def _send(self, stamp: int) -> discord.Message | None:
        night = self.night
        async with self.store.reading() as db:
            guests = await nights.guests(db, night.id)
        # A result well ahead of the film is no reason to ping anyone: the reminder is still to come.
        urgent = night.news != "result" or night.stage == "reminded"
        mentioned = list(await self.ctx.roster.present(night.guild_id, guests if urgent else []))[:_MOST_MENTIONS]
        card = await news_card(self.ctx, night, mentioned)
        try:
            return await self.channel.send(card, stamp, mentioned)
        except discord.HTTPException as error:
            raise_if_temporary(error)
            log.warning("Movie night %d goes without an announcement: %s", night.id, error)
            return None

    async def _redraw(self) -> None:
        self.night = await _read(self.bot, self.night.id)
        unrecorded = self.night.ballot_message_id is None and self.night.stage == "voting"
        if unrecorded and (message := await self._find(stamp_of(self.night.id))):
            await self._record_ballot(message)
        night = self.night
        if night.verdict_message_id:
            await self.channel.edit(night.verdict_message_id, await verdict_card(self.ctx, night))
        if night.ballot_message_id:
            refusal = await self.channel.edit(night.ballot_message_id, await night_card(self.ctx, night))
            # A moderator has until the vote closes to give a permission back.
            shut_out = isinstance(refusal, discord.Forbidden) and utcnow() >= night.closes_at
            ballot_lost = shut_out or isinstance(refusal, discord.NotFound)
            channel_lost = refusal is not None and refusal.code == _UNKNOWN_CHANNEL
        else:
            # It is about to be posted, or else the bot stopped before it could be.
            ballot_lost, channel_lost = utcnow() >= (night.news_at or night.closes_at) + RETRY_AFTER, False
        if (ballot_lost and night.stage == "voting") or (channel_lost and night.stage in schedule.AWAITING_FILM):
            await self._abandon()

    async def _record_ballot(self, message: discord.Message) -> None:
        async with self.store.writing() as db:
            self.night = await nights.update(db, self.night, ballot_message_id=message.id)

    async def _abandon(self) -> None:
        async with self.store.writing() as db:
            self.night = await schedule.cancel(db, self.night, utcnow(), quietly=True)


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
