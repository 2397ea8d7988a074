"""Conversation: /ask, a mention, a DM, "Rate the films in this" on one's own message, and a server's film channel."""

import asyncio
import logging
from weakref import WeakValueDictionary

import discord
from discord import app_commands

from bot.core.cog import Cog
from bot.core.context import Context
from bot.features.chat.answers import own_ids
from bot.features.chat.dispatch import answer, read_message, read_text
from bot.features.chat.memory import Exchange
from bot.features.chat.offers import offer
from bot.screens.group import group_on
from bot.ui.card import Card
from bot.ui.errors import error_card, explain
from bot.ui.replies import Interaction, reply
from data.store import servers
from engine.errors import UsherError
from engine.requests.reading import MOST_CHARACTERS

log = logging.getLogger(__name__)

_REHEARSAL = "honestly Heat kind of wrecked me, any Kurosawa films about beekeepers?"
_MEMBER_LOCKS: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
"""A member's messages are answered in order, so that "undo" never overtakes the rating before it."""


class Chat(Cog):
    async def cog_load(self) -> None:
        self.bot.tree.add_command(app_commands.ContextMenu(name="Rate the films in this", callback=_rate_message))
        model, titles = self.bot.services.film_service.model, self.bot.services.film_service.titles
        self.bot.sentences.warm_up(model, lambda: read_text(_REHEARSAL, model.index, titles))

    @app_commands.command()
    @app_commands.describe(words="Such as: something cosy from the 90s. Or follow up: more, newer, why?")
    async def ask(self, interaction: Interaction, words: app_commands.Range[str, 1, MOST_CHARACTERS]) -> None:
        """Ask for a film in your own words."""
        await reply(interaction, _ask_card, interaction.channel_id or 0, words)

    @Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.is_system():
            return
        if message.guild is None:
            # A file in a DM is an import.
            if not message.attachments:
                await self._answer(message, addressed=True)
        elif (me := message.guild.me) in message.mentions:
            # Replying to the bot also counts as a mention, but is often just a remark to the room.
            await self._answer(message, addressed=me.id in message.raw_mentions)
        elif message.guild.self_role in message.role_mentions:
            # Discord lists the bot's role under the same name, and without the intent it hides such a message.
            await self._answer(message, addressed=True)
        elif self.bot.settings.message_content and message.content and not message.mention_everyone:
            await self._overhear(message, message.guild.id)

    def _context(self, message: discord.Message) -> Context:
        guild_id = message.guild.id if message.guild else None
        # Bots get no messages from group DMs, so outside a server nobody else is reading.
        return self.bot.services.context(message.author.id, guild_id, private=guild_id is None)

    async def _answer(self, message: discord.Message, *, addressed: bool) -> None:
        # Nothing is saved where it could not be confirmed.
        if not _may_speak(message):
            return
        try:
            with self.bot.limiter.admit(message.author.id, "message"):
                async with _MEMBER_LOCKS.setdefault(message.author.id, asyncio.Lock()):
                    await self._reply_to(message, addressed=addressed)
        except Exception as error:
            try:
                await _send(message, error_card(error))
            except discord.HTTPException as failure:
                log.warning("Could not answer a message: %s", failure)

    async def _reply_to(self, message: discord.Message, *, addressed: bool) -> None:
        """A message that is not `addressed` to the bot gets a reply only if it holds a rating or a request."""
        if message.guild and addressed and not message.content:
            raise UsherError("That mentions my role, so Discord hides it from me. Pick me, the app, instead.")
        ctx = self._context(message)
        read = await read_message(ctx, message.content, own_ids(message))
        if addressed or read.wants_an_answer:
            exchange = Exchange(ctx, message.channel.id)
            replied = message.reference and message.reference.resolved
            if isinstance(replied, discord.Message) and replied.author == self.bot.user:
                exchange.replied_to, exchange.replied_group = replied.id, group_on(replied)
            await exchange.posted((await _send(message, await answer(exchange, read))).id)

    async def _overhear(self, message: discord.Message, guild_id: int) -> None:
        """Nobody asked, so a failure is not announced."""
        try:
            async with self.bot.services.store.reading() as db:
                is_film_channel = (await servers.read(db, guild_id)).film_channel_id == message.channel.id
            if is_film_channel and _may_speak(message):
                with self.bot.limiter.admit(message.author.id, "message"):
                    if card := await offer(self._context(message), message):
                        await _send(message, card, silent=True)
        except Exception as error:
            log.info("Made no offer in a film channel: %s", explain(error))


async def _rate_message(interaction: Interaction, message: discord.Message) -> None:
    await reply(interaction, _own_message_card, message)


async def _own_message_card(ctx: Context, message: discord.Message) -> Card:
    if message.author.id != ctx.member_id:
        raise UsherError("That only works on your own messages. Use /rate to give a film stars of your own.")
    return await answer(Exchange(ctx, message.channel.id), await read_message(ctx, message.content, own_ids(message)))


async def _ask_card(ctx: Context, channel_id: int, words: str) -> Card:
    async with _MEMBER_LOCKS.setdefault(ctx.member_id, asyncio.Lock()):
        return await answer(Exchange(ctx, channel_id), await read_message(ctx, words))


def _permissions(message: discord.Message) -> discord.Permissions:
    try:
        return message.channel.permissions_for(message.guild.me) if message.guild else discord.Permissions.all()
    except discord.ClientException:  # a thread whose channel is not known yet
        return discord.Permissions.all()


def _may_speak(message: discord.Message) -> bool:
    if isinstance(message.channel, discord.Thread):
        return _permissions(message).send_messages_in_threads
    return _permissions(message).send_messages


async def _send(message: discord.Message, card: Card, *, silent: bool = False) -> discord.Message:
    """As a reply where that is possible. The message may have been deleted by now."""
    permissions = _permissions(message)
    options = {**(card if permissions.attach_files else card.without_pictures()).sending(), "silent": silent}
    if message.guild and permissions.read_message_history:
        options["reference"] = message.to_reference(fail_if_not_exists=False)
    sent: discord.Message = await message.channel.send(**options)
    return sent
