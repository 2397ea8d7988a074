"""Public datasets as the two frames that the engine fits on."""

import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

from data.datasets import double_colon, movielens, rating_table, tmdb
from data.datasets.dataset import Dataset, DatasetError
from data.datasets.source import open_source
from data.tables.errors import UnreadableFileError

__all__ = ["STARTER_NAME", "STARTER_PACK", "Dataset", "DatasetError", "load_dataset"]

STARTER_PACK = Path(__file__).parent / "starter_pack"
STARTER_NAME = "starter pack"

# Each kind offers `recognises(source)` and `load(source)`. The first that recognises a source loads it.
KINDS = (
    movielens,
    double_colon,
    tmdb,
    rating_table,
)


def load_dataset(path: str | Path, user_share: float = 1) -> Dataset:
    """Read the folder, zip or table at `path`, whichever kind of dataset it holds.

    Of a MovieLens release, `user_share` keeps the ratings of only so many of its users.
    """
    path = Path(path).expanduser()
    try:
        with open_source(path) as source:
            kind = next((kind for kind in KINDS if kind.recognises(source)), None)
            if kind is None:
                raise DatasetError(
                    f"{path} holds no dataset that Usher knows. It reads a MovieLens or MovieTweetings folder or zip, "
                    "a TMDB 5000 folder, or one table of person, title and rating."
                )
            dataset: Dataset = kind.load(replace(source, user_share=user_share))
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise DatasetError(f"{path} is damaged or cut off. Fetch it again.") from error
    except OSError as error:
        raise DatasetError(f"{path} cannot be read: {error.strerror or error}.") from error
    except (UnreadableFileError, ValueError, RuntimeError) as error:
        raise DatasetError(f"{path} cannot be read: {error}") from error
    if dataset.films.empty:
        raise DatasetError(f"{path} holds no films.")
    return replace(dataset, name=STARTER_NAME) if path.resolve() == STARTER_PACK.resolve() else dataset
