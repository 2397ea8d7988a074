"""Which dataset the bot's model is built from."""

import shutil
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from data.datasets import STARTER_PACK
from data.datasets.source import files_in
from data.tables.archive import is_clutter

_DATASET_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".gz", ".xlsx"}


def best_at_hand(data_dir: Path) -> Path:
    return chosen(data_dir) or downloaded(data_dir) or STARTER_PACK


def chosen(data_dir: Path) -> Path | None:
    """The dataset that the operator last trained on. It outranks the download."""
    return next((path for path in _chosen_folder(data_dir).glob("*") if not is_clutter(path.name)), None)


def downloaded(data_dir: Path) -> Path | None:
    return next(_downloads_folder(data_dir).glob("*.zip"), None)


def download_path(data_dir: Path, url: str) -> Path:
    return _downloads_folder(data_dir) / f"{PurePosixPath(urlsplit(url).path).stem or 'movielens'}.zip"


def keep_as_chosen(data_dir: Path, path: Path) -> None:
    """Keep a copy, so that retraining still works after the operator has tidied the original away."""
    home, path = _chosen_folder(data_dir), path.expanduser()
    if path.resolve().is_relative_to(home.resolve()):
        return
    draft = home.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    if path.is_dir():
        _copy_data_files(path, draft / _visible(path.resolve().name))
    else:
        shutil.copyfile(path, draft / _visible(path.name))
    shutil.rmtree(home, ignore_errors=True)
    draft.rename(home)


def _copy_data_files(folder: Path, target: Path) -> None:
    target.mkdir()
    files = files_in(folder)
    for file in files:
        if len(files) == 1 or Path(file.name).suffix.lower() in _DATASET_SUFFIXES:
            shutil.copyfile(str(file), target / file.name)


def _visible(name: str) -> str:
    """A name that `chosen` will not take for clutter."""
    return f"dataset {name}" if not name or is_clutter(name) else name


def _chosen_folder(data_dir: Path) -> Path:
    return data_dir / "datasets" / "chosen"


def _downloads_folder(data_dir: Path) -> Path:
    return data_dir / "datasets" / "downloaded"
