"""Saves and loads model parts: no pickles, arrays memory-mapped, damage detected.

A part is a dataclass whose fields are numpy arrays, CSR arrays, JSON scalars, other parts, `X | None`,
`tuple[X, ...]` or `dict[str, X]`. Loading follows the fields' annotations, so a file never names code to run.
Loaded arrays are read-only.
"""

import json
import stat
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from engine.errors import DamagedModelError

FORMAT = 4
"""Raise it when a saved field changes its meaning. Fields that come or go are noticed without it, and so are changes
to a scorer's features. Give a new field a default, and models saved without it still load."""
MANIFEST = "model.json"

Part = TypeVar("Part")


def save_part(part: object, folder: Path | str) -> None:
    """Writes `part` to `folder`. The manifest goes last, so a save that is cut short never loads."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MANIFEST).unlink(missing_ok=True)
    tree = _write(part, folder, "model")
    manifest = {"format": FORMAT, "checksum": _tree_checksum(tree), "tree": tree}
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")


def load_part(kind: type[Part], folder: Path | str) -> Part:
    """Reads what `save_part` wrote, or raises DamagedModelError."""
    folder = Path(folder)
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise ValueError("another version of Usher saved it")
        if manifest["checksum"] != _tree_checksum(manifest["tree"]):
            raise ValueError(f"{MANIFEST} is corrupt")
        part: Part = _read(kind, manifest["tree"], folder, "model")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DamagedModelError(f"The model in {folder} cannot be used and has to be built again: {error}") from error
    return part


def remove_files(paths: Iterable[Path]) -> None:
    """Also read-only ones, which Windows refuses to delete."""
    for path in paths:
        with suppress(FileNotFoundError):
            path.chmod(stat.S_IRUSR | stat.S_IWUSR)
            path.unlink()


def _write(value: Any, folder: Path, name: str) -> Any:
    if isinstance(value, np.ndarray):
        path = folder / f"{name}.npy"
        # Changing a file in place crashes any process that has it mapped, so it is replaced, and then protected.
        remove_files([path])
        np.save(path, value, allow_pickle=False)
        path.chmod(stat.S_IMODE(path.stat().st_mode) & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
        return _file_checksum(path)
    if isinstance(value, csr_array):
        arrays = _write((value.data, value.indices, value.indptr), folder, name)
        return {"shape": [int(size) for size in value.shape], "arrays": arrays}
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value) if field.init}
    if isinstance(value, dict):
        return {key: _write(item, folder, f"{name}.{key}") for key, item in value.items()}
    if isinstance(value, tuple):
        return [_write(item, folder, f"{name}.{place}") for place, item in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def _read(kind: Any, saved: Any, folder: Path, name: str) -> Any:
    kind = getattr(kind, "__value__", kind)
    origin = get_origin(kind) or kind
    origin = getattr(origin, "__value__", origin)
    origin = get_origin(origin) or origin
    if saved is None:
        return None
    if origin in (Union, UnionType):
        return _read(next(option for option in get_args(kind) if option is not NoneType), saved, folder, name)
    if origin is np.ndarray:
        path = folder / f"{name}.npy"
        if _file_checksum(path) != saved:
            raise ValueError(f"{path.name} is corrupt")
        return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    if origin is csr_array:
        return csr_array(_read(tuple[np.ndarray, ...], saved["arrays"], folder, name), shape=tuple(saved["shape"]))
    if origin is tuple:
        return tuple(_read(get_args(kind)[0], item, folder, f"{name}.{place}") for place, item in enumerate(saved))
    if origin is dict:
        return {key: _read(get_args(kind)[1], item, folder, f"{name}.{key}") for key, item in saved.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        known = {field.name: field for field in fields(kind) if field.init}
        if saved.keys() - known.keys() or any(known[key].default is MISSING for key in known.keys() - saved.keys()):
            raise ValueError("another version of Usher saved it")
        hints = get_type_hints(kind)
        return kind(**{key: _read(hints[key], item, folder, f"{name}.{key}") for key, item in saved.items()})
    return saved


def _tree_checksum(tree: Any) -> int:
    return zlib.crc32(json.dumps(tree).encode())


def _file_checksum(path: Path) -> int:
    """Reads in pieces and not through the memory map, so that checking leaves nothing resident."""
    checksum = 0
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            checksum = zlib.crc32(piece, checksum)
    return checksum
