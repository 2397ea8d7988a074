"""Rating or marking a film from any card: star buttons, Seen it, Save, Not for me, Undo, and the training notice."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from discord.utils import as_chunks
from pydantic import Field, TypeAdapter, ValidationError

from bot.core.context import Context
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Button, Card, Select, Style, button, select
from data.store import changes, entries, members
from data.store.changes import Change, Edit, Step
from data.store.entries import Entry, Mark
from data.store.panels import ExpiredError
from engine.picks import Film

STAR_STEPS = tuple(half / 2 for half in range(1, 11))
STAR_CHOICES = {stars: f"{stars:g}  {text.stars(stars)}" for stars in reversed(STAR_STEPS)}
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

Place = TypeVar("Place")
CardRef = tuple[str, Any]
"""A kind of card by name, and the place (a page, a film) at which to redraw it."""

_MARK_LABELS: dict[Mark, str] = {"seen": "Seen it", "saved": "Save", "dismissed": "Not for me"}


async def save(ctx: Context, film_id: int, edit: Edit) -> Change:
    async with ctx.store.writing() as db:
        return await changes.apply(db, ctx.member_id, {film_id: edit})


async def take_back(ctx: Context, change_id: int, film_id: int | None = None) -> list[Step]:
    async with ctx.store.writing() as db:
        return await changes.undo(db, ctx.member_id, change_id, film_id)


async def outcome(ctx: Context, step: Step) -> str:
    """One sentence on what a step did. It may reveal an earlier rating, so it is for private replies."""
    name = text.name((await ctx.film_service.films([step.film_id]))[step.film_id])
    before, after = step.before, step.after
    if after.viewings != before.viewings:
        return _diary_outcome(name, before, after)
    if added := set(after.lists).difference(before.lists):
        return f"Added {name} to {text.plain(added.pop().name)}."
    if removed := set(before.lists).difference(after.lists):
        return f"Took {name} off {text.plain(removed.pop().name)}."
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


def _diary_outcome(name: str, before: Entry, after: Entry) -> str:
    new = next((viewing for viewing in after.viewings if viewing not in before.viewings), None)
    if len(after.viewings) < len(before.viewings):
        sentence = f"Removed a viewing of {name} from your diary."
    else:
        new = new or after.viewings[-1]
        what = "a rewatch of " if new.rewatch or new != after.viewings[0] else ""
        sentence = f"Logged {what}{name} on {text.day(new.day)} {text.stars(new.stars or 0)}".strip()
    if after.stars and after.stars != (new.stars if new else None):
        return (
            f"{sentence}\n-# Your rating {'stays' if after.stars == before.stars else 'is'} {text.stars(after.stars)}"
        )
    if after.stars and before.stars not in (None, after.stars):
        return f"{sentence}\n-# That is now your rating. It was {text.stars(before.stars or 0)}"
    return sentence


def entry_summary(entry: Entry) -> str:
    """Where a film stands with the member, in a few words."""
    seen = "✓ Seen" if entry.has("seen") else ""
    return text.dotted(
        f"You gave it {text.stars(entry.stars)}" if entry.stars else seen,
        f"Last watched {text.day(entry.viewings[-1].day)}" if entry.viewings else "",
        "On your watchlist" if entry.has("saved") else "",
        "Not for you" if entry.has("dismissed") else "",
    )


async def entry_of(ctx: Context, film_id: int) -> Entry:
    async with ctx.store.reading() as db:
        return (await entries.read(db, ctx.member_id, [film_id]))[film_id]


async def star_card(ctx: Context, film_id: int, action_id: Callable[[float], str]) -> Card:
    film = await ctx.film_service.film(film_id, ctx.member_id)
    current = (await entry_of(ctx, film.movie_id)).stars if ctx.private else None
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


async def with_training_notice(ctx: Context, card: Card) -> Card:
    """Call after saving a rating. The first time, it adds what the rating is used for, and the switch."""
    async with ctx.store.reading() as db:
        if await members.told_of_training(db, ctx.member_id):
            return card
    async with ctx.store.writing() as db:
        first = await members.claim_training_notice(db, ctx.member_id)
    if first:
        card.note(
            "-# Your ratings are private. They also improve everyone's picks, without your name, unless you opt out.",
            beside=button("Opt out", switch_training.id(ctx.member_id, False)),
        )
    return card


@action("private")
async def switch_training(ctx: ComponentContext, allowed: bool) -> Card:
    async with ctx.store.writing() as db:
        await members.set_trains(db, ctx.member_id, allowed)
    if allowed:
        return Card("Your ratings will help train the shared model, without your name.").buttons(
            button("Opt out", switch_training.id(ctx.member_id, False))
        )
    return Card("Your ratings will stay out of the shared model. Your own picks work as before.").buttons(
        button("Opt back in", switch_training.id(ctx.member_id, True))
    )


@dataclass(frozen=True)
class Status:
    """What just happened, for the redrawn card to show."""

    text: str = ""
    undo: Button | None = None


class FilmControls(Generic[Place]):
    """The controls of one kind of card. `draw` redraws it at a place: a small value, as it travels in button ids."""

    def __init__(
        self, name: str, place: type[Place] | Any, draw: Callable[[Context, Place, Status], Awaitable[Card]]
    ) -> None:
        self.name, self.place, self.draw = name, TypeAdapter(place), draw
        _CARDS[name] = self

    def go(self, ctx: Context, place: Place) -> str:
        """The id for a control that shows the card at this place."""
        return go_home.id(ctx.member_id, (self.name, place))

    def buttons(self, ctx: Context, place: Place, film_id: int, entry: Entry) -> list[Button]:
        """Rate, and a switch for each mark, lit where it is on."""
        me, card_ref = ctx.member_id, (self.name, place)
        marks = (
            button(
                label,
                mark_here.id(me, card_ref, film_id, mark, not entry.has(mark)),
                _lit_if(entry.has(mark)),
            )
            for mark, label in _MARK_LABELS.items()
        )
        return [button("Rate", stars_here.id(me, card_ref, film_id)), *marks]

    def few_buttons(self, ctx: Context, place: Place, film_id: int, entry: Entry) -> list[Button]:
        """For a film in a list: Save, and Seen it, which asks for stars. `dismiss_menu` goes with them."""
        is_saved, is_seen = entry.has("saved"), entry.has("seen") or bool(entry.stars)
        return [
            button("Save", self.mark_id(ctx, place, film_id, "saved", not is_saved), _lit_if(is_saved)),
            button("Seen it", seen_here.id(ctx.member_id, (self.name, place), film_id), _lit_if(is_seen)),
        ]

    def dismiss_menu(self, ctx: Context, place: Place, films: Iterable[Film]) -> Select:
        titles = {film.movie_id: text.label(film) for film in films}
        return select("Not for me…", dismiss_here.id(ctx.member_id, (self.name, place)), titles)

    def remove(self, ctx: Context, place: Place, film_id: int, mark: Mark | None = None) -> str:
        """The id for a control that lifts a mark or, with none, removes the rating."""
        if mark:
            return self.mark_id(ctx, place, film_id, mark, False)
        return unrate_here.id(ctx.member_id, (self.name, place), film_id)

    def mark_id(self, ctx: Context, place: Place, film_id: int, mark: Mark, on: bool) -> str:
        """The id for a control that does what `mark` does."""
        return mark_here.id(ctx.member_id, (self.name, place), film_id, mark, on)

    async def mark(self, ctx: Context, place: Place, film_id: int, mark: Mark, on: bool) -> Card:
        """Set or lift a mark, and draw the card with word of it."""
        return await self.edit(ctx, place, film_id, changes.marking(mark, on))

    async def edit(self, ctx: Context, place: Place, film_id: int, edit: Edit) -> Card:
        """Change the film's entry, and draw the card with word of it and Undo."""
        return await _edit(ctx, (self.name, place), film_id, edit)

    def undo(self, ctx: Context, place: Place, change: Change) -> Button | None:
        return _undo_button(ctx, (self.name, place), change)

    async def ask_stars(self, ctx: Context, place: Place, film_id: int, *more: Button) -> Card:
        card_ref = (self.name, place)
        card = await star_card(ctx, film_id, lambda stars: rate_here.id(ctx.member_id, card_ref, film_id, stars))
        return card.buttons(*more, button("Back", self.go(ctx, place)))


_CARDS: dict[str, FilmControls[Any]] = {}


def _lit_if(on: bool) -> Style:
    return Style.success if on else Style.secondary


def _find(card_ref: CardRef) -> tuple[FilmControls[Any], Any]:
    name, place = card_ref
    try:
        return _CARDS[name], _CARDS[name].place.validate_python(place)
    except (KeyError, ValidationError):
        raise ExpiredError from None


async def _redraw(ctx: Context, card_ref: CardRef, status: Status) -> Card:
    try:
        controls, place = _find(card_ref)
        return await controls.draw(ctx, place, status)
    except ExpiredError as expired:
        # The change is saved all the same, and the member must hear so.
        return Card(status.text, str(expired))


async def _edit(ctx: Context, card_ref: CardRef, film_id: int, edit: Edit) -> Card:
    change = await save(ctx, film_id, edit)
    status = Status(await outcome(ctx, change.steps[0]), _undo_button(ctx, card_ref, change))
    return await _redraw(ctx, card_ref, status)


def _undo_button(ctx: Context, card_ref: CardRef, change: Change) -> Button | None:
    return button("Undo", undo_here.id(ctx.member_id, card_ref, change.id)) if change.altered else None


@action("update")
async def go_home(ctx: ComponentContext, card_ref: CardRef) -> Card:
    return await _redraw(ctx, card_ref, Status())


@action("update")
async def stars_here(ctx: ComponentContext, card_ref: CardRef, film_id: int) -> Card:
    controls, place = _find(card_ref)
    return await controls.ask_stars(ctx, place, film_id)


@action("update")
async def seen_here(ctx: ComponentContext, card_ref: CardRef, film_id: int) -> Card:
    controls, place = _find(card_ref)
    return await controls.ask_stars(
        ctx, place, film_id, button("No stars", controls.mark_id(ctx, place, film_id, "seen", True))
    )


@action("update")
async def dismiss_here(ctx: ComponentContext, card_ref: CardRef) -> Card:
    return await _edit(ctx, card_ref, ctx.chosen(int), changes.marking("dismissed", True))


@action("update")
async def rate_here(ctx: ComponentContext, card_ref: CardRef, film_id: int, stars: Stars) -> Card:
    return await with_training_notice(ctx, await _edit(ctx, card_ref, film_id, changes.rating(stars, "button")))


@action("update")
async def unrate_here(ctx: ComponentContext, card_ref: CardRef, film_id: int) -> Card:
    return await _edit(ctx, card_ref, film_id, Entry.unrated)


@action("update")
async def mark_here(ctx: ComponentContext, card_ref: CardRef, film_id: int, mark: Mark, on: bool) -> Card:
    return await _edit(ctx, card_ref, film_id, changes.marking(mark, on))


@action("update")
async def undo_here(ctx: ComponentContext, card_ref: CardRef, change_id: int) -> Card:
    await take_back(ctx, change_id)
    return await _redraw(ctx, card_ref, Status("Undone."))
