"""/popular: a top ten and its chart, for the whole channel."""

import asyncio
from typing import Literal, cast

from discord import app_commands
from pydantic import BaseModel

from bot.cog import Cog
from bot.cogs.rate import ask_stars
from bot.services import Visit
from bot.ui import options, text
from bot.ui.actions import ANYONE, Press, action
from bot.ui.card import Card, button, select
from bot.ui.filters import filters_in_words, with_filters
from bot.ui.rankings import RANKINGS, favourites_chart, ranking_chart
from bot.ui.replies import Interaction, announce
from data.rankings import Ranked, favourites
from data.store import panels, sharing
from engine.errors import UsherError
from engine.picks import ANONYMOUS_MINIMUM, NO_FILTERS, Filters, Ranking

_PAGE_SIZE = 10
_PAGES = 10


Order = Literal[Ranking, "server"]

_ORDERS: dict[Order, str] = {**cast(dict[Order, str], RANKINGS), "server": "This server's favourites"}
_NO_FAVOURITES = (
    f"None yet. A film is listed once {ANONYMOUS_MINIMUM} members who share their ratings here have rated it, and "
    "liked it on the whole."
)


class TopList(BaseModel):
    by: Order = "popular"
    filters: Filters = NO_FILTERS


class Popular(Cog):
    @app_commands.command()
    @app_commands.describe(by="What to rank by")
    @app_commands.choices(by=options.choices(_ORDERS))
    @with_filters
    async def popular(self, interaction: Interaction, *, filters: Filters, by: Order = "popular") -> None:
        """The top ten films, overall or in a genre."""
        await announce(interaction, open_top_list, TopList(by=by, filters=filters))


async def open_top_list(visit: Visit, top: TopList) -> Card:
    async with visit.store.writing() as db:
        panel_id = await panels.create(db, visit.member_id, top)
    return await _page(visit, panel_id, top, 0)


@action("update")
async def turn_top_list(press: Press, panel_id: int, page: int) -> Card:
    async with press.store.reading() as db:
        top = await panels.read(db, press.member_id, panel_id, TopList)
    return await _page(press, panel_id, top, max(0, min(page, _PAGES - 1)))


async def _ranked(visit: Visit, top: TopList, n: int) -> list[Ranked]:
    if top.by != "server":
        return await visit.library.ranked(top.by, top.filters, n)
    if not visit.roster.is_in(visit.server_id):
        raise UsherError("A server has favourites only once I have been added to it.")
    sharers = await visit.roster.sharers(visit.server_id, only_counted=True)
    async with visit.store.reading() as db:
        totals = await sharing.totals(db, sharers)
    return await asyncio.to_thread(favourites, visit.library.model, totals, top.filters, n)


async def _page(visit: Visit, panel_id: int, top: TopList, page: int) -> Card:
    start = page * _PAGE_SIZE
    # One more than the page, to learn whether there is another.
    ranked = await _ranked(visit, top, start + _PAGE_SIZE + 1)
    shown = dict(enumerate(ranked[start : start + _PAGE_SIZE], start + 1))
    narrowed = filters_in_words(top.filters, visit.library.model)
    card = Card().text(f"### {_ORDERS[top.by]}", narrowed and f"-# {narrowed}")
    if not shown:
        return card.text(_NO_FAVOURITES if top.by == "server" else "No film fits. Try fewer filters.")

    card.text(*(f"{rank}. {text.name(entry.film)}" for rank, entry in shown.items()))
    if top.by == "server":
        chart = await asyncio.to_thread(favourites_chart, shown.values())
    else:
        chart = await asyncio.to_thread(ranking_chart, visit.library.model, shown.values(), top.by)
    card.picture("popular.png", chart, "A bar chart of the films listed above")
    titles = {entry.film.movie_id: text.label(entry.film) for entry in shown.values()}
    has_more = len(ranked) > start + _PAGE_SIZE and page + 1 < _PAGES
    return card.menu(select("Seen one? Rate it", ask_stars.id(ANYONE), titles)).buttons(
        button("Back", turn_top_list.id(visit.member_id, panel_id, page - 1)) if page else None,
        button("More", turn_top_list.id(visit.member_id, panel_id, page + 1)) if has_more else None,
    )
