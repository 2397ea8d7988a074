"""Whether this machine, or the container that Usher runs in, has the memory and the disk for a dataset."""

import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from data.datasets.source import Entry, open_source
from engine.errors import UsherError

MIN_RATINGS = 1_000_000
"""A dataset up to this size is always trained whole, and no sample is smaller."""

_MB = 1_000_000
# Rough sizes in bytes, as in a MovieLens release and a training on it.
_CSV_BYTES_PER_RATING = 27
_CSV_BYTES_PER_FILM = 48
_GZIP_RATIO = 3.5
_MEMORY_PER_RATING = 60
_MEMORY_PER_FILM = 10_000
_DISK_PER_FILM = 4_000
_DISK_FOR_MEMBERS = 100 * _MB
# For each version of cgroups: where its folders are, the files with the limit and the use, and the reclaimable part.
_CGROUPS = (
    ("", "memory.max", "memory.current", "inactive_file"),
    ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


def share_that_fits(path: Path, data_dir: Path) -> float:
    """How much of a MovieLens dataset's ratings there is room to train on, judged by the sizes of its files."""
    try:
        with open_source(path) as source:
            ratings = _size(source.files["ratings.csv"]) / _CSV_BYTES_PER_RATING
            films = _size(source.files["movies.csv"]) / _CSV_BYTES_PER_FILM
    except (KeyError, OSError, zipfile.BadZipFile):
        return 1  # Another kind of dataset, or a damaged one, which reading it will explain.
    if ratings <= MIN_RATINGS:
        return 1
    check_disk(data_dir, films * _DISK_PER_FILM)
    free, for_films = free_memory(), films * _MEMORY_PER_FILM
    least = for_films + MIN_RATINGS * _MEMORY_PER_RATING
    if free < least:
        raise UsherError(
            f"Too little memory for {source.name}: even a sample needs {least / _MB:,.0f} MB, "
            f"and {free / _MB:,.0f} MB are free. The model stays as it is."
        )
    return min(1, (free - for_films) / _MEMORY_PER_RATING / ratings)


def check_disk(folder: Path, size: float) -> None:
    """Refuses to write so much that members' ratings would have no room."""
    free, needed = shutil.disk_usage(folder).free, size + _DISK_FOR_MEMBERS
    if free < needed:
        raise UsherError(
            f"Too little disk space: {needed / _MB:,.0f} MB are needed in the data folder, "
            f"and {free / _MB:,.0f} MB are free. The model stays as it is."
        )


def free_memory(root: Path = Path("/")) -> int:
    """In bytes. In a container psutil sees the host's memory, so every limit over this process counts too."""
    return min([psutil.virtual_memory().available, *_left_under_limits(root)])


def _left_under_limits(root: Path) -> Iterator[int]:
    groups = {Path()}
    with suppress(OSError):
        for own in re.findall(r"^\d+:(?:memory)?:/(.*)$", (root / "proc/self/cgroup").read_text(), re.MULTILINE):
            groups |= {Path(own), *Path(own).parents}
    for group in groups:
        for mount, limit, used, reclaimable in _CGROUPS:
            folder = root / "sys/fs/cgroup" / mount / group
            with suppress(OSError, ValueError):  # no such group, or a limit of "max"
                left = int((folder / limit).read_text()) - int((folder / used).read_text())
                stats = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
                yield left + int(stats.get(reclaimable, 0))


def _size(entry: Entry) -> float:
    size = entry.root.getinfo(entry.at).file_size if isinstance(entry, zipfile.Path) else entry.stat().st_size
    return size * (_GZIP_RATIO if entry.name.lower().endswith(".gz") else 1)
