"""The diary, a month at a time, and logging, correcting and removing a viewing."""

import asyncio
import calendar
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from itertools import groupby
from statistics import fmean
from typing import Annotated, NamedTuple

import discord
from pydantic import Field, Json

from bot.core.context import Context
from bot.screens.film_controls import (
    STAR_STEPS,
    FilmControls,
    Stars,
    Status,
    add_star_buttons,
    entry_of,
    with_training_notice,
)
from bot.screens.sharing import may_share, share_button
from bot.screens.start import import_button
from bot.screens.title_search import ask_which, find_film
from bot.ui import text
from bot.ui.actions import ComponentContext, action, action_named, form, opens_form
from bot.ui.card import Button, Card, Page, Style, button, select
from data.members.diary import is_before_release, past_day
from data.store import changes, viewings
from data.store.entries import Source
from data.store.viewings import DiaryRow, Viewing
from engine.errors import UsherError
from engine.picks import Film

Day = Annotated[int, Field(ge=1, le=date.max.toordinal())]
"""A date's ordinal, which is how it travels in a control's id."""

_VIEWINGS_PER_PAGE = 15
_YEARS_IN_THE_MENU = 13  # with twelve months, Discord's 25
_REWATCH = "↻"
_Field = discord.ui.TextInput[discord.ui.Modal]


class Place(NamedTuple):
    day: Day
    """Any day of the month to show."""
    page: int | None = 0
    """None for the page that has the day."""


class ViewingRef(NamedTuple):
    """It goes by day, so it still means the same viewing after others of the film come and go."""

    film_id: int
    day: Day
    nth: int = 0
    """Among the film's viewings on that day."""


async def diary_card(ctx: Context, day: date = date.max) -> Card:
    """The month of `day`, or the nearest that has viewings. Personal: show it in private."""
    return await _month_card(ctx, Place(day.toordinal()), Status())


async def _month_card(ctx: Context, place: Place, status: Status) -> Card:
    me, wanted = ctx.member_id, date.fromordinal(place.day)
    async with ctx.store.reading() as db:
        months = await viewings.months(db, me)
        month = min(months, key=lambda each: abs(each - wanted.replace(day=1)), default=wanted)
        last_day = month.replace(day=calendar.monthrange(month.year, month.month)[1])
        rows = (await viewings.between(db, me, month, last_day))[::-1]
    card = Card().note(status.text, beside=status.undo)
    log = button("Log a film", ask_what_was_watched.id(me), Style.primary)
    if not rows:
        how = "Log what you watch, rate a movie night's film, or import your Letterboxd diary."
        return card.text("### Diary", f"Nothing here yet. {how}").buttons(log, import_button())

    number = sum(row.day > wanted for row in rows) // _VIEWINGS_PER_PAGE if place.page is None else place.page
    page = Page(number, len(rows), _VIEWINGS_PER_PAGE)
    shown = rows[page.start : page.start + _VIEWINGS_PER_PAGE]
    films = await ctx.film_service.films({row.film_id for row in shown})
    card.text(f"### Diary: {month:%B %Y}", f"-# {text.dotted(_summary(rows), page.label)}")
    for shareable, run in groupby(shown, lambda row: may_share(ctx, row.film_id)):
        add = card.text if shareable else card.note
        add(*(_line(row, films[row.film_id]) for row in run))

    labels = {_ref(row, rows): f"{row.day.day} {row.day:%b} · {text.label(films[row.film_id])}" for row in shown}
    card.menu(select("Change or remove one", open_viewing.id(me), labels))
    if len(months) > 1:
        card.menu(select("Go to a month or year", go_to_month.id(me), _destinations(months, month)))
    earlier = max((each for each in months if each < month), default=None)
    later = min((each for each in months if each > month), default=None)
    card.buttons(
        button(f"‹ {earlier:%b %Y}", _CONTROLS.go(ctx, Place(earlier.toordinal()))) if earlier else None,
        button(f"{later:%b %Y} ›", _CONTROLS.go(ctx, Place(later.toordinal()))) if later else None,
        *page.buttons(lambda number: _CONTROLS.go(ctx, Place(month.toordinal(), number))),
    )
    review = button(f"{month.year} in review", action_named("open_year").id(me, month.year))
    return card.buttons(log, review, share_button(ctx))


def _summary(rows: list[DiaryRow]) -> str:
    rewatches, stars = sum(row.rewatch for row in rows), [row.stars for row in rows if row.stars]
    return text.dotted(
        text.count(len(rows), "viewing"),
        f"{_REWATCH} {rewatches:,} rewatched" if rewatches else "",
        f"average {fmean(stars):.1f}" if len(stars) > 1 else "",
    )


def _line(row: DiaryRow, film: Film) -> str:
    parts = (f"`{row.day:%a %d}`", text.name(film), text.stars(row.stars or 0), _REWATCH if row.rewatch else "")
    return " ".join(filter(None, parts))


def _ref(row: DiaryRow, rows: list[DiaryRow]) -> str:
    nth = sum((other.film_id, other.day) == (row.film_id, row.day) and other.number < row.number for other in rows)
    return f"[{row.film_id},{row.day.toordinal()},{nth}]"


def _destinations(months: Mapping[date, int], shown: date) -> dict[int, str]:
    """The other months of this year, and the nearest other years, newest first."""
    years = sorted({month.year for month in months} - {shown.year}, key=lambda year: abs(year - shown.year))
    labels = {month: f"{month:%B %Y} ({size:,})" for month, size in months.items() if month.year == shown.year}
    for year in years[:_YEARS_IN_THE_MENU]:
        own = [month for month in months if month.year == year]
        labels[own[-1]] = f"{year} ({sum(months[month] for month in own):,})"
    return {month.toordinal(): labels[month] for month in sorted(labels, reverse=True) if month != shown}


_CONTROLS = FilmControls("diary", Place, _month_card)


async def log_typed(ctx: Context, title: str, when: str, stars: float | None) -> Card:
    day = await _day(ctx, when)
    match = await find_film(ctx, title)
    if match.movie_id is not None:
        return await log_film(ctx, match.movie_id, day, stars, "command")
    card = await ask_which(ctx, title, match, lambda film_id: log_id(ctx, film_id, day, stars))
    return card.note("-# Nothing is saved yet.")


async def log_film(ctx: Context, film_id: int, day: date, stars: float | None, source: Source) -> Card:
    """Log a viewing, and show it in its month with Undo."""
    _check_day(await ctx.film_service.film(film_id, ctx.member_id), day)
    card = await _CONTROLS.edit(ctx, Place(day.toordinal(), None), film_id, changes.viewing(day, stars, source))
    if stars is None:
        return card.buttons(
            button("Give it stars", edit_viewing.id(ctx.member_id, ViewingRef(film_id, day.toordinal())), Style.success)
        )
    return await with_training_notice(ctx, card)


def log_id(ctx: Context, film_id: int, day: date, stars: float | None) -> str:
    """The id for a control that does what `log_film` does."""
    return log_viewing.id(ctx.member_id, film_id, day.toordinal(), stars)


def diary_button(ctx: Context) -> Button:
    return button("My diary", open_diary.id(ctx.member_id))


async def _day(ctx: Context, typed: str) -> date:
    return await asyncio.to_thread(past_day, typed, await ctx.today())


def _check_day(film: Film, day: date) -> None:
    if is_before_release(day, film.year):
        raise UsherError(f"{text.label(film)} was not out yet on {text.day(day)}. Check the day, or the film's year.")


def _day_field(default: str) -> tuple[str, _Field]:
    hint = "yesterday, last Friday, 3 March…"
    return "When you watched it", _Field(custom_id="when", default=default, placeholder=hint, max_length=50)


async def _viewing(ctx: Context, ref: ViewingRef) -> tuple[Film, Viewing]:
    film = await ctx.film_service.film(ref.film_id, ctx.member_id)
    that_day = [each for each in (await entry_of(ctx, film.movie_id)).viewings if each.day.toordinal() == ref.day]
    if not 0 <= ref.nth < len(that_day):
        raise UsherError("That diary entry has been changed or removed since. /diary shows it as it is now.")
    return film, that_day[ref.nth]


async def _viewing_card(ctx: Context, ref: ViewingRef) -> Card:
    me, (film, viewing) = ctx.member_id, await _viewing(ctx, ref)
    every = (await entry_of(ctx, film.movie_id)).viewings
    history = [
        f"{text.day(each.day)} {text.stars(each.stars or 0)}".strip() for each in every[::-1][:_VIEWINGS_PER_PAGE]
    ]
    card = Card().text(
        f"{text.name(film)} on {text.day(viewing.day)}. How many stars that time?",
        f"-# Watched {len(every):,} times: {text.dotted(*history)}" if len(every) > 1 else "",
    )
    add_star_buttons(card, lambda stars: rate_viewing.id(me, ref, stars), viewing.stars)
    flag = button(
        "First watch" if viewing.rewatch else "It was a rewatch", flag_viewing.id(me, ref, not viewing.rewatch)
    )
    card.buttons(
        button("Change day", ask_for_day.id(me, ref)),
        button("No stars", rate_viewing.id(me, ref, None)) if viewing.stars else None,
        flag if viewing == every[0] else None,
    )
    return card.buttons(
        button("Remove", remove_viewing.id(me, ref), Style.danger),
        button("Back", _CONTROLS.go(ctx, Place(ref.day, None))),
    )


async def _correct(ctx: Context, film: Film, old: Viewing, new: Viewing | None) -> Card:
    place = Place((new or old).day.toordinal(), None)
    return await _CONTROLS.edit(ctx, place, film.movie_id, lambda entry: entry.viewing_changed(old, new))


@action("private")
async def open_diary(ctx: ComponentContext) -> Card:
    return await diary_card(ctx)


@action("update")
async def go_to_month(ctx: ComponentContext) -> Card:
    return await diary_card(ctx, date.fromordinal(ctx.chosen(Day)))


@opens_form
async def ask_what_was_watched(ctx: ComponentContext) -> discord.ui.Modal:
    return form(
        "Log a film",
        log_from_form.id(ctx.member_id),
        ("Title, and the year if you know it", _Field(custom_id="title", placeholder="Alien 1979", max_length=200)),
        _day_field("today"),
        ("Stars, from 0.5 to 5", _Field(custom_id="stars", placeholder="4.5", required=False, max_length=4)),
    )


@action("update")
async def log_from_form(ctx: ComponentContext) -> Card:
    fields = ctx.fields
    typed = fields.get("stars", "").strip().replace(",", ".")
    stars = next((step for step in STAR_STEPS if typed in (f"{step:g}", f"{step:.1f}")), None)
    if typed and stars is None:
        raise UsherError("Stars run from 0.5 to 5, in halves. Nothing was logged.")
    return await log_typed(ctx, fields.get("title", ""), fields.get("when", ""), stars)


@action("update")
async def log_viewing(ctx: ComponentContext, film_id: int, day: Day, stars: Stars | None) -> Card:
    return await log_film(ctx, film_id, date.fromordinal(day), stars, "button")


@action("update")
async def log_today(ctx: ComponentContext, film_id: int, stars: Stars | None) -> Card:
    return await log_film(ctx, film_id, await ctx.today(), stars, "button")


@action("update")
async def open_viewing(ctx: ComponentContext) -> Card:
    return await _viewing_card(ctx, ctx.chosen(Json[ViewingRef]))


@action("update")
async def edit_viewing(ctx: ComponentContext, ref: ViewingRef) -> Card:
    return await _viewing_card(ctx, ref)


@action("update")
async def rate_viewing(ctx: ComponentContext, ref: ViewingRef, stars: Stars | None) -> Card:
    film, viewing = await _viewing(ctx, ref)
    card = await _correct(ctx, film, viewing, replace(viewing, stars=stars))
    return await with_training_notice(ctx, card) if stars else card


@action("update")
async def flag_viewing(ctx: ComponentContext, ref: ViewingRef, rewatch: bool) -> Card:
    film, viewing = await _viewing(ctx, ref)
    return await _correct(ctx, film, viewing, replace(viewing, rewatch=rewatch))


@opens_form
async def ask_for_day(ctx: ComponentContext, ref: ViewingRef) -> discord.ui.Modal:
    return form("Change the day", move_viewing.id(ctx.member_id, ref), _day_field(text.day(date.fromordinal(ref.day))))


@action("update")
async def move_viewing(ctx: ComponentContext, ref: ViewingRef) -> Card:
    film, viewing = await _viewing(ctx, ref)
    _check_day(film, day := await _day(ctx, ctx.chosen(str)))
    return await _correct(ctx, film, viewing, replace(viewing, day=day))


@action("update")
async def remove_viewing(ctx: ComponentContext, ref: ViewingRef) -> Card:
    film, viewing = await _viewing(ctx, ref)
    return await _correct(ctx, film, viewing, None)
