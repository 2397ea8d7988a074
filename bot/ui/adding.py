"""Adding a film that nobody could find, by its title and year, and then going on with what the member wanted."""

import re
from collections.abc import Callable
from datetime import UTC, datetime

import discord
from pydantic import BaseModel

from bot.services import Visit
from bot.ui.actions import Press, action, follow, form, opens_form
from bot.ui.card import Button, Card, button
from data.store import films, panels
from data.store.films import FilmRecord
from engine.errors import UsherError
from engine.titles.typed import FIRST_FILM_YEAR, YEARS_ANNOUNCED_AHEAD, split_typed

_ID_LENGTH = 100
_TITLE_LENGTH = 150
_PLACEHOLDER_ID = -404
"""The film id in a control's id until the film exists."""
_PLACEHOLDER_ARGUMENT = re.compile(rf"(?<=[\[,]){_PLACEHOLDER_ID}(?=[\],])")


class _PendingAction(BaseModel):
    """What the member was doing. It holds none of their words, which may have come from a message."""

    action_id: str
    year: int | None
    imdb_id: int | None
    tmdb_id: int | None


async def add_button(visit: Visit, typed: str, action_id: Callable[[int], str]) -> Button:
    """Once the film is added, it does what a button with `action_id` of that film would."""
    wanted, member_id = split_typed(typed), visit.member_id
    pending = _PendingAction(
        action_id=action_id(_PLACEHOLDER_ID), year=wanted.year, imdb_id=wanted.imdb_id, tmdb_id=wanted.tmdb_id
    )
    async with visit.store.writing() as db:
        panel_id = await panels.create(db, member_id, pending)
    with_title = add_film.id(member_id, panel_id, wanted.title)
    return button("Add it", with_title if len(with_title) <= _ID_LENGTH else add_film.id(member_id, panel_id, ""))


@opens_form
async def add_film(press: Press, panel_id: int, title: str) -> discord.ui.Modal:
    async with press.store.reading() as db:
        year = (await panels.read(db, press.member_id, panel_id, _PendingAction)).year
    field = discord.ui.TextInput[discord.ui.Modal]
    return form(
        "Add a film",
        film_added.id(press.member_id, panel_id),
        ("Title", field(custom_id="title", default=title or None, max_length=_TITLE_LENGTH)),
        ("Year", field(custom_id="year", default=f"{year:04}" if year else None, min_length=4, max_length=4)),
    )


@action("update")
async def film_added(press: Press, panel_id: int) -> Card:
    title, year = _checked(*press.values)
    async with press.store.reading() as db:
        pending = await panels.read(db, press.member_id, panel_id, _PendingAction)
    # Put right in the form, the title may well be one that the catalogue has.
    film_id = await press.library.resolve(title, year, press.member_id)
    is_new = film_id is None
    if is_new:
        record = FilmRecord(title, year, imdb_id=pending.imdb_id, tmdb_id=pending.tmdb_id)
        async with press.store.writing() as db:
            [film_id] = await films.add_own(db, press.member_id, [record])
    card = await follow(press, _PLACEHOLDER_ARGUMENT.sub(str(film_id), pending.action_id, count=1))
    return card.note("-# Only you see this film until I can match it to a known one." if is_new else "")


def _checked(title: str, year: str) -> tuple[str, int]:
    printable = "".join(character if character.isprintable() else " " for character in title)
    title, year = " ".join(printable.split()), year.strip()
    last = datetime.now(UTC).year + YEARS_ANNOUNCED_AHEAD
    if not title:
        raise UsherError("The film needs a title. Press Add it to try again.")
    if not year.isdecimal() or not FIRST_FILM_YEAR <= int(year) <= last:
        raise UsherError(f"The year must be from {FIRST_FILM_YEAR} to {last}. Press Add it to try again.")
    return title.removesuffix(f" ({year})"), int(year)
