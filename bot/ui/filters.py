"""The filters that every list takes: as a command's options, and in words."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, cast

from discord import app_commands

from bot.ui import text
from bot.ui.options import DEPTHS, Genres
from engine.picks import Depth, Filters
from engine.recommender import Recommender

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
