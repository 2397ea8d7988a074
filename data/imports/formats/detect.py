"""Telling by its content which service a file is from."""

import re
from dataclasses import replace

from data.imports.formats import generic, letterboxd, netflix, service_csv, trakt, usher
from data.imports.formats.export import LIMITS, Export, parse_json
from data.imports.formats.letterboxd import read_feed
from data.tables.archive import Archive, is_zip
from data.tables.columns import KNOWN
from data.tables.labels import shelf_named_by
from data.tables.table import Table, read_tables, tables_of_text
from data.tables.text import decode_naming, without_code_fence
from data.tables.validation import UnreadableFileError

# A reader returns None for what is not its service's. The first that returns an export wins, and
# `generic` gets the tables that are left.
TABLE_READERS = (
    letterboxd.from_table,
    service_csv.read_imdb,
    service_csv.read_tmdb,
    service_csv.read_movielens,
    service_csv.read_criticker,
    netflix.from_table,
)
JSON_READERS = (
    usher.from_json,
    trakt.from_json,
)
ARCHIVE_READERS = (
    letterboxd.from_archive,
    trakt.from_archive,
    netflix.from_archive,
)

# "[REC],2007,4" starts a table, and "[ ] Heat" a list.
_JSON_START = re.compile(r'\s*(?:\{|//|\[\s*(?:[\[{"]|\]?\s*$))')
_XML_START = re.compile(r"\s*<[?!a-zA-Z]")
_WHAT_IS_READ = (
    "I read exports from Letterboxd, IMDb, Trakt, TMDB, MovieLens, Criticker, Netflix, Simkl and Usher, "
    "and any table or list of titles."
)


def read_export(content: bytes, filename: str = "") -> Export:
    """List what a file says. Its name only tells a watchlist from watched films where nothing else does."""
    LIMITS.check_size(len(content))
    export = _read(content, filename)
    if not (export.lines or export.tables) and export.preferences is None:
        raise UnreadableFileError("The file lists no films.")
    return export


def _read(content: bytes, filename: str, *, in_zip: bool = False) -> Export:
    if is_zip(content):
        archive = Archive(content, LIMITS)
        if archive.is_workbook:
            return _from_tables(read_tables(content, KNOWN, LIMITS), filename)
        if in_zip:
            raise UnreadableFileError("The zip holds another zip. Send the inner one.")
        return _from_archive(archive)
    text, encoding_assumed = decode_naming(content)
    text = without_code_fence(text)
    if _JSON_START.match(text):
        return replace(_from_json(parse_json(text)), encoding_assumed=encoding_assumed)
    if _XML_START.match(text):
        return read_feed(text.encode())
    if listed := letterboxd.from_list(text):
        return replace(listed, encoding_assumed=encoding_assumed)
    return _from_tables(tables_of_text(text, KNOWN, LIMITS, encoding_assumed=encoding_assumed), filename)


def _from_tables(tables: list[Table], filename: str) -> Export:
    named = [_from_service(table, filename) for table in tables]
    parts = [part for part in named if part]
    plain = [table for table, part in zip(tables, named, strict=True) if part is None]
    export = generic.from_tables(plain, filename, beside_others=bool(parts))
    if not (parts or export.tables) and any(table.rows for table in tables):
        raise UnreadableFileError(f"I found no column of film titles in the file. {_WHAT_IS_READ}")
    for part in parts:
        for line in part.lines:
            line.out_of = part.out_of if len(tables) > 1 else None
        export.lines += part.lines
        export.notes += part.notes
        export.other_dates += part.other_dates
    if parts and not export.tables:
        export = replace(parts[0], lines=export.lines, notes=export.notes, other_dates=export.other_dates)
    if headings := sum(table.rows_above for table in tables):
        export.notes.append(f"Rows passed over as headings, or as standing above the header: {headings:,}.")
    export.encoding_assumed = tables[0].encoding_assumed
    return export


def _from_service(table: Table, filename: str) -> Export | None:
    name = table.sheet if shelf_named_by(table.sheet) else filename
    return next(filter(None, (reader(table, name) for reader in TABLE_READERS)), None)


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
            "The zip is not from Letterboxd, Trakt or Netflix. Send its tables one at a time, as CSV or xlsx."
        )
    return _read(archive.read(archive.names[0]), archive.names[0], in_zip=True)
