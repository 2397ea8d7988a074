"""The process: clean shutdown on a signal, and garbage collector and GIL settings that keep the event loop moving.

A full garbage collection stops every thread for tens of milliseconds. And while a thread computes, the loop has to wait
for it to give up the GIL, many times a request.

Parsing imports in a worker process would not replace these. Parsing is about a tenth of an import's time: the rest,
matching and saving, needs this process's title index and store, and creates the objects that set off collections.
"""

import asyncio
import ctypes
import gc
import platform
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

_USUAL_THRESHOLDS = (10_000, 3, 5)
# Rare enough to spare the largest import, but not never: imports may overlap for hours.
_RARELY = 200
_SWITCH_SECONDS = 0.0002
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def run_until_stopped(work: Awaitable[None], new_loop: Callable[[], asyncio.AbstractEventLoop] | None = None) -> None:
    """Either signal cancels the work, so its `finally` blocks run."""

    async def main() -> None:
        task = asyncio.ensure_future(work)
        with suppress(NotImplementedError):  # Windows has no SIGTERM
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await task

    with suppress(KeyboardInterrupt, asyncio.CancelledError), asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(main())


def share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each keeps the most that its thread ever needed."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    """glibc keeps what was freed, unless it happens to lie at the end of the heap."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def tune_gc_after_start() -> None:
    gc.freeze()  # what start-up loaded stays for good, and need not be searched
    gc.set_threshold(*_USUAL_THRESHOLDS)  # by default, reading one long history sets off a full collection


class _HeavyWork:
    def __init__(self) -> None:
        self._running = 0
        self._afterwards = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        """For seconds of work in a thread, such as an import. At other times these settings cost time and memory."""
        if not self._running:
            young, middle, full = gc.get_threshold()
            self._afterwards.callback(gc.set_threshold, young, middle, full)
            self._afterwards.callback(sys.setswitchinterval, sys.getswitchinterval())
            gc.set_threshold(young, middle, full * _RARELY)
            sys.setswitchinterval(_SWITCH_SECONDS)
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            if not self._running:
                self._afterwards.close()


heavy_work = _HeavyWork()
