"""/start, /rate and /ratings: giving ratings, and looking through and correcting them."""

import asyncio
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from discord import app_commands

from bot.core.cog import Cog
from bot.core.context import Context
from bot.screens.film_controls import STAR_CHOICES, FilmControls, Status
from bot.screens.rating import rate_typed
from bot.screens.sharing import may_share, share_button
from bot.screens.start import import_button, next_question, rate_a_few_button
from bot.ui import options, text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import LINES_PER_PAGE, Card, Page, Style, button, select
from bot.ui.charts import histogram
from bot.ui.replies import Interaction, reply
from bot.ui.shortcuts import shortcut
from data.store import entries, shelves
from data.store.shelves import Order, Shelf

_SHELVES: dict[Shelf, str] = {"rated": "Ratings", "saved": "Watchlist", "seen": "Seen", "dismissed": "Not for me"}
_HOW_TO_FILL: dict[Shelf, str] = {
    "rated": "Try `/rate`.",
    "saved": "Press **Save** on any pick.",
    "seen": "Press **Seen it** on a pick to keep it out of your lists without a rating.",
    "dismissed": "Press **Not for me** on a pick, and I will not suggest it again.",
}
_ORDERS: dict[Order, str] = {
    "newest": "Newest first",
    "highest": "Highest first",
    "lowest": "Lowest first",
    "title": "By title",
    "year": "By year",
}


class Place(NamedTuple):
    shelf: Shelf
    order: Order
    page: int


class Ratings(Cog):
    @app_commands.command()
    @app_commands.describe(sort="The order", show="Your ratings, or the films that you have marked")
    @app_commands.choices(sort=options.choices(_ORDERS), show=options.choices(_SHELVES))
    async def ratings(self, interaction: Interaction, sort: Order = "newest", show: Shelf = "rated") -> None:
        """See, change and remove your ratings."""
        await reply(interaction, shelf_page, Place(show, sort, 0), Status())

    @app_commands.command()
    async def start(self, interaction: Interaction) -> None:
        """New here? Ten quick taps, then your first picks."""
        await reply(interaction, next_question)

    @app_commands.command()
    @app_commands.describe(title="The film; add the year to be sure", stars="From half a star to five")
    @app_commands.choices(stars=options.choices(STAR_CHOICES))
    async def rate(self, interaction: Interaction, title: options.Title, stars: float) -> None:
        """Rate a film."""
        await reply(interaction, rate_typed, title, stars, "command")


async def shelf_page(ctx: Context, place: Place, status: Status) -> Card:
    me, shelf, order = ctx.member_id, place.shelf, place.order
    async with ctx.store.reading() as db:
        sizes = await shelves.sizes(db, me, tuple(_SHELVES))
        page = Page(place.page, sizes[shelf])
        own = await entries.read(db, me, await shelves.page(db, me, shelf, order, page.start, LINES_PER_PAGE))
        counts = await shelves.star_counts(db, me) if shelf == "rated" else {}
    films = await ctx.film_service.films(own)

    average = f"average {fmean(counts, weights=list(counts.values())):.1f}" if counts else ""
    summary = text.dotted(text.count(sizes[shelf], "film"), average, page.label)
    card = Card().text(f"### {_SHELVES[shelf]}", f"-# {summary}" if own else f"Nothing here yet. {_HOW_TO_FILL[shelf]}")
    for shareable, run in groupby(own, lambda film_id: may_share(ctx, film_id)):
        add = card.text if shareable else card.note
        add(*(f"{text.name(films[film_id])} {text.stars(own[film_id].stars or 0)}" for film_id in run))
    if counts:
        chart = await asyncio.to_thread(histogram, counts)
        card.picture("ratings.png", chart, "How often you gave each number of stars")
    card.note(status.text)
    if own:
        titles = {film_id: text.label(films[film_id]) for film_id in own}
        card.menu(select("Change or remove one", open_on_shelf.id(me, Place(shelf, order, page.number)), titles))
    if sizes[shelf] > 1:
        card.menu(select("Order", sort_shelf.id(me, shelf), _ORDERS, order))
    if any(size for other, size in sizes.items() if other != shelf):
        labels = {other: f"{label} ({sizes[other]:,})" for other, label in _SHELVES.items()}
        card.menu(select("List", switch_shelf.id(me), labels, shelf))
    return card.buttons(
        status.undo,
        *page.buttons(lambda number: _CONTROLS.go(ctx, Place(shelf, order, number))),
        share_button(ctx) if own else None,
        None if sizes["rated"] else rate_a_few_button(Style.success),
        None if sizes["rated"] else import_button(),
    )


_CONTROLS = FilmControls("shelf", Place, shelf_page)


@action("update")
async def sort_shelf(ctx: ComponentContext, shelf: Shelf) -> Card:
    return await shelf_page(ctx, Place(shelf, ctx.chosen(Order), 0), Status())


@action("update")
async def switch_shelf(ctx: ComponentContext) -> Card:
    return await shelf_page(ctx, Place(ctx.chosen(Shelf), "newest", 0), Status())


@action("update")
async def open_on_shelf(ctx: ComponentContext, place: Place) -> Card:
    film_id: int = ctx.chosen(int)
    remove = _CONTROLS.remove(ctx, place, film_id, None if place.shelf == "rated" else place.shelf)
    return await _CONTROLS.ask_stars(ctx, place, film_id, button("Remove", remove, Style.danger))


shortcut("ratings", lambda ctx, _: shelf_page(ctx, Place("rated", "newest", 0), Status()))
shortcut("best_rated", lambda ctx, _: shelf_page(ctx, Place("rated", "highest", 0), Status()))
shortcut("worst_rated", lambda ctx, _: shelf_page(ctx, Place("rated", "lowest", 0), Status()))
