"""The copies of the store that Usher makes for itself. None may outlast the day within which a deletion is final."""

import logging
import os
import secrets
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

from filelock import AsyncFileLock, FileLock, Timeout

from data.store.sqlite import secure_file

log = logging.getLogger(__name__)

_UPGRADE_COPY_SECONDS = 22 * 3600  # the sweep runs every hour
_LOCK, _NOTE = "copying.lock", "copying.txt"
_SCRATCH = ".usher-backup-"
_REMOVE_AT_END_OF_INPUT = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@asynccontextmanager
async def scratch_folder(parent: Path, data_dir: Path) -> AsyncIterator[Path]:
    """A private folder for a backup or restore, one at a time, that goes however the process ends.

    A second process removes it if this one is killed. If both die, as in a power cut, a note leads `sweep` to it.
    """
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)  # noqa: ASYNC240 (nothing else runs)
    folder = (parent / f"{_SCRATCH}{secrets.token_hex(6)}").absolute()
    async with AsyncFileLock(data_dir / _LOCK):
        _remove_scratch(data_dir)
        with suppress(OSError):  # a full disk must not prevent a backup to another
            (data_dir / _NOTE).write_bytes(bytes(folder))
        command = [sys.executable, "-I", "-S", "-c", _REMOVE_AT_END_OF_INPUT, str(folder)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):  # noqa: ASYNC220
            try:
                folder.mkdir(mode=0o700)
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
                _remove_scratch(data_dir)


def keep_before_upgrade(file: Path) -> None:
    """Needs the write lock, so that the copy is exactly what is migrated."""
    remove_upgrade_copy(file)
    secure_file(copy := _upgrade_copy(file), create=True)
    try:
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
    except sqlite3.Error as error:
        remove_upgrade_copy(file)
        raise OSError(f"it needs an upgrade, but no copy could be kept first ({error})") from error
    log.info("Upgrading the database. For up to a day, %s holds it as it was", copy)


def remove_upgrade_copy(file: Path) -> None:
    for suffix in ("-journal", "-wal", "-shm", ""):
        Path(f"{_upgrade_copy(file)}{suffix}").unlink(missing_ok=True)


def sweep(data_dir: Path, file: Path | None) -> None:
    """Remove what an interrupted backup or restore left, and the copy from an upgrade once its time is up."""
    try:
        with suppress(FileNotFoundError):
            if file and time.time() - _upgrade_copy(file).stat().st_mtime > _UPGRADE_COPY_SECONDS:
                remove_upgrade_copy(file)
        if (data_dir / _NOTE).exists() or _scratch_in(data_dir, file):
            with suppress(Timeout), FileLock(data_dir / _LOCK, blocking=False):
                _remove_scratch(data_dir, file)
    except OSError as error:
        log.warning("A temporary copy of the database could not be removed. Please delete it: %s", error)


def _upgrade_copy(file: Path) -> Path:
    return file.with_name(f"{file.name}.before-upgrade")


def _scratch_in(data_dir: Path, file: Path | None) -> set[Path]:
    """Usher 0.2.0 left no note, and restored beside the database."""
    parents = {data_dir, file.parent} if file else {data_dir}
    return {path for parent in parents for name in (_SCRATCH, ".usher-restore-") for path in parent.glob(f"{name}*/")}


def _remove_scratch(data_dir: Path, file: Path | None = None) -> None:
    """Needs the lock."""
    folders = _scratch_in(data_dir, file)
    with suppress(FileNotFoundError):
        if (noted := Path(os.fsdecode((data_dir / _NOTE).read_bytes()))).name.startswith(_SCRATCH):
            folders.add(noted)
    for folder in folders:
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)
    (data_dir / _NOTE).unlink(missing_ok=True)
