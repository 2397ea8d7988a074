"""/club import and Export: a club's past nights and its queue, from and to a spreadsheet."""

import asyncio
from collections.abc import Sequence

import aiohttp
import discord
from discord.utils import utcnow

from bot.core.context import Context
from bot.features.nights.access import channels_of, must_be_moderator
from bot.features.nights.past import past_nights
from bot.features.nights.times import club_zone
from bot.ui import text
from bot.ui.actions import ComponentContext, action, action_named
from bot.ui.card import Card, button
from bot.ui.replies import Interaction
from data.nights import audience, sheets
from data.nights.sheets import Receipt, Sheet
from data.store import clubs, nights, panels
from data.store.panels import ExpiredError
from data.tables.validation import AmbiguousFileError
from engine.errors import UsherError

_LINES_SHOWN = 8


async def import_card(ctx: Context, interaction: Interaction, attachment: discord.Attachment) -> Card:
    must_be_moderator(interaction)
    sheets.LIMITS.check_size(attachment.size)
    try:
        content = await attachment.read()
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError) as error:
        raise UsherError("Discord did not hand me the file. Please send it again.") from error
    return await _import(ctx, interaction, await asyncio.to_thread(sheets.read_sheet, content))


async def _import(ctx: Context, interaction: Interaction, sheet: Sheet) -> Card:
    me = ctx.member_id
    try:
        rows, flaws = await asyncio.to_thread(sheets.interpret, sheet, await club_zone(ctx), utcnow())
    except AmbiguousFileError as question:
        panel_id = await ctx.new_panel(sheet)
        buttons = (
            button(label, answer_sheet.id(me, panel_id, question.topic, answer))
            for answer, label in question.choices.items()
        )
        return Card(text.plain(str(question)), "-# Nothing is saved until you answer.").buttons(*buttons)
    matched = await sheets.match(ctx.film_service, rows, await _known_members(ctx, rows))
    channel_id = (await ctx.server_settings()).night_channel_id or interaction.channel_id or 0
    async with ctx.store.writing(alone=True) as db:
        receipt = await sheets.save(db, ctx.server_id, channel_id, matched, utcnow())
        receipt.flaws = [*flaws, *receipt.flaws]
        panel_id = await panels.create(db, me, receipt)
    return await _report(ctx, panel_id, receipt)


async def _known_members(ctx: Context, rows: Sequence[sheets.SheetRow]) -> dict[int, str]:
    """Discord gives no list of a server's members, so names are looked for among those who have used the club."""
    async with ctx.store.reading() as db:
        known = await audience.regulars(db, ctx.server_id, utcnow()) | set(await nights.last_turns(db, ctx.server_id))
    mentioned = {row.mentioned for row in rows if row.mentioned}
    return await ctx.roster.present(
        ctx.server_id, sorted({ctx.member_id, *known, *mentioned})
    ) | await ctx.roster.sharers(ctx.server_id, only_counted=True)


async def _report(ctx: Context, panel_id: int, receipt: Receipt) -> Card:
    me, added = ctx.member_id, {"past night": len(receipt.night_ids), "film": len(receipt.queued)}
    summary = [
        text.count(count, noun) + (" to the queue" if noun == "film" else "") for noun, count in added.items() if count
    ]
    near = await ctx.film_service.films([each.near for each in receipt.unmatched[:_LINES_SHOWN] if each.near])
    unmatched = [
        f"-# {text.plain(each.row.place, 40)}: {text.plain(each.row.title, 50)}"
        + (f". Is it {text.plain(text.label(near[each.near], 50))}?" if each.near else "")
        for each in receipt.unmatched[:_LINES_SHOWN]
    ]
    card = Card().text(
        f"### Added {text.listed(summary)}" if summary else "### Nothing was added",
        f"{text.count(receipt.repeated, 'row')} I had already." if receipt.repeated else "",
        f"-# Scores are read as out of {receipt.out_of}." if receipt.out_of else "",
    )
    if unmatched:
        card.text(f"**{text.count(len(receipt.unmatched), 'title')} that I am not sure of**", *unmatched)
    if receipt.flaws:
        card.text(
            f"**{text.count(len(receipt.flaws), 'row')} left out**",
            *(f"-# {text.plain(flaw, 100)}" for flaw in receipt.flaws[:_LINES_SHOWN]),
        )
    # A guess that was not shown must not be saved.
    return card.buttons(
        button("Use those guesses", settle_titles.id(me, panel_id, True)) if near else None,
        button("Keep as written", settle_titles.id(me, panel_id, False)) if unmatched else None,
    ).buttons(
        button("Stats", action_named("open_club_stats").id(me)) if receipt.night_ids else None,
        button("Queue", action_named("open_queue").id(me)) if receipt.queued else None,
        button("Undo", undo_sheet.id(me, panel_id)) if summary else None,
    )


@action("update")
async def answer_sheet(ctx: ComponentContext, panel_id: int, topic: str, answer: str) -> Card:
    must_be_moderator(ctx.interaction)
    sheet = await ctx.panel(panel_id, Sheet)
    sheet.answers[topic] = answer
    return await _import(ctx, ctx.interaction, sheet)


async def _receipt(ctx: ComponentContext, panel_id: int) -> Receipt:
    must_be_moderator(ctx.interaction)
    if (receipt := await ctx.panel(panel_id, Receipt)).guild_id != ctx.guild_id:
        raise ExpiredError
    return receipt


@action("update")
async def settle_titles(ctx: ComponentContext, panel_id: int, by_guess: bool) -> Card:
    receipt = await _receipt(ctx, panel_id)
    async with ctx.store.writing(alone=True) as db:
        await sheets.settle(db, receipt, _LINES_SHOWN, by_guess, utcnow())
        await panels.update(db, ctx.member_id, panel_id, receipt)
    return await _report(ctx, panel_id, receipt)


@action("update")
async def undo_sheet(ctx: ComponentContext, panel_id: int) -> Card:
    receipt = await _receipt(ctx, panel_id)
    async with ctx.store.writing(alone=True) as db:
        await sheets.undo(db, receipt, utcnow())
        await panels.update(db, ctx.member_id, panel_id, receipt)
    return Card("Undone. The club's history and queue are without that file.")


@action("private")
async def export_club(ctx: ComponentContext) -> Card:
    """It holds what `/night history` and `/club queue` show in this channel."""
    async with ctx.store.reading() as db:
        watched, waiting = (
            (await nights.history(db, ctx.server_id))[::-1],
            await clubs.queue(db, ctx.server_id, utcnow()),
        )
    past = await past_nights(ctx, watched, channels_of(ctx.interaction))
    names = await ctx.roster.present(ctx.server_id, sorted({entry.member_id for entry in waiting if entry.member_id}))
    card = Card(
        f"{text.count(len(past), 'night')}, and {text.count(len(waiting), 'film')} in the queue. "
        "`/club import` takes them back."
    )
    for filename, content in (await sheets.export(ctx.store, past, waiting, names, await club_zone(ctx))).items():
        card.file(filename, content)
    return card
