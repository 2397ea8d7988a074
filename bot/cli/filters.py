"""The filters that every list takes, as options of the command line."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from engine.picks import Filters

_option = functools.partial(typer.Option, rich_help_panel="Filters")


def _from_options(
    *,
    genre: Annotated[list[str] | None, _option(help="Only this genre. May be repeated.")] = None,
    without: Annotated[list[str] | None, _option(help="Not this genre. May be repeated.")] = None,
    from_year: Annotated[int | None, _option(help="Released in this year or later.")] = None,
    to_year: Annotated[int | None, _option(help="Released in this year or earlier.")] = None,
    max_minutes: Annotated[int | None, _option(min=1, help="The longest runtime.")] = None,
    about: Annotated[str, _option(help="Words to find in plots and tags.")] = "",
) -> Filters:
    return Filters(tuple(genre or ()), tuple(without or ()), from_year, to_year, max_minutes, about)


def with_filters(verb: Callable[..., None]) -> Callable[..., None]:
    """Give a verb the filters as its last options, and pass them to its `filters` parameter as one value."""
    options = inspect.signature(_from_options).parameters

    @functools.wraps(verb)
    def command(**given: Any) -> None:
        filters = _from_options(**{name: given.pop(name) for name in options})
        verb(filters=filters, **given)

    own = [each for each in inspect.signature(verb).parameters.values() if each.name != "filters"]
    # Typer reads a command's options from its signature.
    command.__signature__ = inspect.Signature([*own, *options.values()])  # type: ignore[attr-defined]
    return command
