"""/import, and a file sent in a DM: a member's history from another service."""

import asyncio
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.cog import Cog, every
from bot.cogs.import_report import receipt_to_change, report_card
from bot.services import Visit
from bot.ui import text
from bot.ui.actions import Press, action
from bot.ui.card import Card, button
from bot.ui.errors import error_card
from bot.ui.progress import Progress, Show, in_reply_to, with_progress
from bot.ui.replies import Interaction, reply
from data.exports.export import LIMITS, Export
from data.exports.history import interpret
from data.exports.reading import read_export
from data.imports import receipts
from data.imports.saving import Import
from data.store import panels, waiting_files
from data.store.changes import NothingToUndoError
from data.tables.errors import AmbiguousFileError
from engine.errors import UsherError

_READING = "Reading your file"
# A large import takes a few hundred megabytes while it runs, so others wait their turn.
_AT_ONCE = 2


class Importing(Cog):
    async def cog_load(self) -> None:
        await super().cog_load()
        self.turns = asyncio.Semaphore(_AT_ONCE)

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

    async def file_card(self, visit: Visit, attachment: discord.Attachment, show: Show) -> Card:
        LIMITS.check_size(attachment.size)

        async def work(progress: Progress) -> Card:
            async with self.turns:
                try:
                    content = await attachment.read()
                except discord.HTTPException as error:
                    raise UsherError("Discord did not hand me the file. Please send it again.") from error
                export = await asyncio.to_thread(read_export, content, attachment.filename)
                return await _import_card(visit, export, {}, progress)

        return await with_progress(show, _READING, work)

    async def _import_from_dm(self, message: discord.Message, attachment: discord.Attachment) -> None:
        sent: discord.Message | None = None

        async def show(card: Card) -> None:
            nonlocal sent
            sent = await (sent.edit(**card.editing()) if sent else message.channel.send(**card.sending()))

        try:
            with self.bot.admission.admit(message.author.id, "import"):
                card = await self.file_card(
                    self.bot.services.visit(message.author.id, None, private=True), attachment, show
                )
        except Exception as error:
            card = error_card(error)
        # The member may have closed their DMs meanwhile.
        with suppress(discord.Forbidden, discord.NotFound):
            await show(card)


async def _import_card(
    visit: Visit,
    export: Export,
    answers: dict[str, str],
    progress: Progress,
    file_id: int | None = None,
    instead_of: int | None = None,
) -> Card:
    """Save the export, or ask what has to be known first. `instead_of` is an earlier reading of it, to take back."""
    member_id = visit.member_id
    try:
        history = await asyncio.to_thread(interpret, export, answers)
    except AmbiguousFileError as question:
        async with visit.store.writing() as db:
            file_id = file_id or await waiting_files.keep(db, member_id, export)
        choices = (
            button(label, answer_import.id(member_id, file_id, _packed(answers | {question.topic: answer})))
            for answer, label in question.choices.items()
        )
        return Card(text.plain(str(question)), "-# Nothing is saved until you answer.").buttons(*choices)

    progress.stage = f"Matching {text.count(len(history.statements), 'row')}"
    prepared = await Import.prepare(visit.library, history, progress.reach)
    progress.stage, progress.done = "Saving", 1
    async with visit.store.writing() as db:
        if instead_of:
            with suppress(NothingToUndoError):
                await receipts.undo(db, member_id, await receipt_to_change(db, member_id, instead_of))
        receipt = await prepared.save(db, member_id)
        panel_id = await panels.create(db, member_id, receipt)
        other_readings = {}
        if history.other_scale:
            other_readings[f"They are out of {history.other_scale}"] = {"scale": str(history.other_scale)}
        if receipt.tally.undated:
            other_readings["Use the file's ratings"] = {"undated": "replace"}
        offers = []
        if other_readings:
            file_id = file_id or await waiting_files.keep(db, member_id, export)
            offers = [
                button(label, answer_import.id(member_id, file_id, _packed(answers | answer), panel_id))
                for label, answer in other_readings.items()
            ]
        elif file_id:
            await waiting_files.drop(db, member_id, file_id)
    return await report_card(visit, panel_id, receipt, *offers)


_TOPICS = ("shelf", "scale", "dates", "undated")


def _packed(answers: dict[str, str]) -> list[str]:
    """Without their topics, the answers fit into a button's id."""
    return [answers.get(topic, "") for topic in _TOPICS]


@action("update")
async def answer_import(press: Press, file_id: int, packed: list[str], instead_of: int | None = None) -> Card:
    answers = {topic: answer for topic, answer in zip(_TOPICS, packed, strict=False) if answer}

    async def work(progress: Progress) -> Card:
        async with press.store.reading() as db:
            export = await waiting_files.read(db, press.member_id, file_id)
        return await _import_card(press, export, answers, progress, file_id, instead_of)

    return await with_progress(in_reply_to(press.interaction), _READING, work)
