"""What the organiser or a moderator can do with a night: close its vote, move it, end it or call it off."""

from collections.abc import Awaitable, Callable
from datetime import datetime

from discord import ui
from discord.utils import utcnow

from bot.features.nights.access import must_be_allowed_to_start, must_be_organiser, night_here, refresh_night
from bot.features.nights.times import read_times, times_form, timestamp
from bot.ui import text
from bot.ui.actions import ComponentContext, action, opens_form
from bot.ui.card import Card, Style, button
from data.nights import schedule
from data.nights.schedule import Timetable
from data.store import nights
from data.store.database import Connection
from data.store.nights import Night
from engine.errors import UsherError


async def _managed_night(ctx: ComponentContext, night_id: int) -> Night:
    night = await night_here(ctx, ctx.interaction, night_id)
    must_be_organiser(ctx.interaction, night)
    return night


async def _movable_night(ctx: ComponentContext, night_id: int) -> Night:
    """Holding a vote again is starting a night, so it takes the same permission."""
    night = await _managed_night(ctx, night_id)
    if night.stage in ("watched", "cancelled"):
        raise UsherError("That night is over.")
    if night.stage == "unvoted":
        await must_be_allowed_to_start(ctx, ctx.interaction)
    return night


async def _change(
    ctx: ComponentContext, night_id: int, step: Callable[[Connection, Night, datetime], Awaitable[Night]]
) -> Night:
    await _managed_night(ctx, night_id)
    async with ctx.store.writing(alone=True) as db:
        night = await step(db, await nights.read(db, night_id, hold=True), utcnow())
    refresh_night(ctx.interaction, night_id)
    return night


@action("private")
async def close_vote(ctx: ComponentContext, night_id: int) -> Card:
    night = await _change(ctx, night_id, schedule.close_early)
    return Card("The vote is closed." if night.has_ballot else "I will pick now.")


@action("private")
async def finish_night(ctx: ComponentContext, night_id: int) -> Card:
    await _change(ctx, night_id, schedule.finish)
    return Card("I will ask everyone for their stars.")


@opens_form
async def ask_new_times(ctx: ComponentContext, night_id: int) -> ui.Modal:
    night = await _movable_night(ctx, night_id)
    return await times_form(ctx, "New times", move_night.id(ctx.member_id, night_id), night)


@action("private")
async def move_night(ctx: ComponentContext, night_id: int) -> Card:
    before = await _movable_night(ctx, night_id)
    times = await read_times(ctx, ctx.fields, before)
    if times == Timetable(before.closes_at, before.starts_at):
        raise UsherError("Nothing has changed. Type a new time, such as “Saturday 8pm”.")
    night = await _change(ctx, night_id, lambda db, night, now: schedule.move(db, night, times, now))
    return Card().text(
        f"The film starts {timestamp(night.starts_at)}." if night.starts_at else "",
        f"The vote closes {timestamp(night.closes_at)}." if night.stage == "voting" else "",
    )


@action("private")
async def ask_to_cancel(ctx: ComponentContext, night_id: int) -> Card:
    night = await _managed_night(ctx, night_id)
    async with ctx.store.reading() as db:
        await schedule.must_be_cancellable(db, night)
    sure = button("Call it off", cancel_night.id(ctx.member_id, night_id), Style.danger)
    if night.film_id is None:
        return Card("Call this night off before its film is chosen? That cannot be undone.").buttons(sure)
    film = text.name((await ctx.film_service.films([night.film_id]))[night.film_id])
    return Card(f"Call off {film}? That cannot be undone. The film may go on a later ballot.").buttons(sure)


@action("update")
async def cancel_night(ctx: ComponentContext, night_id: int) -> Card:
    await _change(ctx, night_id, schedule.cancel)
    return Card("The night is off.")
