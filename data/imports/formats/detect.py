"""Telling by its content which service a file is from."""

import re

from data.imports.formats import generic, letterboxd, service_csv, trakt, usher
from data.imports.formats.export import LIMITS, Export, parse_json
from data.imports.formats.letterboxd import read_feed
from data.tables.archive import Archive, is_zip
from data.tables.columns import KNOWN
from data.tables.table import Table, read_table, table_of_text
from data.tables.text import decode, without_code_fence
from data.tables.validation import UnreadableFileError

# A reader returns None for what is not its service's. The first that returns an export wins.
TABLE_READERS = (
    letterboxd.from_table,
    service_csv.read_imdb,
    service_csv.read_tmdb,
    service_csv.read_movielens,
    service_csv.read_criticker,
    generic.from_table,
)
JSON_READERS = (
    usher.from_json,
    trakt.from_json,
)
ARCHIVE_READERS = (
    letterboxd.from_archive,
    trakt.from_archive,
)

# "[REC],2007,4" starts a table.
_JSON_START = re.compile(r'\s*(?:\{|//|\[\s*(?:[\[\]{"]|$))')
_XML_START = re.compile(r"\s*<[?!a-zA-Z]")
_WHAT_IS_READ = (
    "I read exports from Letterboxd, IMDb, Trakt, TMDB, MovieLens, Criticker and Usher, "
    "and any table with the columns Title, Year and Rating."
)


def read_export(content: bytes, filename: str = "") -> Export:
    """List what a file says. Its name only tells a watchlist from watched films where nothing else does."""
    LIMITS.check_size(len(content))
    export = _read(content, filename)
    if not export.lines and export.preferences is None:
        raise UnreadableFileError("The file lists no films.")
    return export


def _read(content: bytes, filename: str, *, in_zip: bool = False) -> Export:
    if is_zip(content):
        archive = Archive(content, LIMITS)
        if archive.is_workbook:
            return _from_table(read_table(content, KNOWN, LIMITS), filename)
        if in_zip:
            raise UnreadableFileError("The zip holds another zip. Send the inner one.")
        return _from_archive(archive)
    text = without_code_fence(decode(content))
    if _JSON_START.match(text):
        return _from_json(parse_json(text))
    if _XML_START.match(text):
        return read_feed(text.encode())
    return _from_table(table_of_text(text, KNOWN, LIMITS), filename)


def _from_table(table: Table, filename: str) -> Export:
    for reader in TABLE_READERS:
        if export := reader(table, filename):
            return export
    raise UnreadableFileError(f"I found no column of film titles in the file. {_WHAT_IS_READ}")


def _from_json(document: object) -> Export:
    for reader in JSON_READERS:
        if export := reader(document):
            return export
    raise UnreadableFileError(f"I found no films in this JSON. {_WHAT_IS_READ}")


def _from_archive(archive: Archive) -> Export:
    for reader in ARCHIVE_READERS:
        if export := reader(archive):
            return export
    if not archive.names:
        raise UnreadableFileError("The zip is empty.")
    if len(archive.names) > 1:
        raise UnreadableFileError(
            "The zip is not from Letterboxd or Trakt. Send its tables one at a time, as CSV or xlsx."
        )
    return _read(archive.read(archive.names[0]), archive.names[0], in_zip=True)
