"""A running bot's sign of life, in the data folder, where `usher status` reads it."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from bot.core.settings import Settings

BEAT_SECONDS = 5
_SILENT_SECONDS = 60


class Heartbeat:
    """One process's, known by its first shard: a file that it writes at every beat, and a lock that dies with it."""

    def __init__(self, data_dir: Path, shard: int) -> None:
        self.shard, self.file = shard, data_dir / f"running-{shard}"
        self._lock = FileLock(self.file.with_suffix(".lock"), blocking=False)

    @classmethod
    def every_in(cls, data_dir: Path) -> list[Self]:
        """Those of all processes that have not been stopped cleanly."""
        numbers = (path.name.removeprefix("running-") for path in data_dir.glob("running-*"))
        return [cls(data_dir, shard) for shard in sorted(int(number) for number in numbers if number.isdecimal())]

    @classmethod
    def take_over(cls, settings: Settings) -> Self:
        """This process's. Any that a killed process left for its shards, or for shards that are gone, is cleared."""
        for other in cls.every_in(settings.data_dir):
            if other.shard in settings.shard_ids or other.shard >= settings.shard_count:
                other.stop()
        return cls(settings.data_dir, settings.shard_ids[0])

    def beat(self, failing_jobs: Iterable[str]) -> None:
        with suppress(Timeout):  # `is_alive` is trying it, or the process that this one replaces has yet to end
            self._lock.acquire()
        self.file.write_text(", ".join(failing_jobs), encoding="utf-8")

    def stop(self) -> None:
        self.file.unlink(missing_ok=True)
        self._lock.release(force=True)

    def is_alive(self) -> bool:
        with suppress(Timeout), self._lock:
            return False
        return True

    def trouble(self) -> str:
        """What is wrong with the process, if anything."""
        if not self.is_alive():
            return "was killed or has crashed"
        if (silence := time.time() - self.file.stat().st_mtime) > _SILENT_SECONDS:
            return f"has given no sign of life for {silence:,.0f} seconds"
        failing = self.file.read_text(encoding="utf-8")
        return failing and f"keeps failing at {failing}; its log says why"
