"""Messages about one film or a few: facts, why they were picked, the member's rating, saving and removing."""

import asyncio
from collections.abc import Sequence

from bot.core.context import Context
from bot.features.chat.memory import Exchange
from bot.features.chat.requests import ask_which
from bot.screens.film import film_card, public_film_card
from bot.screens.film_controls import Status, entry_of, entry_summary, outcome
from bot.screens.rating import undo
from bot.ui import answers, reasons, requests, text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Button, Card, Style, button
from data.members.conversation import Conversation
from data.members.listing import PAGE_SIZE
from data.members.messages import StoredRequest
from data.store import changes
from data.store.changes import Edit
from data.store.entries import Entry
from engine.picks import Film, Pick
from engine.requests import facts, ranking
from engine.requests.intents import Intent
from engine.requests.reading import Asked

_EDITS: dict[Intent, tuple[Edit, str]] = {
    "save": (changes.marking("saved"), "Your watchlist now has {}."),
    "unsave": (changes.marking("saved", False), "Your watchlist is now without {}."),
    "unrate": (Entry.unrated, "You now have no rating of {}."),
}
"""Each with what a channel is told, which says nothing of how things stood before."""
ABOUT_FILMS: tuple[Intent, ...] = ("film", "stream", "my_rating", "why", *_EDITS)


async def answer_question(exchange: Exchange, asked: Asked) -> Card:
    ctx, before = exchange.ctx, (await exchange.recall()).conversation
    if asked.intent == "why":
        return await _why(exchange, asked, before)
    film_ids = await _films_meant(ctx, asked, before)
    if doubtful := next((film for film in asked.films if film.movie_id is None or not film.is_sure), None):
        is_settled = doubtful.movie_id is not None and (asked.intent == "film" or doubtful.movie_id not in film_ids)
        if not film_ids or (len(asked.films) == 1 and doubtful.is_part and not is_settled):
            return await ask_which(ctx, doubtful, StoredRequest(kind="film"))
    if not film_ids:
        return Card("Which film do you mean? Give me its title, or ask for some picks first.")
    model = ctx.film_service.model
    films = [model.film(film_id) for film_id in film_ids if film_id in model]
    if asked.extreme and asked.intent == "film" and (chosen := facts.most(films, asked.extreme)):
        film_ids = (chosen.movie_id,)
    is_hidden = exchange.must_hide(before) and not asked.films
    await exchange.note(asked, film_ids[-1])
    if asked.intent in _EDITS:
        lines, undo_button = await _edit(ctx, asked, film_ids, is_hidden)
        return Card().text(*lines).buttons(undo_button)
    film = await ctx.film_service.film(film_ids[0], ctx.member_id)
    in_short = await asyncio.to_thread(answers.in_short, model, asked, film, films)
    if ctx.private and asked.intent == "my_rating" and len(films) > 1:
        return Card().text(*[text.dotted(text.name(each), await _rating_of(ctx, each)) for each in films[:PAGE_SIZE]])
    if ctx.private:
        card = (await film_card(ctx, film.movie_id, Status())).buttons(answers.where_to_look(asked, film))
        return card.opening(await _rating_of(ctx, film) if asked.intent == "my_rating" else in_short)
    if is_hidden or film.movie_id not in ctx.film_service.model:
        # Its id stays out of the channel too.
        return Card("That film is for your eyes only.").buttons(
            button("Show me", show_focus.id(ctx.member_id), Style.primary)
        )
    if asked.intent == "my_rating":
        card = Card(f"What you made of {text.name(film)} is for your eyes only.")
    else:
        card = (await public_film_card(ctx, film)).opening(in_short)
    return card.buttons(
        button("Show me", show_named.id(ctx.member_id, film.movie_id), Style.primary),
        answers.where_to_look(asked, film),
    )


async def _films_meant(ctx: Context, asked: Asked, before: Conversation) -> tuple[int, ...]:
    """Of several films with one title, a member who speaks of their own rating or list means the one that they have."""
    if asked.fact in ("series", "needs") and not asked.films:
        index = ctx.film_service.model.index
        for topic in (topic for topic in asked.request.wanted if topic.kind == "collection"):
            return (int(index.catalogue.movie_ids[(index.fame * index.search.match(topic).grade).argmax()]),)
    if asked.intent not in ("my_rating", "unrate", "unsave") or not asked.films:
        return before.turn.films_meant(asked)
    taste = await ctx.taste()
    own = taste.saved if asked.intent == "unsave" else taste.ratings
    named = [(film.movie_id, film.namesakes) for film in asked.films if film.movie_id is not None]
    is_private = ctx.private or asked.intent != "my_rating"
    return tuple(next((it for it in (first, *rest) if it in own and is_private), first) for first, rest in named)


async def _rating_of(ctx: Context, film: Film) -> str:
    entry = await entry_of(ctx, film.movie_id)
    if entry.stars:
        return f"You gave it {text.stars(entry.stars)}"
    return text.dotted("You have not rated it", entry_summary(entry))


async def edit_beside(ctx: Context, asked: Asked) -> list[str]:
    """Makes a change that came with something else, and says so in lines for that card."""
    return (await _edit(ctx, asked, await _films_meant(ctx, asked, Conversation()), is_hidden=False))[0]


async def _edit(
    ctx: Context, asked: Asked, film_ids: Sequence[int], is_hidden: bool
) -> tuple[list[str], Button | None]:
    edit, told = _EDITS[asked.intent]
    async with ctx.store.writing() as db:
        change = await changes.apply(db, ctx.member_id, dict.fromkeys(film_ids, edit))
    films = await ctx.film_service.films([step.film_id for step in change.steps])
    if ctx.private and change.altered:
        lines = [await outcome(ctx, step) for step in change.steps]
    elif is_hidden or (asked.intent != "save" and any(film.namesakes for film in asked.films) and not ctx.private):
        lines = [told.format("that film" if len(films) == 1 else f"those {len(films)} films")]
    else:
        lines = [told.format(text.listed([text.name(film) for film in films.values()]))]
    unknown = [f"I could not find “{text.plain(film.text, 60)}”." for film in asked.films if film.movie_id is None]
    may_undo = change.altered or not ctx.private
    return [*lines, *unknown], button("Undo", undo.id(ctx.member_id, change.id)) if may_undo else None


async def _why(exchange: Exchange, asked: Asked, before: Conversation) -> Card:
    ctx, turn = exchange.ctx, before.turn
    film_ids = turn.films_meant(asked) if asked.films or asked.places or not turn.shown else turn.shown
    model = ctx.film_service.model
    if not (film_ids := tuple(film_id for film_id in film_ids if film_id in model)[:PAGE_SIZE]):
        return Card("Ask me for a film first, and I will say why I picked it.")
    if exchange.must_hide(before):
        return Card("That list was for your eyes only.").buttons(
            button("Show me", show_why.id(ctx.member_id), Style.primary)
        )
    ratings = (await ctx.taste()).ratings if ctx.private else {}

    def explained(film_id: int) -> tuple[Pick, Pick]:
        fit = Pick(film_id, 0, fits=ranking.reasons(model.index, turn.request, film_id))
        return fit, model.explain(ratings, film_id) if ratings else fit

    understood = text.dotted(requests.heading(turn.request, model, ""), requests.in_words(turn.request, model))
    card = Card().text("### Why", understood and f"-# You asked for: {understood}")
    for fit, taste in await asyncio.to_thread(lambda: [explained(film_id) for film_id in film_ids]):
        films = await ctx.film_service.films([fit.movie_id, *taste.because])
        film, forecast = films[fit.movie_id], f"{text.predicted(taste.stars)} for you" if taste.stars else ""
        own = reasons.reason(taste, films, ratings, model) if taste.because or not fit.fits else ""
        card.text(
            text.dotted(text.name(film), forecast),
            requests.why_it_fits(fit.fits),
            own,
            film.pitch and f"-# {text.plain(film.pitch)}",
        )
    if len(film_ids) == 1:
        await exchange.note(asked, film_ids[0])
    return card


@action("private")
async def show_named(ctx: ComponentContext, film_id: int) -> Card:
    return await film_card(ctx, film_id, Status())


@action("private")
async def show_focus(ctx: ComponentContext) -> Card:
    return await answer_question(_exchange_at(ctx), Asked("film"))


@action("private")
async def show_why(ctx: ComponentContext) -> Card:
    return await answer_question(_exchange_at(ctx), Asked("why"))


def _exchange_at(ctx: ComponentContext) -> Exchange:
    message = ctx.interaction.message
    return Exchange(ctx, ctx.interaction.channel_id or 0, message.id if message else None)
