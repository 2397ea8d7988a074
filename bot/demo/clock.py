"""Makes the simulated server's time the real time. Left alone, it stands still on 1 January 2026 and no timer fires."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Any

import simcord
from simcord.preview import Preview

_TICK_SECONDS = 1
_LONGEST_STRIDE = 60
"""After the computer has slept, time catches up in strides, so that the page gets its turns."""


def set_to_now(env: simcord.Env) -> None:
    """Call before the bot starts, or its recurring jobs will make up for every run that they missed."""
    env.backend.advance_clock(_behind(env))


async def keep_pace(env: simcord.Env, page: Preview, each_tick: Callable[[], Awaitable[None]]) -> None:
    """Move the clock along until the page closes, and show the page whatever the bot does meanwhile."""
    # simcord refuses an action that overlaps another and has no hook for waiting, so the page's take turns with ours.
    turn, act = asyncio.Lock(), page._action

    async def act_in_turn(*request: Any) -> dict[str, Any]:
        async with turn:
            return await act(*request)

    page._action = act_in_turn  # type: ignore[method-assign, assignment]
    closed = asyncio.ensure_future(page.wait_closed())
    while not (await asyncio.wait([closed], timeout=_TICK_SECONDS))[0]:
        async with turn:
            requests = len(env.http_requests)
            await env.advance_time(min(_behind(env), _LONGEST_STRIDE))
            page._advance_presentation_time()  # what "in 5 minutes" counts from
            await each_tick()
            # Only when there is news: the page refuses a press made on a drawing older than its last refresh.
            if len(env.http_requests) > requests and not closed.done():
                await page.refresh()


def _behind(env: simcord.Env) -> float:
    return max(0, (datetime.now(UTC) - env.now()).total_seconds())
