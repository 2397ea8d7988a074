"""Pages of picks that can be rated, marked and dismissed on the spot. They are personal: show them in private."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.core.context import Context
from bot.screens.film_controls import FilmControls, Status, entry_summary
from bot.screens.sharing import share_button
from bot.ui import reasons, requests, text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Button, Card, Style, button
from bot.ui.options import filters_in_words
from bot.ui.posters import details_for, poster, poster_link
from data.members.listing import MAX_PAGES, PAGE_SIZE, Listing, passed_over
from data.store import answers, entries, panels
from data.store.entries import Taste
from engine.errors import UnsupportedError
from engine.picks import NO_FILTERS, Film, Pick
from engine.recommender import Recommender


class Place(NamedTuple):
    panel_id: int
    page: int


_FEW_RATINGS = 5
_SHOWINGS_OF_A_QUESTION = 1.0


async def open_listing(
    ctx: Context, listing: Listing, offers: Sequence[Button | None] = (), *, for_newcomers: Sequence[Button] = ()
) -> Card:
    """Until the page is redrawn, up to three `offers` take the place of Share, and a member with few ratings gets
    the buttons `for_newcomers` too."""
    if not listing.like and not listing.request:
        async with ctx.store.reading() as db:
            # A film that the member has just told /start they have not seen is no news to them.
            unseen = dict.fromkeys(await answers.read(db, ctx.member_id), _SHOWINGS_OF_A_QUESTION)
            listing.passed_over = unseen | await passed_over(db, ctx.member_id)
    taste, picks = await _fill(ctx, listing, 0)
    listing.panel_id = panel_id = await ctx.new_panel(listing)
    card = await _draw(ctx, Place(panel_id, 0), listing, taste, picks, Status(), offers)
    return card.buttons(*for_newcomers) if len(taste.ratings) < _FEW_RATINGS else card


@action("update")
async def surprise_me(ctx: ComponentContext, panel_id: int) -> Card:
    listing = await ctx.panel(panel_id, Listing)
    return await open_listing(ctx, listing.model_copy(update={"pages": [], "surprise": secrets.randbits(31)}))


async def _show(ctx: Context, place: Place, status: Status) -> Card:
    panel_id, page = place
    listing = await ctx.panel(panel_id, Listing)
    page = max(0, min(page, len(listing.pages), MAX_PAGES - 1))
    taste, picks = await _fill(ctx, listing, page)
    async with ctx.store.writing() as db:
        await panels.update(db, ctx.member_id, panel_id, listing)
    return await _draw(ctx, Place(panel_id, page), listing, taste, picks, status)


async def _fill(ctx: Context, listing: Listing, page: int) -> tuple[Taste, list[Pick]]:
    model, taste = ctx.film_service.model, await ctx.taste()
    if listing.like:
        film = await ctx.film_service.film(listing.like, ctx.member_id)
        if film.movie_id not in model:
            raise UnsupportedError(f"I know only the title of {film.title}, so I cannot say what is like it yet.")
        listing.like = film.movie_id

    def choose() -> list[Pick]:
        picks = listing.show(page, model, taste)
        if not taste.ratings:
            return [replace(pick, stars=None) for pick in picks]
        # Predicted afresh, as a pick may be older than the member's latest rating.
        known = [pick.movie_id for pick in picks if pick.movie_id in model]
        stars = dict(zip(known, model.predict(taste.ratings, known), strict=True))
        return [replace(pick, stars=stars.get(pick.movie_id)) for pick in picks]

    return taste, await asyncio.to_thread(choose)


async def _draw(
    ctx: Context,
    place: Place,
    listing: Listing,
    taste: Taste,
    picks: list[Pick],
    status: Status,
    offers: Sequence[Button | None] = (),
) -> Card:
    me, (panel_id, page) = ctx.member_id, place
    named = {film_id for pick in picks for film_id in (pick.movie_id, *pick.because)}
    films = await ctx.film_service.films(named | ({listing.like} if listing.like else set()))
    shown = [films[pick.movie_id] for pick in picks]
    async with ctx.store.reading() as db:
        own, asked = await entries.read(db, me, [film.movie_id for film in shown]), await answers.read(db, me)
    details = await details_for(ctx, [film.movie_id for film in shown])

    card, model = Card(), ctx.film_service.model
    # The heading shares a part with the first pick, as Discord allows only 40.
    heading, genres = _heading(listing, films, model), [model.genre(name) for name in listing.filters.genres]
    for pick, film in zip(picks, shown, strict=True):
        entry, known = own[film.movie_id], details.get(film.movie_id)
        forecast = f"{text.predicted(pick.stars)} for you" if pick.stars and not entry.stars else ""
        why = reasons.likeness(pick) if listing.like else reasons.reason(pick, films, taste.ratings, model)
        why = text.dotted(requests.why_it_fits(pick.fits), why if pick.because or not pick.fits else "")
        standing = entry_summary(entry) or ("You said you haven't seen it" if film.movie_id in asked else "")
        facts = text.dotted(standing, reasons.facts(film, genres), reasons.director(film), poster_link(ctx, known))
        lines = (
            text.dotted(text.name(film), forecast),
            facts and f"-# {facts}",
            reasons.pitch(film),
            why and f"*{why}*",
            reasons.guide_credit(shown) if pick is picks[-1] else "",  # Not in the note, which Share leaves out.
        )
        card.text(heading, *lines, beside=poster(ctx, known))
        card.buttons(*_CONTROLS.few_buttons(ctx, place, film.movie_id, entry))
        heading = ""
    if not picks:
        wider = " Try fewer filters." if listing.filters != NO_FILTERS else ""
        if listing.request and listing.request.source == "watchlist" and not taste.saved:
            wider = " Your watchlist is empty: press **Save** on any pick."
        if listing.like and listing.by == "fans":
            wider = " Going by fans needs ratings of both films, which newer ones lack. Try `/like` without `by`."
        card.text(heading, f"That is all I have.{wider}" if page else f"No film fits.{wider}")

    is_personal = bool(picks) and not listing.like and not listing.request
    card.note(status.text, _advice(len(taste.ratings)) if is_personal else "")
    if picks:
        card.menu(_CONTROLS.dismiss_menu(ctx, place, shown))
    surprise = button("Surprise me", surprise_me.id(me, panel_id)) if is_personal and taste.ratings else None
    has_more = len(picks) == PAGE_SIZE and page + 1 < MAX_PAGES
    return card.buttons(
        status.undo,
        button("Back", _CONTROLS.go(ctx, Place(panel_id, page - 1))) if page else None,
        button("More", _CONTROLS.go(ctx, Place(panel_id, page + 1)), Style.primary) if has_more else None,
        *(offers or [surprise, share_button(ctx) if picks else None]),
    )


def _heading(listing: Listing, films: dict[int, Film], model: Recommender) -> str:
    title = f"Films like {text.plain(text.label(films[listing.like]))}" if listing.like else "Your picks"
    title += "" if listing.surprise is None else ", shuffled"
    narrowed = filters_in_words(listing.filters, model, listing.depth)
    if listing.by == "plot" and listing.like and not films[listing.like].plot:
        narrowed = text.dotted(narrowed, "I have no plot for it, so this goes by its title and genres")
    if listing.request:
        title, narrowed = requests.heading(listing.request, model, title), requests.in_words(listing.request, model)
    return f"### {title}" + (f"\n-# {narrowed}" if narrowed else "")


def _advice(ratings: int) -> str:
    if not ratings:
        return "These are popular with everyone. To make them yours, press **Seen it** on any, or use `/start`."
    if ratings < _FEW_RATINGS:
        return f"-# From only {text.count(ratings, 'rating')}. A few more will sharpen these."
    return ""


_CONTROLS = FilmControls("picks", Place, _show)
