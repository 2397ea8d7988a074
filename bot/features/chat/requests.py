"""Requests for films, and their follow-ups. In a channel, what is personal waits behind Show me."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from discord.utils import utcnow

from bot.core.context import Context
from bot.features.chat.lookups import films_to_offer, look_up_button
from bot.features.chat.memory import Exchange
from bot.screens.film import film_card
from bot.screens.film_controls import Status
from bot.screens.group import load_group, open_group, picks_of, steer_group
from bot.screens.picks import picks_card
from bot.screens.popular import TopList, open_top_list
from bot.screens.rating import ask_stars
from bot.screens.title_search import chooser
from bot.ui import reasons, requests, text
from bot.ui.actions import ANYONE, ComponentContext, action
from bot.ui.card import Button, Card, Style, button, select
from data.members.conversation import Conversation, Recalled
from data.members.listing import PAGE_SIZE, Listing
from data.members.messages import ParsedMessage, StoredRequest
from data.nights.group import GroupOptions
from data.store import changes, groups
from engine.conversation.meanings import Rating
from engine.errors import UnsupportedError, UsherError
from engine.picks import Pick
from engine.requests import ranking
from engine.requests.assistant import FOLLOW_UPS, Turn, Understood
from engine.requests.films import NamedFilm
from engine.requests.reading import Asked
from engine.requests.request import Request

_RECENT_GROUP = timedelta(hours=1)
_CHART_LENGTH = 10
_WANTS_MORE, _WANTS_LESS = 3.5, 2.5
_SAME_FOR_ALL = "-# The same for everyone. **Show me** adds your taste, and leaves out what you have seen."


async def answer_request(exchange: Exchange, asked: Asked) -> Card:
    ctx, recalled = exchange.ctx, await exchange.recall()
    if group_id := await _group_meant(exchange, asked, recalled):
        return await _steer(exchange, group_id, asked)
    if doubtful := _only_doubtful_film(asked):
        return await ask_which(ctx, doubtful, StoredRequest(kind="like", request=replace(asked.request, like=())))
    if (liked := asked.request.like) and not any(film_id in ctx.film_service.model for film_id in liked):
        title = next(film.text for film in asked.films if film.movie_id == liked[0])
        raise UnsupportedError(f"I know only the title of {title}, so I cannot say what is like it yet.")
    before = _built_on(asked, recalled)
    understood = await asyncio.to_thread(exchange.assistant.follow, before.turn, asked)
    marked = (
        await _mark_seen(ctx, before.turn.films_meant(asked)) if asked.intent == "seen" and not asked.hedges else ""
    )
    wanted = StoredRequest(kind="together" if asked.together else "recommend", request=understood.request)
    if exchange.must_hide(before):
        await exchange.remember(Turn(understood.request), private=True)
        card = await _with_show_button(ctx, wanted, Card("That builds on a list that only you saw."))
    else:
        request = understood.request
        card = (
            await _only_one(exchange, asked, request)
            or await _chart(exchange, asked, request)
            or await show(exchange, wanted)
        )
    alone = "-# A group only works in a server, so these are for you." * (asked.together and not ctx.guild_id)
    return card.opening(marked, alone, *requests.caveats(asked, understood))


async def understand_beside_ratings(exchange: Exchange, asked: Asked, ratings: Sequence[Rating]) -> Understood:
    """For "loved Heat, anything like it?". The stars say whether more of the same is wanted."""
    stars, said = {rating.movie_id: rating.stars for rating in ratings}, asked.request
    named = dict.fromkeys((*said.like, *said.unlike, *stars))
    like = tuple(film for film in named if (stars[film] >= _WANTS_MORE if film in stars else film in said.like))
    unlike = tuple(film for film in named if (stars[film] <= _WANTS_LESS if film in stars else film in said.unlike))
    before = (await exchange.recall()).conversation
    is_of_the_list = not exchange.must_hide(before) and not stars.keys().isdisjoint(before.turn.shown)
    asked = replace(
        asked,
        intent="refine" if is_of_the_list else "choose" if said.between else "request",
        request=replace(said, like=like, unlike=unlike).skipping(stars),
        points_back=False,
    )
    turn = before.turn if is_of_the_list else Turn(focus=next(reversed(stars), None))
    return await asyncio.to_thread(exchange.assistant.follow, turn, asked)


async def preview(exchange: Exchange, request: Request) -> list[str]:
    """The first picks as plain lines, for a card that has its own buttons."""
    ctx = exchange.ctx
    if request.source != "anywhere" and not ctx.private:
        return []
    model, taste = ctx.film_service.model, await ctx.taste() if ctx.private else None
    picks = (
        await asyncio.to_thread(Listing(request=request).show, 0, model, taste)
        if taste
        else await _for_all(ctx, request)
    )
    await exchange.remember(Turn(request, tuple(pick.movie_id for pick in picks)))
    return [_heading(ctx, request), _lines(ctx, picks)] if picks else []


async def show(exchange: Exchange, wanted: StoredRequest) -> Card:
    ctx, request = exchange.ctx, wanted.request
    if wanted.kind == "together" and ctx.guild_id:
        if ctx.private:
            return await _with_show_button(ctx, wanted, Card("A group is for the whole channel."))
        from_watchlists = request is not None and request.source == "watchlist"
        options = GroupOptions(filters=wanted.filters, request=request, watchlists=from_watchlists)
        return await open_group(ctx, exchange.channel_id, options)
    if wanted.kind == "film" and wanted.film_id is not None:
        return await film_card(ctx, wanted.film_id, Status())
    if wanted.kind == "popular" and wanted.among is None:
        return await open_top_list(ctx, TopList(by=wanted.by, filters=wanted.filters))
    if request and wanted.film_id is not None:
        request = replace(request, like=(wanted.film_id,)).skipping([wanted.film_id])
    if request and not ctx.private:
        return await _public_list(exchange, wanted, request)
    listing = Listing(
        filters=wanted.filters, among=wanted.among, like=None if request else wanted.film_id, request=request
    )
    card = await picks_card(ctx, listing)
    if request:
        await exchange.remember(Turn(request, focus=None), listing.panel_id)
    return card


async def ask_which(ctx: Context, film: NamedFilm, wanted: StoredRequest) -> Card:
    candidates = (*([] if film.movie_id is None else [film.movie_id]), *film.others)
    if film.is_series:
        return Card(f"{text.plain(film.text)} is a series, and I know only films. Tell me what you like about it.")
    if offered := await films_to_offer(ctx, candidates):
        panel_id = await ctx.new_panel(ParsedMessage(wish=wanted))
        card = await chooser(
            ctx, "Which film do you mean?", offered, lambda it: wish_for.id(ctx.member_id, panel_id, it)
        )
    else:
        card = Card(f"I could not find “{text.plain(film.text)}”.")
    return card.buttons(look_up_button(ctx, 0, film.text, "like" if wanted.kind == "like" else "film"))


def show_button(ctx: Context, panel_id: int, wanted: StoredRequest | None) -> Button:
    """Shows the answer to a message's request or, with none, the member's picks."""
    if wanted and wanted.kind == "together" and ctx.guild_id:
        return button("Choose together", show_everyone.id(ctx.member_id, panel_id), Style.primary)
    label = "My picks" if ctx.private and wanted is None else "Show me"
    return button(label, show_me.id(ctx.member_id, panel_id), Style.primary)


def _only_doubtful_film(asked: Asked) -> NamedFilm | None:
    """A request that rests on one title, which could be any of several films or none."""
    liked = [film for film in asked.films if film.stance == "like"]
    if len(liked) != 1 or asked.request.wanted or asked.has_limits or asked.intent != "request":
        return None
    return liked[0] if liked[0].movie_id is None or (liked[0].is_part and not liked[0].is_sure) else None


def _built_on(asked: Asked, recalled: Recalled) -> Conversation:
    before = recalled.conversation
    if asked.intent in ("more", "seen"):
        before.turn = replace(before.turn, request=before.turn.request.skipping(recalled.earlier_pages))
    # A new request starts afresh, so that the line which says what was understood says all of it.
    return before if asked.intent in FOLLOW_UPS or asked.points_back or asked.work_of else Conversation()


async def _mark_seen(ctx: Context, film_ids: Sequence[int]) -> str:
    if not film_ids:
        return ""
    async with ctx.store.writing() as db:
        await changes.apply(db, ctx.member_id, dict.fromkeys(film_ids, changes.marking("seen")))
    return f"-# Marked {text.count(len(set(film_ids)), 'film')} as seen. Say `undo` to take that back."


async def _only_one(exchange: Exchange, asked: Asked, request: Request) -> Card | None:
    ctx = exchange.ctx
    if not asked.wants_one or asked.together or not ctx.private:
        return None
    if not (
        picks := await asyncio.to_thread(Listing(request=request).show, 0, ctx.film_service.model, await ctx.taste())
    ):
        return None
    await exchange.remember(Turn(request, (film_id := picks[0].movie_id,), film_id))
    return (await film_card(ctx, film_id, Status())).opening(requests.MY_PICK)


async def _chart(exchange: Exchange, asked: Asked, request: Request) -> Card | None:
    """ "Popular horror" gets the chart that /popular draws, where that has films enough."""
    if (
        asked.intent != "request"
        or asked.together
        or asked.beyond
        or not request.order
        or (filters := request.as_filters()) is None
    ):
        return None
    with suppress(UsherError):
        if len(ranked := await exchange.ctx.film_service.ranked(request.order, filters, _CHART_LENGTH)) >= PAGE_SIZE:
            await exchange.remember(Turn(request, tuple(entry.film.movie_id for entry in ranked)))
            return await open_top_list(exchange.ctx, TopList(by=request.order, filters=filters))
    return None


async def _for_all(ctx: Context, request: Request) -> list[Pick]:
    model = ctx.film_service.model
    return await asyncio.to_thread(
        lambda: ranking.with_reasons(model, request, ranking.ranked(model, request, {}, PAGE_SIZE))
    )


def _heading(ctx: Context, request: Request) -> str:
    model = ctx.film_service.model
    understood = requests.in_words(request, model)
    return f"### {requests.heading(request, model, 'Films to try')}" + (f"\n-# {understood}" if understood else "")


def _lines(ctx: Context, picks: Sequence[Pick]) -> str:
    return "\n\n".join(_entry(ctx, pick) for pick in picks)


def _entry(ctx: Context, pick: Pick) -> str:
    film = ctx.film_service.model.film(pick.movie_id)
    facts, why = text.dotted(reasons.facts(film), reasons.director(film)), requests.why_it_fits(pick.fits)
    return "\n".join(filter(None, (text.name(film), facts and f"-# {facts}", reasons.pitch(film), why and f"*{why}*")))


async def _public_list(exchange: Exchange, wanted: StoredRequest, request: Request) -> Card:
    """It draws on nobody's ratings, so it is the same for whoever asks."""
    ctx = exchange.ctx
    card = Card(_heading(ctx, request))
    picks = await _for_all(ctx, request) if request.source == "anywhere" else []
    await exchange.remember(Turn(request, tuple(pick.movie_id for pick in picks)))
    if request.source != "anywhere":
        return await _with_show_button(ctx, wanted, card.text("That list is for your eyes only."))
    if not picks:
        return card.text("That is all I have." if request.skipped else "No film fits. Try asking for less.")
    card.text(_lines(ctx, picks))
    films = [ctx.film_service.model.film(pick.movie_id) for pick in picks]
    titles = {film.movie_id: text.label(film) for film in films}
    card.text(_SAME_FOR_ALL, reasons.guide_credit(films)).menu(
        select("Seen one? Rate it", ask_stars.id(ANYONE), titles)
    )
    return await _with_show_button(ctx, wanted, card)


async def _with_show_button(ctx: Context, wanted: StoredRequest, card: Card) -> Card:
    return card.buttons(show_button(ctx, await ctx.new_panel(ParsedMessage(wish=wanted)), wanted))


async def _group_meant(exchange: Exchange, asked: Asked, recalled: Recalled) -> int | None:
    """The group whose card was replied to or, for a follow-up, one that is newer than the member's last request."""
    ctx = exchange.ctx
    if exchange.replied_group or exchange.replied_to or ctx.private or not ctx.guild_id:
        return exchange.replied_group
    if asked.intent not in FOLLOW_UPS:
        return None
    since = max(utcnow() - _RECENT_GROUP, recalled.at or utcnow() - _RECENT_GROUP)
    async with ctx.store.reading() as db:
        group_id = await groups.latest(db, exchange.channel_id, since)
    return group_id if group_id and (await load_group(ctx, group_id)).may_be_steered_by(ctx.member_id) else None


async def _steer(exchange: Exchange, group_id: int, asked: Asked) -> Card:
    ctx = exchange.ctx
    state = await load_group(ctx, group_id)
    if state.group.channel_id != exchange.channel_id or not state.may_be_steered_by(ctx.member_id):
        raise UsherError("That is for members of the group. Press Join first.")
    options = state.listing.options
    turn = Turn(options.request or Request(), tuple(pick.film_id for pick in await picks_of(ctx, state)))
    understood = await asyncio.to_thread(exchange.assistant.follow, turn, asked, options.filters)
    return (await steer_group(ctx, group_id, understood.request)).opening(*requests.caveats(asked, understood))


async def _show(ctx: ComponentContext, wanted: StoredRequest | None) -> Card:
    return await show(Exchange(ctx, ctx.interaction.channel_id or 0), wanted or StoredRequest(kind="recommend"))


@action("private")
async def show_me(ctx: ComponentContext, panel_id: int) -> Card:
    parsed = await ctx.panel(panel_id, ParsedMessage)
    replaced = [line for line in parsed.having("rated").values() if line.replaced]
    films = await ctx.film_service.films([line.film_id for line in replaced[:PAGE_SIZE]])
    earlier = (
        f"-# Your rating of {text.plain(films[line.film_id].title, 50)} was {text.stars(line.replaced or 0)}"
        for line in replaced[:PAGE_SIZE]
    )
    return (await _show(ctx, parsed.wish)).note(*earlier)


@action("public")
async def show_everyone(ctx: ComponentContext, panel_id: int) -> Card:
    return await _show(ctx, (await ctx.panel(panel_id, ParsedMessage)).wish)


@action("private")
async def wish_for(ctx: ComponentContext, panel_id: int, film_id: int) -> Card:
    wanted = (await ctx.panel(panel_id, ParsedMessage)).wish
    return await _show(ctx, wanted and wanted.model_copy(update={"film_id": film_id}))
