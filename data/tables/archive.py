"""A zip held in memory, opened with care."""

import io
import zipfile
import zlib
from os.path import commonprefix
from pathlib import PurePosixPath

from data.tables.validation import MB, Limits, UnreadableFileError

_MAX_FILES = 10_000
# Real exports shrink to a tenth or a twentieth. So that a small file costs little, none may grow far beyond that.
_MAX_GROWTH = 100
_ALWAYS_ALLOWED = 4 * MB
_ENCRYPTED_FLAG = 1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_DAMAGED = "The zip is damaged or cut off. Download it again."


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_clutter(name: str) -> bool:
    """Whether an operating system or a spreadsheet left this file or folder behind."""
    return name.startswith((".", "__MACOSX", "~$")) or name.lower() in ("thumbs.db", "desktop.ini")


class Archive:
    """Files by their path in lower case, without the folders that wrap all of them."""

    def __init__(self, content: bytes, limits: Limits) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        except _DAMAGE as error:
            raise UnreadableFileError(_DAMAGED) from error
        _check_members(self._zip.infolist(), limits)
        self._limits = limits
        self._members = _by_inner_path(self._zip.infolist())
        self.names = sorted(self._members)
        self.is_workbook = "xl/workbook.xml" in self._members
        if sum(member.file_size for member in self._zip.infolist()) > max(_ALWAYS_ALLOWED, _MAX_GROWTH * len(content)):
            raise UnreadableFileError(
                f"The file holds too much: it unpacks to over {_MAX_GROWTH} times its size. "
                "Send its table alone, as CSV (UTF-8)."
            )

    def read(self, name: str) -> bytes:
        member = self._members[name]
        # JSON spends most of its bytes on keys and indents.
        self._limits.check_table_size(member.file_size // 3 if name.endswith(".json") else member.file_size)
        try:
            with self._zip.open(member) as stream:
                return stream.read(member.file_size + 1)
        except _DAMAGE as error:
            raise UnreadableFileError(_DAMAGED) from error


def _check_members(members: list[zipfile.ZipInfo], limits: Limits) -> None:
    if len(members) > _MAX_FILES or sum(member.file_size for member in members) > limits.unzipped_bytes:
        raise UnreadableFileError(
            f"The zip holds too much: the limit is {limits.unzipped_bytes // MB} MB in {_MAX_FILES:,} files."
        )
    if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
        raise UnreadableFileError("The zip has a password. Send the files inside it instead.")
    # Only these two methods unpack in bounded steps, whatever size the zip claims.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise UnreadableFileError("The zip uses an unusual kind of compression. Send the files inside it instead.")


def _by_inner_path(members: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    files: dict[tuple[str, ...], zipfile.ZipInfo] = {}
    for member in members:
        parts = PurePosixPath(member.filename.replace("\\", "/")).parts
        if parts and not member.is_dir() and not any(map(is_clutter, parts)):
            files[parts] = member
    wrapping_folders = len(commonprefix([parts[:-1] for parts in files]))  # noqa: RUF071 (these are not strings)
    return {"/".join(parts[wrapping_folders:]).lower(): member for parts, member in files.items()}
