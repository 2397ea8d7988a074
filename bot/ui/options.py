"""Slash-command options that several commands share, with their autocomplete."""

import asyncio
from typing import TYPE_CHECKING, Annotated, Any

from discord import app_commands
from discord.app_commands import Choice

from bot.services import Visit
from bot.ui import text
from bot.ui.errors import explain
from bot.ui.finding import CHOSEN_PREFIX, OWN_RATING_MARK
from bot.ui.replies import Interaction, visit_of
from data.store import entries, shelves
from engine.picks import Depth, Filters
from engine.recommender import Recommender

MAX_CHOICES = 25
_CHOICE_LENGTH = 100


class _Suggested(app_commands.Transformer["Any"]):
    """Free text with suggestions. Whatever was typed still reaches the command."""

    @property
    def max_value(self) -> int:
        return 200

    async def transform(self, interaction: Interaction, value: str) -> str:
        return value

    async def autocomplete(self, interaction: Interaction, value: float | str) -> list[Choice[Any]]:
        try:
            with interaction.client.admission.admit(interaction.user.id, "autocomplete"):
                return (await self.suggest(visit_of(interaction, "private"), str(value)))[:MAX_CHOICES]
        except Exception as error:
            # A list of choices is all that autocomplete can show. Choosing this one keeps what was typed.
            typed = text.shorten(str(value), _CHOICE_LENGTH) or "?"
            return [Choice(name=text.shorten(explain(error), _CHOICE_LENGTH), value=typed)]

    async def suggest(self, visit: Visit, typed: str) -> list[Choice[str]]:
        raise NotImplementedError


class _Title(_Suggested):
    async def suggest(self, visit: Visit, typed: str) -> list[Choice[str]]:
        library = visit.library
        film_ids = await library.search(typed, visit.member_id, MAX_CHOICES) if typed.strip() else await _openers(visit)
        films = await library.films(film_ids)
        async with visit.store.reading() as db:
            own = await entries.read(db, visit.member_id, film_ids)
        names = {
            film_id: text.label(films[film_id]) + (f"{OWN_RATING_MARK}{text.stars(entry.stars)}" if entry.stars else "")
            for film_id, entry in own.items()
        }
        return [Choice(name=names[film_id], value=f"{CHOSEN_PREFIX}{film_id}") for film_id in film_ids]


async def _openers(visit: Visit) -> list[int]:
    """Before the first letter: the member's watchlist and latest ratings, then well-known films they have not rated."""
    async with visit.store.reading() as db:
        saved = await shelves.page(db, visit.member_id, "saved", "newest", 0, 5)
        rated = await shelves.page(db, visit.member_id, "rated", "newest", 0, 5)
    seen = (await visit.taste()).seen
    known = await asyncio.to_thread(visit.library.model.popular, n=MAX_CHOICES, by="most-rated", exclude=seen)
    return list(dict.fromkeys([*saved, *rated, *(pick.movie_id for pick in known)]))


class _Genres(_Suggested):
    async def suggest(self, visit: Visit, typed: str) -> list[Choice[str]]:
        *earlier, last = (part.strip() for part in typed.split(","))
        model = visit.library.model
        fitting = [genre for genre in model.genres if last.casefold() in genre.casefold() and genre not in earlier]
        offers = (", ".join([*earlier, genre]) for genre in fitting or model.genres)
        return [Choice(name=offer, value=offer) for offer in offers if len(offer) <= _CHOICE_LENGTH]


if TYPE_CHECKING:
    Title = Annotated[str, _Title]
    Genres = Annotated[str, _Genres]
else:
    Title = app_commands.Transform[str, _Title]
    Genres = app_commands.Transform[str, _Genres]
Year = app_commands.Range[int, 1870, 2100]
Minutes = app_commands.Range[int, 1, 1000]
Words = app_commands.Range[str, 1, 100]

describe_filters = app_commands.describe(
    genre="Only this genre; separate several with commas",
    without="None of these genres",
    from_year="Released in this year or later",
    to_year="Released in this year or earlier",
    max_minutes="The longest runtime",
    about="What it is about, such as: time travel heist",
)

DEPTHS: dict[Depth, str] = {"crowd-pleasers": "Crowd-pleasers", "balanced": "Balanced", "hidden-gems": "Hidden gems"}


def choices(labels: dict[Any, str]) -> list[Choice[Any]]:
    return [Choice(name=label, value=value) for value, label in labels.items()]


def filters_from(
    genre: str | None,
    without: str | None,
    from_year: int | None,
    to_year: int | None,
    max_minutes: int | None,
    about: str | None,
) -> Filters:
    def genres(typed: str | None) -> tuple[str, ...]:
        return tuple(part.strip() for part in (typed or "").split(",") if part.strip())

    return Filters(genres(genre), genres(without), from_year, to_year, max_minutes, about or "")


def filters_in_words(filters: Filters, model: Recommender) -> str:
    """For a list's heading, so that nobody wonders whether a filter took effect."""
    wanted, unwanted = (list(dict.fromkeys(map(model.genre, typed))) for typed in (filters.genres, filters.without))
    start, end = filters.from_year, filters.to_year
    years = f"{start}–{end}" if start and end else f"from {start}" if start else f"up to {end}" if end else ""
    return text.dotted(
        text.plain(" + ".join(wanted), 100),
        f"no {text.plain(text.listed(unwanted, 'or'), 100)}" if filters.without else "",
        years,
        f"up to {filters.max_minutes} min" if filters.max_minutes else "",
        f"about “{text.plain(filters.about)}”" if filters.about else "",
    )
