"""Which kinds of request to outside services are failing, for the log and for `usher status`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from data.web import UnavailableError

log = logging.getLogger(__name__)

_WORTH_TELLING_AFTER = timedelta(days=1)
_FORGOTTEN_AFTER = timedelta(days=8)  # longer than any job waits between two tries
SET_CONTACT = "Set USHER_CONTACT to your own email address or link."


@dataclass(frozen=True)
class RequestKind:
    name: str
    if_failing: str
    """What the operator can do."""
    if_refused: str = SET_CONTACT

    def advice(self, *, refused: bool) -> str:
        return self.if_refused if refused else self.if_failing


_CHECK = "Check that this machine can reach {}, or set USHER_OFFLINE=1 to do without."
SEARCHES = RequestKind("Wikidata searches", _CHECK.format("USHER_WIKIDATA_URL"))
ITEMS = RequestKind("Wikidata items", _CHECK.format("USHER_WIKIDATA_URL"))
ARTICLES = RequestKind("Wikipedia articles", _CHECK.format("USHER_WIKIPEDIA_URL"))
RELEASES = RequestKind("Wikipedia releases", _CHECK.format("USHER_WIKIPEDIA_URL"))
FEEDS = RequestKind(
    "Letterboxd feeds",
    _CHECK.format("letterboxd.com"),
    "Letterboxd may refuse all scripts, even with USHER_CONTACT set. Members can still /import their exports.",
)
KINDS = (SEARCHES, ITEMS, ARTICLES, RELEASES, FEEDS)


class Outage(BaseModel, frozen=True):
    """Failures in a row, and the cause of the last."""

    first_at: AwareDatetime
    last_at: AwareDatetime
    reason: str
    refused: bool

    def warning(self, kind: RequestKind) -> str:
        """Empty for what may be a passing fault."""
        if not self.refused and self.last_at - self.first_at < _WORTH_TELLING_AFTER:
            return ""
        since = f"{self.first_at:%Y-%m-%d %H:%M} UTC"
        return f"Nothing fetched since {since}. {self.reason} {kind.advice(refused=self.refused)}"


class Outages:
    """A file for each failing kind in the data folder, so that all processes share them and a restart keeps them."""

    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "outages"

    def read(self, kind: RequestKind) -> Outage | None:
        try:
            outage = Outage.model_validate_json(self._file(kind).read_bytes())
        except (OSError, ValidationError):
            return None
        return outage if datetime.now(UTC) - outage.last_at < _FORGOTTEN_AFTER else None

    def warnings(self) -> dict[str, str]:
        outages = ((kind, self.read(kind)) for kind in KINDS)
        return {kind.name: warning for kind, outage in outages if outage and (warning := outage.warning(kind))}

    @contextmanager
    def watching(self, kind: RequestKind) -> Iterator[None]:
        """Around one request and the reading of its reply. A success ends the outage."""
        try:
            yield
        except UnavailableError as error:
            self._record(kind, error)
            raise
        with suppress(OSError):
            self._file(kind).unlink()
            log.info("%s work again.", kind.name)

    def _record(self, kind: RequestKind, error: UnavailableError) -> None:
        now, before = datetime.now(UTC), self.read(kind)
        outage = Outage(
            first_at=before.first_at if before else now, last_at=now, reason=str(error), refused=error.refused
        )
        warning = outage.warning(kind)
        logged_today = before and before.warning(kind) == warning and before.last_at.date() == now.date()
        if warning and not logged_today:
            log.warning("%s: %s", kind.name, warning)
        with suppress(OSError):  # a full disk must not hide the failure itself
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._file(kind).write_text(outage.model_dump_json(), encoding="utf-8")

    def _file(self, kind: RequestKind) -> Path:
        return self._folder / f"{kind.name.lower().replace(' ', '-')}.json"
