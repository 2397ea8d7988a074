"""/recommend, /like, /popular and /film. Their cards are in `bot.screens`, as chat shows them too."""

from typing import TYPE_CHECKING

from discord import app_commands

from bot.core.cog import Cog
from bot.core.context import Context
from bot.screens.film import film_typed
from bot.screens.picks import like_typed, picks_card
from bot.screens.popular import orders_at_hand, popular_typed
from bot.ui import options
from bot.ui.options import with_filters
from bot.ui.replies import Interaction, announce, reply
from data.members.listing import Listing
from engine.picks import Depth, Filters, Likeness

_LIKENESSES: dict[Likeness, str] = {"both": "Its fans and what it is", "fans": "Its fans", "plot": "Its plot"}


class _Orders(options.Suggested):
    """Not fixed choices: which there are depends on the dataset."""

    async def suggest(self, ctx: Context, typed: str) -> list[app_commands.Choice[str]]:
        orders = await orders_at_hand(ctx)
        return options.choices({by: name for by, name in orders.items() if typed.casefold() in name.casefold()})


if TYPE_CHECKING:
    Order = str
else:
    Order = app_commands.Transform[str, _Orders]


class Discover(Cog):
    @app_commands.command()
    @app_commands.describe(depth="How far from the best-known films to look")
    @app_commands.choices(depth=options.choices(options.DEPTHS))
    @with_filters
    async def recommend(self, interaction: Interaction, *, filters: Filters, depth: Depth = "balanced") -> None:
        """Films picked for you, each with its reason."""
        await reply(interaction, picks_card, Listing(depth=depth, filters=filters))

    @app_commands.command()
    @app_commands.describe(title="The film to start from", by="What to go by")
    @app_commands.choices(by=options.choices(_LIKENESSES))
    @with_filters
    async def like(
        self, interaction: Interaction, title: options.Title, by: Likeness | None = None, *, filters: Filters
    ) -> None:
        """Films like one that you name."""
        await reply(interaction, like_typed, title, Listing(by=by, filters=filters))

    @app_commands.command()
    @app_commands.describe(by="What to rank by, such as: Top rated, Trending, This server's favourites")
    @with_filters
    async def popular(self, interaction: Interaction, *, filters: Filters, by: Order = "popular") -> None:
        """The top ten films, overall or in a genre."""
        await announce(interaction, popular_typed, by, filters)

    @app_commands.command()
    @app_commands.describe(title="The film")
    async def film(self, interaction: Interaction, title: options.Title) -> None:
        """A film's details, and how much you would enjoy it."""
        await reply(interaction, film_typed, title)
