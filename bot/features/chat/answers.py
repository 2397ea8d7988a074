"""The cards for a message's ratings, for undoing them, and for why nothing was saved."""

import asyncio
from collections.abc import Sequence

import discord

from bot.core.context import Context
from bot.features.chat.lookups import Titles
from bot.features.chat.questions import show_named
from bot.features.chat.receipt import open_receipt
from bot.screens.film import film_card
from bot.screens.film_controls import Status, entry_of, entry_summary, outcome, save, star_card, take_back
from bot.screens.picks import open_picks
from bot.screens.rating import rate_this, undo_change
from bot.screens.start import rate_a_few_button
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Card, Style, button
from data.members.messages import Line, ParsedMessage, StoredRequest
from data.store import changes
from engine.conversation.meanings import (
    NothingSaved,
    Question,
    Rating,
    Reason,
    SequelOrStars,
    Understanding,
    UnknownFilm,
    WhichFilm,
)
from engine.conversation.parser import understand

_MOST_UNDONE_SHOWN = 10

_EXAMPLES = ("I give Heat 4/5", "loved Fargo, hated Twilight", "like Alien but funnier", "a cosy 90s comedy", "undo")
_WHY = {
    Reason.NOT_SEEN: "You have not seen {film}, so I saved nothing.",
    Reason.WANTS_TO_SEE: "You have yet to see {film}, so I saved nothing.",
    Reason.SOMEONE_ELSE: "That sounds like someone else's view of {film}, so I saved nothing.",
    Reason.QUESTION: "That sounds like a question about {film}, so I saved nothing.",
    Reason.HYPOTHETICAL: "That does not sound like your verdict on {film}, so I saved nothing.",
    Reason.COMPARISON: "A comparison does not tell me the stars, so I saved nothing.",
    Reason.ABOUT_THE_BOT: "Noted! I only keep ratings of films, so I saved nothing.",
    Reason.GREETING: "Hello! Tell me what you made of a film, or ask for one.",
    Reason.NO_STARS: "I could not tell what you made of {film}, so I saved nothing.",
    Reason.NO_FILM: "Which film was that? I saved nothing, so tell me both at once.",
    Reason.UNCLEAR: "I found no rating or request in that, so I saved nothing.",
}
_UNSEEN = (Reason.NOT_SEEN, Reason.WANTS_TO_SEE)


def own_ids(message: discord.Message) -> list[int]:
    """Of the bot's user and role."""
    me = message.guild.me if message.guild else getattr(message.channel, "me", None)
    return [own.id for own in (me, message.guild.self_role if message.guild else None) if own]


async def overhear(ctx: Context, message: discord.Message) -> Understanding:
    """For a message that was not meant for the bot."""
    titles = await ctx.film_service.titles_for(ctx.member_id)
    return await asyncio.to_thread(understand, message.content, titles, own_ids(message), overheard=True)


async def undo_last(ctx: Context) -> Card:
    async with ctx.store.reading() as db:
        change_id = await changes.latest(db, ctx.member_id)
    if ctx.private:
        return await undo_change(ctx, change_id)
    # The change may have been made in private, so its films stay out of the channel, button ids included.
    lines = [Line(state="dropped", film_id=step.film_id) for step in await take_back(ctx, change_id)]
    panel_id = await ctx.new_panel(ParsedMessage(lines=lines[:_MOST_UNDONE_SHOWN]))
    undone = f"Undone: your last change, to {text.count(len(lines), 'film')}."
    return Card(undone).buttons(button("Show me", show_undone.id(ctx.member_id, panel_id)))


@action("private")
async def show_undone(ctx: ComponentContext, panel_id: int) -> Card:
    parsed = await ctx.panel(panel_id, ParsedMessage)
    films = await ctx.film_service.films([line.film_id for line in parsed.lines])
    lines = [
        text.dotted(text.name(film), entry_summary(await entry_of(ctx, film_id)) or "Not rated")
        for film_id, film in films.items()
    ]
    return Card().text("Undone. As things stand:", *lines)


async def rate(ctx: Context, understood: Understanding, wanted: StoredRequest | None = None) -> Card:
    """`wanted` is a request that came with the ratings."""
    meanings = (*understood.ratings, *understood.questions)
    today, asked_about = await ctx.today(), wanted.request.like if wanted and wanted.request else ()
    lines = await asyncio.to_thread(lambda: [Line.of(meaning, today) for meaning in meanings])
    lines += (Line(state="named", film_id=film_id) for film_id in understood.unrated if film_id not in asked_about)
    return await open_receipt(ctx, ParsedMessage(lines=lines, wish=wanted), await _titles_to_look_up(ctx, meanings))


async def _titles_to_look_up(ctx: Context, meanings: Sequence[Rating | Question]) -> Titles:
    titles: Titles = {}
    for index, meaning in enumerate(meanings):
        if isinstance(meaning, WhichFilm | UnknownFilm):
            titles[index] = str(meaning.typed)
        elif isinstance(meaning, SequelOrStars) and meaning.sequel_id is None:
            first = await ctx.film_service.film(meaning.movie_id, ctx.member_id)
            titles[index] = f"{first.title} {meaning.stars:g}"
    return titles


def how_to_talk(ctx: Context, opening: str = "Tell me what you made of a film, or ask for one.") -> Card:
    return (
        Card()
        .text(opening, "-# Try:", *(f"-# `{example}`" for example in _EXAMPLES), "-# `/help` lists the commands.")
        .buttons(rate_a_few_button(), button("My picks", open_picks.id(ctx.member_id), Style.primary))
    )


async def why_nothing(ctx: Context, nothing: NothingSaved) -> Card:
    if nothing.movie_id is None:
        why = _WHY[Reason.UNCLEAR if nothing.reason is Reason.QUESTION else nothing.reason]
        return how_to_talk(ctx, why.format(film="that film"))
    me, film = ctx.member_id, await ctx.film_service.film(nothing.movie_id, ctx.member_id)
    why = _WHY[nothing.reason]
    named = why.format(film=text.name(film)) if "{film}" in why else f"{why}\n{text.name(film)}"
    return Card(named).buttons(
        button("Save to watchlist", save_named.id(me, film.movie_id), Style.primary)
        if nothing.reason in _UNSEEN
        else button("Rate it", rate_named.id(me, film.movie_id), Style.primary),
        button("Would I enjoy it?", show_named.id(me, film.movie_id)),
    )


@action("private")
async def rate_named(ctx: ComponentContext, film_id: int) -> Card:
    return await star_card(ctx, film_id, lambda stars: rate_this.id(ctx.member_id, film_id, stars, "button"))


@action("private")
async def save_named(ctx: ComponentContext, film_id: int) -> Card:
    change = await save(ctx, film_id, changes.marking("saved"))
    return await film_card(ctx, film_id, Status(await outcome(ctx, change.steps[0])))
