"""Usher's part in choosing a night's film: stocking the ballot, naming the picker, and deciding at the close."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from discord.utils import utcnow

from bot.core.context import Context
from data.members.listing import PAGE_SIZE
from data.nights import audience, queue, voting
from data.nights.audience import Audience
from data.nights.group import MAX_MEMBERS
from data.store import clubs, nights
from data.store.clubs import Queued
from data.store.nights import Answer, Decider, Method, Night
from engine.picks import Filters

_FEWEST_REGULARS = 3
_FRESH_PICKS = 2
"""So many of Usher's places on a ballot go to new films, however many of its earlier picks wait in the queue."""


async def audience_of(ctx: Context, among: Collection[int] | None, answers: dict[int, Answer]) -> Audience:
    """Those of the members, or of the whole server, who share here."""
    sharers = list(await ctx.roster.sharers(ctx.server_id, among, only_counted=True))[:MAX_MEMBERS]
    async with ctx.store.reading() as db:
        return await Audience.of(db, ctx.server_id, sharers, answers)


async def club_audience(ctx: Context, answers: dict[int, Answer] | None = None) -> Audience:
    """The regulars or, until there are a few, everyone who shares."""
    async with ctx.store.reading() as db:
        regulars = (await audience.regulars(db, ctx.server_id, utcnow())).union(answers or ())
    has_enough = len(await ctx.roster.sharers(ctx.server_id, regulars, only_counted=True)) >= _FEWEST_REGULARS
    return await audience_of(ctx, regulars if has_enough else None, answers or {})


async def _those_coming(ctx: Context, night: Night) -> Audience:
    async with ctx.store.reading() as db:
        taking_part, answers = await audience.taking_part(db, night), await nights.answers(db, night.id)
    return await audience_of(ctx, taking_part, answers)


async def night_audience(ctx: Context, night: Night, *, answers_are_in: bool) -> Audience:
    """Early on, those who have yet to answer count too."""
    if answers_are_in and (coming := await _those_coming(ctx, night)).weights:
        return coming
    async with ctx.store.reading() as db:
        answers = await nights.answers(db, night.id)
    return await (club_audience(ctx, answers) if night.club_date else audience_of(ctx, None, answers))


async def waiting_for(ctx: Context, filters: Filters, absent: Collection[int] = ()) -> list[Queued]:
    """The queue's films that fit, without those of members who cannot come or have left the server."""
    async with ctx.store.reading() as db:
        waiting = await clubs.queue(db, ctx.server_id, utcnow())
    nominators = {entry.member_id for entry in waiting if entry.member_id}.difference(absent)
    present = {None, *await ctx.roster.present(ctx.server_id, sorted(nominators), only_counted=True)}
    film_ids = [entry.film_id for entry in waiting]
    fitting = await asyncio.to_thread(audience.fitting, ctx.film_service.model, film_ids, filters)
    return [entry for entry in waiting if entry.film_id in fitting and entry.member_id in present]


@dataclass(frozen=True)
class Stock:
    """What a ballot starts with."""

    nominated: list[Queued]
    picks: list[int]


async def nominations(ctx: Context, waiting: Sequence[Queued]) -> list[Queued]:
    async with ctx.store.reading() as db:
        return queue.one_each(waiting, await nights.last_turns(db, ctx.server_id))[: voting.MAX_CANDIDATES]


async def stock(ctx: Context, viewers: Audience, filters: Filters, picks: int) -> Stock:
    waiting = await waiting_for(ctx, filters)
    nominated = await nominations(ctx, waiting)
    room = min(picks, voting.ROOM_FOR_PICKS - len(nominated))
    return Stock(nominated, await _picks(ctx, viewers, filters, room, waiting, [entry.film_id for entry in nominated]))


async def _picks(
    ctx: Context, viewers: Audience, filters: Filters, n: int, waiting: Sequence[Queued], beside: Sequence[int]
) -> list[int]:
    async with ctx.store.reading() as db:
        past = await nights.chosen_films(db, ctx.server_id)
    model, nobodys = ctx.film_service.model, [entry.film_id for entry in waiting if not entry.is_someones]

    def choose() -> list[int]:
        again = viewers.picks(model, n - _FRESH_PICKS, filters, past, beside=beside, among=nobodys) if nobodys else []
        left_out = past.union(entry.film_id for entry in waiting)
        return again + viewers.picks(model, n - len(again), filters, left_out, beside=[*beside, *again])

    return await asyncio.to_thread(choose)


async def restock(ctx: Context, night: Night, *, answers_are_in: bool = False, afresh: bool = False) -> None:
    """Choose Usher's picks again, as far as nobody has voted for them. `afresh` does the same to nominations."""
    if not (night.has_ballot and voting.is_open(night, utcnow())) or night.group_id:
        return
    async with ctx.store.reading() as db:
        ballot, unbacked = await nights.ballot(db, night.id), await voting.unbacked(db, night.id)
        someones = {entry.film_id for entry in await clubs.queue(db, night.guild_id, utcnow()) if entry.is_someones}
    someones |= {each.film_id for each in ballot if each.nominated_by}
    waiting = await waiting_for(ctx, night.filters)
    wanted = {entry.film_id for entry in waiting} if afresh else someones
    going = {each.film_id for each in unbacked if each.film_id not in wanted & someones}
    staying = [each for each in ballot if each.film_id not in going]
    nominated, n = [], len(going)
    if afresh:
        served, listed = {each.nominated_by for each in staying} - {None}, {each.film_id for each in staying}
        offered = await nominations(ctx, waiting)
        nominated = [entry for entry in offered if entry.member_id not in served and entry.film_id not in listed]
        n = min(PAGE_SIZE, voting.ROOM_FOR_PICKS - len(staying) - len(nominated))
    viewers = await night_audience(ctx, night, answers_are_in=answers_are_in)
    beside = [each.film_id for each in staying] + [entry.film_id for entry in nominated]
    picks = await _picks(ctx, viewers, night.filters, n, waiting, beside)
    async with ctx.store.writing() as db:
        if voting.is_open(night := await nights.read(db, night.id, hold=True), utcnow()):
            for candidate in await voting.unbacked(db, night.id):
                if candidate.film_id in going.difference(picks):
                    await nights.remove_candidate(db, night.id, candidate.film_id)
            await voting.fill_ballot(db, night, nominated, picks, room=max(len(ballot), voting.ROOM_FOR_PICKS))


async def turn_order(ctx: Context, organiser_id: int | None, night: Night | None = None) -> list[int]:
    """Who is still to have a turn at this night, the next one first."""
    async with ctx.store.reading() as db:
        regulars, waiting = (
            await audience.regulars(db, ctx.server_id, utcnow()),
            await clubs.queue(db, ctx.server_id, utcnow()),
        )
        last_turns = await nights.last_turns(db, ctx.server_id)
        out = {*await nights.turns(db, night.id), *await nights.absent(db, night.id)} if night else set()
    if len(regulars) < _FEWEST_REGULARS:
        regulars |= {*await ctx.roster.sharers(ctx.server_id, only_counted=True), *filter(None, [organiser_id])}
    return queue.turn_order(await ctx.roster.present(ctx.server_id, sorted(regulars - out)), last_turns, waiting)


async def change_method(ctx: Context, night: Night, method: Method) -> bool:
    """Of a round that is still being chosen for. Returns False if it has votes, which must not be lost."""
    pickers = await turn_order(ctx, night.organiser_id, night) if method == "turns" else []
    async with ctx.store.writing() as db:
        night = await nights.read(db, night.id, hold=True)
        if await nights.votes(db, night.id):
            return False
        night = await voting.change_method(db, night, method, next(iter(pickers), None), utcnow())
    await restock(ctx, night, afresh=True)
    return True


async def winner(ctx: Context, night: Night) -> tuple[int, Decider] | None:
    if not night.has_ballot:
        return await _ushers_choice(ctx, night)
    # Holding the night waits for any vote that was cast in time and is still being saved.
    async with ctx.store.writing() as db:
        await nights.read(db, night.id, hold=True)
        tied = (await voting.count(db, night)).leaders
    if len(tied) < 2:
        return (tied[0], "votes") if tied else None
    return await asyncio.to_thread((await _those_coming(ctx, night)).break_tie, ctx.film_service.model, tied)


async def _ushers_choice(ctx: Context, night: Night) -> tuple[int, Decider] | None:
    """From the films of a picker who did not choose, or else from the queue, or else from the whole catalogue."""
    async with ctx.store.reading() as db:
        picker, absent = await nights.picker(db, night.id), await nights.absent(db, night.id)
        past = await nights.chosen_films(db, night.guild_id)
    waiting = await waiting_for(ctx, night.filters, absent)
    waiting = [entry for entry in waiting if picker and entry.member_id == picker] or waiting
    among = [entry.film_id for entry in waiting]
    viewers = await night_audience(ctx, night, answers_are_in=True)
    best = await asyncio.to_thread(viewers.picks, ctx.film_service.model, 1, night.filters, past, among=among or None)
    return (chosen[0], "usher") if (chosen := best or among) else None
