"""Requests, answered by the screens of the slash commands. In a channel, what is personal waits behind Show me."""

import asyncio
from collections.abc import Collection
from dataclasses import replace

from bot.cogs.film import film_card
from bot.cogs.picks import picks_card
from bot.cogs.popular import TopList, open_top_list
from bot.cogs.rate import ask_stars
from bot.nights.group_card import open_group
from bot.services import Visit
from bot.talk.lookups import look_up_button
from bot.ui import text
from bot.ui.actions import ANYONE, Press, action
from bot.ui.card import Button, Card, Style, button, select
from bot.ui.film_controls import Status
from bot.ui.filters import filters_in_words
from bot.ui.finding import MAX_CANDIDATES, chooser
from bot.ui.pick_pages import open_listing
from bot.ui.rankings import RANKINGS
from data.listing import MAX_PAGES, PAGE_SIZE, Listing
from data.nights.group import GroupOptions
from data.reading import Reading, Wish
from data.store import panels
from data.store.films import added_by
from engine.conversation.meanings import Like, Popular, Recommend, WatchTogether, WouldIEnjoy
from engine.errors import UnsupportedError
from engine.recommender import Recommender

ListRequest = Like | Recommend | Popular | WouldIEnjoy | WatchTogether

_PUBLIC_LIST_LENGTH = 10


def wish_of(request: ListRequest, model: Recommender) -> Wish:
    """The request without its words. Raises where the catalogue cannot serve its filters. Run it in a thread."""
    match request:
        case WouldIEnjoy(film):
            return Wish(kind="film", film_id=film.movie_id, others=film.others)
        case Like(film, filters):
            wish = Wish(kind="like", film_id=film.movie_id, others=film.others)
        case Popular(filters, by):
            wish = Wish(kind="popular", by=by)
        case Recommend(filters):
            wish = Wish(kind="recommend")
        case WatchTogether(filters):
            wish = Wish(kind="together")
    # Made even where it is not kept, because that is what tries the filters.
    if filters.about and wish.film_id is not None and wish.film_id in model:
        found = model.similar(wish.film_id, _PUBLIC_LIST_LENGTH, filters=filters)
    else:
        found = model.popular(n=PAGE_SIZE * MAX_PAGES, by=wish.by, filters=filters)
    wish.filters = replace(filters, about="")
    wish.among = tuple(pick.movie_id for pick in found) if filters.about and wish.kind != "together" else None
    return wish


async def answer_wish(visit: Visit, wish: Wish, channel_id: int, typed: str = "", subject: str = "") -> Card:
    """`typed` is the film's title and `subject` what the films should be about, where the message is still at hand."""
    narrowed = filters_in_words(replace(wish.filters, about=subject), visit.library.model)
    if wish.kind == "together":
        return await _together(visit, wish, channel_id, subject)
    if wish.kind == "popular":
        return await _popular(visit, wish, narrowed)
    if wish.kind == "recommend":
        return await _picks(visit, wish, narrowed)
    if wish.film_id is None:
        return await _ask_which(visit, wish, typed)
    if wish.kind == "film":
        return await _prediction(visit, wish, wish.film_id)
    return await _films_like(visit, wish, wish.film_id, narrowed)


def show_button(visit: Visit, panel_id: int, wish: Wish | None) -> Button:
    """Shows the answer to a reading's wish or, with none, the member's picks."""
    if wish and wish.kind == "together" and visit.guild_id:
        return button("Choose together", show_everyone.id(visit.member_id, panel_id), Style.primary)
    label = "My picks" if visit.private and wish is None else "Show me"
    return button(label, show_me.id(visit.member_id, panel_id), Style.primary)


async def films_to_offer(visit: Visit, film_ids: tuple[int, ...]) -> tuple[int, ...]:
    """A film that the member added is theirs alone, so a channel is not offered it."""
    hidden: Collection[int] = ()
    if not visit.private and not all(film_id in visit.library.model for film_id in film_ids):
        async with visit.store.reading() as db:
            hidden = await added_by(db, visit.member_id)
    return tuple(film_id for film_id in film_ids if film_id not in hidden)[:MAX_CANDIDATES]


async def stored_reading(visit: Visit, panel_id: int) -> Reading:
    async with visit.store.reading() as db:
        return await panels.read(db, visit.member_id, panel_id, Reading)


async def _ask_which(visit: Visit, wish: Wish, typed: str) -> Card:
    if others := await films_to_offer(visit, wish.others):
        panel_id = await _store_wish(visit, wish)
        card = await chooser(
            visit,
            "Which film do you mean?",
            others,
            lambda film_id: wish_for.id(visit.member_id, panel_id, film_id),
        )
    else:
        card = Card(
            f"I could not find “{text.plain(typed)}”." if typed else "I could not find the film you asked about."
        )
    return card.buttons(look_up_button(visit, 0, typed, "like" if wish.kind == "like" else "film") if typed else None)


async def _together(visit: Visit, wish: Wish, channel_id: int, subject: str) -> Card:
    if visit.private and visit.guild_id:
        return await _with_show_button(visit, wish, Card("A group is for the whole channel."))
    card = await open_group(visit, channel_id, GroupOptions(filters=wish.filters))
    return card.note("-# A group's picks cannot be narrowed by subject here. Use `/group` for that." if subject else "")


async def _popular(visit: Visit, wish: Wish, narrowed: str) -> Card:
    if wish.among is None:
        return await open_top_list(visit, TopList(by=wish.by, filters=wish.filters))
    return await _public_list(visit, RANKINGS[wish.by], narrowed, wish.among)


async def _picks(visit: Visit, wish: Wish, narrowed: str) -> Card:
    if visit.private:
        return await picks_card(visit, Listing(filters=wish.filters, among=wish.among))
    card = Card().text("Your picks are for your eyes only.", narrowed and f"-# {narrowed}")
    return await _with_show_button(visit, wish, card)


async def _prediction(visit: Visit, wish: Wish, film_id: int) -> Card:
    if visit.private:
        return await film_card(visit, film_id, Status())
    film = await visit.library.film(film_id, visit.member_id)
    card = Card(f"What I expect you to make of {text.name(film)} is for your eyes only.")
    return await _with_show_button(visit, wish, card)


async def _films_like(visit: Visit, wish: Wish, film_id: int, narrowed: str) -> Card:
    if visit.private and wish.among is None:
        return await open_listing(visit, Listing(like=film_id, filters=wish.filters))
    film, model = await visit.library.film(film_id, visit.member_id), visit.library.model
    if film.movie_id not in model:
        raise UnsupportedError(f"I know only the title of {film.title}, so I cannot say what is like it yet.")
    heading = f"Films like {text.plain(text.label(film))}"
    if wish.among is not None:
        return await _public_list(visit, heading, narrowed, wish.among)
    picks = await asyncio.to_thread(model.similar, film.movie_id, PAGE_SIZE, filters=wish.filters)
    card = await _public_list(visit, heading, narrowed, tuple(pick.movie_id for pick in picks))
    return await _with_show_button(visit, wish, card)


async def _with_show_button(visit: Visit, wish: Wish, card: Card) -> Card:
    return card.buttons(show_button(visit, await _store_wish(visit, wish), wish))


async def _store_wish(visit: Visit, wish: Wish) -> int:
    async with visit.store.writing() as db:
        return await panels.create(db, visit.member_id, Reading(wish=wish))


async def _public_list(visit: Visit, heading: str, narrowed: str, film_ids: tuple[int, ...]) -> Card:
    """Titles that are the same for whoever asks."""
    found = await visit.library.films(film_ids[:_PUBLIC_LIST_LENGTH])
    films = [found[film_id] for film_id in film_ids[:_PUBLIC_LIST_LENGTH]]
    card = Card().text(f"### {heading}", narrowed and f"-# {narrowed}", *map(text.name, films))
    if not films:
        return card.text("No film fits. Try fewer filters.")
    titles = {film.movie_id: text.label(film) for film in films}
    return card.menu(select("Seen one? Rate it", ask_stars.id(ANYONE), titles))


async def _show(press: Press, wish: Wish | None) -> Card:
    return await answer_wish(press, wish or Wish(kind="recommend"), press.interaction.channel_id or 0)


@action("private")
async def show_me(press: Press, panel_id: int) -> Card:
    reading = await stored_reading(press, panel_id)
    replaced = [line for line in reading.having("rated").values() if line.replaced]
    films = await press.library.films([line.film_id for line in replaced[:PAGE_SIZE]])
    earlier = (
        f"-# Your rating of {text.plain(films[line.film_id].title, 50)} was {text.stars(line.replaced or 0)}"
        for line in replaced[:PAGE_SIZE]
    )
    return (await _show(press, reading.wish)).note(*earlier)


@action("public")
async def show_everyone(press: Press, panel_id: int) -> Card:
    return await _show(press, (await stored_reading(press, panel_id)).wish)


@action("private")
async def wish_for(press: Press, panel_id: int, film_id: int) -> Card:
    wish = (await stored_reading(press, panel_id)).wish
    return await _show(press, wish and wish.model_copy(update={"film_id": film_id}))
