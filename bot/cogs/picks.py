"""/recommend and /like."""

from discord import app_commands

from bot.cog import Cog
from bot.cogs.start import rate_a_few_button
from bot.services import Visit
from bot.ui import options
from bot.ui.actions import Press, action
from bot.ui.card import Card, Style
from bot.ui.filters import with_filters
from bot.ui.finding import ask_which, find_film
from bot.ui.import_guide import import_button
from bot.ui.pick_pages import open_listing
from bot.ui.replies import Interaction, reply
from data.listing import Listing
from data.store import panels
from engine.picks import Depth, Filters, Likeness

_LIKENESSES: dict[Likeness, str] = {"both": "Its fans and what it is", "fans": "Its fans", "plot": "Its plot"}


class Picks(Cog):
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


async def picks_card(visit: Visit, listing: Listing) -> Card:
    return await open_listing(visit, listing, for_newcomers=(rate_a_few_button(Style.success), import_button()))


async def like_typed(visit: Visit, typed: str, listing: Listing) -> Card:
    match = await find_film(visit, typed)
    if match.movie_id is not None:
        return await _like(visit, match.movie_id, listing)
    # The filters wait in the store while the member chooses.
    async with visit.store.writing() as db:
        panel_id = await panels.create(db, visit.member_id, listing)
    return await ask_which(visit, typed, match, lambda film_id: like_this.id(visit.member_id, panel_id, film_id))


async def _like(visit: Visit, film_id: int, listing: Listing) -> Card:
    return await open_listing(visit, listing.model_copy(update={"like": film_id}))


@action("update")
async def like_this(press: Press, panel_id: int, film_id: int) -> Card:
    async with press.store.reading() as db:
        listing = await panels.read(db, press.member_id, panel_id, Listing)
    return await _like(press, film_id, listing)


@action("private")
async def more_like(press: Press, film_id: int) -> Card:
    return await _like(press, film_id, Listing())


@action("private")
async def open_picks(press: Press) -> Card:
    return await picks_card(press, Listing())
