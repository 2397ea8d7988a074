"""/club stats: a club's best and worst, for all time, a season or a year."""

import asyncio
from collections.abc import Sequence
from itertools import groupby
from typing import Literal
from zoneinfo import ZoneInfo

from discord.utils import as_chunks, utcnow

from bot.core.context import Context
from bot.features.nights.access import channels_of
from bot.features.nights.club.picture import Highlight, stats_picture
from bot.features.nights.club.sheets import export_club
from bot.features.nights.past import past_nights
from bot.features.nights.times import club_zone
from bot.ui import text
from bot.ui.actions import ANYONE, ComponentContext, action
from bot.ui.card import Card, button, select
from bot.ui.replies import Interaction
from data.nights.stats import SEASON_NIGHTS, Stats
from data.store import nights
from data.store.nights import Night

Period = Literal["all", "season", "year"]
PERIODS: dict[Period, str] = {"all": "All time", "season": "This season", "year": "This year"}

_OF_EACH_KIND = 12
_REGULARS_SHOWN = 12


def _periods(watched: Sequence[Night], zone: ZoneInfo) -> dict[str, list[Night]]:
    """By name, the latest of each kind first. Seasons are counted from the first night."""
    years = [
        (str(year), list(own))
        for year, own in groupby(watched, lambda night: (night.starts_at or night.closes_at).astimezone(zone).year)
    ]
    seasons = [(f"Season {number}", own) for number, own in enumerate(as_chunks(iter(watched), SEASON_NIGHTS), 1)]
    return dict([(PERIODS["all"], list(watched)), *seasons[::-1][:_OF_EACH_KIND], *years[::-1][:_OF_EACH_KIND]])


async def stats_card(ctx: Context, interaction: Interaction, wanted: str = "all") -> Card:
    """`wanted` is a `Period`, or the name of one season or year."""
    async with ctx.store.reading() as db:
        watched = (await nights.history(db, ctx.server_id))[::-1]
    if not watched:
        return Card(
            "### Club stats\nNo nights yet. `/club schedule` begins a club, and `/club import` brings in its past."
        )
    zone = await club_zone(ctx)
    periods = _periods(watched, zone)
    name = {"all": PERIODS["all"], "season": list(periods)[1], "year": str(utcnow().astimezone(zone).year)}.get(
        wanted, wanted
    )
    menu = select("Which nights", choose_period.id(ctx.member_id), {each: each for each in periods}, name)
    if name not in periods:
        return Card(f"### Club stats\nThere have been no nights in {text.plain(name, 20)}.").menu(menu)
    here = channels_of(interaction)
    stats = await asyncio.to_thread(Stats.of, await past_nights(ctx, periods[name], here))
    highlights = _highlights(stats)
    totals = text.dotted(
        text.count(len(stats.nights), "night"),
        f"{text.predicted(stats.mean)} on average" if stats.mean else "",
        f"usually {stats.usual_turnout:.0f} there" if stats.usual_turnout else "",
    )
    card = Card().text(f"### Club stats: {name}", totals)
    if stats.mean:
        png = await asyncio.to_thread(stats_picture, name, totals, stats, highlights)
        card.picture("club-stats.png", png, "Each night's ratings, and the club's records")
    card.text(*(f"**{each.label}:** {text.plain(each.holder, 80)}\n-# {each.figure}" for each in highlights))
    regulars = (f"{text.member(person.name, 16)} {count}" for person, count in stats.attendance[:_REGULARS_SHOWN])
    is_elsewhere = any(night.channel_id not in here and night.score is None for night in periods[name])
    card.text(
        f"-# Nights attended: {text.dotted(*regulars)}" if stats.attendance else "",
        "-# Of nights held in other channels, only members who share are counted here." if is_elsewhere else "",
    )
    card = card if interaction.app_permissions.attach_files else card.without_pictures()
    post = button("Post it", post_club_stats.id(ctx.member_id, name)) if ctx.private else None
    return card.menu(menu).buttons(post, button("Export", export_club.id(ANYONE)))


def _highlights(stats: Stats) -> list[Highlight]:
    found = [
        Highlight(label, night.film.title, text.predicted(night.mean or 0))
        for label, night in (("Best night", stats.best), ("Worst night", stats.worst))
        if night
    ]
    if night := stats.divisive:
        stars = night.stars.values()
        found.append(Highlight("Most divisive", night.film.title, f"from {min(stars):g} to {max(stars):g} stars"))
    if title := stats.best_picker:
        figure = f"{text.predicted(title.figure)} from {text.count(title.nights, 'pick')}"
        found.append(Highlight("Best picker", title.person.name, figure))
    if stats.attendance:
        most = stats.attendance[0][1]
        first, *equals = (person.name for person, count in stats.attendance if count == most)
        holder = f"{first} +{len(equals)}" if equals else first
        found.append(Highlight("Most often there", holder, text.count(most, "night")))
    if title := stats.contrarian:
        found.append(Highlight("The contrarian", title.person.name, f"{title.figure:.1f} stars from the rest"))
    if title := stats.unpredictable:
        found.append(Highlight("Hardest to predict", title.person.name, f"{title.figure:.1f} stars off"))
    return found


@action("private")
async def open_club_stats(ctx: ComponentContext) -> Card:
    return await stats_card(ctx, ctx.interaction)


@action("public")
async def post_club_stats(ctx: ComponentContext, period: str) -> Card:
    return await stats_card(ctx, ctx.interaction, period)


@action("update")
async def choose_period(ctx: ComponentContext) -> Card:
    return await stats_card(ctx, ctx.interaction, ctx.chosen(str))
