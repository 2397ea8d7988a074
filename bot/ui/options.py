"""Slash-command options that several commands share: titles, genres and zones with autocomplete, and the filters."""

import asyncio
import functools
import inspect
from collections import ChainMap
from collections.abc import Callable, Coroutine, Mapping
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast
from weakref import WeakKeyDictionary

from discord import app_commands
from discord.app_commands import Choice

from bot.core.context import Context
from bot.ui import text
from bot.ui.errors import explain
from bot.ui.replies import Interaction, context_of
from data.catalogue.service import FilmService
from data.nights.when import suggest_zones, zone_label
from data.store import entries, lists, shelves
from engine.picks import Depth, Filters
from engine.recommender import Recommender

CHOSEN_PREFIX = "usher:"
"""An autocomplete choice's value is this and a film id."""
OWN_RATING_MARK = " · you gave it "

T = TypeVar("T")

_MAX_CHOICES = 25
_CHOICE_LENGTH = 100
_LABELS: WeakKeyDictionary[Recommender, dict[int, str]] = WeakKeyDictionary()

Callback = TypeVar("Callback", bound=Callable[..., Coroutine[Any, Any, None]])
_Year = app_commands.Range[int, 1870, 2100]

_DESCRIPTIONS = {
    "genre": "Only this genre; separate several with commas",
    "without": "None of these genres",
    "from_year": "Released in this year or later",
    "to_year": "Released in this year or earlier",
    "max_minutes": "The longest runtime",
    "about": "What it is about, such as: time travel heist",
}


class Suggested(app_commands.Transformer["Any"]):
    """Free text with suggestions. Whatever was typed still reaches the command."""

    @property
    def max_value(self) -> int:
        return 200

    async def transform(self, interaction: Interaction, value: str) -> str:
        return value

    async def autocomplete(self, interaction: Interaction, value: float | str) -> list[Choice[Any]]:
        try:
            with interaction.client.limiter.admit(interaction.user.id, "autocomplete"):
                return (await self.suggest(context_of(interaction, "private"), str(value)))[:_MAX_CHOICES]
        except Exception as error:
            # A list of choices is all that autocomplete can show. Choosing this one keeps what was typed.
            typed = text.shorten(str(value), _CHOICE_LENGTH) or "?"
            return [Choice(name=text.shorten(explain(error), _CHOICE_LENGTH), value=typed)]

    async def suggest(self, ctx: Context, typed: str) -> list[Choice[str]]:
        raise NotImplementedError


class _Title(Suggested):
    async def suggest(self, ctx: Context, typed: str) -> list[Choice[str]]:
        film_service = ctx.film_service
        film_ids = (
            await film_service.search(typed, ctx.member_id, _MAX_CHOICES)
            if typed.strip()
            else await _before_typing(ctx)
        )
        labels = await _labels(film_service, film_ids)
        async with ctx.store.reading() as db:
            own = await entries.stars(db, ctx.member_id, film_ids)
        choices = []
        for film_id in film_ids:
            stars = own.get(film_id)
            name = labels[film_id] + (f"{OWN_RATING_MARK}{text.stars(stars)}" if stars else "")
            choices.append(Choice(name=name, value=f"{CHOSEN_PREFIX}{film_id}"))
        return choices


async def _labels(film_service: FilmService, film_ids: list[int]) -> Mapping[int, str]:
    """Those of the model's films are kept, as reading 25 films would be most of the cost of a key press."""
    model = film_service.model
    kept = _LABELS.setdefault(model, {})
    if not (missing := [film_id for film_id in film_ids if film_id not in kept]):
        return kept
    new = {film_id: text.label(film) for film_id, film in (await film_service.films(missing)).items()}
    kept.update((film_id, label) for film_id, label in new.items() if film_id in model)
    return ChainMap(new, kept)


async def _before_typing(ctx: Context) -> list[int]:
    """The member's watchlist and latest ratings, then well-known films they have not rated."""
    async with ctx.store.reading() as db:
        saved = await shelves.page(db, ctx.member_id, "saved", "newest", 0, 5)
        rated = await shelves.page(db, ctx.member_id, "rated", "newest", 0, 5)
    seen = (await ctx.taste()).seen
    known = await asyncio.to_thread(ctx.film_service.model.popular, n=_MAX_CHOICES, by="most-rated", exclude=seen)
    return list(dict.fromkeys([*saved, *rated, *(pick.movie_id for pick in known)]))


class _Genres(Suggested):
    async def suggest(self, ctx: Context, typed: str) -> list[Choice[str]]:
        *earlier, last = (part.strip() for part in typed.split(","))
        model = ctx.film_service.model
        fitting = [genre for genre in model.genres if last.casefold() in genre.casefold() and genre not in earlier]
        offers = (", ".join([*earlier, genre]) for genre in fitting or model.genres)
        return [Choice(name=offer, value=offer) for offer in offers if len(offer) <= _CHOICE_LENGTH]


class _Zone(Suggested):
    async def suggest(self, ctx: Context, typed: str) -> list[Choice[str]]:
        return [Choice(name=zone_label(zone), value=zone) for zone in await asyncio.to_thread(suggest_zones, typed)]


class _ListName(Suggested):
    async def suggest(self, ctx: Context, typed: str) -> list[Choice[str]]:
        async with ctx.store.reading() as db:
            names = [each.name for each in await lists.owned(db, ctx.member_id)]
        return [Choice(name=name, value=name) for name in names if typed.casefold() in name.casefold()]


if TYPE_CHECKING:
    ListName = Annotated[str, _ListName]
    Title = Annotated[str, _Title]
    Zone = Annotated[str, _Zone]
    Genres = Annotated[str, _Genres]
else:
    ListName = app_commands.Transform[str, _ListName]
    Title = app_commands.Transform[str, _Title]
    Zone = app_commands.Transform[str, _Zone]
    Genres = app_commands.Transform[str, _Genres]

DEPTHS: dict[Depth, str] = {"crowd-pleasers": "Crowd-pleasers", "balanced": "Balanced", "hidden-gems": "Hidden gems"}


def server_only(command: T) -> T:
    """Offer a command only in servers that have the bot.

    Not `guild_only` and `guild_install`: what those leave unsaid is inherited from the tree, which allows everything.
    """
    command = app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)(command)
    return app_commands.allowed_installs(guilds=True, users=False)(command)


def choices(labels: dict[Any, str]) -> list[Choice[Any]]:
    return [Choice(name=label, value=value) for value, label in labels.items()]


def _from_options(
    *,
    genre: Genres | None = None,
    without: Genres | None = None,
    from_year: _Year | None = None,
    to_year: _Year | None = None,
    max_minutes: app_commands.Range[int, 1, 1000] | None = None,
    about: app_commands.Range[str, 1, 100] | None = None,
) -> Filters:
    return Filters(_split(genre), _split(without), from_year, to_year, max_minutes, about or "")


def _split(genres: str | None) -> tuple[str, ...]:
    return tuple(part.strip() for part in (genres or "").split(",") if part.strip())


def with_filters(callback: Callback) -> Callback:
    """Give a command the filters as options, and pass them to its keyword-only `filters` parameter as one value.

    `genre` takes that parameter's place among the options. The other five, which are used less, come last.
    """
    options = inspect.signature(_from_options).parameters

    @functools.wraps(callback)
    async def command(*args: Any, **given: Any) -> None:
        filters = _from_options(**{name: given.pop(name) for name in options})
        await callback(*args, filters=filters, **given)

    genre, *others = options.values()
    own = [genre if each.name == "filters" else each for each in inspect.signature(callback).parameters.values()]
    # discord.py reads a command's options from its signature.
    command.__signature__ = inspect.Signature([*own, *others])  # type: ignore[attr-defined]
    return cast(Callback, app_commands.describe(**_DESCRIPTIONS)(command))


def filters_in_words(filters: Filters, model: Recommender, depth: Depth = "balanced") -> str:
    """For a list's heading, so that nobody wonders whether a filter took effect."""
    wanted = list(dict.fromkeys(map(model.genre, filters.genres)))
    unwanted = list(dict.fromkeys(map(model.genre, filters.without)))
    return text.dotted(
        DEPTHS[depth] if depth != "balanced" else "",
        text.plain(" + ".join(wanted), 100),
        f"no {text.plain(text.listed(unwanted, 'or'), 100)}" if unwanted else "",
        _years(filters.from_year, filters.to_year),
        f"up to {filters.max_minutes} min" if filters.max_minutes else "",
        f"about “{text.plain(filters.about)}”" if filters.about else "",
    )


def _years(first: int | None, last: int | None) -> str:
    if first and last:
        return f"{first}–{last}"
    if first:
        return f"from {first}"
    return f"up to {last}" if last else ""
