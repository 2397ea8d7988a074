"""Public datasets as the two frames that the engine fits on."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from data.datasets import double_colon, movielens, rating_table, tmdb
from data.datasets.dataset import Dataset, DatasetError
from data.datasets.source import Source, open_source
from data.tables.validation import UnreadableFileError

__all__ = ["STARTER_NAME", "STARTER_PACK", "Dataset", "DatasetError", "check_dataset", "load_dataset"]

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
    with _failures_explained(path):
        location = Path(path).expanduser()
        with open_source(location) as source:
            dataset: Dataset = _kind_of(source, location).load(replace(source, user_share=user_share))
    if dataset.films.empty:
        raise DatasetError(f"{path} holds no films.")
    return replace(dataset, name=STARTER_NAME) if location.resolve() == STARTER_PACK.resolve() else dataset


def check_dataset(path: Path) -> None:
    """Refuse a path that plainly holds no dataset, without the time that reading one takes."""
    with _failures_explained(path), open_source(path.expanduser()) as source:
        _kind_of(source, path)


def _kind_of(source: Source, path: Path) -> ModuleType:
    for kind in KINDS:
        if kind.recognises(source):
            return kind
    raise DatasetError(
        f"{path} holds no dataset that Usher knows. It reads a MovieLens or MovieTweetings folder or zip, "
        "a TMDB 5000 folder, or one table of person, title and rating."
    )


@contextmanager
def _failures_explained(path: str | Path) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise DatasetError(f"{path} is damaged or cut off. Fetch it again.") from error
    except OSError as error:
        raise DatasetError(f"{path} cannot be read: {error.strerror or error}.") from error
    except (UnreadableFileError, ValueError, RuntimeError) as error:
        raise DatasetError(f"{path} cannot be read: {error}") from error
