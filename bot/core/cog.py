"""The base of every cog, and its recurring jobs."""

import functools
import logging
from collections import Counter
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from discord.ext import commands, tasks

from bot.core.client import UsherBot

log = logging.getLogger(__name__)

C = TypeVar("C", bound="Cog")


class Cog(commands.Cog):
    """Runs its `every` jobs for as long as it is loaded."""

    def __init__(self, bot: UsherBot) -> None:
        self.bot = bot
        self.failures: Counter[str] = Counter()
        """How many runs in a row each job has failed."""

    async def cog_load(self) -> None:
        for job in self._jobs():
            job.start()

    async def cog_unload(self) -> None:
        for job in self._jobs():
            job.cancel()

    def _jobs(self) -> list[tasks.Loop[Any]]:
        return [getattr(self, name) for name, value in vars(type(self)).items() if isinstance(value, tasks.Loop)]


def every(
    seconds: float, *, at_start: bool = False, once: bool = False
) -> Callable[[Callable[[C], Coroutine[Any, Any, None]]], tasks.Loop[Any]]:
    """Make a cog's method a recurring job. A run that fails is logged, and the next one still happens.

    With `once`, only the leading process runs it when several share the database.
    """

    def decorate(job: Callable[[C], Coroutine[Any, Any, None]]) -> tasks.Loop[Any]:
        @functools.wraps(job)
        async def guarded(cog: C) -> None:
            if once and not cog.bot.settings.is_primary:
                return
            if not at_start and getattr(cog, job.__name__).current_loop == 0:
                return
            try:
                await job(cog)
            except Exception:
                log.exception("The job %s failed", job.__name__)
                cog.failures[job.__name__] += 1
            else:
                del cog.failures[job.__name__]

        return tasks.loop(seconds=seconds)(guarded)

    return decorate
