"""Rate, Seen it, Save, Not for me and Undo, for any card that should redraw itself once they are used."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from bot.services import Visit
from bot.ui.actions import Press, action
from bot.ui.card import Button, Card, Style, button
from bot.ui.rating import Stars, outcome, save, star_card, take_back, with_training_notice
from data.store import changes
from data.store.changes import Edit
from data.store.entries import Entry, Mark
from data.store.panels import ExpiredError

Place = TypeVar("Place")
Home = tuple[str, Any]
"""A kind of card by name, and the place that redraws it."""

_MARK_LABELS: dict[Mark, str] = {"seen": "Seen it", "saved": "Save", "dismissed": "Not for me"}


@dataclass(frozen=True)
class Status:
    """What just happened, for the redrawn card to show."""

    text: str = ""
    undo: Button | None = None


class FilmControls(Generic[Place]):
    """The controls of one kind of card. `draw` redraws it at a place: a small value, as it travels in button ids."""

    def __init__(self, name: str, place: type[Place], draw: Callable[[Visit, Place, Status], Awaitable[Card]]) -> None:
        self.name, self.place, self.draw = name, TypeAdapter(place), draw
        _CARDS[name] = self

    def go(self, visit: Visit, place: Place) -> str:
        """The id for a control that shows the card at this place."""
        return go_home.id(visit.member_id, (self.name, place))

    def buttons(self, visit: Visit, place: Place, film_id: int, entry: Entry) -> list[Button]:
        """Rate, and a switch for each mark, lit where it is on."""
        me, home = visit.member_id, (self.name, place)
        marks = (
            button(
                label,
                mark_here.id(me, home, film_id, mark, not entry.has(mark)),
                Style.success if entry.has(mark) else Style.secondary,
            )
            for mark, label in _MARK_LABELS.items()
        )
        return [button("Rate", stars_here.id(me, home, film_id)), *marks]

    def remove(self, visit: Visit, place: Place, film_id: int, mark: Mark | None = None) -> str:
        """The id for a control that lifts a mark or, with none, removes the rating."""
        if mark:
            return self.mark_id(visit, place, film_id, mark, False)
        return unrate_here.id(visit.member_id, (self.name, place), film_id)

    def mark_id(self, visit: Visit, place: Place, film_id: int, mark: Mark, on: bool) -> str:
        """The id for a control that does what `mark` does."""
        return mark_here.id(visit.member_id, (self.name, place), film_id, mark, on)

    async def mark(self, visit: Visit, place: Place, film_id: int, mark: Mark, on: bool) -> Card:
        """Set or lift a mark, and draw the card with word of it."""
        return await _edit(visit, (self.name, place), film_id, changes.marking(mark, on))

    async def ask_stars(self, visit: Visit, place: Place, film_id: int, *more: Button) -> Card:
        home = (self.name, place)
        card = await star_card(visit, film_id, lambda stars: rate_here.id(visit.member_id, home, film_id, stars))
        return card.buttons(*more, button("Back", self.go(visit, place)))


_CARDS: dict[str, FilmControls[Any]] = {}


def _find(home: Home) -> tuple[FilmControls[Any], Any]:
    name, place = home
    try:
        return _CARDS[name], _CARDS[name].place.validate_python(place)
    except (KeyError, ValidationError):
        raise ExpiredError from None


async def _redraw(visit: Visit, home: Home, status: Status) -> Card:
    try:
        controls, place = _find(home)
        return await controls.draw(visit, place, status)
    except ExpiredError as expired:
        # The change is saved all the same, and the member must hear so.
        return Card(status.text, str(expired))


async def _edit(visit: Visit, home: Home, film_id: int, edit: Edit) -> Card:
    change = await save(visit, film_id, edit)
    undo = button("Undo", undo_here.id(visit.member_id, home, change.id)) if change.altered else None
    return await _redraw(visit, home, Status(await outcome(visit, change.steps[0]), undo))


@action("update")
async def go_home(press: Press, home: Home) -> Card:
    return await _redraw(press, home, Status())


@action("update")
async def stars_here(press: Press, home: Home, film_id: int) -> Card:
    controls, place = _find(home)
    return await controls.ask_stars(press, place, film_id)


@action("update")
async def rate_here(press: Press, home: Home, film_id: int, stars: Stars) -> Card:
    return await with_training_notice(press, await _edit(press, home, film_id, changes.rating(stars, "button")))


@action("update")
async def unrate_here(press: Press, home: Home, film_id: int) -> Card:
    return await _edit(press, home, film_id, Entry.unrated)


@action("update")
async def mark_here(press: Press, home: Home, film_id: int, mark: Mark, on: bool) -> Card:
    return await _edit(press, home, film_id, changes.marking(mark, on))


@action("update")
async def undo_here(press: Press, home: Home, change_id: int) -> Card:
    await take_back(press, change_id)
    return await _redraw(press, home, Status("Undone."))
