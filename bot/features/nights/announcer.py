"""Does whatever is due for a night: closing its vote, telling the channel, and keeping its messages up to date.

Any run may be cut short. The night then falls due again, and a run repeats nothing that an earlier one got done.
"""

import logging

import discord
from discord.utils import utcnow

from bot.core.client import UsherBot
from bot.core.context import Context
from bot.features.nights import choosing
from bot.features.nights.attendance import seal_predictions
from bot.features.nights.cards import news_card, night_card, unvoted_card
from bot.features.nights.channel import (
    CANNOT_POST,
    NOBODY,
    PASSING_FAILURES,
    RETRY_AFTER,
    Mentions,
    NightChannel,
    raise_if_temporary,
    stamp_of,
)
from bot.features.nights.club.role import club_mentions
from bot.features.nights.events import sync_event
from bot.features.nights.verdict import verdict_card
from bot.ui import text
from bot.ui.actions import ANYONE
from bot.ui.replies import lock_for
from data.nights import club as club_steps
from data.nights import schedule
from data.store import clubs, nights
from data.store.nights import Announcement, Night
from engine.errors import UsherError
from engine.picks import Film

log = logging.getLogger(__name__)

_UNKNOWN_CHANNEL = 10003
_POSTS_KEPT_TRUE = 10


async def advance_night(bot: UsherBot, night_id: int) -> None:
    """Do what is due, if anything, and redraw. When Discord fails, what was due is tried again later."""
    try:
        async with lock_for(("night", night_id)):
            await _Announcer(bot, await _read(bot, night_id)).run()
    except PASSING_FAILURES as error:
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
        self.channel = NightChannel(bot, night.guild_id, night.channel_id)

    async def post_ballot(self) -> None:
        card = await night_card(self.ctx, self.night)
        try:
            message = await self.channel.send(card, stamp_of(self.night.id))
        except discord.HTTPException as error:
            await self._abandon()
            raise_if_temporary(error)
            raise UsherError(CANNOT_POST) from None
        await self._record_ballot(message)

    async def run(self) -> None:
        async with self.store.writing() as db:
            claimed = await nights.claim(db, self.night.id, utcnow(), utcnow() + RETRY_AFTER)
        # Before any step, to learn whether there is still a ballot and a channel to go on with.
        await self._redraw()
        if not claimed:
            return
        told = await self._announce(maybe_sent=True)
        await self._step()
        if self.night.news:
            told = await self._announce(maybe_sent=False)
            await self._redraw()
        await self._redraw_posts(but=told)
        film = await self._film()
        await sync_event(self.bot, self.night, film)
        async with self.store.writing() as db:
            night = await nights.read(db, self.night.id, hold=True)
            await nights.update(db, night, due_at=schedule.next_due(night, film.minutes if film else None))
        if night.club_date:
            self.bot.dispatch("club_changed", night.guild_id)

    async def _film(self) -> Film | None:
        film_id = self.night.film_id
        return (await self.ctx.film_service.films([film_id]))[film_id] if film_id else None

    async def _minutes(self) -> int | None:
        return film.minutes if (film := await self._film()) else None

    async def _step(self) -> None:
        now = utcnow()
        if schedule.is_missed(self.night, now):
            await self._abandon()
            await self._redraw()
            return
        closing = self.night.stage == "voting" and self.night.closes_at <= now
        winner, minutes = await choosing.winner(self.ctx, self.night) if closing else None, await self._minutes()
        if not closing and schedule.is_nudge_due(self.night, now):
            await choosing.restock(self.ctx, self.night, answers_are_in=True)
        async with self.store.writing() as db:
            night = await nights.read(db, self.night.id, hold=True)
            # The organiser may have moved or cancelled it while the votes were counted.
            if closing and night.stage == "voting" and night.closes_at == self.night.closes_at:
                self.night = await schedule.decide(db, night, winner, now)
            else:
                self.night = await schedule.pass_time(db, night, minutes, now)

    async def _announce(self, *, maybe_sent: bool) -> int | None:
        """Returns the message's id."""
        night, news = self.night, self.night.news
        if news is None:
            return None
        identity = (
            () if news == "opened" else (news, night.news_at, night.starts_at, night.closes_at, *night.posts[-1:])
        )
        stamp = stamp_of(night.id, *identity)
        message = await self._find(stamp) if maybe_sent else None
        if message is None and not schedule.is_stale(night, await self._minutes(), utcnow()):
            message = await self._send(news, stamp)
        if message and news == "ratings" and night.club_date:
            await self._open_thread(message)
        async with self.store.writing() as db:
            latest = await nights.read(db, night.id, hold=True)
            if message and news in ("opened", "ratings"):
                column = "ballot_message_id" if news == "opened" else "verdict_message_id"
                latest = await nights.update(db, latest, **{column: message.id})
            elif message and news != "cancelled":
                latest = await nights.update(db, latest, posts=[*latest.posts, (news, message.id)][-_POSTS_KEPT_TRUE:])
            # The organiser may have caused a newer announcement while this was being sent.
            is_latest_news = latest.news == news and (news == "opened" or latest.news_at == night.news_at)
            self.night = await nights.update(db, latest, news=None) if is_latest_news else latest
        return message.id if message else None

    async def _find(self, stamp: int) -> discord.Message | None:
        return await self.channel.find(stamp, since=self.night.news_at or utcnow())

    async def _send(self, news: Announcement, stamp: int) -> discord.Message | None:
        night, wanted = self.night, await self._mentions(news)
        present = await self.ctx.roster.present(night.guild_id, wanted.member_ids)
        card = await news_card(self.ctx, night, news)
        try:
            return await self.channel.send(card, stamp, Mentions(list(present), wanted.role_id))
        except discord.HTTPException as error:
            raise_if_temporary(error)
            log.warning("Movie night %d goes without an announcement: %s", night.id, error)
            if news == "opened":
                await self._abandon(pausing_club=True)
            return None

    async def _mentions(self, news: Announcement) -> Mentions:
        night = self.night
        async with self.store.reading() as db:
            answered, guests = await nights.answers(db, night.id), await nights.guests(db, night.id)
            notified, voted = await clubs.agreed(db, night.guild_id, "notified"), await nights.votes(db, night.id)
            picker = list(filter(None, [await nights.picker(db, night.id)]))
        club = await club_mentions(self.bot, night.guild_id) if night.club_date else NOBODY
        if news == "turn" or (news == "nudge" and picker):
            return Mentions(picker)
        if news == "nudge":
            done = {*voted, *set(answered).difference(guests)} if night.has_ballot else set(answered)
            return Mentions([member_id for member_id in dict.fromkeys([*notified, *guests]) if member_id not in done])
        if news in ("reminder", "ratings"):
            return Mentions(guests)
        # A result well ahead of the film is no reason to ping its guests: the reminder is still to come.
        named = picker if news == "opened" else guests if news != "result" or night.stage == "reminded" else []
        if news == "result" and night.film_id is None:
            return NOBODY
        return Mentions(list(dict.fromkeys([*named, *club.member_ids])), club.role_id)

    async def _open_thread(self, verdict: discord.Message) -> None:
        """A message can have only one, so a second try does no harm."""
        film, guild = await self._film(), self.bot.get_guild(self.night.guild_id)
        if film and guild and guild.get_thread(verdict.id) is None:
            try:
                await verdict.create_thread(name=f"Spoilers: {text.label(film)}", auto_archive_duration=10080)
            except discord.HTTPException as error:
                raise_if_temporary(error)
                log.warning("Movie night %d goes without its thread: %s", self.night.id, error)

    async def _redraw(self) -> None:
        self.night = await _read(self.bot, self.night.id)
        unrecorded = self.night.ballot_message_id is None and self.night.stage == "voting"
        if unrecorded and (message := await self._find(stamp_of(self.night.id))):
            await self._record_ballot(message)
        night = self.night
        await seal_predictions(self.ctx, night)
        if night.verdict_message_id:
            async with self.store.writing() as db:
                await nights.note_corrections(db, night)
            card = await verdict_card(self.ctx, night)
            await self.channel.edit(night.verdict_message_id, card)
        if night.stage == "voting":
            await self._redraw_posts(only="reopened")
        if night.ballot_message_id:
            # Taking a mention out of the message would also clear it from the unread of those who were told.
            mentions = await self._mentions("opened") if night.club_date and night.stage == "voting" else NOBODY
            refusal = await self.channel.edit(night.ballot_message_id, await night_card(self.ctx, night), mentions)
            # A moderator has until the vote closes to give a permission back.
            shut_out = isinstance(refusal, discord.Forbidden) and utcnow() >= night.closes_at
            ballot_lost = shut_out or isinstance(refusal, discord.NotFound)
            channel_lost = refusal is not None and refusal.code == _UNKNOWN_CHANNEL
        else:
            # It is about to be posted, or else the bot stopped before it could be.
            is_overdue = utcnow() >= (night.news_at or night.closes_at) + RETRY_AFTER
            ballot_lost, channel_lost = is_overdue and night.news != "opened", False
        if (ballot_lost and night.stage == "voting") or (channel_lost and night.stage in schedule.AWAITING_FILM):
            await self._abandon()

    async def _redraw_posts(self, *, but: int | None = None, only: Announcement | None = None) -> None:
        """So that the channel never shows two start times, or buttons for a night that is over."""
        had_result = False
        for news, message_id in reversed(self.night.posts):
            # An earlier result is that of a vote which was then held again.
            is_superseded = news == "result" and (had_result or self.night.stage == "voting")
            had_result |= news == "result"
            if message_id != but and only in (None, news):
                card = unvoted_card(self.night) if is_superseded else await news_card(self.ctx, self.night, news)
                await self.channel.edit(message_id, card)

    async def _record_ballot(self, message: discord.Message) -> None:
        """Redrawing takes the stamp off, so from here on it must count as sent."""
        async with self.store.writing() as db:
            fields = {"news": None} if self.night.news == "opened" else {}
            self.night = await nights.update(db, self.night, ballot_message_id=message.id, **fields)

    async def _abandon(self, *, pausing_club: bool = False) -> None:
        async with self.store.writing() as db:
            if pausing_club and (club := await clubs.read(db, self.night.guild_id, hold=True)):
                await club_steps.pause(db, club, "shut-out", utcnow())
            self.night = await schedule.cancel(db, self.night, utcnow(), quietly=True)
