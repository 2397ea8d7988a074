"""The titles of a dataset that is still being learnt, kept beside the serving model so that they can be rated."""

import json

import pandas as pd

from data.models import ModelVersion, read_whole, write_atomically
from data.store.films import OUTSIDE_IDS
from engine.errors import DamagedModelError

_FILE = "pending_titles.json"
_NUMBERS = ["year", "votes", *OUTSIDE_IDS]


def write_pending_titles(serving: ModelVersion, films: pd.DataFrame) -> None:
    titles = films.reindex(columns=["title", "genres", *_NUMBERS])
    columns = titles.astype(object).where(titles.notna(), None).to_dict("list")
    write_atomically(serving.folder / _FILE, json.dumps(columns).encode())


def read_pending_titles(serving: ModelVersion) -> pd.DataFrame:
    try:
        films = pd.DataFrame(json.loads(read_whole(serving.folder / _FILE)))
        return films.astype({"title": "str", **dict.fromkeys(_NUMBERS, "Int64")})
    except (OSError, ValueError, KeyError) as error:
        raise DamagedModelError(f"The titles of {serving.pending_dataset} cannot be read.") from error
