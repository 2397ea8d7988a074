"""/watchlist: the films that a member means to see, and their named lists."""

from discord import app_commands

from bot.core.cog import Cog
from bot.screens.watchlist import add_typed, remove_typed, watchlist_card
from bot.ui import options
from bot.ui.replies import Interaction, reply
from bot.ui.shortcuts import shortcut
from engine.errors import UsherError
from engine.picks import Filters


class Watchlist(Cog):
    @app_commands.command()
    @app_commands.rename(name="list")
    @app_commands.describe(
        add="A film to put on it",
        remove="A film to take off it",
        name="One of your named lists instead; a new name with “add” starts one",
    )
    @options.with_filters
    async def watchlist(
        self,
        interaction: Interaction,
        add: options.Title | None = None,
        remove: options.Title | None = None,
        name: options.ListName | None = None,
        *,
        filters: Filters,
    ) -> None:
        """What to watch tonight, from the films that you saved or from one of your lists."""
        if add and remove:
            raise UsherError("Add a film or remove one, but not both at once.")
        if add:
            await reply(interaction, add_typed, add, name)
        elif remove:
            await reply(interaction, remove_typed, remove, name)
        else:
            await reply(interaction, watchlist_card, filters, name)


shortcut("watchlist", lambda ctx, _: watchlist_card(ctx))
