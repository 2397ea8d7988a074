"""Which films a list may hold."""

from typing import Any, get_args

import numpy as np

from engine.arrays import Mask
from engine.catalogue import Catalogue
from engine.content.about import films_about
from engine.content.features import Content
from engine.errors import UnsupportedError, UsherError
from engine.picks import Filters


def allowed_films(catalogue: Catalogue, content: Content, filters: Filters) -> Mask:
    """A new mask over the catalogue. A film whose year or runtime is unknown fails a filter on it."""
    allowed: Mask = catalogue.pickable & ~(catalogue.released > np.datetime64("today"))
    for genre in filters.genres:
        allowed &= catalogue.genres.having(genre)
    for genre in filters.without:
        allowed &= ~catalogue.genres.having(genre)
    if filters.from_year is not None or filters.to_year is not None:
        first = -np.inf if filters.from_year is None else filters.from_year
        last = np.inf if filters.to_year is None else filters.to_year
        if first > last:
            raise UsherError(f"The first year, {first}, is after the last, {last}.")
        if np.isnan(catalogue.years).all():
            raise UnsupportedError("This catalogue has no years to filter by.")
        if first > (newest := np.nanmax(catalogue.years)):
            raise UnsupportedError(f"This catalogue's newest films are from {newest:.0f}.")
        allowed &= (catalogue.years >= first) & (catalogue.years <= last)
    if filters.max_minutes is not None:
        if np.isnan(catalogue.minutes).all():
            raise UnsupportedError("This catalogue has no runtimes to filter by.")
        allowed &= catalogue.minutes <= filters.max_minutes
    return films_about(content, filters.about, allowed) if filters.about.strip() else allowed


def check_choice(name: str, value: str, choices: Any) -> None:
    """Refuses a `value` that the Literal type `choices` does not list."""
    if value not in get_args(choices):
        raise UsherError(f"“{value}” is not a {name}. Choose from: {', '.join(get_args(choices))}.")
