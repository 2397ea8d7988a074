"""Does whatever is due for a club: opening its next round, pausing it, and its own posts.

As with a night, a step commits together with what the channel must be told, and any run may be cut short.
"""

import logging
from datetime import date

import discord
from discord.utils import utcnow

from bot.core.client import UsherBot
from bot.core.context import Context
from bot.features.nights import choosing
from bot.features.nights.channel import PASSING_FAILURES, RETRY_AFTER, NightChannel, raise_if_temporary, stamp_of
from bot.features.nights.club.card import PAUSES, club_card, resume_button
from bot.features.nights.club.digest import digest_card
from bot.ui.actions import ANYONE
from bot.ui.card import Card
from bot.ui.replies import lock_for
from data.members.listing import PAGE_SIZE
from data.nights import club as steps
from data.nights import voting
from data.store import clubs, nights
from data.store.clubs import Club
from engine.picks import Filters

log = logging.getLogger(__name__)


async def advance_club(bot: UsherBot, guild_id: int) -> None:
    """Do what is due, if anything, and redraw the club's card. When Discord fails, it is tried again later."""
    try:
        async with lock_for(("club", guild_id)):
            await _run(bot, bot.services.context(ANYONE, guild_id, private=False))
    except steps.NoClubError:
        pass  # it has ended, and its last round goes on alone
    except PASSING_FAILURES as error:
        log.warning("Could not catch up with a film club for now: %s", error)


async def _read(ctx: Context) -> Club:
    async with ctx.store.reading() as db:
        return await steps.existing(db, ctx.server_id)


async def _run(bot: UsherBot, ctx: Context) -> None:
    async with ctx.store.writing() as db:
        claimed = await clubs.claim(db, ctx.server_id, utcnow(), utcnow() + RETRY_AFTER)
    if claimed:
        await _announce(bot, ctx)
        await _step(bot, ctx, await _read(ctx))
        await _announce(bot, ctx)
    club = await _read(ctx)
    if club.message_id:
        await NightChannel(bot, club.guild_id, club.channel_id).edit(club.message_id, await club_card(ctx, club))
    if claimed:
        async with ctx.store.writing() as db:
            club = await steps.existing(db, ctx.server_id, hold=True)
            await clubs.update(db, club, due_at=steps.next_due(club, utcnow()))


async def _step(bot: UsherBot, ctx: Context, club: Club) -> None:
    if club.paused:
        return
    day, opens_at = steps.next_round(club, utcnow())
    if opens_at <= utcnow():
        async with ctx.store.writing() as db:
            club = await steps.existing(db, club.guild_id, hold=True)
            if await steps.is_unanswered(db, club):
                await steps.pause(db, club, "unanswered", utcnow())
                return
        await open_round(bot, ctx, club, day)
    if club.digest_at and club.digest_at <= utcnow():
        async with ctx.store.writing() as db:
            await steps.queue_digest(db, await steps.existing(db, club.guild_id, hold=True), utcnow())


async def open_round(bot: UsherBot, ctx: Context, club: Club, day: date) -> None:
    """Unless the club has changed while its ballot was being put together. The timer then comes back to it."""
    channel_id = await club_channel(ctx, club)
    filters, stock, pickers = Filters(about=steps.calendar_of(club).theme_on(day)), choosing.Stock([], []), []
    if club.method in ("vote", "ranked"):
        stock = await choosing.stock(ctx, await choosing.club_audience(ctx), filters, PAGE_SIZE)
    elif club.method == "turns":
        pickers = await choosing.turn_order(ctx, club.organiser_id)
    async with ctx.store.writing(alone=True) as db:
        latest = await steps.existing(db, club.guild_id, hold=True)
        if (latest.calendar, latest.method, latest.paused) != (club.calendar, club.method, None):
            return
        night = await steps.open_round(db, latest, day, channel_id, utcnow())
        await voting.fill_ballot(db, night, stock.nominated, stock.picks)
        if pickers:
            await nights.set_turn(db, night.id, pickers[0])
    bot.dispatch("night_changed", night.id)


async def club_channel(ctx: Context, club: Club) -> int:
    return (await ctx.server_settings()).night_channel_id or club.channel_id


async def _announce(bot: UsherBot, ctx: Context) -> None:
    if (club := await _read(ctx)).news is None:
        return
    channel = NightChannel(
        bot, club.guild_id, club.channel_id if club.news == "card" else await club_channel(ctx, club)
    )
    stamp = stamp_of("club", club.guild_id, club.news, club.news_at)
    message = await channel.find(stamp, since=club.news_at or utcnow())
    if message is None and (card := await _news_card(ctx, club)):
        try:
            message = await channel.send(card, stamp)
        except discord.HTTPException as error:
            raise_if_temporary(error)
            log.warning("A film club goes without an announcement: %s", error)
    async with ctx.store.writing() as db:
        latest = await steps.existing(db, club.guild_id, hold=True)
        if (latest.news, latest.news_at) == (club.news, club.news_at):
            recorded = {"message_id": message.id} if message and club.news == "card" else {}
            await clubs.update(db, latest, news=None, **recorded)


async def _news_card(ctx: Context, club: Club) -> Card | None:
    if club.news == "paused":
        return Card().text("### The club has paused itself", PAUSES["unanswered"]).buttons(resume_button())
    return await (club_card if club.news == "card" else _digest)(ctx, club)


async def _digest(ctx: Context, club: Club) -> Card | None:
    return await digest_card(ctx) if club.digest_at else None
