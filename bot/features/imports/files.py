"""/import, and a file sent in a DM: a member's history from another service."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands
from pydantic import BaseModel

from bot.core.cog import Cog, every
from bot.core.context import Context
from bot.core.runtime import heavy_work
from bot.features.imports.report import check_import, receipt_to_change, report_card
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Card, button, select
from bot.ui.errors import error_card
from bot.ui.progress import Progress, Show, in_reply_to, with_progress
from bot.ui.replies import Interaction, reply
from data.imports import receipts
from data.imports.formats.detect import read_export
from data.imports.formats.export import LIMITS, Export
from data.imports.history import History, interpret
from data.imports.questions import with_answer
from data.imports.receipts import Receipt
from data.imports.saving import Import
from data.store import panels, waiting_files
from data.store.changes import NothingToUndoError
from data.store.database import Connection
from data.tables.validation import AmbiguousFileError
from engine.errors import UsherError

# A large import takes a few hundred megabytes while it runs, so others wait their turn.
IMPORTS_AT_ONCE = 2
_FIRST_STAGE = "Reading your file"
_MAX_BUTTONS = 10


class _Reading(BaseModel):
    """What the member has said about how to read a file that waits in the store."""

    file_id: int
    answers: dict[str, str]


@dataclass(frozen=True)
class _Upload:
    export: Export
    reading: _Reading | None = None
    instead_of: int | None = None
    """The panel of an earlier import of the file, which this one takes back."""

    @property
    def answers(self) -> dict[str, str]:
        return self.reading.answers if self.reading else {}


class Importing(Cog):
    async def cog_load(self) -> None:
        await super().cog_load()
        self.turns = asyncio.Semaphore(IMPORTS_AT_ONCE)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self.turns:
            with heavy_work():
                yield

    @app_commands.command(name="import")
    @app_commands.describe(
        file="An export from Letterboxd, IMDb, Netflix, Trakt or others, or any table or list of films"
    )
    async def import_file(self, interaction: Interaction, file: discord.Attachment) -> None:
        """Bring in your ratings from Letterboxd, IMDb and others."""
        await reply(interaction, self.file_card, file, in_reply_to(interaction))

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if message.guild is None and not message.author.bot:
            for attachment in message.attachments:
                await self._import_from_dm(message, attachment)

    @every(3600, once=True)
    async def expire(self) -> None:
        async with self.bot.services.store.writing() as db:
            await waiting_files.expire(db)

    async def file_card(self, ctx: Context, attachment: discord.Attachment, show: Show) -> Card:
        LIMITS.check_size(attachment.size)

        async def work(progress: Progress) -> Card:
            async with self.turn():
                return await _import_card(ctx, _Upload(await _download(attachment)), progress)

        return await with_progress(show, _FIRST_STAGE, work)

    async def _import_from_dm(self, message: discord.Message, attachment: discord.Attachment) -> None:
        sent: discord.Message | None = None

        async def show(card: Card) -> None:
            nonlocal sent
            sent = await (sent.edit(**card.editing()) if sent else message.channel.send(**card.sending()))

        try:
            with self.bot.limiter.admit(message.author.id, "import"):
                ctx = self.bot.services.context(message.author.id, None, private=True)
                card = await self.file_card(ctx, attachment, show)
        except Exception as error:
            card = error_card(error)
        # The member may have closed their DMs meanwhile.
        with suppress(discord.Forbidden, discord.NotFound):
            await show(card)


async def _download(attachment: discord.Attachment) -> Export:
    try:
        content = await attachment.read()
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError) as error:
        raise UsherError("Discord did not hand me the file. Please send it again.") from error
    return await asyncio.to_thread(read_export, content, attachment.filename)


async def _import_card(ctx: Context, upload: _Upload, progress: Progress) -> Card:
    """Save the file, or ask what has to be known first."""
    try:
        history = await asyncio.to_thread(interpret, upload.export, upload.answers)
    except AmbiguousFileError as question:
        return await _question_card(ctx, upload, question)
    progress.stage = f"Matching {text.count(len(history.statements), 'row')}"
    prepared = await Import.prepare(ctx.film_service, history, progress.reach)
    progress.stage, progress.done = "Saving", 1

    member_id, draft = ctx.member_id, None
    if not upload.instead_of:
        async with ctx.store.snapshot() as db:
            draft = await prepared.draft(db, member_id)
    async with ctx.store.writing() as db:
        choices = {}
        if upload.instead_of:
            earlier = await receipt_to_change(db, member_id, upload.instead_of)
            choices = await receipts.choices_made(db, member_id, earlier)
            with suppress(NothingToUndoError):
                await receipts.undo(db, member_id, earlier)
        receipt = await prepared.save(db, member_id, draft)
        await receipts.settle_again(db, member_id, receipt, choices)
        receipt.offers, receipt.can_change = _other_readings(history, receipt), bool(history.decisions)
        if receipt.offers or receipt.can_change:
            receipt.reading_id = await _keep(db, member_id, upload)
        elif upload.reading:
            await waiting_files.drop(db, member_id, upload.reading.file_id)
        panel_id = await panels.create(db, member_id, receipt)
    return await report_card(ctx, panel_id, receipt)


async def _question_card(ctx: Context, upload: _Upload, question: AmbiguousFileError) -> Card:
    member_id, earlier = ctx.member_id, upload.instead_of
    async with ctx.store.writing() as db:
        reading_id = await _keep(db, member_id, upload)
    card = Card(text.plain(str(question), 400), f"-# Nothing {'changes' if earlier else 'is saved'} until you answer.")
    if len(question.choices) > _MAX_BUTTONS:
        card.menu(
            select(
                "Choose one", reread_import.id(member_id, reading_id, question.topic, None, earlier), question.choices
            )
        )
    else:
        card.buttons(
            *(
                button(label, reread_import.id(member_id, reading_id, question.topic, answer, earlier))
                for answer, label in question.choices.items()
            )
        )
    return card.buttons(button("Back", check_import.id(member_id, earlier, True)) if earlier else None)


def _other_readings(history: History, receipt: Receipt) -> dict[str, tuple[str, str]]:
    """The likeliest changes, which get a button on the report itself."""
    offers = {}
    if history.other_scale:
        offers[f"They are out of {history.other_scale}"] = ("scale", str(history.other_scale))
    if receipt.tally.undated:
        offers["Use the file's ratings"] = ("undated", "replace")
    if receipt.garbled:
        offers["The titles are right"] = ("titles", "keep")
    return offers


async def _keep(db: Connection, member_id: int, upload: _Upload) -> int:
    """Keep the file and the answers so far, for buttons that read it again."""
    reading = upload.reading or _Reading(file_id=await waiting_files.keep(db, member_id, upload.export), answers={})
    return await panels.create(db, member_id, reading)


async def _with_waiting_file(
    ctx: ComponentContext, reading: _Reading, use: Callable[[Export, Progress], Awaitable[Card]]
) -> Card:
    importing = ctx.interaction.client.get_cog(Importing.__cog_name__)
    assert isinstance(importing, Importing)

    async def work(progress: Progress) -> Card:
        async with importing.turn():
            async with ctx.store.reading() as db:
                export = await waiting_files.read(db, ctx.member_id, reading.file_id, Export)
            return await use(export, progress)

    return await with_progress(in_reply_to(ctx.interaction), _FIRST_STAGE, work)


async def _read_again(ctx: ComponentContext, reading: _Reading, instead_of: int | None) -> Card:
    return await _with_waiting_file(
        ctx, reading, lambda export, progress: _import_card(ctx, _Upload(export, reading, instead_of), progress)
    )


@action("update")
async def reread_import(
    ctx: ComponentContext, reading_id: int, topic: str, answer: str | None, instead_of: int | None
) -> Card:
    """A menu's id holds no answer."""
    reading = await ctx.panel(reading_id, _Reading)
    reading.answers = with_answer(reading.answers, topic, answer or ctx.chosen(str))
    return await _read_again(ctx, reading, instead_of)


@action("update")
async def answer_import(ctx: ComponentContext, file_id: int, packed: list[str], instead_of: int | None = None) -> Card:
    """The buttons that release 0.2.0 posted hold their answers themselves."""
    answers = zip(("shelf", "scale", "dates", "undated"), packed, strict=False)
    reading = _Reading(file_id=file_id, answers={topic: answer for topic, answer in answers if answer})
    return await _read_again(ctx, reading, instead_of)


@action("update")
async def change_import(ctx: ComponentContext, reading_id: int, panel_id: int) -> Card:
    reading, member_id = await ctx.panel(reading_id, _Reading), ctx.member_id

    async def menus(export: Export, progress: Progress) -> Card:
        card = Card("### How I read your file\nChoose what I got wrong, and I will import it again that way.")
        for made in (await asyncio.to_thread(interpret, export, reading.answers)).decisions:
            options = {answer: f"{made.name}: {label}" for answer, label in made.options.items()}
            action_id = reread_import.id(member_id, reading_id, made.topic, None, panel_id)
            card.menu(select(made.name, action_id, options, made.chosen))
        return card.buttons(button("Back", check_import.id(member_id, panel_id, True)))

    return await _with_waiting_file(ctx, reading, menus)
