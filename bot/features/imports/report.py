"""The reply to an import: its counts, the chooser for doubtful films, and Undo."""

import asyncio

from bot.core.context import Context
from bot.screens.film_controls import with_training_notice
from bot.screens.picks import open_picks
from bot.screens.title_search import chooser
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Button, Card, Style, button
from data.imports import receipts
from data.imports.receipts import Receipt
from data.store import members, panels
from data.store.database import Connection

LEFT_OUT_FILE = "not-matched-or-skipped.csv"


async def report_card(ctx: Context, panel_id: int, receipt: Receipt, *extra: Button | None) -> Card:
    tally, member_id = receipt.tally, ctx.member_id
    held = text.dotted(
        text.count(tally.rated, "rating"),
        f"{tally.only_seen:,} more seen" if tally.only_seen else "",
        f"{tally.saved:,} for your watchlist" if tally.saved else "",
    )
    card = (
        Card(f"### Imported: {receipt.service}\n{held}" if receipt.names_films else "### Nothing to import")
        .text(text.dotted(*(f"{count:,} {name}" for name, count in receipt.counts().items())))
        .text(*(f"-# {text.plain(remark, 300)}" for remark in receipt.remarks()))
    )
    if receipt.unmatched or receipt.skipped:
        card.file(LEFT_OUT_FILE, await asyncio.to_thread(receipt.left_out_csv))
    doubts = f"Check {text.count(len(receipt.doubts), 'doubtful film')}"
    card.buttons(
        button("My picks", open_picks.id(member_id), Style.primary),
        button(doubts, check_import.id(member_id, panel_id)) if receipt.doubts else None,
        button("Undo import", undo_import.id(member_id, panel_id)) if receipt.change_ids else None,
        *extra,
    )
    return await with_training_notice(ctx, card) if tally.rated else card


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
