"""/club schedule: setting the club up, and the organiser's one card for everything after that."""

import asyncio
from collections.abc import Sequence
from datetime import date
from zoneinfo import ZoneInfo

import discord
from discord import ui
from discord.utils import utcnow
from pydantic import BaseModel

from bot.core.context import Context
from bot.features.nights.access import is_organiser, must_be_allowed_to_start, must_be_organiser, refresh_night
from bot.features.nights.channel import CANNOT_POST, NightChannel
from bot.features.nights.choosing import change_method, restock
from bot.features.nights.club.card import METHODS, club_card, outlook, summary
from bot.features.nights.club.role import delete_role
from bot.features.nights.club.rounds import open_round
from bot.features.nights.times import text_field, timestamp
from bot.screens.time_zone import set_zone, zone_field
from bot.ui import text
from bot.ui.actions import ComponentContext, action, form, opens_form
from bot.ui.card import Card, Style, button, select
from bot.ui.replies import Interaction
from data.nights import club as steps
from data.nights.recurrence import Calendar, read_month, read_rule, read_vote_length
from data.nights.when import ZoneNeededError
from data.store import clubs, nights
from data.store.clubs import Club
from data.store.database import Connection
from data.store.nights import Method, Night
from engine.errors import UsherError
from engine.picks import Filters

THEME_LENGTH = 100


class Setup(BaseModel):
    """What was given with the command. A blank keeps what the club has."""

    when: str = ""
    vote: str = ""
    method: Method | None = None


async def schedule_card(ctx: Context, interaction: Interaction, setup: Setup) -> Card:
    async with ctx.store.reading() as db:
        club = await clubs.read(db, ctx.server_id)
    if club and setup == Setup():
        return await _panel(ctx, club) if is_organiser(interaction, club) else await club_card(ctx, club)
    await _must_be_allowed(ctx, interaction, club)
    before, vote = steps.calendar_of(club).rule if club else None, read_vote_length(setup.vote) if setup.vote else None
    zone = (await ctx.server_settings()).time_zone or (before.zone if before else None)
    try:
        rule = await asyncio.to_thread(read_rule, setup.when, zone, utcnow(), before) if setup.when else before
    except ZoneNeededError:
        return await _question(ctx, setup, "Which time zone is this server in?", "Set the time zone")
    if rule is None:
        return await _question(ctx, setup, "This server has no club yet. When would it meet?", "Set it up")
    channel_id = (await ctx.server_settings()).night_channel_id or interaction.channel_id or 0
    channel_id = club.channel_id if club and not setup.when else channel_id
    _must_be_able_to_post(interaction, channel_id)
    earlier, now, begun = club, utcnow(), await _under_way(ctx)
    async with ctx.store.writing(alone=True) as db:
        if (club := await clubs.read(db, ctx.server_id, hold=True)) is None:
            plan = Calendar(rule=rule).model_dump_json()
            club = await clubs.create(db, Club(ctx.server_id, channel_id, ctx.member_id, plan, "vote", now))
        must_be_organiser(interaction, club)
        club = await steps.set_rule(db, club, rule, now)
        club = await steps.set_up(db, club, channel_id, setup.method, vote, now)
    if earlier and earlier.message_id and earlier.channel_id != channel_id:
        await _retire_card(interaction, earlier, f"The film club has moved to <#{channel_id}>.")
    said = "" if earlier else f"The club is set up. I run its rounds in <#{channel_id}>."
    for night in begun:
        if (
            setup.method
            and night.stage == "voting"
            and night.method != setup.method
            and not await change_method(ctx, night, setup.method)
        ):
            said = "The open ballot has votes already, so the change begins with the next round."
    await _refresh(ctx, interaction, begun)
    return await _panel(ctx, club, said=said)


async def _must_be_allowed(ctx: Context, interaction: Interaction, club: Club | None) -> None:
    """A club starts nights, so running it takes that permission too."""
    if club:
        must_be_organiser(interaction, club)
    await must_be_allowed_to_start(ctx, interaction)


def _must_be_able_to_post(interaction: Interaction, channel_id: int) -> None:
    channel = interaction.guild.get_channel(channel_id) if interaction.guild else None
    if not isinstance(channel, discord.TextChannel | discord.VoiceChannel):
        raise UsherError("Set the club up in an ordinary text channel, so that its nights can have threads.")
    granted = channel.permissions_for(channel.guild.me)
    if not (granted.view_channel and granted.send_messages):
        raise UsherError(CANNOT_POST)


async def _question(ctx: Context, setup: Setup, question: str, label: str) -> Card:
    return Card(question).buttons(
        button(label, ask_schedule.id(ctx.member_id, await ctx.new_panel(setup)), Style.primary)
    )


@opens_form
async def ask_schedule(ctx: ComponentContext, panel_id: int) -> ui.Modal:
    typed = (await ctx.panel(panel_id, Setup)).when
    fields = [("When does the club meet?", text_field("when", "every Friday 8pm", typed, required=True))]
    zone = [zone_field()] if (await ctx.server_settings()).time_zone is None else []
    return form("Film club", schedule_from_form.id(ctx.member_id, panel_id), *fields, *zone)


@action("update")
async def schedule_from_form(ctx: ComponentContext, panel_id: int) -> Card:
    await must_be_allowed_to_start(ctx, ctx.interaction)
    setup = (await ctx.panel(panel_id, Setup)).model_copy(update={"when": ctx.fields.get("when", "")})
    if (zone := ctx.fields.get("zone")) and (await ctx.server_settings()).time_zone is None:
        await set_zone(ctx, zone)
    return await schedule_card(ctx, ctx.interaction, setup)


async def _under_way(ctx: Context) -> list[Night]:
    async with ctx.store.reading() as db:
        return [night for night in await nights.under_way(db, ctx.server_id) if night.club_date]


async def _refresh(ctx: Context, interaction: Interaction, begun: Sequence[Night] = ()) -> None:
    """`begun` are the rounds that were under way before a change which may have moved or ended them."""
    for night in begun:
        refresh_night(interaction, night.id)
    interaction.client.dispatch("club_changed", ctx.server_id)


async def _retire_card(interaction: Interaction, club: Club, words: str) -> None:
    if club.message_id:
        await NightChannel(interaction.client, club.guild_id, club.channel_id).edit(club.message_id, Card(words))


async def _panel(ctx: Context, club: Club, day: date | None = None, said: str = "") -> Card:
    """Skip, Move and Theme are for the night that is chosen in the menu, at first the next."""
    me, zone = ctx.member_id, ZoneInfo(steps.calendar_of(club).rule.zone)
    async with ctx.store.reading() as db:
        coming = await steps.meetings(db, club, utcnow())
    chosen = next((meeting for meeting in coming if meeting.day == day), coming[0])
    days = {
        each.day: text.dotted(
            f"{each.starts_at.astimezone(zone):%a %d %b, %H:%M}", "skipped" * each.skipped, each.theme
        )
        for each in coming
    }
    key, can_open = chosen.day, not club.paused and not any(meeting.night for meeting in coming)
    card = Card().text("### Your film club", said, *summary(club)).text(*await outlook(ctx, club, coming))
    card.menu(select("How films are chosen", set_method.id(me), METHODS, club.method))
    card.text("**Change one night**").menu(select("Which night", choose_meeting.id(me), days, chosen.day))
    return (
        card.buttons(
            button("Put it back" if chosen.skipped else "Skip", skip_meeting.id(me, key, not chosen.skipped)),
            button("Move", ask_meeting_time.id(me, key)),
            button("Theme", ask_theme.id(me, key)),
        )
        .text("**The whole club**")
        .buttons(
            button("Resume" if club.paused else "Pause", set_paused.id(me, not club.paused)),
            button("Stop the digest" if club.digest_at else "Weekly digest", set_digest.id(me, not club.digest_at)),
        )
        .buttons(
            button("Open the next round now", open_round_now.id(me)) if can_open else None,
            button("End the club", ask_to_end_club.id(me)),
        )
    )


async def _own_club(ctx: ComponentContext, db: Connection, *, hold: bool = False) -> Club:
    club = await steps.existing(db, ctx.server_id, hold=hold)
    must_be_organiser(ctx.interaction, club)
    return club


async def _read_own(ctx: ComponentContext) -> Club:
    async with ctx.store.reading() as db:
        return await _own_club(ctx, db)


async def _changed(ctx: ComponentContext, day: date | None = None, said: str = "", begun: Sequence[Night] = ()) -> Card:
    await _refresh(ctx, ctx.interaction, begun)
    return await _panel(ctx, await _read_own(ctx), day, said)


@action("private")
async def manage_club(ctx: ComponentContext) -> Card:
    return await _panel(ctx, await _read_own(ctx))


@action("update")
async def choose_meeting(ctx: ComponentContext) -> Card:
    return await _panel(ctx, await _read_own(ctx), ctx.chosen(date))


@action("update")
async def set_method(ctx: ComponentContext) -> Card:
    return await schedule_card(ctx, ctx.interaction, Setup(method=ctx.chosen(Method)))


@action("update")
async def skip_meeting(ctx: ComponentContext, day: date, skipped: bool) -> Card:
    begun = await _under_way(ctx)
    async with ctx.store.writing() as db:
        await steps.skip(db, await _own_club(ctx, db, hold=True), day, skipped, utcnow())
    return await _changed(ctx, day, "That night is skipped." if skipped else "That night is back on.", begun)


@opens_form
async def ask_meeting_time(ctx: ComponentContext, day: date) -> ui.Modal:
    await _read_own(ctx)
    field = text_field("when", "Saturday 8pm", required=True)
    return form(f"Move {day:%A} {day.day} {day:%B}", move_meeting.id(ctx.member_id, day), ("When instead?", field))


@action("update")
async def move_meeting(ctx: ComponentContext, day: date) -> Card:
    plan = steps.calendar_of(await _read_own(ctx))
    starts_at = await asyncio.to_thread(plan.read_move, day, ctx.chosen(str), utcnow())
    async with ctx.store.writing() as db:
        await steps.move(db, await _own_club(ctx, db, hold=True), day, starts_at, utcnow())
    return await _changed(ctx, day, f"Moved to {timestamp(starts_at)}.", await _under_way(ctx))


@opens_form
async def ask_theme(ctx: ComponentContext, day: date) -> ui.Modal:
    current = steps.calendar_of(await _read_own(ctx)).theme_on(day)
    theme = text_field("theme", "heists, coming of age, haunted houses. Blank: none", current, length=THEME_LENGTH)
    month = text_field("month", f"October, this month. Blank: only {day.day} {day:%B}")
    return form("Theme", set_theme.id(ctx.member_id, day), ("In your own words", theme), ("For a whole month?", month))


@action("update")
async def set_theme(ctx: ComponentContext, day: date) -> Card:
    theme, month = text.shorten(ctx.fields.get("theme", ""), THEME_LENGTH), ctx.fields.get("month", "").strip()
    rule = steps.calendar_of(await _read_own(ctx)).rule
    key = read_month(month, rule.today(utcnow())) if month else day.isoformat()
    if theme and not await asyncio.to_thread(ctx.film_service.model.popular, n=1, filters=Filters(about=theme)):
        raise UsherError(f"I know no film that fits “{theme}”. Try other words.")
    async with ctx.store.writing() as db:
        club = await _own_club(ctx, db, hold=True)
        await steps.meeting_on(db, club, day, utcnow())
        rethemed = await steps.set_theme(db, club, key, theme, utcnow())
    for night in rethemed:
        await restock(ctx, night, afresh=True)
    return await _changed(
        ctx,
        day,
        "Films that have votes stay on the open ballot." if any(night.has_ballot for night in rethemed) else "",
        rethemed,
    )


async def _set_paused(ctx: ComponentContext, paused: bool) -> None:
    await _must_be_allowed(ctx, ctx.interaction, await _read_own(ctx))
    async with ctx.store.writing() as db:
        club = await _own_club(ctx, db, hold=True)
        await (steps.pause(db, club, "asked", utcnow()) if paused else steps.resume(db, club, utcnow()))


@action("update")
async def set_paused(ctx: ComponentContext, paused: bool) -> Card:
    await _set_paused(ctx, paused)
    return await _changed(ctx)


@action("update")
async def resume_club(ctx: ComponentContext) -> Card:
    await _set_paused(ctx, False)
    await _refresh(ctx, ctx.interaction)
    return Card("The club had paused itself, and is running again.")


@action("update")
async def set_digest(ctx: ComponentContext, wanted: bool) -> Card:
    async with ctx.store.writing() as db:
        club = await _own_club(ctx, db, hold=True)
        await steps.change(db, club, utcnow(), digest_at=steps.next_digest(club, utcnow()) if wanted else None)
    return await _changed(ctx, None, "On Mondays I will post what the members who share here have rated." * wanted)


@action("update")
async def open_round_now(ctx: ComponentContext) -> Card:
    await _must_be_allowed(ctx, ctx.interaction, club := await _read_own(ctx))
    async with ctx.store.reading() as db:
        if club.paused or any(meeting.night for meeting in await steps.meetings(db, club, utcnow())):
            raise UsherError("The club is paused." if club.paused else "A round is under way already.")
    await open_round(ctx.interaction.client, ctx, club, steps.next_round(club, utcnow())[0])
    return await _changed(ctx)


@action("update")
async def ask_to_end_club(ctx: ComponentContext) -> Card:
    await _read_own(ctx)
    question = "End the club? Its schedule and its role go. Its history, its queue and a round under way stay."
    return Card(question).buttons(
        button("End it", end_club.id(ctx.member_id), Style.danger), button("Back", show_panel.id(ctx.member_id))
    )


@action("update")
async def show_panel(ctx: ComponentContext) -> Card:
    return await _panel(ctx, await _read_own(ctx))


@action("update")
async def end_club(ctx: ComponentContext) -> Card:
    async with ctx.store.writing() as db:
        club = await _own_club(ctx, db, hold=True)
        await clubs.remove(db, club.guild_id)
    await delete_role(ctx.interaction.client, club)
    await _retire_card(ctx.interaction, club, "The film club has ended.")
    return Card("The club has ended. `/club schedule` begins a new one.")
