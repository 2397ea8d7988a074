"""Fetching the full dataset. The file takes its name only once its checksum is right."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import pooch
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from data.outages import SET_CONTACT
from data.tables.archive import is_zip
from data.training import resources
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
            resources.check_disk(self._folder, self.total)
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
        retry=retry_if_exception(lambda error: isinstance(error, _FAILURES) and not _is_refusal(error)),
        stop=stop_after_attempt(_ATTEMPTS),
        wait=wait_exponential(multiplier=_FIRST_PAUSE_SECONDS),
        reraise=True,
    )
    try:
        retrying(_retrieve, download, target, progress)
    except _FAILURES as error:
        raise _explained(download, error) from error
    for from_another_address in set(target.parent.glob("*.zip")) - {target}:
        from_another_address.unlink()


def probe(download: Download) -> None:
    """Start the download, and stop at its first bytes. Raises what `fetch` would."""
    try:
        with suppress(_IsZip):
            _downloader(download, None)(download.url, _FirstBytes(), None)
            raise OSError("it is empty")
    except _FAILURES as error:
        raise _explained(download, error) from error


class _IsZip(Exception):  # noqa: N818 (it is no error)
    pass


class _FirstBytes:
    """What pooch takes for the file to write."""

    def write(self, chunk: bytes) -> None:
        raise _IsZip if is_zip(chunk) else OSError("it is not a zip")


def _is_refusal(error: BaseException) -> bool:
    return getattr(getattr(error, "response", None), "status_code", None) == HTTPStatus.FORBIDDEN


def _explained(download: Download, error: Exception) -> UsherError:
    reason = "its checksum was wrong" if type(error) is ValueError else f"{type(error).__name__}: {error}"
    advice = SET_CONTACT if _is_refusal(error) else "A running bot tries again later."
    return UsherError(
        f"{download.url} could not be downloaded ({reason}). {advice} "
        "You can also set USHER_MOVIELENS_URL to a mirror, or fetch the zip by hand and run `usher train PATH`."
    )


def _downloader(download: Download, meter: _Meter | None) -> pooch.HTTPDownloader:
    headers = {"User-Agent": user_agent(download.contact)}
    return pooch.HTTPDownloader(meter or False, _CHUNK_BYTES, timeout=_TIMEOUT_SECONDS, headers=headers)


def _retrieve(download: Download, target: Path, progress: Progress) -> None:
    pooch.get_logger().setLevel("WARNING")
    meter = _Meter(lambda done: progress(f"Downloading {target.stem}", done), target.parent)
    downloader = _downloader(download, meter)
    pooch.retrieve(download.url, f"sha256:{download.sha256}", target.name, target.parent, downloader=downloader)
