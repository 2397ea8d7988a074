"""Requests, answered by the screens of the slash commands. In a channel, what is personal waits behind Show me."""

import asyncio
from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from discord import ui

from bot.core.context import Context
from bot.screens.film import film_card, film_typed
from bot.screens.film_controls import Stars, Status
from bot.screens.group import open_group
from bot.screens.pick_pages import open_listing
from bot.screens.picks import like_typed, picks_card
from bot.screens.popular import TopList, open_top_list
from bot.screens.rating import ask_stars, rate_typed
from bot.screens.title_search import MAX_CANDIDATES, chooser
from bot.ui import text
from bot.ui.actions import ANYONE, ComponentContext, action
from bot.ui.card import Button, Card, Style, button, select
from bot.ui.charts import RANKINGS
from bot.ui.options import filters_in_words
from data.members.listing import MAX_PAGES, PAGE_SIZE, Listing
from data.members.messages import ParsedMessage, StoredRequest
from data.nights.group import GroupOptions
from data.store.films import added_by
from data.store.panels import ExpiredError
from engine.conversation.meanings import Like, Popular, Recommend, WatchTogether, WouldIEnjoy
from engine.errors import UnsupportedError
from engine.recommender import Recommender

ListRequest = Like | Recommend | Popular | WouldIEnjoy | WatchTogether

_PUBLIC_LIST_LENGTH = 10

Purpose = Stars | Literal["film", "like"]
"""The stars to give the film, or the screen to show for it."""
Titles = dict[int, str]
"""Titles as they were typed, by their place in the message."""


def to_stored_request(request: ListRequest, model: Recommender) -> StoredRequest:
    """The request without its words. Raises where the catalogue cannot serve its filters. Run it in a thread."""
    match request:
        case WouldIEnjoy(film):
            return StoredRequest(kind="film", film_id=film.movie_id, others=film.others)
        case Like(film, filters):
            wanted = StoredRequest(kind="like", film_id=film.movie_id, others=film.others)
        case Popular(filters, by):
            wanted = StoredRequest(kind="popular", by=by)
        case Recommend(filters):
            wanted = StoredRequest(kind="recommend")
        case WatchTogether(filters):
            wanted = StoredRequest(kind="together")
    # Made even where it is not kept, because that is what tries the filters.
    if filters.about and wanted.film_id is not None and wanted.film_id in model:
        found = model.similar(wanted.film_id, _PUBLIC_LIST_LENGTH, filters=filters)
    else:
        found = model.popular(n=PAGE_SIZE * MAX_PAGES, by=wanted.by, filters=filters)
    wanted.filters = replace(filters, about="")
    wanted.among = tuple(pick.movie_id for pick in found) if filters.about and wanted.kind != "together" else None
    return wanted


async def answer_request(
    ctx: Context, wanted: StoredRequest, channel_id: int, typed: str = "", subject: str = ""
) -> Card:
    """`typed` is the film's title and `subject` what the films should be about, where the message is still at hand."""
    narrowed = filters_in_words(replace(wanted.filters, about=subject), ctx.film_service.model)
    if wanted.kind == "together":
        return await _together(ctx, wanted, channel_id, subject)
    if wanted.kind == "popular":
        return await _popular(ctx, wanted, narrowed)
    if wanted.kind == "recommend":
        return await _picks(ctx, wanted, narrowed)
    if wanted.film_id is None:
        return await _ask_which(ctx, wanted, typed)
    if wanted.kind == "film":
        return await _prediction(ctx, wanted, wanted.film_id)
    return await _films_like(ctx, wanted, wanted.film_id, narrowed)


def show_button(ctx: Context, panel_id: int, wanted: StoredRequest | None) -> Button:
    """Shows the answer to a message's request or, with none, the member's picks."""
    if wanted and wanted.kind == "together" and ctx.guild_id:
        return button("Choose together", show_everyone.id(ctx.member_id, panel_id), Style.primary)
    label = "My picks" if ctx.private and wanted is None else "Show me"
    return button(label, show_me.id(ctx.member_id, panel_id), Style.primary)


async def films_to_offer(ctx: Context, film_ids: tuple[int, ...]) -> tuple[int, ...]:
    """A film that the member added is theirs alone, so a channel is not offered it."""
    hidden: Collection[int] = ()
    if not ctx.private and not all(film_id in ctx.film_service.model for film_id in film_ids):
        async with ctx.store.reading() as db:
            hidden = await added_by(db, ctx.member_id)
    return tuple(film_id for film_id in film_ids if film_id not in hidden)[:MAX_CANDIDATES]


async def _ask_which(ctx: Context, wanted: StoredRequest, typed: str) -> Card:
    if others := await films_to_offer(ctx, wanted.others):
        panel_id = await ctx.new_panel(ParsedMessage(wish=wanted))
        card = await chooser(
            ctx,
            "Which film do you mean?",
            others,
            lambda film_id: wish_for.id(ctx.member_id, panel_id, film_id),
        )
    else:
        card = Card(
            f"I could not find “{text.plain(typed)}”." if typed else "I could not find the film you asked about."
        )
    return card.buttons(look_up_button(ctx, 0, typed, "like" if wanted.kind == "like" else "film") if typed else None)


async def _together(ctx: Context, wanted: StoredRequest, channel_id: int, subject: str) -> Card:
    if ctx.private and ctx.guild_id:
        return await _with_show_button(ctx, wanted, Card("A group is for the whole channel."))
    card = await open_group(ctx, channel_id, GroupOptions(filters=wanted.filters))
    return card.note("-# A group's picks cannot be narrowed by subject here. Use `/group` for that." if subject else "")


async def _popular(ctx: Context, wanted: StoredRequest, narrowed: str) -> Card:
    if wanted.among is None:
        return await open_top_list(ctx, TopList(by=wanted.by, filters=wanted.filters))
    return await _public_list(ctx, RANKINGS[wanted.by], narrowed, wanted.among)


async def _picks(ctx: Context, wanted: StoredRequest, narrowed: str) -> Card:
    if ctx.private:
        return await picks_card(ctx, Listing(filters=wanted.filters, among=wanted.among))
    card = Card().text("Your picks are for your eyes only.", narrowed and f"-# {narrowed}")
    return await _with_show_button(ctx, wanted, card)


async def _prediction(ctx: Context, wanted: StoredRequest, film_id: int) -> Card:
    if ctx.private:
        return await film_card(ctx, film_id, Status())
    film = await ctx.film_service.film(film_id, ctx.member_id)
    card = Card(f"What I expect you to make of {text.name(film)} is for your eyes only.")
    return await _with_show_button(ctx, wanted, card)


async def _films_like(ctx: Context, wanted: StoredRequest, film_id: int, narrowed: str) -> Card:
    if ctx.private and wanted.among is None:
        return await open_listing(ctx, Listing(like=film_id, filters=wanted.filters))
    film, model = await ctx.film_service.film(film_id, ctx.member_id), ctx.film_service.model
    if film.movie_id not in model:
        raise UnsupportedError(f"I know only the title of {film.title}, so I cannot say what is like it yet.")
    heading = f"Films like {text.plain(text.label(film))}"
    if wanted.among is not None:
        return await _public_list(ctx, heading, narrowed, wanted.among)
    picks = await asyncio.to_thread(model.similar, film.movie_id, PAGE_SIZE, filters=wanted.filters)
    card = await _public_list(ctx, heading, narrowed, tuple(pick.movie_id for pick in picks))
    return await _with_show_button(ctx, wanted, card)


async def _with_show_button(ctx: Context, wanted: StoredRequest, card: Card) -> Card:
    return card.buttons(show_button(ctx, await ctx.new_panel(ParsedMessage(wish=wanted)), wanted))


async def _public_list(ctx: Context, heading: str, narrowed: str, film_ids: tuple[int, ...]) -> Card:
    """Titles that are the same for whoever asks."""
    found = await ctx.film_service.films(film_ids[:_PUBLIC_LIST_LENGTH])
    films = [found[film_id] for film_id in film_ids[:_PUBLIC_LIST_LENGTH]]
    card = Card().text(f"### {heading}", narrowed and f"-# {narrowed}", *map(text.name, films))
    if not films:
        return card.text("No film fits. Try fewer filters.")
    titles = {film.movie_id: text.label(film) for film in films}
    return card.menu(select("Seen one? Rate it", ask_stars.id(ANYONE), titles))


async def _show(ctx: ComponentContext, wanted: StoredRequest | None) -> Card:
    return await answer_request(ctx, wanted or StoredRequest(kind="recommend"), ctx.interaction.channel_id or 0)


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


def look_up_button(ctx: Context, place: int, typed: str, purpose: Purpose) -> Button:
    verb = "Add it" if ctx.settings.offline and not isinstance(purpose, str) else "Look it up"
    return button(f"{verb}: {typed}", look_up.id(ctx.member_id, place, purpose))


def titles_on(ctx: ComponentContext) -> Titles:
    """Read back from the buttons of the pressed message."""
    message, titles = ctx.interaction.message, {}
    for part in ui.LayoutView.from_message(message).walk_children() if message else ():
        if isinstance(part, ui.Button) and (part.custom_id or "").startswith(f"{look_up.name}:"):
            place, _ = look_up.parse(str(part.custom_id).split(":", 2)[2])
            titles[place] = str(part.label).partition(": ")[2]
    return titles


@action("private")
async def look_up(ctx: ComponentContext, place: int, purpose: Purpose) -> Card:
    if not (typed := titles_on(ctx).get(place)):
        raise ExpiredError
    if purpose == "film":
        return await film_typed(ctx, typed)
    if purpose == "like":
        return await like_typed(ctx, typed, Listing())
    return await rate_typed(ctx, typed, purpose, "conversation")
