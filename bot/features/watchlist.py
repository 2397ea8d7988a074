"""/watchlist: the films that a member means to see, the most promising first."""

import asyncio

from discord import app_commands

from bot.core.cog import Cog
from bot.core.context import Context
from bot.screens.film_controls import FilmControls, Status
from bot.screens.picks import open_picks
from bot.screens.sharing import may_share, share_button
from bot.screens.title_search import ask_which, chooser, find_film
from bot.ui import options, reasons, text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import PAGE_SIZE, Card, Page, Style, button, select
from bot.ui.replies import Interaction, reply
from bot.ui.shortcuts import shortcut
from engine.errors import UsherError


class Watchlist(Cog):
    @app_commands.command()
    @app_commands.describe(add="A film to put on it", remove="A film to take off it")
    async def watchlist(
        self, interaction: Interaction, add: options.Title | None = None, remove: options.Title | None = None
    ) -> None:
        """The films that you mean to see, in the order that you would enjoy them."""
        await reply(interaction, _command, add, remove)


async def _command(ctx: Context, add: str | None, remove: str | None) -> Card:
    if add and remove:
        raise UsherError("Add a film or remove one, but not both at once.")
    if add:
        return await _add(ctx, add)
    if remove:
        return await _remove(ctx, remove)
    return await watchlist_card(ctx, 0, Status())


async def _add(ctx: Context, typed: str) -> Card:
    match = await find_film(ctx, typed)
    if match.movie_id is None:
        return await ask_which(ctx, typed, match, lambda film_id: _CONTROLS.mark_id(ctx, 0, film_id, "saved", True))
    return await _CONTROLS.mark(ctx, 0, match.movie_id, "saved", True)


async def _remove(ctx: Context, typed: str) -> Card:
    match, saved = await find_film(ctx, typed), (await ctx.taste()).saved
    if match.movie_id is not None and match.movie_id in saved:
        return await _CONTROLS.mark(ctx, 0, match.movie_id, "saved", False)
    # The list may hold a namesake of the film that the title usually means.
    if on_list := [film_id for film_id in match.others if film_id in saved]:
        question = "Which film should come off your watchlist?"
        return await chooser(ctx, question, on_list, lambda film_id: _CONTROLS.remove(ctx, 0, film_id, "saved"))
    if match.movie_id is None:
        raise UsherError(f"I could not find “{typed}” on your watchlist.")
    film = await ctx.film_service.film(match.movie_id, ctx.member_id)
    raise UsherError(f"{text.label(film)} is not on your watchlist.")


async def watchlist_card(ctx: Context, page_number: int, status: Status) -> Card:
    """Personal: show it in private."""
    me, model, taste = ctx.member_id, ctx.film_service.model, await ctx.taste()
    known = [film_id for film_id in taste.saved if film_id in model]
    stars = dict(zip(known, await asyncio.to_thread(model.predict, taste.ratings, known), strict=True))
    ordered = sorted(taste.saved, key=lambda film_id: (-stars.get(film_id, 0), film_id))
    page = Page(page_number, len(ordered))
    shown = ordered[page.start : page.start + PAGE_SIZE]
    films = await ctx.film_service.films(shown)

    card = Card().note(status.text, beside=status.undo)
    if not shown:
        card.text("### Watchlist", "Nothing here yet. Press **Save** on any pick, or use `/watchlist add:`.")
        return card.buttons(button("My picks", open_picks.id(me), Style.primary))
    order = "best for you first" if taste.ratings else "best received first"
    summary = text.dotted(text.count(len(ordered), "film"), order, page.label)
    card.text("### Watchlist", f"-# {summary}")
    for film_id in shown:
        forecast = f"{text.predicted(stars[film_id])} for you" if taste.ratings and film_id in stars else ""
        if film_id in taste.ratings:
            forecast = f"You gave it {text.stars(taste.ratings[film_id])}"
        facts = reasons.facts(films[film_id])
        add = card.text if may_share(ctx, film_id) else card.note
        add(text.dotted(text.name(films[film_id]), forecast), facts and f"-# {facts}")
    titles = {film_id: text.label(films[film_id]) for film_id in shown}
    return card.menu(select("Rate or remove one", open_on_watchlist.id(me, page.number), titles)).buttons(
        *page.buttons(lambda number: _CONTROLS.go(ctx, number)),
        share_button(ctx),
    )


_CONTROLS = FilmControls("watchlist", int, watchlist_card)


@action("update")
async def open_on_watchlist(ctx: ComponentContext, page: int) -> Card:
    film_id: int = ctx.chosen(int)
    remove = button("Remove", _CONTROLS.remove(ctx, page, film_id, "saved"), Style.danger)
    return await _CONTROLS.ask_stars(ctx, page, film_id, remove)


shortcut("watchlist", lambda ctx, _: watchlist_card(ctx, 0, Status()))
