"""What people touch: the Discord bot, its command line and its demo."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.core.client import UsherBot
    from bot.core.settings import Settings
    from engine.requests.assistant import Assistant


def create_bot(settings: "Settings | None" = None) -> "UsherBot":
    """The bot, set up from the environment unless `settings` are given. It needs no token until it connects."""
    # Imported here so that the command line starts without loading discord.py and the engine.
    from bot.core.client import ShardedUsherBot, UsherBot
    from bot.core.settings import load_settings
    from bot.features import COGS

    settings = settings or load_settings()
    return ShardedUsherBot(settings, COGS) if settings.shard_count > 1 else UsherBot(settings, COGS)


def create_assistant() -> "Assistant":
    """What answers requests in Discord, set up from the environment: the current model, which is built if there is
    none, and the sentence model if it is at hand."""
    from concurrent.futures import ThreadPoolExecutor

    from bot.cli.models import bots_model
    from data.guide.reading import title_index
    from engine.requests.assistant import Assistant

    # Building a model runs an event loop, and the caller may be in one.
    with ThreadPoolExecutor(1) as thread:
        model = thread.submit(bots_model).result()
    return Assistant(model, title_index(model.films))
