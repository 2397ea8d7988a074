"""Opening a member's picks, or the films like one film."""

from bot.core.context import Context
from bot.screens.pick_pages import open_listing
from bot.screens.start import import_button, rate_a_few_button
from bot.screens.title_search import ask_which, find_film
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Card, Style
from data.members.listing import Listing


async def picks_card(ctx: Context, listing: Listing) -> Card:
    return await open_listing(ctx, listing, for_newcomers=(rate_a_few_button(Style.success), import_button()))


async def like_typed(ctx: Context, typed: str, listing: Listing) -> Card:
    match = await find_film(ctx, typed)
    if match.movie_id is not None:
        return await _like(ctx, match.movie_id, listing)
    # The filters wait in the store while the member chooses.
    panel_id = await ctx.new_panel(listing)
    return await ask_which(ctx, typed, match, lambda film_id: like_this.id(ctx.member_id, panel_id, film_id))


async def _like(ctx: Context, film_id: int, listing: Listing) -> Card:
    return await open_listing(ctx, listing.model_copy(update={"like": film_id}))


@action("update")
async def like_this(ctx: ComponentContext, panel_id: int, film_id: int) -> Card:
    listing = await ctx.panel(panel_id, Listing)
    return await _like(ctx, film_id, listing)


@action("private")
async def more_like(ctx: ComponentContext, film_id: int) -> Card:
    return await _like(ctx, film_id, Listing())


@action("private")
async def open_picks(ctx: ComponentContext) -> Card:
    return await picks_card(ctx, Listing())
