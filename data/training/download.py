"""Fetching the full dataset. The file takes its name only once its checksum is right."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pooch
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from data.training import room
from data.training.sources import download_path
from data.web import user_agent
from engine.errors import UsherError
from engine.recommender import Progress

# pooch reports a wrong checksum as a plain ValueError.
_FAILURES = (ValueError, OSError)
_ATTEMPTS = 4
_FIRST_PAUSE_SECONDS = 2.0
_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 16
_MAX_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str
    contact: str


class _Meter:
    """What pooch takes for a progress bar."""

    def __init__(self, report: Callable[[float], None], folder: Path) -> None:
        self.total = 0
        self._report, self._folder, self._received = report, folder, 0

    def update(self, size: int) -> None:
        if not self._received:
            room.check_disk(self._folder, self.total)
        self._received += size
        if self._received > _MAX_BYTES:
            raise UsherError("The download is far larger than the dataset, so it was stopped.")
        self._report(min(self._received / self.total, 1) if self.total else 0)

    def reset(self) -> None:
        self._received = 0

    def close(self) -> None:
        pass


def fetch(download: Download, data_dir: Path, progress: Progress) -> None:
    """Download the dataset, unless a sound copy is here already. Call it with the training lock held."""
    target = download_path(data_dir, download.url)
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for left_by_a_kill in target.parent.glob("tmp*"):
        left_by_a_kill.unlink()
    retrying = Retrying(
        retry=retry_if_exception_type(_FAILURES),
        stop=stop_after_attempt(_ATTEMPTS),
        wait=wait_exponential(multiplier=_FIRST_PAUSE_SECONDS),
        reraise=True,
    )
    try:
        retrying(_retrieve, download, target, progress)
    except _FAILURES as error:
        reason = "its checksum was wrong" if type(error) is ValueError else f"{type(error).__name__}: {error}"
        raise UsherError(
            f"{download.url} could not be downloaded ({reason}). "
            "Fetch it by hand and run `usher train PATH`, or wait for the next try."
        ) from error
    for from_another_address in set(target.parent.glob("*.zip")) - {target}:
        from_another_address.unlink()


def _retrieve(download: Download, target: Path, progress: Progress) -> None:
    pooch.get_logger().setLevel("WARNING")
    meter = _Meter(lambda done: progress(f"Downloading {target.stem}", done), target.parent)
    headers = {"User-Agent": user_agent(download.contact)}
    downloader = pooch.HTTPDownloader(meter, _CHUNK_BYTES, timeout=_TIMEOUT_SECONDS, headers=headers)
    pooch.retrieve(download.url, f"sha256:{download.sha256}", target.name, target.parent, downloader=downloader)
