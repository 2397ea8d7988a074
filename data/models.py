"""The models folder: each model is written once to a new folder, and one small file says which is current."""

import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random

from engine.recommender import Recommender
from engine.storage import remove_files

# Windows refuses to replace a file that is open, and to open one that is being replaced. Either lasts a moment.
_retrying = retry(
    retry=retry_if_exception_type(PermissionError), wait=wait_random(0, 0.02), stop=stop_after_delay(3), reraise=True
)


class ModelVersion(BaseModel, frozen=True):
    """A saved model, and what it was built from."""

    folder: Path
    dataset: str
    films: int
    dataset_ratings: int
    member_ratings: int
    ratings_read: int
    """Members' ratings that could be trained on, also those of films with too few members behind them."""
    read_at: datetime
    """When members' ratings were read."""
    share: float = 1
    """How much of the dataset's ratings there was memory for."""
    guide: int = 0
    """The checksum of the film guide that it was built with, if any."""
    last_year: int | None = None
    """The year of the dataset's newest films. Wikidata's releases are added from then on."""
    hit_votes: int = 0
    """The votes of the best-known film of the dataset's last years, which sets the scale for new films' fame."""
    described: int = 0
    details_at: datetime
    """How many films had details from Wikimedia, and the last change to them that the model holds."""
    pending_dataset: str = ""
    """A dataset whose films can be found and rated already, though this model has not learnt them."""

    @property
    def summary(self) -> str:
        sample = f", from {self.share:.0%} of its ratings as memory is short" if self.share < 1 else ""
        pending_dataset = f"; the films of {self.pending_dataset} can be rated already" if self.pending_dataset else ""
        guide = " and the film guide" if self.guide else ""
        return f"{self.dataset}{guide}, {self.films:,} films{sample}{pending_dataset}"

    def files(self) -> set[tuple[str, int, int]]:
        """Names, sizes and times: a quick way to tell that the folder has been changed."""
        try:
            return {(path.name, (stat := path.stat()).st_size, stat.st_mtime_ns) for path in self.folder.iterdir()}
        except OSError:
            return set()


class Models:
    def __init__(self, data_dir: Path) -> None:
        self.root = data_dir / "models"
        self._pointer = self.root / "current.json"

    def current(self) -> ModelVersion | None:
        try:
            version = ModelVersion.model_validate_json(read_whole(self._pointer))
        except (FileNotFoundError, ValidationError):
            return None
        # By name, so that the data folder can be moved, or mounted elsewhere in a container.
        return version.model_copy(update={"folder": self.root / version.folder.name})

    def write(self, model: Recommender) -> Path:
        """Save into a new folder, which nothing uses until `switch_to`."""
        folder = Path(tempfile.mkdtemp(prefix="model-", dir=self.root))
        try:
            model.save(folder)
        except OSError:
            _remove(folder)  # most likely the disk is full, and the store needs it more
            raise
        return folder

    def switch_to(self, version: ModelVersion) -> None:
        write_atomically(self._pointer, version.model_dump_json(indent=2).encode())
        self.remove_old()

    def remove_old(self) -> None:
        """Other models may hold ratings that were withdrawn since. Call it with the training lock held."""
        current = self.current()
        for folder in set(self.root.glob("model-*")) - {current and current.folder}:
            _remove(folder)


def _remove(folder: Path) -> None:
    with suppress(OSError):  # Windows keeps a file while a bot has it mapped, so the bot tries again later
        remove_files(folder.iterdir())
        folder.rmdir()


def write_atomically(path: Path, content: bytes) -> None:
    """A reader finds the old content or the new, never a part of it. Call it with the training lock held."""
    draft = path.with_suffix(".draft")
    draft.write_bytes(content)
    _retrying(draft.replace)(path)


@_retrying
def read_whole(path: Path) -> bytes:
    return path.read_bytes()
