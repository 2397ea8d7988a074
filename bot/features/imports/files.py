"""/import, and a file sent in a DM: a member's history from another service."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.core.cog import Cog, every
from bot.core.context import Context
from bot.core.runtime import heavy_work
from bot.features.imports.report import receipt_to_change, report_card
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Button, Card, button
from bot.ui.errors import error_card
from bot.ui.progress import Progress, Show, in_reply_to, with_progress
from bot.ui.replies import Interaction, reply
from data.imports import receipts
from data.imports.formats.detect import read_export
from data.imports.formats.export import LIMITS, Export
from data.imports.history import History, interpret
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
# A button's id has room for the answers, in this order, but not for their topics.
_TOPICS = ("shelf", "scale", "dates", "undated")


@dataclass(frozen=True)
class _Upload:
    """A file, and what the member has said about how to read it."""

    export: Export
    answers: dict[str, str] = field(default_factory=dict)
    file_id: int | None = None
    """Where the file waits in the store, once there has been a question about it."""
    instead_of: int | None = None
    """The panel of an earlier reading of the file, which this one takes back."""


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
    @app_commands.describe(file="An export from Letterboxd, IMDb, Trakt, TMDB or Criticker, or any table of ratings")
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

    member_id = ctx.member_id
    async with ctx.store.writing() as db:
        if upload.instead_of:
            with suppress(NothingToUndoError):
                await receipts.undo(db, member_id, await receipt_to_change(db, member_id, upload.instead_of))
        receipt = await prepared.save(db, member_id)
        panel_id = await panels.create(db, member_id, receipt)
        offers = await _answer_buttons(db, member_id, upload, _other_readings(history, receipt), panel_id)
        if upload.file_id and not offers:
            await waiting_files.drop(db, member_id, upload.file_id)
    return await report_card(ctx, panel_id, receipt, *offers)


async def _question_card(ctx: Context, upload: _Upload, question: AmbiguousFileError) -> Card:
    choices = {label: {question.topic: answer} for answer, label in question.choices.items()}
    async with ctx.store.writing() as db:
        buttons = await _answer_buttons(db, ctx.member_id, upload, choices, upload.instead_of)
    return Card(text.plain(str(question)), "-# Nothing is saved until you answer.").buttons(*buttons)


def _other_readings(history: History, receipt: Receipt) -> dict[str, dict[str, str]]:
    """The answers that would change what was saved, by their buttons' labels."""
    choices = {}
    if history.other_scale:
        choices[f"They are out of {history.other_scale}"] = {"scale": str(history.other_scale)}
    if receipt.tally.undated:
        choices["Use the file's ratings"] = {"undated": "replace"}
    return choices


async def _answer_buttons(
    db: Connection, member_id: int, upload: _Upload, choices: dict[str, dict[str, str]], instead_of: int | None
) -> list[Button]:
    """Each reads the file again with one more answer, so the file is kept for them."""
    if not choices:
        return []
    file_id = upload.file_id or await waiting_files.keep(db, member_id, upload.export)
    buttons = []
    for label, answer in choices.items():
        packed = [(upload.answers | answer).get(topic, "") for topic in _TOPICS]
        buttons.append(button(label, answer_import.id(member_id, file_id, packed, instead_of)))
    return buttons


@action("update")
async def answer_import(ctx: ComponentContext, file_id: int, packed: list[str], instead_of: int | None = None) -> Card:
    answers = {topic: answer for topic, answer in zip(_TOPICS, packed, strict=False) if answer}
    importing = ctx.interaction.client.get_cog(Importing.__cog_name__)
    assert isinstance(importing, Importing)

    async def waiting_file() -> Export:
        async with ctx.store.reading() as db:
            return await waiting_files.read(db, ctx.member_id, file_id, Export)

    async def work(progress: Progress) -> Card:
        async with importing.turn():
            return await _import_card(ctx, _Upload(await waiting_file(), answers, file_id, instead_of), progress)

    return await with_progress(in_reply_to(ctx.interaction), _FIRST_STAGE, work)
