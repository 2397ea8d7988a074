"""The discord.py bot."""

from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.admission import Admission
from bot.cogs import COGS
from bot.database import open_store
from bot.roster import Roster
from bot.services import Services
from bot.settings import Settings
from bot.sync import sync_if_changed
from bot.trainer import load_or_build
from bot.ui import actions
from bot.ui.errors import report
from data.outages import Outages
from data.store.database import Store
from data.wikimedia.api import Addresses, Api
from data.wikimedia.wikidata import Wikidata

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
    embed_links=True,
    attach_files=True,
    create_events=True,
)
"""What the invite link asks for."""

_SECONDS_TO_FINISH = 8  # Docker waits ten before it kills


class _Tree(app_commands.CommandTree["UsherBot"]):
    async def on_error(self, interaction: discord.Interaction["UsherBot"], error: app_commands.AppCommandError) -> None:
        await report(interaction, error)


class UsherBot(commands.Bot):
    services: Services
    """Ready once `setup_hook` has run."""

    def __init__(self, settings: Settings, **options: Any) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=_Tree,
            intents=discord.Intents.default() | discord.Intents(message_content=settings.message_content),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            max_messages=None,  # no cache of what people write
            **options,
        )
        self.settings = settings
        self.admission = Admission()
        self.wikidata: Wikidata | None = None
        self._store: Store | None = None

    @property
    def contact(self) -> str:
        """What outside services are told. The application's id is known once the bot has logged in."""
        return self.settings.contact_to_send(self.application_id)

    async def setup_hook(self) -> None:
        if not (settings := self.settings).offline:
            addresses = Addresses(settings.wikidata_url, settings.wikipedia_url)
            share = len(settings.shard_ids) / settings.shard_count
            self.wikidata = Wikidata(Api(addresses, self.contact, Outages(settings.data_dir), share))
        await self._open_services()
        for cog in COGS:
            await self.add_cog(cog(self))
        if self.settings.leads:
            await sync_if_changed(self)

    async def reopen_if_restored(self) -> None:
        """After `usher restore`, film ids may mean other films, so the model has to be linked to the store afresh."""
        if await (old := self.services.store).was_restored():
            await self._open_services()
            await old.close()

    async def _open_services(self) -> None:
        store = await open_store(self.settings)
        try:
            library = await load_or_build(self.settings, store)
        except BaseException:
            await store.close()
            raise
        self._store, self.services = store, Services(self.settings, store, library, Roster(self, store))

    async def close(self) -> None:
        await self.admission.drain(_SECONDS_TO_FINISH)
        await super().close()
        if self._store:
            await self._store.close()

    async def on_interaction(self, interaction: discord.Interaction["UsherBot"]) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await actions.dispatch(interaction)

    async def on_message(self, message: discord.Message) -> None:
        """Usher has no prefix commands, so the default, which looks for one in every message, is switched off."""


class ShardedUsherBot(UsherBot, discord.AutoShardedClient):
    """The same bot, holding a range of Discord's shards."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, shard_count=settings.shard_count, shard_ids=list(settings.shard_ids))
