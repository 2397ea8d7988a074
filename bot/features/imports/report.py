"""The reply to an import: its counts, the chooser for doubtful films, and Undo."""

import asyncio
from itertools import accumulate

from bot.core.context import Context
from bot.screens.diary import diary_button
from bot.screens.film_controls import with_training_notice
from bot.screens.picks import open_picks
from bot.screens.stats import open_stats
from bot.screens.title_search import chooser
from bot.screens.watchlist import lists_button, watchlist_button
from bot.ui import text
from bot.ui.actions import ComponentContext, action, action_named
from bot.ui.card import Button, Card, Style, button
from data.imports import receipts
from data.imports.formats.export import PLAIN_TABLE
from data.imports.receipts import Receipt
from data.store import members, panels
from data.store.database import Connection

LEFT_OUT_FILE = "not-matched-or-skipped.csv"
_REMARKS_LENGTH = 3200


async def report_card(ctx: Context, panel_id: int, receipt: Receipt) -> Card:
    tally, member_id = receipt.tally, ctx.member_id
    held = text.dotted(
        text.count(tally.rated, "rating") if tally.rated else "",
        f"{tally.only_seen:,} {'more seen' if tally.rated else 'seen'}" if tally.only_seen else "",
        f"{tally.saved:,} for your watchlist" if tally.saved else "",
        f"{text.count(tally.viewings, 'viewing')} for your diary" if tally.viewings else "",
        text.count(tally.lists, "list") if tally.lists else "",
    )
    heading = "Imported your file" if receipt.service == PLAIN_TABLE else f"Imported: {receipt.service}"
    card = (
        Card(f"### {heading}\n{held}" if receipt.names_films else "### Nothing to import")
        .text(text.dotted(*(f"{count:,} {name}" for name, count in receipt.counts().items())))
        .text(*_remarks(receipt))
    )
    if receipt.counts()["not matched"] or receipt.skipped:
        card.file(LEFT_OUT_FILE, await asyncio.to_thread(receipt.left_out_csv))
    doubts = f"Check {text.count(len(receipt.doubts), 'doubtful film')}"
    card.buttons(
        button("My picks", open_picks.id(member_id), Style.primary),
        button("My stats", open_stats.id(member_id), Style.primary) if tally.rated else None,
        diary_button(ctx) if tally.viewings else None,
        lists_button(ctx) if tally.lists else watchlist_button(ctx) if tally.saved else None,
        button(doubts, check_import.id(member_id, panel_id)) if receipt.doubts else None,
        button("Undo import", undo_import.id(member_id, panel_id)) if receipt.change_ids else None,
        *_other_readings(member_id, panel_id, receipt),
    )
    return await with_training_notice(ctx, card) if tally.rated else card


def _remarks(receipt: Receipt) -> list[str]:
    lines = [f"-# {text.plain(remark, 400)}" for remark in receipt.remarks()]
    # Columns with long names, full of signs to escape, could otherwise pass Discord's limit.
    return [line for line, length in zip(lines, accumulate(map(len, lines)), strict=True) if length <= _REMARKS_LENGTH]


def _other_readings(member_id: int, panel_id: int, receipt: Receipt) -> list[Button]:
    if (reading_id := receipt.reading_id) is None:
        return []
    reread, change = action_named("reread_import"), action_named("change_import")
    buttons = [
        button(label, reread.id(member_id, reading_id, *said, panel_id)) for label, said in receipt.offers.items()
    ]
    if receipt.can_change:
        buttons.append(button("Change how it was read", change.id(member_id, reading_id, panel_id)))
    return buttons


async def receipt_to_change(db: Connection, member_id: int, panel_id: int) -> Receipt:
    """Read after taking the member's turn, so that two presses never start from the same receipt."""
    await members.enrol(db, member_id)
    return await panels.read(db, member_id, panel_id, Receipt)


@action("update")
async def undo_import(ctx: ComponentContext, panel_id: int) -> Card:
    async with ctx.store.writing() as db:
        receipt = await receipt_to_change(db, ctx.member_id, panel_id)
        undone = await receipts.undo(db, ctx.member_id, receipt)
        await panels.update(db, ctx.member_id, panel_id, receipt)
    return Card(f"Import undone: {text.count(undone, 'film')} put back as before.")


@action("update")
async def check_import(ctx: ComponentContext, panel_id: int, stop: bool = False) -> Card:
    receipt = await ctx.panel(panel_id, Receipt)
    return await (report_card if stop else _next_doubt)(ctx, panel_id, receipt)


@action("update")
async def settle_import(ctx: ComponentContext, panel_id: int, own_id: int, film_id: int | None) -> Card:
    async with ctx.store.writing() as db:
        receipt = await receipt_to_change(db, ctx.member_id, panel_id)
        await receipts.settle(db, ctx.member_id, receipt, own_id, film_id)
        await panels.update(db, ctx.member_id, panel_id, receipt)
    return await _next_doubt(ctx, panel_id, receipt)


async def _next_doubt(ctx: Context, panel_id: int, receipt: Receipt) -> Card:
    async with ctx.store.reading() as db:
        await receipts.drop_closed_doubts(db, ctx.member_id, receipt)
    if not receipt.doubts:
        return await report_card(ctx, panel_id, receipt)
    doubt, member_id = receipt.doubts[0], ctx.member_id
    film = await ctx.film_service.film(doubt.own_id, member_id)
    question = f"Your file has {text.name(film)}. Is it one of these?\n-# {len(receipt.doubts):,} left to check"
    card = await chooser(
        ctx, question, doubt.candidates, lambda film_id: settle_import.id(member_id, panel_id, doubt.own_id, film_id)
    )
    return card.buttons(
        button("None of these", settle_import.id(member_id, panel_id, doubt.own_id, None)),
        button("Back", check_import.id(member_id, panel_id, True)),
    )
