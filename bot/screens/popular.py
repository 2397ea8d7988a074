"""A top ten and its chart, for the whole channel."""

import asyncio
from typing import Literal, cast

from pydantic import BaseModel

from bot.core.context import Context
from bot.screens.rating import ask_stars
from bot.ui import text
from bot.ui.actions import ANYONE, ComponentContext, action
from bot.ui.card import LINES_PER_PAGE, Card, button, select
from bot.ui.charts import RANKINGS, favourites_chart, ranking_chart
from bot.ui.options import filters_in_words
from data.catalogue.rankings import Ranked, favourites
from data.store import sharing
from data.tables.text import keyword
from engine.errors import UnsupportedError, UsherError
from engine.picks import ANONYMOUS_MINIMUM, NO_FILTERS, Filters, Ranking

_PAGES = 10


Order = Literal[Ranking, "server"]

ORDERS: dict[Order, str] = {**cast(dict[Order, str], RANKINGS), "server": "This server's favourites"}
_NO_FAVOURITES = (
    f"None yet. A film is listed once {ANONYMOUS_MINIMUM} members who share their ratings here have rated it, and "
    "liked it on the whole."
)
_NONE_RATED = "No film with ratings fits, and newer films have few. Try fewer filters, or `by:Popular`."
_IF_EMPTY: dict[Order, str] = {"server": _NO_FAVOURITES, "top-rated": _NONE_RATED, "most-rated": _NONE_RATED}
_COUNTED = "By the ratings that I was trained on, which are mostly of older films"
_SOURCES: dict[Order, str] = {
    "top-rated": _COUNTED,
    "most-rated": _COUNTED,
    "popular": "Seen and loved today, by a model-written estimate",
    "trending": "What members rate now, then the newest films by a model-written estimate",
}


class TopList(BaseModel):
    by: Order = "popular"
    filters: Filters = NO_FILTERS


async def orders_at_hand(ctx: Context) -> dict[Order, str]:
    """Those that the catalogue has figures for, and the server's own where there is a server."""

    def has_figures(by: Ranking) -> bool:
        try:
            ctx.film_service.model.popular(n=1, by=by)
        except UnsupportedError:
            return False
        return True

    orders: list[Order] = await asyncio.to_thread(lambda: [by for by in RANKINGS if has_figures(by)])
    if ctx.guild_id and ctx.roster.is_in(ctx.guild_id):
        orders.append("server")
    return {by: ORDERS[by] for by in orders}


async def popular_typed(ctx: Context, typed: str, filters: Filters) -> Card:
    """`typed` is an order's key, as its suggestion gives it, or its name."""
    for by, name in ORDERS.items():
        if keyword(typed) in (keyword(by), keyword(name)):
            return await open_top_list(ctx, TopList(by=by, filters=filters))
    raise UsherError(f"I can rank by: {', '.join((await orders_at_hand(ctx)).values())}.")


async def open_top_list(ctx: Context, top: TopList) -> Card:
    panel_id = await ctx.new_panel(top)
    return await _page(ctx, panel_id, top, 0)


@action("update")
async def turn_top_list(ctx: ComponentContext, panel_id: int, page: int) -> Card:
    top = await ctx.panel(panel_id, TopList)
    return await _page(ctx, panel_id, top, max(0, min(page, _PAGES - 1)))


async def _ranked(ctx: Context, top: TopList, n: int) -> list[Ranked]:
    if top.by != "server":
        return await ctx.film_service.ranked(top.by, top.filters, n)
    if not ctx.roster.is_in(ctx.server_id):
        raise UsherError("A server has favourites only once I have been added to it.")
    sharers = await ctx.roster.sharers(ctx.server_id, only_counted=True)
    async with ctx.store.reading() as db:
        totals = await sharing.totals(db, sharers)
    return await asyncio.to_thread(favourites, ctx.film_service.model, totals, top.filters, n)


async def _page(ctx: Context, panel_id: int, top: TopList, page: int) -> Card:
    start = page * LINES_PER_PAGE
    # One more than the page, to learn whether there is another.
    ranked = await _ranked(ctx, top, start + LINES_PER_PAGE + 1)
    shown = dict(enumerate(ranked[start : start + LINES_PER_PAGE], start + 1))
    narrowed = filters_in_words(top.filters, ctx.film_service.model)
    narrowed = text.dotted(narrowed, _SOURCES.get(top.by) if ctx.film_service.model.has_guide else "")
    card = Card().text(f"### {ORDERS[top.by]}", narrowed and f"-# {narrowed}")
    if not shown:
        return card.text(_IF_EMPTY.get(top.by, "No film fits. Try fewer filters."))

    card.text(*(f"{rank}. {text.name(entry.film)}" for rank, entry in shown.items()))
    if top.by == "server":
        chart = await asyncio.to_thread(favourites_chart, shown.values())
    else:
        chart = await asyncio.to_thread(ranking_chart, ctx.film_service.model, shown.values(), top.by)
    card.picture("popular.png", chart, "A bar chart of the films listed above")
    titles = {entry.film.movie_id: text.label(entry.film) for entry in shown.values()}
    has_more = len(ranked) > start + LINES_PER_PAGE and page + 1 < _PAGES
    return card.menu(select("Seen one? Rate it", ask_stars.id(ANYONE), titles)).buttons(
        button("Back", turn_top_list.id(ctx.member_id, panel_id, page - 1)) if page else None,
        button("More", turn_top_list.id(ctx.member_id, panel_id, page + 1)) if has_more else None,
    )
