"""/watchlist: the films that a member means to see, the most promising first."""

import asyncio
import math

from discord import app_commands

from bot.cog import Cog
from bot.cogs.picks import open_picks
from bot.services import Visit
from bot.ui import options, reasons, text
from bot.ui.actions import Press, action
from bot.ui.card import Card, Style, button, select
from bot.ui.film_controls import FilmControls, Status
from bot.ui.finding import ask_which, find_film
from bot.ui.replies import Interaction, reply
from bot.ui.sharing import may_share, share_button
from engine.errors import UsherError

_PAGE_SIZE = 10
_NO_NEWS = Status()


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
    if not (typed := add or remove):
        return await watchlist_card(visit)
    match = await find_film(visit, typed)
    film_id = match.movie_id
    if remove:
        # Of several namesakes, the one on the list is the one meant.
        saved = (await visit.taste()).saved
        listed = [other for other in match.others if other in saved]
        film_id = listed[0] if film_id is None and len(listed) == 1 else film_id
    if film_id is None:
        return await ask_which(visit, typed, match, lambda film: _CONTROLS.mark_id(visit, 0, film, "saved", bool(add)))
    return await _CONTROLS.mark(visit, 0, film_id, "saved", bool(add))


async def watchlist_card(visit: Visit, page: int = 0, status: Status = _NO_NEWS) -> Card:
    """Personal: show it in private."""
    me, model, taste = visit.member_id, visit.library.model, await visit.taste()
    known = [film_id for film_id in taste.saved if film_id in model]
    stars = dict(zip(known, await asyncio.to_thread(model.predict, taste.ratings, known), strict=True))
    ordered = sorted(taste.saved, key=lambda film_id: (-stars.get(film_id, 0), film_id))
    pages = max(1, math.ceil(len(ordered) / _PAGE_SIZE))
    page = max(0, min(page, pages - 1))
    shown = ordered[page * _PAGE_SIZE : (page + 1) * _PAGE_SIZE]
    films = await visit.library.films(shown)

    card = Card().note(status.text, beside=status.undo)
    if not shown:
        card.text("### Watchlist", "Nothing here yet. Press **Save** on any pick, or use `/watchlist add:`.")
        return card.buttons(button("My picks", open_picks.id(me), Style.primary))
    order = "best for you first" if taste.ratings else "best received first"
    summary = text.dotted(text.count(len(ordered), "film"), order, f"page {page + 1} of {pages}" * (pages > 1))
    card.text("### Watchlist", f"-# {summary}")
    for film_id in shown:
        forecast = f"{text.predicted(stars[film_id])} for you" if taste.ratings and film_id in stars else ""
        if film_id in taste.ratings:
            forecast = f"You gave it {text.stars(taste.ratings[film_id])}"
        facts = reasons.facts(films[film_id])
        add = card.text if may_share(visit, film_id) else card.note
        add(text.dotted(text.name(films[film_id]), forecast), facts and f"-# {facts}")
    titles = {film_id: text.label(films[film_id]) for film_id in shown}
    return card.menu(select("Rate or remove one", open_on_watchlist.id(me, page), titles)).buttons(
        button("Back", _CONTROLS.go(visit, page - 1)) if page else None,
        button("Next", _CONTROLS.go(visit, page + 1)) if page + 1 < pages else None,
        share_button(visit),
    )


_CONTROLS = FilmControls("watchlist", int, watchlist_card)


@action("update")
async def open_on_watchlist(press: Press, page: int) -> Card:
    film_id: int = press.chosen(int)
    remove = button("Remove", _CONTROLS.remove(press, page, film_id, "saved"), Style.danger)
    return await _CONTROLS.ask_stars(press, page, film_id, remove)
