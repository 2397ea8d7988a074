"""Telling a whole backup from one that was cut short or damaged.

SQLite notices neither a missing end of a page nor a changed value. So a backup carries a CRC-32 of itself, in the
header's application id. The offsets are those of https://www.sqlite.org/fileformat.html#the_database_header.
"""

import os
import zlib
from pathlib import Path
from typing import BinaryIO

from data.store.database import StoreError

_MAGIC = b"SQLite format 3\0"
_HEADER_BYTES = 100
_PAGE_SIZE, _PAGE_COUNT, _CHECKSUM = slice(16, 18), slice(28, 32), slice(68, 72)
_JOURNAL_MODE, _WAL = slice(18, 20), b"\2\2"


def seal(path: Path) -> None:
    """Write the checksum into a closed database that is not in WAL mode, and flush it to the disk."""
    with path.open("r+b") as file:
        checksum = _checksum(file)
        file.seek(_CHECKSUM.start)
        file.write(checksum)
        file.flush()
        os.fsync(file.fileno())


def verify(path: Path, name: Path) -> None:
    """Check the length and the checksum of the file at `path`, which the operator knows by `name`."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
        if not header.startswith(_MAGIC):
            raise StoreError(f"{name} is not a file that `usher backup` wrote.")
        page_size = int.from_bytes(header[_PAGE_SIZE])
        expected = int.from_bytes(header[_PAGE_COUNT]) * (65536 if page_size == 1 else page_size)
        if (size := path.stat().st_size) < max(expected, _HEADER_BYTES):
            raise damaged(name, f"it is cut short, at {size:,} bytes")
        # Backups of Usher 0.2.0 have no checksum. They are in WAL mode, as is any file that has served as the store.
        if header[_JOURNAL_MODE] != _WAL and any(header[_CHECKSUM]) and header[_CHECKSUM] != _checksum(file):
            raise damaged(name, "it has changed since it was written")


def damaged(name: Path, reason: object) -> StoreError:
    return StoreError(f"{name} is damaged: {reason}. Nothing was restored.")


def _checksum(file: BinaryIO) -> bytes:
    file.seek(0)
    header = bytearray(file.read(_HEADER_BYTES))
    del header[_CHECKSUM]
    checksum = zlib.crc32(header)
    while block := file.read(1 << 20):
        checksum = zlib.crc32(block, checksum)
    return checksum.to_bytes(4)
