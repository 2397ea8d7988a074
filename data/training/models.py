"""The models folder: each model is written once to a new folder, and one small file says which is current."""

import json
import shutil
import tempfile
from datetime import datetime
from pathlib import Path

import pandas as pd
from pydantic import BaseModel, ValidationError

from data.store.details import NEVER
from data.store.films import OUTSIDE_IDS
from engine.errors import DamagedModelError
from engine.recommender import Recommender

_TITLES_FILE = "coming.json"
_TITLE_NUMBERS = ["year", "votes", *OUTSIDE_IDS]


class Edition(BaseModel, frozen=True):
    """A saved model, and what it was built from."""

    folder: Path
    dataset: str
    films: int
    dataset_ratings: int
    member_ratings: int
    read_at: datetime
    """When members' ratings were read."""
    share: float = 1
    """How much of the dataset's ratings there was memory for."""
    last_year: int | None = None
    """The year of the dataset's newest films. Wikidata's releases are added from then on."""
    hit_votes: int = 0
    """The votes of the best-known film of the dataset's last years, which sets the scale for new films' fame."""
    described: int = 0
    details_at: datetime = NEVER
    """How many films had details from Wikimedia, and the last change to them that the model holds."""
    coming: str = ""
    """A dataset whose films can be found and rated already, though this model has not learnt them."""

    @property
    def summary(self) -> str:
        sample = f", from {self.share:.0%} of its ratings as memory is short" if self.share < 1 else ""
        coming = f"; the films of {self.coming} can be rated already" if self.coming else ""
        return f"{self.dataset}, {self.films:,} films{sample}{coming}"

    def coming_films(self) -> pd.DataFrame:
        try:
            films = pd.DataFrame(json.loads((self.folder / _TITLES_FILE).read_bytes()))
            return films.astype({"title": "str", **dict.fromkeys(_TITLE_NUMBERS, "Int64")})
        except (OSError, ValueError, KeyError) as error:
            raise DamagedModelError(f"The titles of {self.coming} cannot be read.") from error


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
        try:
            model.save(folder)
        except OSError:
            shutil.rmtree(folder, ignore_errors=True)  # most likely the disk is full, and the store needs it more
            raise
        return folder

    def write_titles(self, edition: Edition, films: pd.DataFrame) -> pd.DataFrame:
        """Keep a coming dataset's titles beside a model. Returns them as a bot will read them."""
        light = films.reindex(columns=["title", "genres", *_TITLE_NUMBERS])
        draft = edition.folder / "coming.draft"
        columns = light.astype(object).where(light.notna(), None).to_dict("list")
        draft.write_text(json.dumps(columns), encoding="utf-8")
        draft.replace(edition.folder / _TITLES_FILE)
        return edition.coming_films()

    def switch_to(self, edition: Edition) -> None:
        previous = self.current()
        draft = self._pointer.with_suffix(".draft")
        draft.write_text(edition.model_dump_json(indent=2), encoding="utf-8")
        draft.replace(self._pointer)
        # A running bot may still be loading the previous model. Anything older, or left by a crash, can go.
        keep = {edition.folder, previous.folder if previous else None}
        for folder in set(self.root.glob("model-*")) - keep:
            shutil.rmtree(folder, ignore_errors=True)
