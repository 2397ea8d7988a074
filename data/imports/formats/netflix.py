"""The tables of Netflix's full data download, alone or in its zip. They have no years or ids, and mix profiles."""

import re
from collections import defaultdict

from data.imports.formats.export import LIMITS, ZIP_LIMITS, Export, Line, cell_of, line_of, lines_of
from data.tables import values
from data.tables.archive import Archive
from data.tables.columns import KNOWN
from data.tables.table import Table, read_table

SERVICE = "Netflix"
# The rest of the zip is the account's details, devices, searches and payments.
_FILES = (
    "content_interaction/viewingactivity.csv",
    "content_interaction/ratings.csv",
    "content_interaction/mylist.csv",
)
_THUMBS = {1: "1.5", 2: "4", 3: "5"}
_THUMBS_NOTE = "I read a thumb down as 1.5 stars, a thumb up as 4, and two thumbs up as 5."
_LEAST_MINUTES = 30
_WHOLE_FILM_MINUTES = 75
_DURATION = re.compile(r"(\d{1,2}):(\d\d):(\d\d)")


def from_table(table: Table, filename: str) -> Export | None:
    if table.has("profilename", "title", "starttime", "duration"):
        return Export(SERVICE, _viewings(table), out_of=5)
    if table.has("profilename", "titlename", "utctitleadddate"):
        film = {"title": table.column("titlename"), "person": table.column("profilename")}
        return Export(SERVICE, lines_of(table, "saved", **film, date=table.column("utctitleadddate")), out_of=5)
    if table.has("profilename", "titlename") and table.column("starvalue", "thumbsvalue") is not None:
        return _ratings(table)
    return None


def from_archive(archive: Archive) -> Export | None:
    names = [name for name in _FILES if name in archive.names]
    export = Export(SERVICE, [], out_of=5)
    for name in names:
        file, table = name.partition("/")[2], read_table(archive.read(name), KNOWN, LIMITS)
        if (part := from_table(table, name)) is None:
            flaw = f"{file} lacks a column that Netflix writes"
            part = Export(SERVICE, [Line(row.place, "seen", flaw=flaw) for row in table.rows], out_of=5)
        for line in part.lines:
            line.place = f"{file} {line.place}"
        export.lines += part.lines
        export.notes += part.notes
        ZIP_LIMITS.check_rows(len(export.lines))
    return export if names else None


def _viewings(table: Table) -> list[Line]:
    """A row is one press of Play, so sittings are added up. The longest dates the viewing; one as long is a rewatch."""
    column = table.column
    lines = lines_of(table, "seen", title=column("title"), date=column("starttime"), person=column("profilename"))
    plays: dict[tuple[str, str], list[tuple[float, Line]]] = defaultdict(list)
    for line, row in zip(lines, table.rows, strict=True):
        if not values.is_blank(row[column("supplementalvideotype")]):
            line.flaw = "a trailer or an extra, not a film"
        elif duration := _DURATION.search(row[column("duration")]):
            hours, minutes, seconds = map(int, duration.groups())
            plays[line.person, line.title].append((60 * hours + minutes + seconds / 60, line))
        else:
            line.flaw = (
                line.flaw or f"the duration {values.quoted(row[column('duration')])} is not hours:minutes:seconds"
            )
    for sittings in plays.values():
        total, (longest, main) = sum(length for length, _ in sittings), max(sittings, key=lambda play: play[0])
        for length, line in sittings:
            if total < _LEAST_MINUTES:
                line.flaw = f"played for less than {_LEAST_MINUTES} minutes, which is no viewing"
            elif line is main or length >= max(_WHOLE_FILM_MINUTES, 0.9 * longest):
                line.watched = line.date
    return lines


def _ratings(table: Table) -> Export:
    """Stars until 2017, and thumbs since. Either column has 0 or less where there is no rating."""
    column = table.column
    export = Export(SERVICE, [], out_of=5)
    for row in table.rows:
        line = line_of(row, "rated", title=column("titlename"), date=column("eventutcts"), person=column("profilename"))
        if (values.number(stars := cell_of(row, column("starvalue"))) or 0) > 0:
            line.rating = stars
        elif thumbs := _THUMBS.get(values.whole(row[column("thumbsvalue")]) or 0):
            line.rating, export.notes = thumbs, [_THUMBS_NOTE]
        else:
            line.flaw = line.flaw or "no rating, or one that was taken back"
        export.lines.append(line)
    return export
