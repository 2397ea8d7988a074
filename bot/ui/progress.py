"""Showing how far a long piece of work has got."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

import aiohttp
import discord

from bot.ui.card import Card
from bot.ui.replies import Interaction

Show = Callable[[Card], Awaitable[None]]

# Longer than a reply waits before it defers, so quick work shows nothing.
SECONDS_BETWEEN_UPDATES = 2.0
_BAR_LENGTH = 10


@dataclass
class Progress:
    stage: str
    done: float = 0

    def reach(self, done: float) -> None:
        self.done = done

    def card(self) -> Card:
        filled = round(self.done * _BAR_LENGTH)
        return Card(f"{'▰' * filled}{'▱' * (_BAR_LENGTH - filled)} {self.stage}…")


def in_reply_to(interaction: Interaction) -> Show:
    async def show(card: Card) -> None:
        if interaction.response.is_done():
            await interaction.edit_original_response(**card.editing())

    return show


async def with_progress(show: Show, stage: str, work: Callable[[Progress], Awaitable[Card]]) -> Card:
    """The card that `work` makes. Until then, `show` gets a bar now and then."""
    progress = Progress(stage)
    task = asyncio.ensure_future(work(progress))
    # The work goes on even if nobody can be told of it.
    with suppress(discord.HTTPException, aiohttp.ClientError, OSError):
        while True:
            await asyncio.wait([task], timeout=SECONDS_BETWEEN_UPDATES)
            if task.done():
                break
            await show(progress.card())
    return await task
