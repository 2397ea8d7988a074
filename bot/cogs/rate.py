"""/rate, and putting a rating right: Undo, Wrong film and other stars."""

from collections.abc import Sequence
from contextlib import suppress

import discord
from discord import app_commands

from bot.cog import Cog
from bot.cogs.picks import more_like, open_picks
from bot.services import Visit
from bot.ui import options, text
from bot.ui.actions import Press, action, opens_form
from bot.ui.card import Button, Card, Style, button
from bot.ui.finding import MAX_CANDIDATES, ask_which, chooser, find_film, title_form
from bot.ui.posters import credit, details_of, poster
from bot.ui.rating import STAR_STEPS, Stars, outcome, save, star_card, take_back, with_training_notice
from bot.ui.replies import Interaction, reply
from bot.ui.sharing import may_share, share_button
from data.store import changes
from data.store.changes import NothingToUndoError
from data.store.entries import Source
from engine.picks import LIKED_STARS


class Rate(Cog):
    @app_commands.command()
    @app_commands.describe(title="The film; add the year to be sure", stars="From half a star to five")
    @app_commands.choices(stars=options.choices({s: f"{s:g}  {text.stars(s)}" for s in reversed(STAR_STEPS)}))
    async def rate(self, interaction: Interaction, title: options.Title, stars: float) -> None:
        """Rate a film."""
        await reply(interaction, rate_typed, title, stars, "command")


async def rate_typed(visit: Visit, typed: str, stars: float, source: Source) -> Card:
    match = await find_film(visit, typed)
    if match.movie_id is not None:
        return await rate_film(visit, match.movie_id, stars, source, match.others)
    card = await ask_which(visit, typed, match, lambda film_id: rate_this.id(visit.member_id, film_id, stars, source))
    return card.note("-# Nothing is saved yet.").buttons(_retype_button(visit, stars, source))


async def rate_film(visit: Visit, film_id: int, stars: float, source: Source, others: Sequence[int] = ()) -> Card:
    """Save a rating and confirm it. `others` are the films that Wrong film offers."""
    change = await save(visit, film_id, changes.rating(stars, source))
    step, me = change.steps[0], visit.member_id
    details = await details_of(visit, step.film_id)
    card = Card().text(await outcome(visit, step), credit(visit, details), beside=poster(visit, details))
    if visit.private and step.before.stars not in (None, stars):
        card.note(f"-# It was {text.stars(step.before.stars or 0)}")
    similar = stars >= LIKED_STARS and step.film_id in visit.library.model
    card.buttons(
        button("Undo", undo.id(me, change.id)),
        wrong_film_button(visit, change.id, step.film_id, stars, others),
        button("More like this", more_like.id(me, step.film_id)) if similar else None,
        button("My picks", open_picks.id(me), Style.primary),
        share_button(visit) if may_share(visit, step.film_id) else None,
    )
    return await with_training_notice(visit, card)


def wrong_film_button(visit: Visit, change_id: int, film_id: int, stars: float, others: Sequence[int]) -> Button:
    return button("Wrong film", wrong_film.id(visit.member_id, change_id, film_id, stars, others[:MAX_CANDIDATES]))


async def undo_change(visit: Visit, change_id: int) -> Card:
    steps = await take_back(visit, change_id)
    if not visit.private:
        return Card("Undone.")
    if len(steps) > MAX_CANDIDATES:
        return Card(f"Undone: {text.count(len(steps), 'film')} are as they were.")
    return Card().text("Undone.", *[await outcome(visit, step) for step in steps])


def _retype_button(visit: Visit, stars: float, source: Source) -> Button:
    return button("Type it again", retype.id(visit.member_id, stars, source))


@action("update")
async def rate_this(press: Press, film_id: int, stars: Stars, source: Source) -> Card:
    return await rate_film(press, film_id, stars, source)


@action("private")
async def ask_stars(press: Press) -> Card:
    """For a menu whose values are film ids."""
    film_id: int = press.chosen(int)
    return await star_card(press, film_id, lambda stars: rate_this.id(press.member_id, film_id, stars, "button"))


@action("update")
async def undo(press: Press, change_id: int) -> Card:
    return await undo_change(press, change_id)


@action("update")
async def wrong_film(press: Press, change_id: int, film_id: int, stars: Stars, others: Sequence[int]) -> Card:
    # Taken back at once: a member who walks away now must not be left with a rating that they said was wrong.
    source: Source = "button"
    with suppress(NothingToUndoError):
        # Stars read from a sentence stay out of training, whichever film ends up with them.
        if (await take_back(press, change_id, film_id))[0].before.source == "conversation":
            source = "conversation"
    wrong = await press.library.film(film_id, press.member_id)
    question = f"I took that back from {text.name(wrong)}. Which film gets {text.stars(stars)}?"
    # Through `film`, which refuses an id that is another member's own title.
    others = [(await press.library.film(other, press.member_id)).movie_id for other in others[:MAX_CANDIDATES]]
    card = await chooser(press, question, others, lambda other: rate_this.id(press.member_id, other, stars, source))
    return card.buttons(_retype_button(press, stars, source))


@opens_form
async def retype(press: Press, stars: Stars, source: Source) -> discord.ui.Modal:
    return title_form(retyped.id(press.member_id, stars, source))


@action("update")
async def retyped(press: Press, stars: Stars, source: Source) -> Card:
    return await rate_typed(press, press.chosen(str), stars, source)
