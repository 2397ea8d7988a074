"""Keeps the trained classifiers of ratings on disk.

Training takes seconds and over 100 MB that the process would never give back, so a process of its own does it:
`python -m data.trained_judge MODEL_FOLDER FILE`.
"""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from engine.conversation import regression, verdicts
from engine.conversation.examples import examples
from engine.search.sentences import SentenceEncoder

_ARRAYS = ("ndarray", "dtype", "_reconstruct", "_frombuffer", "csr_array")


def source_digest() -> str:
    """Of the examples and of the code that learns from them."""
    paths = sorted(path for path in Path(verdicts.__file__).parent.iterdir() if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def command(folder: Path, path: Path) -> list[str]:
    return [sys.executable, "-P", "-m", __name__, str(folder), str(path)]


def load(encoder: SentenceEncoder, path: Path) -> verdicts.Embedding | None:
    """None if the file is missing or damaged."""
    embedding = verdicts.Embedding(encoder.encode, np.empty((0, 0), np.float32))
    return replace(embedding, judge=judge) if (judge := _read(path, embedding)) else None


def by_words(folder: Path) -> verdicts.Judge:
    """The classifiers that need no sentence model. If `folder` lacks them, this process trains them."""
    path = folder / f"{source_digest()[:24]}.words"
    if not (judge := _read(path, None)):
        judge = verdicts.Judge(examples())
        with suppress(OSError):  # The next start trains them again.
            for old in folder.glob("*.words"):
                old.unlink()
            _write(judge, path)
    return judge


def _read(path: Path, embedding: verdicts.Embedding | None) -> verdicts.Judge | None:
    try:
        with path.open("rb") as file:
            judge = _Reader(file, embedding).load()
        path.touch()
    except Exception:  # A damaged pickle can raise anything.
        return None
    return judge if isinstance(judge, verdicts.Judge) else None


def _write(judge: verdicts.Judge, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with (partial := path.with_suffix(f".{os.getpid()}")).open("wb") as file:
        _Writer(file).dump(judge)
    partial.replace(path)


class _Writer(pickle.Pickler):
    def persistent_id(self, part: object) -> str | None:
        return "embedding" if isinstance(part, verdicts.Embedding) else None


class _Reader(pickle.Unpickler):
    """Builds arrays and the classifiers, and nothing else."""

    def __init__(self, file: IO[bytes], embedding: verdicts.Embedding | None) -> None:
        super().__init__(file)
        self._embedding = embedding

    def persistent_load(self, _: object) -> verdicts.Embedding | None:
        return self._embedding

    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] in ("numpy", "scipy") and name in _ARRAYS:
            return super().find_class(module, name)
        for own in (verdicts, regression):
            if isinstance(found := vars(own).get(name), type) and found.__module__ == own.__name__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a classifier")


def _train(folder: Path, path: Path) -> None:
    encoder = SentenceEncoder(folder)
    _write(verdicts.judge(verdicts.Embedding(encoder.encode, encoder.encode_all(verdicts.sentences()))), path)


if __name__ == "__main__":
    _train(*map(Path, sys.argv[1:]))
