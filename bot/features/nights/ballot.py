"""What anyone can do with a ballot: back films, or rank them. Each answers in private, as votes are secret."""

from collections.abc import Mapping, Sequence

from discord.utils import utcnow

from bot.core.context import Context
from bot.features.nights.access import night_here, refresh_night
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Card, Select, button, select
from data.nights import voting
from data.store import nights
from data.store.nights import Night
from engine.picks import Film

LISTED_TITLE_LENGTH = 36  # 25 of them, with their counts and names, must fit in one message


async def films_on(ctx: Context, night: Night) -> dict[int, Film]:
    """In ballot order."""
    async with ctx.store.reading() as db:
        film_ids = [candidate.film_id for candidate in await nights.ballot(db, night.id)]
    films = await ctx.film_service.films(film_ids)
    return {film_id: films[film_id] for film_id in film_ids}


def film_menu(prompt: str, action_id: str, films: Mapping[int, Film], *, several: bool = False) -> Select:
    menu = select(prompt, action_id, dict(zip(films, text.labels(list(films.values())), strict=True)))
    menu.max_values = len(films) if several else 1
    return menu


async def _own_votes(ctx: ComponentContext, night: Night) -> list[int]:
    async with ctx.store.reading() as db:
        return (await voting.standing_votes(db, night.id)).get(ctx.member_id, [])


@action("private")
async def cast_vote(ctx: ComponentContext, night_id: int, film_id: int) -> Card:
    night = await night_here(ctx, ctx.interaction, night_id)
    film = await ctx.film_service.film(film_id, ctx.member_id)
    async with ctx.store.writing() as db:
        backing = await voting.toggle_vote(db, night_id, ctx.member_id, film.movie_id, utcnow())
    refresh_night(ctx.interaction, night_id)
    if night.method == "ranked":
        return await _ballot_paper(ctx, night)
    others = _titles(await ctx.film_service.films(set(await _own_votes(ctx, night)) - {film.movie_id}))
    return Card().text(
        f"You back {text.name(film)}." if backing else f"You no longer back {text.name(film)}.",
        f"You {'also' if backing else 'still'} back {others}." if others else "",
        "-# Press its button again to change your mind.",
    )


def _titles(films: Mapping[int, Film]) -> str:
    return text.listed([text.plain(film.title, LISTED_TITLE_LENGTH) for film in films.values()])


@action("private")
async def vote_from_menu(ctx: ComponentContext, night_id: int) -> Card:
    """The ballot's own menu cannot show what a member backs, so it only ever adds to that."""
    return await _vote(ctx, night_id, ctx.all_chosen(int), afresh=False)


@action("update")
async def rank_next(ctx: ComponentContext, night_id: int) -> Card:
    return await _vote(ctx, night_id, [ctx.chosen(int)], afresh=False)


@action("update")
async def replace_votes(ctx: ComponentContext, night_id: int) -> Card:
    return await _vote(ctx, night_id, ctx.all_chosen(int), afresh=True)


async def _vote(ctx: ComponentContext, night_id: int, film_ids: Sequence[int], *, afresh: bool) -> Card:
    night = await night_here(ctx, ctx.interaction, night_id)
    async with ctx.store.writing() as db:
        await voting.vote(db, night_id, ctx.member_id, film_ids, utcnow(), afresh=afresh)
    refresh_night(ctx.interaction, night_id)
    return await _ballot_paper(ctx, night)


async def _ballot_paper(ctx: ComponentContext, night: Night) -> Card:
    me, films = ctx.member_id, await films_on(ctx, night)
    own = {film_id: films[film_id] for film_id in await _own_votes(ctx, night) if film_id in films}
    if night.method != "ranked":
        menu = film_menu("Your votes", replace_votes.id(me, night.id), films, several=True)
        menu.min_values = 0
        for option in menu.options:
            option.default = int(option.value) in own
        card = Card(f"You back {_titles(own)}." if own else "You back no film.")
        return card.menu(menu) if films else card
    ranks = (f"{rank}. {text.name(film, LISTED_TITLE_LENGTH)}" for rank, film in enumerate(own.values(), 1))
    card = Card().text("**Your ranking**" if own else "You have ranked nothing.", *ranks)
    if rest := {film_id: film for film_id, film in films.items() if film_id not in own}:
        card.text("-# It is saved. If your choice drops out, your vote moves to your next." if own else "")
        card.menu(film_menu("Your next choice" if own else "Your first choice", rank_next.id(me, night.id), rest))
    return card.buttons(button("Start again", replace_votes.id(me, night.id)) if own else None)
