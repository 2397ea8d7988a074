"""What every way of rating or marking a film has in common: saving it, saying so, and the stars to tap."""

from collections.abc import Callable
from typing import Annotated

from discord.utils import as_chunks
from pydantic import Field

from bot.services import Visit
from bot.ui import text
from bot.ui.actions import Press, action
from bot.ui.card import Card, Style, button
from data.store import changes, entries, members
from data.store.changes import Change, Edit, Step
from data.store.entries import Entry, Mark

STAR_STEPS = tuple(half / 2 for half in range(1, 11))
Stars = Annotated[float, Field(ge=STAR_STEPS[0], le=STAR_STEPS[-1], multiple_of=0.5)]
"""For an action's argument, which comes back from the client and may be anything."""

_STARS_IN_A_ROW = 4  # a fifth would wrap on a phone, and stand alone

_MARK_SET: dict[Mark, str] = {
    "seen": "Marked {} as seen.",
    "dismissed": "I won't suggest {} again.",
    "saved": "Saved {} to your watchlist.",
}
_MARK_LIFTED: dict[Mark, str] = {
    "seen": "{} is no longer marked as seen.",
    "dismissed": "I may suggest {} again.",
    "saved": "Took {} off your watchlist.",
}


async def save(visit: Visit, film_id: int, edit: Edit) -> Change:
    async with visit.store.writing() as db:
        return await changes.apply(db, visit.member_id, {film_id: edit})


async def take_back(visit: Visit, change_id: int, film_id: int | None = None) -> list[Step]:
    async with visit.store.writing() as db:
        return await changes.undo(db, visit.member_id, change_id, film_id)


async def outcome(visit: Visit, step: Step) -> str:
    """One sentence on what a step did. It may reveal an earlier rating, so it is for private replies."""
    name = text.name((await visit.library.films([step.film_id]))[step.film_id])
    before, after = step.before, step.after
    if (after.stars, after.rated_at) != (before.stars, before.rated_at):
        return f"Rated {name} {text.stars(after.stars)}" if after.stars else f"Removed your rating of {name}."
    # A mark that was set explains one that was lifted along with it, so it goes first.
    for mark, sentence in _MARK_SET.items():
        if after.has(mark) and not before.has(mark):
            return sentence.format(name)
    for mark, sentence in _MARK_LIFTED.items():
        if before.has(mark) and not after.has(mark):
            return sentence.format(name)
    return f"No change to {name}."


def standing(entry: Entry) -> str:
    """Where a film stands with the member, in a few words."""
    seen = "✓ Seen" if entry.has("seen") else ""
    return text.dotted(
        f"You gave it {text.stars(entry.stars)}" if entry.stars else seen,
        "On your watchlist" if entry.has("saved") else "",
        "Not for you" if entry.has("dismissed") else "",
    )


async def entry_of(visit: Visit, film_id: int) -> Entry:
    async with visit.store.reading() as db:
        return (await entries.read(db, visit.member_id, [film_id]))[film_id]


async def star_card(visit: Visit, film_id: int, action_id: Callable[[float], str]) -> Card:
    film = await visit.library.film(film_id, visit.member_id)
    current = (await entry_of(visit, film.movie_id)).stars if visit.private else None
    return add_star_buttons(Card(f"How many stars for {text.name(film)}?"), action_id, current)


def add_star_buttons(card: Card, action_id: Callable[[float], str], *lit: float | None) -> Card:
    """Ten buttons, each with the id that `action_id` gives for its stars. Those for `lit` stand out."""
    buttons = (
        button(f"{stars:g} ★", action_id(stars), Style.primary if stars in lit else Style.secondary)
        for stars in STAR_STEPS
    )
    for row in as_chunks(buttons, _STARS_IN_A_ROW):
        card.buttons(*row)
    return card


async def with_training_notice(visit: Visit, card: Card) -> Card:
    """Call after saving a rating. The first time, it adds what the rating is used for, and the switch."""
    async with visit.store.reading() as db:
        if await members.told_of_training(db, visit.member_id):
            return card
    async with visit.store.writing() as db:
        first = await members.claim_training_notice(db, visit.member_id)
    if first:
        card.note(
            "-# Your ratings are private. They also improve everyone's picks, without your name, unless you opt out.",
            beside=button("Opt out", switch_training.id(visit.member_id, False)),
        )
    return card


@action("private")
async def switch_training(press: Press, allowed: bool) -> Card:
    async with press.store.writing() as db:
        await members.set_trains(db, press.member_id, allowed)
    if allowed:
        return Card("Your ratings will help train the shared model, without your name.").buttons(
            button("Opt out", switch_training.id(press.member_id, False))
        )
    return Card("Your ratings will stay out of the shared model. Your own picks work as before.").buttons(
        button("Opt back in", switch_training.id(press.member_id, True))
    )
