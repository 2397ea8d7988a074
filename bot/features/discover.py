"""/recommend, /like, /popular and /film. Their cards are in `bot.screens`, as chat shows them too."""

from discord import app_commands

from bot.core.cog import Cog
from bot.screens.film import film_typed
from bot.screens.picks import like_typed, picks_card
from bot.screens.popular import ORDERS, Order, TopList, open_top_list
from bot.ui import options
from bot.ui.options import with_filters
from bot.ui.replies import Interaction, announce, reply
from data.members.listing import Listing
from engine.picks import Depth, Filters, Likeness

_LIKENESSES: dict[Likeness, str] = {"both": "Its fans and what it is", "fans": "Its fans", "plot": "Its plot"}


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
    @app_commands.describe(by="What to rank by")
    @app_commands.choices(by=options.choices(ORDERS))
    @with_filters
    async def popular(self, interaction: Interaction, *, filters: Filters, by: Order = "popular") -> None:
        """The top ten films, overall or in a genre."""
        await announce(interaction, open_top_list, TopList(by=by, filters=filters))

    @app_commands.command()
    @app_commands.describe(title="The film")
    async def film(self, interaction: Interaction, title: options.Title) -> None:
        """A film's details, and how much you would enjoy it."""
        await reply(interaction, film_typed, title)
