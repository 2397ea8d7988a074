"""What people touch: the Discord bot, its command line and its demo."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.core.client import UsherBot
    from bot.core.settings import Settings


def create_bot(settings: "Settings | None" = None) -> "UsherBot":
    """The bot, set up from the environment unless `settings` are given. It needs no token until it connects."""
    # Imported here so that the command line starts without loading discord.py and the engine.
    from bot.core.client import ShardedUsherBot, UsherBot
    from bot.core.settings import load_settings
    from bot.features import COGS

    settings = settings or load_settings()
    return ShardedUsherBot(settings, COGS) if settings.shard_count > 1 else UsherBot(settings, COGS)
