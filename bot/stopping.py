"""Ending cleanly on Ctrl+C and on a service manager's SIGTERM."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress


def run_until_stopped(work: Awaitable[None], new_loop: Callable[[], asyncio.AbstractEventLoop] | None = None) -> None:
    """Either signal cancels the work, so its `finally` blocks run."""

    async def main() -> None:
        task = asyncio.ensure_future(work)
        with suppress(NotImplementedError):  # Windows has no SIGTERM
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await task

    with suppress(KeyboardInterrupt, asyncio.CancelledError), asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(main())
