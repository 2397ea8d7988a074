"""/watchlist: the films that a member means to see, the most promising first."""

import asyncio

from discord import app_commands

from bot.cog import Cog
from bot.cogs.picks import open_picks
from bot.services import Visit
from bot.ui import options, reasons, text
from bot.ui.actions import Press, action
from bot.ui.card import Card, Style, button, select
from bot.ui.film_controls import FilmControls, Status
from bot.ui.finding import ask_which, chooser, find_film
from bot.ui.paging import PAGE_SIZE, Page
from bot.ui.replies import Interaction, reply
from bot.ui.sharing import may_share, share_button
from engine.errors import UsherError


class Watchlist(Cog):
    @app_commands.command()
    @app_commands.describe(add="A film to put on it", remove="A film to take off it")
    async def watchlist(
        self, interaction: Interaction, add: options.Title | None = None, remove: options.Title | None = None
    ) -> None:
        """The films that you mean to see, in the order that you would enjoy them."""
        await reply(interaction, _command, add, remove)


async def _command(visit: Visit, add: str | None, remove: str | None) -> Card:
    if add and remove:
        raise UsherError("Add a film or remove one, but not both at once.")
    if add:
        return await _add(visit, add)
    if remove:
        return await _remove(visit, remove)
    return await watchlist_card(visit, 0, Status())


async def _add(visit: Visit, typed: str) -> Card:
    match = await find_film(visit, typed)
    if match.movie_id is None:
        return await ask_which(visit, typed, match, lambda film_id: _CONTROLS.mark_id(visit, 0, film_id, "saved", True))
    return await _CONTROLS.mark(visit, 0, match.movie_id, "saved", True)


async def _remove(visit: Visit, typed: str) -> Card:
    match, saved = await find_film(visit, typed), (await visit.taste()).saved
    if match.movie_id is not None and match.movie_id in saved:
        return await _CONTROLS.mark(visit, 0, match.movie_id, "saved", False)
    # The list may hold a namesake of the film that the title usually means.
    if on_list := [film_id for film_id in match.others if film_id in saved]:
        question = "Which film should come off your watchlist?"
        return await chooser(visit, question, on_list, lambda film_id: _CONTROLS.remove(visit, 0, film_id, "saved"))
    if match.movie_id is None:
        raise UsherError(f"I could not find “{typed}” on your watchlist.")
    film = await visit.library.film(match.movie_id, visit.member_id)
    raise UsherError(f"{text.label(film)} is not on your watchlist.")


async def watchlist_card(visit: Visit, page_number: int, status: Status) -> Card:
    """Personal: show it in private."""
    me, model, taste = visit.member_id, visit.library.model, await visit.taste()
    known = [film_id for film_id in taste.saved if film_id in model]
    stars = dict(zip(known, await asyncio.to_thread(model.predict, taste.ratings, known), strict=True))
    ordered = sorted(taste.saved, key=lambda film_id: (-stars.get(film_id, 0), film_id))
    page = Page(page_number, len(ordered))
    shown = ordered[page.start : page.start + PAGE_SIZE]
    films = await visit.library.films(shown)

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
        add = card.text if may_share(visit, film_id) else card.note
        add(text.dotted(text.name(films[film_id]), forecast), facts and f"-# {facts}")
    titles = {film_id: text.label(films[film_id]) for film_id in shown}
    return card.menu(select("Rate or remove one", open_on_watchlist.id(me, page.number), titles)).buttons(
        *page.buttons(lambda number: _CONTROLS.go(visit, number)),
        share_button(visit),
    )


_CONTROLS = FilmControls("watchlist", int, watchlist_card)


@action("update")
async def open_on_watchlist(press: Press, page: int) -> Card:
    film_id: int = press.chosen(int)
    remove = button("Remove", _CONTROLS.remove(press, page, film_id, "saved"), Style.danger)
    return await _CONTROLS.ask_stars(press, page, film_id, remove)
