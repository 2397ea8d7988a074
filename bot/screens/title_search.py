"""From a typed title to one film: the search, the chooser for a doubtful title, and adding a film that is missing."""

import logging
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime

import discord
from pydantic import BaseModel

from bot.core.context import Context
from bot.ui import text
from bot.ui.actions import ComponentContext, action, follow, form, opens_form
from bot.ui.card import Button, Card, button
from bot.ui.options import CHOSEN_PREFIX, OWN_RATING_MARK
from data.catalogue.lookup import look_up, may_be_missing
from data.store import films
from data.store.films import FilmRecord
from data.web import UnavailableError
from engine.errors import UsherError
from engine.picks import Film
from engine.titles.index import TitleMatch
from engine.titles.typed import FIRST_FILM_YEAR, YEARS_ANNOUNCED_AHEAD, TypedTitle, split_typed

log = logging.getLogger(__name__)
MAX_CANDIDATES = 5

_ID_LENGTH = 100
_TITLE_LENGTH = 150
_PLACEHOLDER_ID = -404
"""The film id in a control's id until the film exists."""
_PLACEHOLDER_ARGUMENT = re.compile(rf"(?<=[\[,]){_PLACEHOLDER_ID}(?=[\],])")


class _Unchecked(TitleMatch):
    """What the catalogue had, when Wikidata could not be asked for more."""


async def find_film(ctx: Context, typed: str, rejected: Collection[int] = ()) -> TitleMatch:
    """The film that the member means. For a command or a button, one that the catalogue lacks is looked up.

    A film that they have `rejected` is never chosen for them again, and is offered last.
    """
    match = await _found(ctx, typed, rejected)
    if match.movie_id is not None and match.movie_id in rejected:
        match = replace(match, movie_id=None, others=(*match.others[: MAX_CANDIDATES - 1], match.movie_id))
    return replace(match, others=tuple(sorted(match.others, key=rejected.__contains__)))


async def alternatives(ctx: Context, wrong: Film, others: Sequence[int]) -> tuple[int, ...]:
    """What Wrong film offers: the other films that fitted, and then any with a title like the wrong one's."""
    namesakes = await ctx.film_service.search(wrong.title, ctx.member_id, MAX_CANDIDATES + 1)
    return tuple(film_id for film_id in dict.fromkeys((*others, *namesakes)) if film_id != wrong.movie_id)


async def _found(ctx: Context, typed: str, rejected: Collection[int]) -> TitleMatch:
    film_service = ctx.film_service
    if chosen := re.fullmatch(rf"{CHOSEN_PREFIX}([0-9]{{1,10}})", typed):
        film = await film_service.film(int(chosen[1]), ctx.member_id)
        namesakes = await film_service.search(film.title, ctx.member_id, MAX_CANDIDATES + 1)
        return TitleMatch(film.movie_id, tuple(other for other in namesakes if other != film.movie_id))
    # Discord sends a choice's name instead of its value when a command is edited or recalled.
    typed = typed.partition(OWN_RATING_MARK)[0]
    match = await film_service.match(typed, ctx.member_id)
    if match.movie_id is None and (film_id := await _stored_with_id(ctx, split_typed(typed))):
        return TitleMatch(film_id)
    if ctx.wikidata is None or not (may_be_missing(match) or match.movie_id in rejected):
        return match
    try:
        found = await look_up(ctx.wikidata, film_service, typed, exactly=match.movie_id is not None)
    except UnavailableError as error:
        log.warning("A film could not be looked up. %s", error)
        return _Unchecked(match.movie_id, match.others, match.fit, match.fame, series=match.series)
    if not found:
        return match
    if (link := split_typed(typed)).imdb_id or link.tmdb_id:
        return TitleMatch(found[0])
    match = await film_service.match(typed, ctx.member_id)
    others = (film_id for film_id in dict.fromkeys([*found, *match.others]) if film_id != match.movie_id)
    return replace(match, others=tuple(others))


async def _stored_with_id(ctx: Context, link: TypedTitle) -> int | None:
    """The store may know a listed film's ids, from an earlier dataset or look-up, although the model does not."""
    if not link.is_link:
        return None
    async with ctx.store.reading() as db:
        ids = {name: [id_] for name, id_ in (("imdb_id", link.imdb_id), ("tmdb_id", link.tmdb_id)) if id_}
        stored = await films.with_outside_ids(db, **ids)
    return next((film_id for film_id in stored if film_id in ctx.film_service.by_fame), None)


async def chooser(ctx: Context, question: str, film_ids: Sequence[int], action_id: Callable[[int], str]) -> Card:
    """The candidates, each with a button whose id `action_id` gives."""
    found = await ctx.film_service.films(film_ids[:MAX_CANDIDATES])
    films = [found[film_id] for film_id in dict.fromkeys(film_ids) if film_id in found]
    lines = (
        text.dotted(text.name(film), text.plain(", ".join(film.directors[:1] or film.genres[:3]))) for film in films
    )
    return Card(question).text(*lines).buttons(*film_buttons(films, action_id))


def film_buttons(films: Sequence[Film], action_id: Callable[[int], str]) -> list[Button]:
    return [button(label, action_id(film.movie_id)) for film, label in zip(films, text.labels(films), strict=True)]


def is_a_series(name: str) -> str:
    return f"{text.plain(name)} is a series, and I know only films."


async def ask_which(
    ctx: Context, typed: str, match: TitleMatch, action_id: Callable[[int], str], rejected: Sequence[int] = ()
) -> Card:
    """The reply when `find_film` was not sure. It also offers to add the film."""
    quoted = f"“{text.plain(typed)}”"
    series = is_a_series(match.series) if match.series else ""
    if match.others:
        question = f"{series} Or do you mean one of these?" if series else f"Which film do you mean by {quoted}?"
        card = await chooser(ctx, question, match.others, action_id)
    elif series:
        card = Card(series)
    elif split_typed(typed).is_link:
        card = Card(f"None of my films has the id in {quoted}, as not all of them have one. Try its title.")
    else:
        card = Card(f"I could not find {quoted}. Check the spelling, or pick from the suggestions as you type.")
    known = f"My own list of films ends in {ctx.film_service.titles.newest_year}."
    advice = f"-# {trouble_with(match)}{known} A film that I do not know yet? Add it by title and year."
    return card.note(advice, beside=await add_button(ctx, typed, action_id, rejected))


def trouble_with(match: TitleMatch) -> str:
    return "Wikidata is not answering just now. " if isinstance(match, _Unchecked) else ""


def title_form(action_id: str) -> discord.ui.Modal:
    field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="title", placeholder="The Thing 1982", max_length=200
    )
    return form("Which film?", action_id, ("Title, and the year if you know it", field))


class _PendingAction(BaseModel):
    """What the member was doing. It holds none of their words, which may have come from a message."""

    action_id: str
    year: int | None
    imdb_id: int | None
    tmdb_id: int | None
    rejected: tuple[int, ...] = ()


async def add_button(ctx: Context, typed: str, action_id: Callable[[int], str], rejected: Sequence[int] = ()) -> Button:
    """Once the film is added, it does what a button with `action_id` of that film would."""
    wanted, member_id = split_typed(typed), ctx.member_id
    pending = _PendingAction(
        action_id=action_id(_PLACEHOLDER_ID),
        year=wanted.year,
        imdb_id=wanted.imdb_id,
        tmdb_id=wanted.tmdb_id,
        rejected=tuple(rejected),
    )
    panel_id = await ctx.new_panel(pending)
    with_title = add_film.id(member_id, panel_id, wanted.title)
    return button("Add it", with_title if len(with_title) <= _ID_LENGTH else add_film.id(member_id, panel_id, ""))


@opens_form
async def add_film(ctx: ComponentContext, panel_id: int, title: str) -> discord.ui.Modal:
    year = (await ctx.panel(panel_id, _PendingAction)).year
    return add_form(film_added.id(ctx.member_id, panel_id), title, year)


def add_form(action_id: str, title: str, year: int | None) -> discord.ui.Modal:
    """Its action calls `film_in_form`."""
    field = discord.ui.TextInput[discord.ui.Modal]
    return form(
        "Add a film",
        action_id,
        ("Title", field(custom_id="title", default=title[:_TITLE_LENGTH] or None, max_length=_TITLE_LENGTH)),
        ("Year", field(custom_id="year", default=f"{year:04}" if year else None, min_length=4, max_length=4)),
    )


@action("update")
async def film_added(ctx: ComponentContext, panel_id: int) -> Card:
    pending = await ctx.panel(panel_id, _PendingAction)
    film_id, note = await film_in_form(ctx, pending.imdb_id, pending.tmdb_id, pending.rejected)
    return (await follow(ctx, _PLACEHOLDER_ARGUMENT.sub(str(film_id), pending.action_id, count=1))).note(note)


async def film_in_form(
    ctx: ComponentContext, imdb_id: int | None, tmdb_id: int | None, rejected: Collection[int]
) -> tuple[int, str]:
    """The film that `add_form` was filled in with, added if need be, and a note for the reply."""
    title, year = _checked(*ctx.values)
    # Put right in the form, the title may well be one that the catalogue has.
    film_id = await ctx.film_service.resolve(title, year, ctx.member_id)
    if film_id is not None and film_id not in rejected:
        return film_id, ""
    async with ctx.store.writing() as db:
        [film_id] = await films.add_own(db, ctx.member_id, [FilmRecord(title, year, imdb_id=imdb_id, tmdb_id=tmdb_id)])
    return film_id, "-# Only you see this film until I can match it to a known one."


def _checked(title: str, year: str) -> tuple[str, int]:
    printable = "".join(character if character.isprintable() else " " for character in title)
    title, year = " ".join(printable.split()), year.strip()
    last = datetime.now(UTC).year + YEARS_ANNOUNCED_AHEAD
    if not title:
        raise UsherError("The film needs a title. Press Add it to try again.")
    if not year.isdecimal() or not FIRST_FILM_YEAR <= int(year) <= last:
        raise UsherError(f"The year must be from {FIRST_FILM_YEAR} to {last}. Press Add it to try again.")
    return title.removesuffix(f" ({year})"), int(year)
