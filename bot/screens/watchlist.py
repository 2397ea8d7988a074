"""The watchlist and named lists: a page of one, narrowing it, Pick one for me, and keeping lists."""

import asyncio
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

import discord
from pydantic import BaseModel, BeforeValidator

from bot.core.context import Context
from bot.screens.diary import log_today
from bot.screens.film import forecast, open_film_card
from bot.screens.film_controls import FilmControls, Status, add_star_buttons, entry_of
from bot.screens.picks import open_picks
from bot.screens.sharing import may_share, share_button
from bot.screens.title_search import ask_which, chooser, find_film, title_form
from bot.ui import options, reasons, text
from bot.ui.actions import ComponentContext, action, form, opens_form
from bot.ui.card import LINES_PER_PAGE, Button, Card, Page, Style, button, select
from bot.ui.posters import credit, details_of, poster
from data.members.watchlist import Order, Shortlist
from data.store import changes, films, lists, shelves
from data.store.lists import LONGEST_NAME, FilmList
from data.store.panels import ExpiredError
from engine.errors import UsherError
from engine.picks import NO_FILTERS, Filters

WATCHLIST = 0
"""In place of a named list's id."""

_RUNTIMES = (90, 105, 120)
_GENRES_OFFERED, _DECADES_OFFERED = 12, 10  # with the runtimes, Discord's 25
_Field = discord.ui.TextInput[discord.ui.Modal]


class Place(NamedTuple):
    page: int = 0
    """Or, for Pick one for me, how many picks came before."""
    list_id: int = WATCHLIST
    order: Order = Order.BEST
    panel_id: int = 0
    """Where the filters are kept, if there are any."""


# A bare number is a page of the whole watchlist.
_AnyPlace = Annotated[Place, BeforeValidator(lambda value: [value] if isinstance(value, int) else value)]


class _Narrowed(BaseModel):
    list_filters: Filters


@dataclass(frozen=True)
class _View:
    named: FilmList | None
    size: int
    filters: Filters
    shortlist: Shortlist

    @property
    def name(self) -> str:
        return text.plain(self.named.name) if self.named else "Watchlist"

    @property
    def in_words(self) -> str:
        return options.filters_in_words(self.filters, self.shortlist.model)


async def watchlist_card(ctx: Context, filters: Filters = NO_FILTERS, name: str | None = None) -> Card:
    """The watchlist, or the list of this name. Personal: show it in private."""
    return await _list_card(ctx, await _with_filters(ctx, await _place_named(ctx, name), filters), Status())


async def pick_one_card(ctx: Context, filters: Filters = NO_FILTERS) -> Card:
    """One film for tonight from the watchlist. Personal: show it in private."""
    return await _pick_card(ctx, await _with_filters(ctx, Place(), filters), Status())


async def add_typed(ctx: Context, typed: str, name: str | None = None) -> Card:
    """A list of a new name is started."""
    return await _add_typed(ctx, await (_started(ctx, name) if name else _place_named(ctx, None)), typed)


async def remove_typed(ctx: Context, typed: str, name: str | None = None) -> Card:
    place, match = await _place_named(ctx, name), await find_film(ctx, typed)
    named, held = await _contents(ctx, place.list_id)
    where = "that list" if named else "your watchlist"
    if match.movie_id is not None and match.movie_id in held:
        return await _set_listed(ctx, place, match.movie_id, False)
    # The list may hold a namesake of the film that the title usually means.
    if on_list := [film_id for film_id in match.others if film_id in held]:
        question = f"Which film should come off {where}?"
        return await chooser(
            ctx, question, on_list, lambda film_id: set_listed.id(ctx.member_id, place, film_id, False)
        )
    if match.movie_id is None:
        raise UsherError(f"I could not find “{typed}” on {where}.")
    film = await ctx.film_service.film(match.movie_id, ctx.member_id)
    raise UsherError(f"{text.label(film)} is not on {where}.")


async def _place_named(ctx: Context, name: str | None) -> Place:
    if name is None or _tidy(name).casefold() == "watchlist":
        return Place()
    for each in await _owned(ctx):
        if each.name.casefold() == _tidy(name).casefold():
            return _first_page(each.id)
    raise UsherError(f"You have no list called “{name}”. Add a film to it to start one.")


async def _started(ctx: Context, name: str) -> Place:
    if _tidy(name).casefold() != "watchlist":
        async with ctx.store.writing() as db:
            await lists.create(db, ctx.member_id, [_tidy(name)])
    return await _place_named(ctx, name)


def _tidy(name: str) -> str:
    name = " ".join("".join(character if character.isprintable() else " " for character in name).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise UsherError(f"A list needs a name of up to {LONGEST_NAME} characters.")
    return name


def _first_page(list_id: int) -> Place:
    """A named list may be a ranking, so it opens in its own order."""
    return Place(0, list_id, Order.BEST if list_id == WATCHLIST else Order.ADDED)


async def _owned(ctx: Context) -> list[FilmList]:
    async with ctx.store.reading() as db:
        return await lists.owned(db, ctx.member_id)


async def _named(ctx: Context, list_id: int) -> FilmList:
    async with ctx.store.reading() as db:
        return await lists.get(db, ctx.member_id, list_id)


async def _contents(ctx: Context, list_id: int) -> tuple[FilmList | None, list[int]]:
    named = None if list_id == WATCHLIST else await _named(ctx, list_id)
    async with ctx.store.reading() as db:
        held = await (lists.positions(db, named) if named else shelves.page(db, ctx.member_id, "saved", "newest"))
    return named, list(held)


async def _filters(ctx: Context, place: Place) -> Filters:
    return (await ctx.panel(place.panel_id, _Narrowed)).list_filters if place.panel_id else NO_FILTERS


async def _with_filters(ctx: Context, place: Place, filters: Filters) -> Place:
    panel_id = 0 if filters == NO_FILTERS else await ctx.new_panel(_Narrowed(list_filters=filters))
    return place._replace(page=0, panel_id=panel_id)


async def _view(ctx: Context, place: Place) -> _View:
    model, filters = ctx.film_service.model, await _filters(ctx, place)
    named, held = await _contents(ctx, place.list_id)
    unknown = await asyncio.to_thread(lambda: [film_id for film_id in held if film_id not in model])
    async with ctx.store.reading() as db:
        records = await films.read(db, unknown)
    shortlist = await asyncio.to_thread(Shortlist.of, model, await ctx.taste(), held, records, filters)
    return _View(named, len(held), filters, shortlist)


async def _list_card(ctx: Context, place: Place, status: Status) -> Card:
    me, view = ctx.member_id, await _view(ctx, place)
    ordered = await asyncio.to_thread(view.shortlist.ordered, place.order)
    page = Page(place.page, len(ordered))
    place, shown = place._replace(page=page.number), ordered[page.start : page.start + LINES_PER_PAGE]
    card = Card().note(status.text, beside=status.undo)
    add = button("Add a film", ask_what_to_add.id(me, place))
    keeping = (
        add,
        button("Rename or delete", manage_list.id(me, place.list_id)) if view.named else None,
        button("My lists", show_lists.id(me, 0)),
    )
    if not view.size:
        advice = "" if view.named else " Press **Save** on any pick, or add a film by title."
        picks = None if view.named else button("My picks", open_picks.id(me), Style.primary)
        return card.text(f"### {view.name}", f"Nothing here yet.{advice}").buttons(picks, *keeping)

    _add_heading(card, view, place.order, page)
    search = button("Search", ask_for_words.id(me, place))
    show_all = button("Show all", _LIST.go(ctx, place._replace(page=0, panel_id=0))) if place.panel_id else None
    if not shown:
        return card.text("None of them fits.").buttons(show_all, search)
    found = await ctx.film_service.films(shown)
    for film_id in shown:
        facts = reasons.facts(found[film_id])
        write = card.text if may_share(ctx, film_id) else card.note
        write(text.dotted(text.name(found[film_id]), _standing(view.shortlist, film_id)), facts and f"-# {facts}")

    pick = button("Pick one for me", _PICK.go(ctx, place._replace(page=0)), Style.primary)
    card.buttons(pick, search if view.size > 1 else None, show_all)
    if len(ordered) > LINES_PER_PAGE and (ways := await asyncio.to_thread(_ways_to_narrow, view.shortlist)):
        card.menu(select("Narrow it down", narrow_list.id(me, place), ways))
    if len(ordered) > 1:
        card.menu(select("Order", sort_list.id(me, place), _orders(view), place.order))
    titles = {film_id: text.label(found[film_id]) for film_id in shown}
    card.menu(select("Rate or remove one", open_on_watchlist.id(me, place), titles))
    card.buttons(*page.buttons(lambda number: _LIST.go(ctx, place._replace(page=number))), share_button(ctx))
    return card.buttons(*keeping)


def _add_heading(card: Card, view: _View, order: Order, page: Page) -> None:
    fitting, unchecked = len(view.shortlist.film_ids), view.shortlist.unchecked
    size = text.count(view.size, "film")
    size = size if view.filters == NO_FILTERS else f"{fitting:,} of {size}"
    card.text(
        f"### {view.name}",
        f"-# {text.dotted(size, view.in_words, _orders(view)[order].lower() if fitting else '', page.label)}",
        f"-# Left out, as I know too little to tell: {text.count(unchecked, 'film')}" if unchecked else "",
    )


def _orders(view: _View) -> dict[Order, str]:
    best = "Best for you first" if view.shortlist.taste.ratings else "Best received first"
    return {
        Order.BEST: "Best match first" if view.filters.about else best,
        Order.ADDED: "In the list's order" if view.named else "Last saved first",
        Order.REVERSED: "In reverse order" if view.named else "Longest waiting first",
        Order.SHORTEST: "Shortest first",
        Order.NEWEST: "Newest films first",
    }


def _standing(shortlist: Shortlist, film_id: int) -> str:
    taste = shortlist.taste
    if film_id in taste.ratings:
        return f"You gave it {text.stars(taste.ratings[film_id])}"
    if film_id in taste.seen:
        return "✓ Seen"
    stars = shortlist.forecasts.get(film_id)
    return f"{text.predicted(stars)} for you" if taste.ratings and stars else ""


def _ways_to_narrow(shortlist: Shortlist) -> dict[str, str]:
    """Only those that leave some of the films, and not all."""
    within, genres, decades = shortlist.narrowings(_RUNTIMES)
    ways = [
        *((f"minutes {most}", f"Up to {text.runtime(most)}", size) for most, size in within.items()),
        *((f"genre {name}"[:100], name, size) for name, size in genres.most_common(_GENRES_OFFERED)),
        *((f"decade {year}", f"{year}s", size) for year, size in sorted(decades.most_common(_DECADES_OFFERED))[::-1]),
    ]
    return {value: f"{label} ({size:,})" for value, label, size in ways if 0 < size < len(shortlist.film_ids)}


async def _pick_card(ctx: Context, place: Place, status: Status) -> Card:
    me, view = ctx.member_id, await _view(ctx, place)
    # The same all day, so that the member can come back to it.
    drawn = await asyncio.to_thread(view.shortlist.drawn, f"{me} {await ctx.today()}")
    if not drawn:
        why = "None of these is out yet." if view.shortlist.film_ids else ""
        return await _list_card(ctx, place, replace(status, text=f"{status.text} {why}".strip()))
    number = place.page % len(drawn)
    film = await ctx.film_service.film(drawn[number], me)
    film_id, entry, details = film.movie_id, await entry_of(ctx, film.movie_id), await details_of(ctx, film.movie_id)
    source = text.dotted(f"From {view.name if view.named else 'your watchlist'}", view.in_words)
    card = Card().note(status.text, beside=status.undo)
    card.text(
        f"-# {text.dotted(source, f'pick {number + 1:,} of {len(drawn):,}')}",
        f"Tonight: {text.name(film)}",
        f"-# {facts}" if (facts := reasons.facts(film)) else "",
        text.plain(film.pitch, 300),
        reasons.guide_credit([film]),
        credit(ctx, details),
        beside=poster(ctx, details),
    )
    unjudged = film_id in view.shortlist.forecasts and film_id not in view.shortlist.taste.seen
    card.text(
        *(await forecast(ctx, film_id) if unjudged else [_standing(view.shortlist, film_id)]),
        f"-# On your watchlist since {entry.saved_at:%B %Y}" if entry.saved_at else "",
    )
    another = button("Another", _PICK.go(ctx, place._replace(page=number + 1)), Style.primary)
    return card.buttons(
        another if len(drawn) > 1 else None,
        button("I watched it", ask_how_it_was.id(me, place, film_id), Style.success),
        button("Details", open_film_card.id(me, film_id)),
    ).buttons(
        button("Back to the list", _LIST.go(ctx, place._replace(page=0))),
        share_button(ctx) if may_share(ctx, film_id) else None,
    )


async def _lists_card(ctx: Context, page_number: int, status: Status) -> Card:
    me, owned = ctx.member_id, await _owned(ctx)
    page = Page(page_number, len(owned))
    saved = FilmList(WATCHLIST, "Watchlist", len((await ctx.taste()).saved))
    shown = [saved, *owned[page.start : page.start + LINES_PER_PAGE]]
    card = Card().note(status.text, beside=status.undo).text("### Your lists", page.label and f"-# {page.label}")
    card.text(*(f"**{text.plain(each.name)}** · {text.count(each.size, 'film')}" for each in shown))
    card.text("" if owned else "-# Start a list of your own, or bring yours from Letterboxd with `/import`.")
    return card.menu(select("Open a list", open_list.id(me), {each.id: each.name for each in shown})).buttons(
        button("New list", ask_for_name.id(me, WATCHLIST), Style.primary),
        *page.buttons(lambda number: show_lists.id(me, number)),
    )


_LIST: FilmControls[Place] = FilmControls("watchlist", _AnyPlace, _list_card)
_PICK = FilmControls("tonight", Place, _pick_card)
_LISTS = FilmControls("lists", int, _lists_card)


async def _add_typed(ctx: Context, place: Place, typed: str) -> Card:
    match = await find_film(ctx, typed)
    if match.movie_id is None:
        return await ask_which(ctx, typed, match, lambda film_id: set_listed.id(ctx.member_id, place, film_id, True))
    return await _set_listed(ctx, place, match.movie_id, True)


async def _set_listed(ctx: Context, place: Place, film_id: int, on: bool) -> Card:
    if place.list_id == WATCHLIST:
        return await _LIST.mark(ctx, place, film_id, "saved", on)
    named = await _named(ctx, place.list_id)
    if not on:
        return await _LIST.edit(ctx, place, film_id, lambda entry: entry.unlisted(named.name))
    async with ctx.store.reading() as db:
        last = max((await lists.positions(db, named)).values(), default=0)
    at_the_end = _first_page(named.id)._replace(page=named.size // LINES_PER_PAGE)
    return await _LIST.edit(ctx, at_the_end, film_id, lambda entry: entry.listed(named.name, last + 1))


def watchlist_button(ctx: Context) -> Button:
    return button("My watchlist", open_watchlist.id(ctx.member_id))


def lists_button(ctx: Context) -> Button:
    return button("My lists", open_lists.id(ctx.member_id))


@action("private")
async def open_lists(ctx: ComponentContext) -> Card:
    return await _lists_card(ctx, 0, Status())


@action("private")
async def open_watchlist(ctx: ComponentContext) -> Card:
    return await watchlist_card(ctx)


@action("update")
async def open_on_watchlist(ctx: ComponentContext, place: _AnyPlace) -> Card:
    me = ctx.member_id
    film_id: int = ctx.chosen(int)
    today = button("Watched today", ask_how_it_was.id(me, place, film_id))
    remove = button("Remove", set_listed.id(me, place, film_id, False), Style.danger)
    card = await _LIST.ask_stars(ctx, place, film_id, today, button("Details", open_film_card.id(me, film_id)), remove)
    others = {WATCHLIST: "Watchlist"} | {each.id: each.name for each in (await _owned(ctx))[:24]}
    others.pop(place.list_id, None)
    return card.menu(select("Add it to another list", copy_to_list.id(me, film_id), others)) if others else card


@action("update")
async def set_listed(ctx: ComponentContext, place: Place, film_id: int, on: bool) -> Card:
    return await _set_listed(ctx, place, film_id, on)


@action("update")
async def copy_to_list(ctx: ComponentContext, film_id: int) -> Card:
    return await _set_listed(ctx, _first_page(ctx.chosen(int)), film_id, True)


@action("update")
async def ask_how_it_was(ctx: ComponentContext, place: Place, film_id: int) -> Card:
    me, film = ctx.member_id, await ctx.film_service.film(film_id, ctx.member_id)
    card = Card(f"How was {text.name(film)}? It goes in your diary for today.")
    return add_star_buttons(card, lambda stars: log_today.id(me, film_id, stars)).buttons(
        button("No stars", log_today.id(me, film_id, None)), button("Back", _LIST.go(ctx, place._replace(page=0)))
    )


@action("update")
async def sort_list(ctx: ComponentContext, place: Place) -> Card:
    return await _list_card(ctx, place._replace(page=0, order=ctx.chosen(Order)), Status())


@action("update")
async def narrow_list(ctx: ComponentContext, place: Place) -> Card:
    filters = await _filters(ctx, place)
    chosen: str = ctx.chosen(str)
    match chosen.split(" ", 1):
        case ["genre", name]:
            filters = replace(filters, genres=(*filters.genres, name))
        case ["minutes", most] if most.isdecimal():
            filters = replace(filters, max_minutes=int(most))
        case ["decade", year] if year.isdecimal():
            first, last = max(int(year), filters.from_year or 0), min(int(year) + 9, filters.to_year or int(year) + 9)
            filters = replace(filters, from_year=first, to_year=last)
        case _:
            raise ExpiredError
    return await _list_card(ctx, await _with_filters(ctx, place, filters), Status())


@opens_form
async def ask_for_words(ctx: ComponentContext, place: Place) -> discord.ui.Modal:
    words = (await _filters(ctx, place)).about or None
    field = _Field(custom_id="words", default=words, placeholder="cosy, heist, Kurosawa…", max_length=100)
    return form("Search this list", search_list.id(ctx.member_id, place), ("A mood, a subject or a title", field))


@action("update")
async def search_list(ctx: ComponentContext, place: Place) -> Card:
    filters = replace(await _filters(ctx, place), about=text.shorten(ctx.chosen(str), 100))
    return await _list_card(ctx, await _with_filters(ctx, place, filters), Status())


@opens_form
async def ask_what_to_add(ctx: ComponentContext, place: Place) -> discord.ui.Modal:
    return title_form(add_from_form.id(ctx.member_id, place))


@action("update")
async def add_from_form(ctx: ComponentContext, place: Place) -> Card:
    return await _add_typed(ctx, place, ctx.chosen(str))


@action("update")
async def show_lists(ctx: ComponentContext, page: int) -> Card:
    return await _lists_card(ctx, page, Status())


@action("update")
async def open_list(ctx: ComponentContext) -> Card:
    return await _list_card(ctx, _first_page(ctx.chosen(int)), Status())


@action("update")
async def manage_list(ctx: ComponentContext, list_id: int) -> Card:
    me, named = ctx.member_id, await _named(ctx, list_id)
    summary = f"**{text.plain(named.name)}** has {text.count(named.size, 'film')}."
    return Card(summary, "-# Deleting it leaves your ratings, diary and watchlist as they are.").buttons(
        button("Rename", ask_for_name.id(me, list_id)),
        button("Delete list", delete_list.id(me, list_id), Style.danger),
        button("Back", _LIST.go(ctx, _first_page(list_id))),
    )


@opens_form
async def ask_for_name(ctx: ComponentContext, list_id: int) -> discord.ui.Modal:
    """For a new list, if the id is the watchlist's."""
    name = None if list_id == WATCHLIST else (await _named(ctx, list_id)).name
    field = _Field(custom_id="name", default=name, placeholder="Rainy Sundays", max_length=LONGEST_NAME)
    return form("Rename list" if name else "New list", name_list.id(ctx.member_id, list_id), ("Name", field))


@action("update")
async def name_list(ctx: ComponentContext, list_id: int) -> Card:
    name = _tidy(ctx.chosen(str))
    if list_id == WATCHLIST:
        return await _list_card(ctx, await _started(ctx, name), Status())
    async with ctx.store.writing() as db:
        await lists.rename(db, ctx.member_id, list_id, name)
    return await _list_card(ctx, _first_page(list_id), Status("Renamed."))


@action("update")
async def delete_list(ctx: ComponentContext, list_id: int) -> Card:
    async with ctx.store.writing() as db:
        named = await lists.get(db, ctx.member_id, list_id)
        held = await lists.positions(db, named)
        change = await changes.apply(db, ctx.member_id, dict.fromkeys(held, lambda entry: entry.unlisted(named.name)))
        await lists.drop_empty(db, ctx.member_id, [list_id])
    return await _lists_card(ctx, 0, Status(f"Deleted {text.plain(named.name)}.", _LISTS.undo(ctx, 0, change)))
