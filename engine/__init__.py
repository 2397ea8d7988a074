"""What is computed. Names load on first use, so that importing the package costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING

from engine.picks import NO_FILTERS, Film, Filters, Pick

if TYPE_CHECKING:
    from engine.recommender import Recommender
    from engine.titles.index import TitleIndex

__all__ = ["NO_FILTERS", "Film", "Filters", "Pick", "Recommender", "TitleIndex"]

_HOMES = {"Recommender": "engine.recommender", "TitleIndex": "engine.titles.index"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
