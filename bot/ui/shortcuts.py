"""The cards of slash commands, by name, so that chat can show them without importing their features."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from bot.core.context import Context
from bot.ui.card import Card

Name = Literal["watchlist", "ratings", "best_rated", "worst_rated", "stats", "diary", "night", "turn", "compare"]
Draw = Callable[[Context, int], Awaitable[Card]]
"""It is given the channel's id."""


@dataclass(frozen=True)
class Shortcut:
    draw: Draw
    is_personal: bool


SHORTCUTS: dict[str, Shortcut] = {}


def shortcut(name: Name, draw: Draw, *, is_personal: bool = True) -> None:
    SHORTCUTS[name] = Shortcut(draw, is_personal)
