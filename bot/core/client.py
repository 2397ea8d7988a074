"""The discord.py bot, and the registration of its slash commands, which Discord rate-limits."""

from collections.abc import Callable, Sequence
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.context import Services
from bot.core.database import open_store
from bot.core.rate_limits import RequestLimiter
from bot.core.roster import Roster
from bot.core.settings import Settings
from bot.core.trainer import load_or_build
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
    create_public_threads=True,
    manage_roles=True,  # to hand out a club's role
    mention_everyone=True,  # to mention that role, which members cannot
)
"""What the invite link asks for."""

_SECONDS_TO_FINISH = 8  # Docker waits ten before it kills


Cogs = Sequence[Callable[["UsherBot"], commands.Cog]]

# What we set, and what Discord means when it leaves the field out. It adds others, such as ids and versions.
_FIELDS: dict[str, Any] = {
    "type": 1,
    "name": "",
    "description": "",
    "options": [],
    "choices": [],
    "value": None,
    "required": False,
    "autocomplete": False,
    "min_value": None,
    "max_value": None,
    "min_length": None,
    "max_length": None,
    "channel_types": [],
    "nsfw": False,
    "default_member_permissions": None,
    "contexts": [],
    "integration_types": [],
}


class UsherBot(commands.Bot):
    services: Services
    """Ready once `setup_hook` has run."""

    def __init__(self, settings: Settings, cogs: Cogs, **options: Any) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents.default() | discord.Intents(message_content=settings.message_content),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            max_messages=None,  # no cache of what people write
            **options,
        )
        self.settings = settings
        self._cog_types = cogs
        self.limiter = RequestLimiter()
        self.sentences = settings.sentences()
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
        for cog in self._cog_types:
            await self.add_cog(cog(self))
        if self.settings.is_primary:
            await sync_if_changed(self)

    async def reopen_if_restored(self) -> None:
        """After `usher restore`, film ids may mean other films, so the model has to be linked to the store afresh."""
        if await (old := self.services.store).was_restored():
            await self._open_services()
            await old.close()

    async def _open_services(self) -> None:
        store = await open_store(self.settings)
        try:
            film_service = await load_or_build(self.settings, store, self.sentences)
        except BaseException:
            await store.close()
            raise
        self._store, self.services = store, Services(self.settings, store, film_service, Roster(self, store))

    async def close(self) -> None:
        await self.limiter.drain(_SECONDS_TO_FINISH)
        await super().close()
        self.sentences.close()
        if self._store:
            await self._store.close()

    async def on_message(self, message: discord.Message) -> None:
        """Usher has no prefix commands, so the default, which looks for one in every message, is switched off."""


class ShardedUsherBot(UsherBot, discord.AutoShardedClient):
    """The same bot, holding a range of Discord's shards."""

    def __init__(self, settings: Settings, cogs: Cogs) -> None:
        super().__init__(settings, cogs, shard_count=settings.shard_count, shard_ids=list(settings.shard_ids))


async def sync_if_changed(bot: commands.Bot) -> None:
    assert bot.application_id is not None, "known once logged in"
    _match_install_settings(bot)
    ours = [command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    theirs = await bot.http.get_global_commands(bot.application_id)
    if not same_commands(ours, [dict(command) for command in theirs]):
        await bot.tree.sync()


def _match_install_settings(bot: commands.Bot) -> None:
    """Commands may only offer installs that the application has on, and an operator can turn user installs off."""
    application = bot.application
    if application and application.guild_integration_config and not application.user_integration_config:
        bot.tree.allowed_installs.user = False
        bot.tree.allowed_contexts.private_channel = False


def same_commands(ours: list[dict[str, Any]], theirs: list[dict[str, Any]]) -> bool:
    def by_name(payloads: list[dict[str, Any]]) -> dict[tuple[int, str], dict[str, Any]]:
        return {(command["type"], command["name"]): command for command in map(_essentials, payloads)}

    return by_name(ours) == by_name(theirs)


def _essentials(payload: dict[str, Any]) -> dict[str, Any]:
    kept = {name: default if payload.get(name) is None else payload[name] for name, default in _FIELDS.items()}
    return kept | {
        "options": [_essentials(option) for option in kept["options"]],
        "choices": [_essentials(choice) for choice in kept["choices"]],
        # Sent as a number, and returned as a string.
        "default_member_permissions": str(kept["default_member_permissions"]),
        **{name: sorted(kept[name]) for name in ("channel_types", "contexts", "integration_types")},
    }
