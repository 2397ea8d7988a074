"""Running imports so that other members hardly notice them."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

# A large import takes a few hundred megabytes while it runs, so others wait their turn.
_AT_ONCE = 2
_SWITCH_SECONDS = 0.0005


class ImportTurns:
    """Lets a few imports run at once. While any does, the interpreter is set to favour the event loop.

    Whenever the loop wakes, it has to wait for the import's thread to give up the GIL, which by default takes 5 ms.
    """

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._running = 0
        self._usual_switch_seconds = sys.getswitchinterval()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._places:
            self._running += 1
            sys.setswitchinterval(_SWITCH_SECONDS)
            try:
                yield
            finally:
                self._running -= 1
                if not self._running:
                    sys.setswitchinterval(self._usual_switch_seconds)
