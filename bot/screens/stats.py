"""A member's portrait, and their year in review."""

import asyncio
from collections import Counter
from collections.abc import Collection
from datetime import date
from itertools import compress

from bot.core.context import Context
from bot.screens.diary import diary_button
from bot.screens.film import open_film_card
from bot.screens.sharing import share_button
from bot.screens.start import import_button, rate_a_few_button
from bot.ui import portraits, text
from bot.ui.actions import ANYONE, ComponentContext, action
from bot.ui.card import Button, Card, Style, button, select
from data.members.portrait import LEAST_FOR_A_TASTE, LEAST_FOR_BLIND_SPOTS, Portrait, Year
from data.store import viewings
from engine.errors import UsherError
from engine.picks import Film

ALL_TIME = 0
"""In place of a year."""

_YEARS_IN_THE_MENU = 24


async def stats_card(ctx: Context, year: int = ALL_TIME) -> Card:
    """Personal: show it in private."""
    me, card, years = ctx.member_id, Card(), await _years(ctx)
    if year in years:
        await _add_year(ctx, card, year, years)
        card.buttons(_share_button(ctx, year), diary_button(ctx))
    elif year != ALL_TIME:
        card.text(
            f"Your diary has no viewings in {year}.",
            "-# A year goes by the days on which you watched films, not by when you rated or imported them.",
        ).buttons(diary_button(ctx))
    elif portrait := await _add_portrait(ctx, card):
        ratings = portrait.counts.total()
        few = ratings < LEAST_FOR_BLIND_SPOTS
        card.note(f"-# {_still_to_come(ratings)}" if few else "")
        starts = (spot.start_with for spot in portrait.blind_spots)
        card.buttons(*(button(text.label(film, 40), open_film_card.id(me, film.movie_id)) for film in starts))
        card.buttons(
            _share_button(ctx, year),
            diary_button(ctx) if years else None,
            rate_a_few_button(Style.success) if few else None,
        )
    else:
        card.text("### Taste portrait", "Rate a few films, or bring your history, and I will draw it.")
        card.buttons(rate_a_few_button(Style.success), import_button())
    if years:
        latest = sorted(years, reverse=True)[:_YEARS_IN_THE_MENU]
        labels = {ALL_TIME: "All time"} | {each: f"{each} ({text.count(years[each], 'viewing')})" for each in latest}
        labels.pop(year, None)
        card.menu(select("A year in review", switch_stats.id(me), labels))
    return card


def _still_to_come(ratings: int) -> str:
    if ratings < LEAST_FOR_A_TASTE:
        return f"Rate {LEAST_FOR_A_TASTE - ratings} more and I can start to describe your taste."
    return f"It is early days, and this will shift as you rate. Blind spots start at {LEAST_FOR_BLIND_SPOTS} films."


async def _years(ctx: Context) -> Counter[int]:
    async with ctx.store.reading() as db:
        months = await viewings.months(db, ctx.member_id)
    years: Counter[int] = Counter()
    for month, size in months.items():
        years[month.year] += size
    return years


async def _own_films(ctx: Context, film_ids: Collection[int]) -> dict[int, Film]:
    is_own = ctx.film_service.model.index.catalogue.positions(film_ids) < 0
    return await ctx.film_service.films(list(compress(film_ids, is_own.tolist())))


async def _add_portrait(ctx: Context, card: Card) -> Portrait | None:
    taste = await ctx.taste()
    if not taste.ratings:
        return None
    portrait = await asyncio.to_thread(Portrait.of, ctx.film_service.model, taste, await _own_films(ctx, taste.ratings))
    png = await asyncio.to_thread(portraits.portrait_picture, portrait)
    _fill(card, "portrait.png", png, portraits.portrait_text(portrait))
    return portrait


async def _add_year(ctx: Context, card: Card, number: int, years: Counter[int]) -> None:
    async with ctx.store.reading() as db:
        rows = await viewings.between(db, ctx.member_id, date(number, 1, 1), date(number, 12, 31))
    own = await _own_films(ctx, {row.film_id for row in rows})
    year = await asyncio.to_thread(Year.of, ctx.film_service.model, rows, own)
    png = await asyncio.to_thread(portraits.year_picture, year)
    _fill(card, f"{number}.png", png, portraits.year_text(year, years[number - 1]))


def _fill(card: Card, filename: str, png: bytes, paragraphs: list[str]) -> None:
    heading, *facts = paragraphs
    card.text(heading).picture(filename, png, "The facts of this message, as charts")
    for paragraph in facts:
        card.text(paragraph)


def _share_button(ctx: Context, year: int) -> Button | None:
    """The usual Share posts only text."""
    return button("Share", share_stats.id(ctx.member_id, year), Style.primary) if share_button(ctx) else None


@action("private")
async def open_stats(ctx: ComponentContext) -> Card:
    return await stats_card(ctx)


@action("private")
async def open_year(ctx: ComponentContext, year: int) -> Card:
    return await stats_card(ctx, year)


@action("update")
async def switch_stats(ctx: ComponentContext) -> Card:
    return await stats_card(ctx, ctx.chosen(int))


@action("public")
async def share_stats(ctx: ComponentContext, year: int) -> Card:
    card, years = Card(f"-# Shared by <@{ctx.member_id}>"), await _years(ctx)
    if year in years:
        await _add_year(ctx, card, year, years)
    elif year != ALL_TIME or not await _add_portrait(ctx, card):
        raise UsherError("There is nothing left in that to share.")
    return card.buttons(button("See my own", open_stats.id(ANYONE)))
