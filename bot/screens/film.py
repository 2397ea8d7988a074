"""A film's card: all that is known of it, and what the member might make of it."""

import asyncio
from dataclasses import replace
from datetime import UTC, date, datetime
from statistics import fmean

from bot.core.context import Context
from bot.core.roster import RosterError
from bot.screens.diary import log_today
from bot.screens.film_controls import FilmControls, Status, entry_of, entry_summary
from bot.screens.picks import more_like
from bot.screens.sharing import may_share, share_button
from bot.screens.title_search import ask_which, find_film
from bot.ui import reasons, text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Button, Card, button, link
from bot.ui.posters import credit, details_of, poster
from data.guide.reading import SPOILERS
from data.store import films, sharing
from data.store.details import Details
from data.store.films import FilmRecord, imdb_code
from engine.picks import Film

_MEMBERS_NAMED = 10


async def film_typed(ctx: Context, typed: str) -> Card:
    match = await find_film(ctx, typed)
    if match.movie_id is None:
        return await ask_which(ctx, typed, match, lambda film_id: _CONTROLS.go(ctx, film_id))
    return await film_card(ctx, match.movie_id, Status())


async def film_card(ctx: Context, film_id: int, status: Status) -> Card:
    """Personal: show it in private."""
    me, film = ctx.member_id, await ctx.film_service.film(film_id, ctx.member_id)
    film_id = film.movie_id
    entry = await entry_of(ctx, film_id)
    async with ctx.store.reading() as db:
        record = (await films.read(db, [film_id]))[film_id]
    known = film_id in ctx.film_service.model

    details = await details_of(ctx, film_id)
    card = _facts_card(ctx, film, details)
    outlook = await forecast(ctx, film_id) if known and not entry.stars else []
    card.text(entry_summary(entry), *outlook)
    card.note(await _in_this_server(ctx, film_id))
    card.note(status.text).buttons(*_CONTROLS.buttons(ctx, film_id, film_id, entry))
    card.buttons(
        status.undo,
        button("Watched today", log_today.id(me, film_id, None)),
        button("More like this", more_like.id(me, film_id)) if known else None,
        share_button(ctx) if may_share(ctx, film_id) else None,
    )
    return card.buttons(*_links(record))


async def public_film_card(ctx: Context, film: Film) -> Card:
    """Its facts alone, which anyone may see."""
    async with ctx.store.reading() as db:
        record = (await films.read(db, [film.movie_id]))[film.movie_id]
    return _facts_card(ctx, film, await details_of(ctx, film.movie_id)).buttons(*_links(record))


def _facts_card(ctx: Context, film: Film, details: Details | None) -> Card:
    film = _described(film, details) if details else film
    lines = (
        *_facts(film),
        _caveat(details),
        "-# The pitch, the notes and some facts are model-written." if film.pitch else "",
        f"> {text.plain(film.plot, 600)}" if film.plot != film.pitch else "",
        credit(ctx, details, plot=True),
    )
    return Card().text(f"### {text.plain(text.label(film, 200))}", *lines, beside=poster(ctx, details))


def _described(film: Film, details: Details) -> Film:
    """The model learns details only when it is next trained, and the card need not wait for that."""
    # A dataset's facts stand, and the guide's give way.
    first, second = (details, film) if film.pitch else (film, details)
    return replace(
        film,
        genres=film.genres or details.genres,
        minutes=first.minutes or second.minutes,
        directors=first.directors or second.directors,
        cast=first.cast or second.cast,
        plot=details.plot or film.plot,
    )


def _caveat(details: Details | None) -> str:
    if details and details.kind == "series":
        return "A television series, so it stays out of picks."
    if details and (details.kind == "project" or (details.released or date.min) > datetime.now(UTC).date()):
        return "Not released yet."
    return ""


def _facts(film: Film) -> list[str]:
    facts = text.dotted(text.plain(", ".join(film.genres)), text.runtime(film.minutes), reasons.reception(film))
    return [
        facts and f"-# {facts}",
        f"Directed by {text.plain(text.listed(film.directors[:3]))}" if film.directors else "",
        f"With {text.plain(text.listed(film.cast[:4]))}" if film.cast else "",
        reasons.pitch(film),
        f"-# {text.plain(', '.join([tag for tag in film.tags if tag not in SPOILERS][:12]))}" if film.tags else "",
    ]


async def forecast(ctx: Context, film_id: int) -> list[str]:
    ratings = (await ctx.taste()).ratings
    if not ratings:
        return ["Rate a few films and I can say how much you would enjoy this one."]
    pick = await asyncio.to_thread(ctx.film_service.model.explain, ratings, film_id)
    named = await ctx.film_service.films([film_id, *pick.because])
    why = reasons.reason(pick, named, ratings, ctx.film_service.model)
    is_among_the_facts = why == reasons.others_gave(named[film_id])
    return [f"**{text.predicted(pick.stars)} for you**" if pick.stars else "", "" if is_among_the_facts else why]


async def _in_this_server(ctx: Context, film_id: int) -> str:
    """What other members who share here gave it. Those are their ratings, so it is a note, which Share leaves out."""
    if ctx.guild_id is None:
        return ""
    async with ctx.store.reading() as db:
        given = await sharing.stars_for(db, ctx.guild_id, film_id)
    try:
        others = [member for member in given if member != ctx.member_id]
        counted = list(await ctx.roster.present(ctx.guild_id, others, only_counted=True))
        names = await ctx.roster.present(ctx.guild_id, counted[:_MEMBERS_NAMED])
    except RosterError:
        return ""
    if not names:
        return ""
    each = [f"{text.member(name)} {text.stars(given[member])}" for member, name in names.items()]
    stars = [given[member] for member in (*names, *counted[_MEMBERS_NAMED:])]
    mean = f", {fmean(stars):.1f} from {len(stars)} members" if len(stars) > 1 else ""
    more = "…" if len(stars) > len(each) else ""
    return f"**In this server{mean}:** {text.dotted(*each, more)}"


def _links(record: FilmRecord) -> list[Button]:
    imdb, tmdb = imdb_code(record.imdb_id), record.tmdb_id
    links = [link("IMDb", f"https://www.imdb.com/title/{imdb}/")] if imdb else []
    if imdb or tmdb:
        path = f"imdb/{imdb}" if imdb else f"tmdb/{tmdb}"
        links.append(link("Letterboxd", f"https://letterboxd.com/{path}/"))
    if tmdb:
        links.append(link("Where to watch", f"https://www.themoviedb.org/movie/{tmdb}/watch"))
    return links


_CONTROLS = FilmControls("film", int, film_card)


@action("private")
async def open_film_card(ctx: ComponentContext, film_id: int) -> Card:
    return await film_card(ctx, film_id, Status())
