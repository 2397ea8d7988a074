"""/compare: how two sharing members' tastes match, and who is closest to you."""

import asyncio
import math
from collections.abc import Iterator

import discord
from discord import app_commands

from bot.core.cog import Cog
from bot.core.context import Context
from bot.screens.sharing import WHAT_SHARING_SHOWS
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Button, Card, Style, button, select
from bot.ui.errors import error_card
from bot.ui.options import server_only
from bot.ui.replies import Interaction, reply
from bot.ui.shortcuts import shortcut
from data.members.comparing import compare
from data.store import entries, members, sharing
from engine import matching
from engine.errors import UsherError
from engine.matching import MIN_OVERLAP, Match

_MATCHES_SHOWN = 10
_MEMBERS_IN_A_MENU = 25
_STRENGTHS = (
    (0.6, "Much the same taste"),
    (0.3, "Similar tastes"),
    (-0.3, "Unrelated tastes"),
    (-0.6, "Different tastes"),
    (-math.inf, "Opposites"),
)
_WIDEST_USEFUL_INTERVAL = 0.8


class Compare(Cog):
    @app_commands.command()
    @server_only
    @app_commands.describe(member="Whom to compare with. Without one, your closest matches here")
    async def compare(self, interaction: Interaction, member: discord.User | None = None) -> None:
        """How your taste matches another member's."""
        await reply(interaction, compare_card, member.id if member else None)


async def compare_card(ctx: Context, other_id: int | None) -> Card:
    """Personal: show it in private."""
    me = ctx.member_id
    if other_id == me:
        raise UsherError("Name someone else, or nobody to see your closest matches.")
    names = await ctx.roster.sharers(ctx.server_id, [me, other_id] if other_id else None, only_counted=not other_id)
    if me not in names:
        if not ctx.private:
            raise UsherError("You no longer share your ratings here.")
        agree = button("Share my ratings here", share_and_compare.id(me, other_id), Style.primary)
        return Card("To compare tastes, you both need to share your ratings here.", f"-# {WHAT_SHARING_SHOWS}").buttons(
            agree
        )
    if other_id is None:
        return await _closest(ctx, names)
    if other_id not in names:
        # The same words whether or not they have ever used the bot.
        raise UsherError("I can compare you only with members who share their ratings in this server.")
    return await _pair(ctx, other_id, names)


async def _pair(ctx: Context, other_id: int, names: dict[int, str]) -> Card:
    async with ctx.store.reading() as db:
        mine, theirs = await entries.taste(db, ctx.member_id), await entries.taste(db, other_id)
    found = await asyncio.to_thread(compare, ctx.film_service.model, mine, theirs)
    films = await ctx.film_service.films(
        [*found.agreed, *found.fought, *found.first_should_show, *found.second_should_show]
    )
    first, second = (text.member(names[member_id]) for member_id in (ctx.member_id, other_id))

    def lines(film_ids: list[int]) -> Iterator[str]:
        for film_id in film_ids:
            given = (f"{taste.ratings[film_id]:g}" for taste in (mine, theirs) if film_id in taste.ratings)
            yield f"{text.name(films[film_id])} ★ {' vs '.join(given)}"

    card = Card().text(f"### {first} and {second}", *_verdict(found.match), _caveat(found.match))
    for heading, film_ids in (
        ("Agree on", found.agreed),
        ("Fight about", found.fought),
        (f"{first} should show {second}", found.first_should_show),
        (f"{second} should show {first}", found.second_should_show),
    ):
        if film_ids:
            card.text(f"__{heading}__", *lines(film_ids))
    closest = button("Closest matches", compare_with.id(ctx.member_id, None))
    return card.buttons(closest, _share(ctx, other_id)) if ctx.private else card


async def _closest(ctx: Context, names: dict[int, str]) -> Card:
    me, own = ctx.member_id, (await ctx.taste()).ratings
    others = [member_id for member_id in names if member_id != me]
    async with ctx.store.reading() as db:
        overlaps = await sharing.overlaps(db, me, others)
    ranked = await asyncio.to_thread(matching.closest, own, overlaps)
    offered = await ctx.roster.present(ctx.server_id, list(dict.fromkeys([*ranked, *others]))[:_MEMBERS_IN_A_MENU])
    matches = [(member_id, match) for member_id, match in ranked.items() if member_id in offered][:_MATCHES_SHOWN]
    card = Card(f"### Matches for {text.member(names[me])}")
    for member_id, match in matches:
        strength, figures = _verdict(match)
        card.text(f"**{text.member(offered[member_id])}** · {strength}", figures)
    if matches:
        card.text("-# Matches run from -1 to +1 (Pearson's r). One over many films ranks above a lucky few.")
    elif offered:
        card.text(f"Too early to say: a match needs {MIN_OVERLAP} films that both have rated, not all alike.")
    else:
        card.text("Nobody else shares their ratings here yet.")
    if offered and ctx.private:
        card.menu(select("Compare with", compare_chosen.id(me), offered))
    return card.buttons(_share(ctx, None) if matches and ctx.private else None)


def _verdict(match: Match) -> tuple[str, str]:
    """The match in words, and a small line of the figures behind them."""
    common = f"{text.count(match.overlap, 'film')} in common"
    if match.pearson is None:
        return "Too early to say", f"-# {common}"
    strength = next(words for least, words in _STRENGTHS if match.pearson >= least)
    rough = "a rough guess" if match.high - match.low > _WIDEST_USEFUL_INTERVAL else ""
    return strength, "-# " + text.dotted(f"{match.pearson:+.2f}", common, rough)


def _caveat(match: Match) -> str:
    if match.pearson is not None:
        return f"-# On a scale of -1 to +1 (Pearson's r), the truth is probably {match.low:+.1f} to {match.high:+.1f}."
    if match.overlap < MIN_OVERLAP:
        return f"-# A figure from fewer than {MIN_OVERLAP} films would be mostly chance."
    return "-# One of you gave them all the same stars, which leaves nothing to correlate."


def _share(ctx: Context, other_id: int | None) -> Button:
    return button("Share", share_comparison.id(ctx.member_id, other_id))


@action("public")
async def share_comparison(ctx: ComponentContext, other_id: int | None) -> Card:
    """Drawn afresh rather than copied, as someone on the private card may have stopped sharing since."""
    return await compare_card(ctx, other_id)


@action("update")
async def share_and_compare(ctx: ComponentContext, other_id: int | None) -> Card:
    async with ctx.store.writing() as db:
        await members.set_sharing(db, ctx.member_id, ctx.server_id, True)
    try:
        card = await compare_card(ctx, other_id)
    except UsherError as error:
        card = error_card(error)
    return card.note("-# You now share your ratings in this server. `/privacy` ends that.")


@action("update")
async def compare_with(ctx: ComponentContext, other_id: int | None) -> Card:
    return await compare_card(ctx, other_id)


@action("update")
async def compare_chosen(ctx: ComponentContext) -> Card:
    return await compare_card(ctx, ctx.chosen(int))


shortcut("compare", lambda ctx, _: compare_card(ctx, None))
