"""/club queue: the films that wait for a ballot, who named each, and how well it suits the club."""

import asyncio

from discord.utils import utcnow

from bot.core.context import Context
from bot.features.nights.access import is_moderator, open_ballot_here
from bot.features.nights.ballot import LISTED_TITLE_LENGTH, film_menu
from bot.features.nights.choosing import club_audience
from bot.features.nights.nominating import ANY_NIGHT, ask_nomination, withdraw
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Card, Page, Style, button
from bot.ui.replies import Interaction
from data.store import clubs, nights
from data.store.clubs import STALE_AFTER
from engine.picks import ANONYMOUS_MINIMUM

FILMS_ON_A_PAGE = 20
_MENU_LENGTH = 25


async def queue_card(ctx: Context, interaction: Interaction, number: int = 0, said: str = "") -> Card:
    me, night, club = ctx.member_id, await open_ballot_here(ctx, interaction), await club_audience(ctx)
    async with ctx.store.reading() as db:
        waiting = await clubs.queue(db, ctx.server_id, utcnow())
        on_ballot = {each.film_id for each in await nights.ballot(db, night.id)} if night else set()
    page = Page(number, len(waiting), FILMS_ON_A_PAGE)
    shown = waiting[page.start : page.start + FILMS_ON_A_PAGE]
    removable = (
        shown if is_moderator(interaction) else [entry for entry in waiting if entry.member_id == me][:_MENU_LENGTH]
    )
    films = await ctx.film_service.films({entry.film_id for entry in (*shown, *removable)})
    stars = await asyncio.to_thread(club.stars, ctx.film_service.model, [entry.film_id for entry in shown])
    few = list(club.weights) if len(club.weights) < ANONYMOUS_MINIMUM else []
    names = await ctx.roster.present(
        ctx.server_id, sorted({entry.member_id for entry in shown if entry.member_id}.union(few))
    )

    card = Card().text(
        f"### {text.dotted('The queue', text.count(len(waiting), 'film') if waiting else '', page.label)}", said
    )
    for_each = []
    for entry in shown:
        details = text.dotted(
            text.member(names.get(entry.member_id or 0) or entry.member_name or "", 16),
            text.predicted(stars[entry.film_id]) if entry.film_id in stars else "",
            "on the ballot" if entry.film_id in on_ballot else "",
        )
        for_each += [text.name(films[entry.film_id], LISTED_TITLE_LENGTH), details and f"-# {details}"]
    if waiting:
        whom = (
            text.listed([text.member(names[each], 16) for each in few if each in names])
            or f"the {len(club.weights)} who share here"
        )
        card.text(*for_each).text(
            f"-# Stars are {f'my prediction for {whom}' if club.weights else 'what viewers at large give'}. Each "
            f"member's first film goes on the next ballot. "
            f"A film leaves after {STALE_AFTER.days // 7} weeks without a vote."
        )
    else:
        card.text("Nothing is waiting. Nominate a film at any time, and it goes on the next ballot.")
    if removable:
        own = {entry.film_id: films[entry.film_id] for entry in removable}
        card.menu(film_menu("Withdraw a film", withdraw_from_queue.id(me, page.number), own))
    nominate = button("Nominate", ask_nomination.id(me, ANY_NIGHT), Style.primary)
    return card.buttons(nominate, *page.buttons(lambda other: turn_queue.id(me, other)))


@action("private")
async def open_queue(ctx: ComponentContext) -> Card:
    return await queue_card(ctx, ctx.interaction)


@action("update")
async def turn_queue(ctx: ComponentContext, number: int) -> Card:
    return await queue_card(ctx, ctx.interaction, number)


@action("update")
async def withdraw_from_queue(ctx: ComponentContext, number: int) -> Card:
    film = await ctx.film_service.film(ctx.chosen(int), ctx.member_id)
    await withdraw(ctx, film.movie_id, anyones=is_moderator(ctx.interaction))
    return await queue_card(ctx, ctx.interaction, number, f"Withdrew {text.plain(text.label(film))}.")
