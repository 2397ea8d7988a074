"""The models folder: each model is written once to a new folder, and one small file says which is current."""

import shutil
import tempfile
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from engine.recommender import Recommender


class Edition(BaseModel, frozen=True):
    """A saved model, and what it was built from."""

    folder: Path
    dataset: str
    films: int
    dataset_ratings: int
    member_ratings: int
    read_at: datetime
    """When members' ratings were read."""


class Models:
    def __init__(self, data_dir: Path) -> None:
        self.root = data_dir / "models"
        self._pointer = self.root / "current.json"

    def current(self) -> Edition | None:
        try:
            edition = Edition.model_validate_json(self._pointer.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        # By name, so that the data folder can be moved, or mounted elsewhere in a container.
        return edition.model_copy(update={"folder": self.root / edition.folder.name})

    def write(self, model: Recommender) -> Path:
        """Save into a new folder, which nothing uses until `switch_to`."""
        folder = Path(tempfile.mkdtemp(prefix="model-", dir=self.root))
        model.save(folder)
        return folder

    def switch_to(self, edition: Edition) -> None:
        previous = self.current()
        draft = self._pointer.with_suffix(".draft")
        draft.write_text(edition.model_dump_json(indent=2), encoding="utf-8")
        draft.replace(self._pointer)
        # A running bot may still be loading the previous model. Anything older, or left by a crash, can go.
        keep = {edition.folder, previous.folder if previous else None}
        for folder in set(self.root.glob("model-*")) - keep:
            shutil.rmtree(folder, ignore_errors=True)
