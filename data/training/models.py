"""The models folder: each model is written once to a new folder, and one small file says which is current."""

import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from data.training.atomic import read_whole, write_atomically
from engine.recommender import Recommender
from engine.storage import remove_files


class Edition(BaseModel, frozen=True):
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
    last_year: int | None = None
    """The year of the dataset's newest films. Wikidata's releases are added from then on."""
    hit_votes: int = 0
    """The votes of the best-known film of the dataset's last years, which sets the scale for new films' fame."""
    described: int = 0
    details_at: datetime
    """How many films had details from Wikimedia, and the last change to them that the model holds."""
    coming: str = ""
    """A dataset whose films can be found and rated already, though this model has not learnt them."""

    @property
    def summary(self) -> str:
        sample = f", from {self.share:.0%} of its ratings as memory is short" if self.share < 1 else ""
        coming = f"; the films of {self.coming} can be rated already" if self.coming else ""
        return f"{self.dataset}, {self.films:,} films{sample}{coming}"

    def files(self) -> set[tuple[str, int, int]]:
        """Names, sizes and times: a quick way to tell that the folder has been meddled with."""
        try:
            return {(path.name, (stat := path.stat()).st_size, stat.st_mtime_ns) for path in self.folder.iterdir()}
        except OSError:
            return set()


class Models:
    def __init__(self, data_dir: Path) -> None:
        self.root = data_dir / "models"
        self._pointer = self.root / "current.json"

    def current(self) -> Edition | None:
        try:
            edition = Edition.model_validate_json(read_whole(self._pointer))
        except (FileNotFoundError, ValidationError):
            return None
        # By name, so that the data folder can be moved, or mounted elsewhere in a container.
        return edition.model_copy(update={"folder": self.root / edition.folder.name})

    def write(self, model: Recommender) -> Path:
        """Save into a new folder, which nothing uses until `switch_to`."""
        folder = Path(tempfile.mkdtemp(prefix="model-", dir=self.root))
        try:
            model.save(folder)
        except OSError:
            _remove(folder)  # most likely the disk is full, and the store needs it more
            raise
        return folder

    def switch_to(self, edition: Edition) -> None:
        write_atomically(self._pointer, edition.model_dump_json(indent=2).encode())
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
