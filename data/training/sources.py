"""Which dataset the bot's model is built from."""

import shutil
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from data.datasets import STARTER_PACK

_DATASET_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".gz", ".xlsx"}


def best_at_hand(data_dir: Path) -> Path:
    return chosen(data_dir) or downloaded(data_dir) or STARTER_PACK


def chosen(data_dir: Path) -> Path | None:
    """The dataset that the operator last trained on. It outranks the download."""
    return next(_chosen(data_dir).glob("*"), None)


def downloaded(data_dir: Path) -> Path | None:
    return next(_downloads(data_dir).glob("*.zip"), None)


def download_path(data_dir: Path, url: str) -> Path:
    return _downloads(data_dir) / f"{PurePosixPath(urlsplit(url).path).stem or 'movielens'}.zip"


def keep_as_chosen(data_dir: Path, path: Path) -> None:
    """Keep a copy, so that retraining still works after the operator has tidied the original away."""
    home, path = _chosen(data_dir), path.expanduser().resolve()
    if path.is_relative_to(home.resolve()):
        return
    draft = home.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    if path.is_dir():
        shutil.copytree(path, draft / path.name, ignore=_unrelated, copy_function=shutil.copyfile)
        # Folders keep their permissions, and a read-only copy could never be replaced.
        for folder in draft.glob("**/"):
            folder.chmod(0o700)
    else:
        shutil.copyfile(path, draft / path.name)
    shutil.rmtree(home, ignore_errors=True)
    draft.rename(home)


def _chosen(data_dir: Path) -> Path:
    return data_dir / "datasets" / "chosen"


def _downloads(data_dir: Path) -> Path:
    return data_dir / "datasets" / "downloaded"


def _unrelated(folder: str, names: list[str]) -> list[str]:
    """All but the data files, or the lone folder that wraps them."""
    visible = [name for name in names if not name.startswith((".", "__MACOSX"))]
    wanted = visible if len(visible) == 1 else [n for n in visible if Path(n).suffix.lower() in _DATASET_SUFFIXES]
    return [name for name in names if name not in wanted]
