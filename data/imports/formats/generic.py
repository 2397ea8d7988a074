"""Any table or list of films, read by the roles of its columns.

That includes Letterboxd's import format, which Usher's own ratings.csv is written in, and Simkl's backup.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from data.imports.formats.export import PLAIN_TABLE, Export, Line, Shelf, cell_of, cells_of, line_of, shortened
from data.imports.formats.usher import RATINGS_HEADER
from data.imports.questions import MAX_OPTIONS, SHELVES, Decisions
from data.tables import lists, scales, values
from data.tables.labels import shelf_named_by
from data.tables.roles import ROLE_NAMES, Evidence, Role, Roles, roles_of
from data.tables.table import Row, Table, values_by_column
from data.tables.text import clean, keyword
from data.tables.validation import AmbiguousFileError, UnreadableFileError

# The services whose columns need no reader of their own: what tells their header, and the scale of their ratings.
_SERVICES = {
    "Usher or Letterboxd": (("rating", "imdbid", "tmdbid", "watcheddate"), 5),
    "Simkl": (("simklid", "watchlist"), 10),
}
_COPIED: tuple[Role, ...] = (
    "title",
    "original_title",
    "year",
    "rating",
    "date",
    "kind",
    "imdb_id",
    "tmdb_id",
    "person",
)
_QUESTIONS: dict[Role, str] = {
    "title": "Which column has the films' titles?",
    "rating": "Which column has your own ratings?",
    "year": "Which column has the year that each film came out?",
}
_NO_COLUMN = "none"
_MAX_NAMED = 8
# What keeps a title from being run as a formula in a spreadsheet.
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@])")
_DAY_OF_VIEWING = re.compile(r"watched|watchdate|seen|viewed|viewing|gesehen")
_SUMMARY_WORDS = {"total", "totals", "grandtotal", "sum", "average", "avg", "mean", "averagerating"}


def from_tables(tables: list[Table], filename: str, *, beside_others: bool = False) -> Export:
    """The tables that list films, kept for `lines_in`, and a note for each of the rest."""
    found = [(table, roles_of(table)) for table in tables if table.rows]
    is_clear = beside_others or any(_clearly_lists_films(*each) for each in found)
    export = Export(PLAIN_TABLE, [], out_of=None, likely_shelf=shelf_named_by(filename))
    for table, roles in found:
        # Beside a table of films, a sheet of bare words is likelier to be notes than more films.
        if _clearly_lists_films(table, roles) or (not is_clear and _may_list_films(table, roles)):
            export.tables.append(_film_columns(table, roles))
            export.other_dates += cells_of(table, "releasedate", "released")
        else:
            rows = len(table.rows) + table.rows_above
            export.notes.append(f"Rows left out for want of a column of titles: {rows:,}, from {table.rows[0].place}.")
    for service, (names, out_of) in _SERVICES.items():
        if export.tables and all(table.has(*names) for table in export.tables):
            export.service, export.out_of = service, out_of
    if "netflix" in filename.lower() and all(table.has("title", "date") for table in export.tables):
        export.service, export.likely_shelf = "Netflix", "seen"
    return export


def _clearly_lists_films(table: Table, roles: Roles) -> bool:
    if roles["imdb_id"] is not None or roles["tmdb_id"] is not None:
        return True
    if roles["title"] is None:
        return False
    if not table.is_list and roles.evidence["title"] >= Evidence.WORD:
        return True
    has_years = roles["year"] is not None or any(values.year(row[roles["title"]][-6:]) for row in table.rows[:5])
    return has_years or _label(table) is not None


def _may_list_films(table: Table, roles: Roles) -> bool:
    return roles["title"] is not None and not lists.is_prose([row[roles["title"]] for row in table.rows[:100]])


def _film_columns(table: Table, roles: Roles) -> Table:
    """Without the values of any column that can have no role, such as reviews: the table may wait in the store."""
    able = {column for columns in roles.options.values() for column in columns}
    able |= {column for column, name in enumerate(table.header) if name == "rewatch"}

    def cells(row: Row) -> list[str]:
        return [shortened(cell) if column in able else "" for column, cell in enumerate(row.cells[: max(able) + 1])]

    return replace(table, rows=[replace(row, cells=cells(row)) for row in table.rows])


def lines_in(export: Export, decisions: Decisions) -> tuple[list[Line], list[str]]:
    """The lines of the export's tables, and notes on how their columns were read."""
    if not export.tables:
        return [], []
    read = list(zip(export.tables, _decide_roles(export, decisions), strict=True))
    lines: list[Line] = []
    blanks: list[Line] = []
    for table, roles in read:
        own = [line for row in table.rows for line in _lines(table, roles, row)]
        if _dates_viewings(table, roles, export):
            for line in own:
                line.watched = line.date
        if _is_summary(own[-1]):
            own[-1].flaw = "a total or an average, not a film"
        if (roles["status"] is None or table.is_list) and any(line.shelf == "rated" for line in own):
            blanks += [line for line in own if not (line.shelf or line.flaw)]
        lines += own
    if blanks:
        shelf = decisions.decide("blanks", "Films with a blank rating", SHELVES, export.likely_shelf or "seen")
        for line in blanks:
            line.shelf = "saved" if shelf == "saved" else "seen"
    _name_sheets_as_people(read, lines)
    notes = list(dict.fromkeys(_description(table, roles) for table, roles in read))
    if len(notes) > 3:
        notes[2:] = [f"{len(notes) - 2} more tables have other columns, and were read likewise."]
    return lines, notes


def _dates_viewings(table: Table, roles: Roles, export: Export) -> bool:
    """A bare "Date" may be when a film was rated or noted down, and makes no diary."""
    if (column := roles["date"]) is None or table.header == [keyword(name) for name in RATINGS_HEADER]:
        return False
    return export.service == "Netflix" or bool(_DAY_OF_VIEWING.search(table.header[column]))


def _decide_roles(export: Export, decisions: Decisions) -> list[Roles]:
    """Tables share an answer by the name of its column. One that lacks the column is read as it was."""
    tables = export.tables
    names = list(dict.fromkeys(name for table in tables for name in _names(table)))
    keys = {name: f"#{number}" for number, name in enumerate(names)}
    labels = {key: name for name, key in keys.items()} | {_NO_COLUMN: "None"}
    answered = {role: answer for role in ROLE_NAMES if (answer := decisions.answer(role, labels))}

    read: list[Roles] = []
    options: dict[Role, dict[str, str]] = {role: {} for role in ROLE_NAMES}
    chosen: dict[Role, str] = {}
    for table in tables:
        own = [keys[name] for name in _names(table)]
        said = {
            role: None if key == _NO_COLUMN else own.index(key)
            for role, key in answered.items()
            if key in (*own, _NO_COLUMN)
        }
        read.append(roles := roles_of(table, said))
        doubts, shown_as = dict(roles.doubts), _column_labels(table)
        if (rating := roles["rating"]) is not None and _may_be_public(table, roles, export.likely_shelf):
            doubts.setdefault("rating", [rating])
        for role, columns in doubts.items():
            # Where another table's column was the answer, a second question would take that back.
            if role not in answered:
                choices = {
                    own[column]: shown_as.get(column, table.name(column)) for column in columns[: MAX_OPTIONS - 1]
                }
                raise AmbiguousFileError(
                    _QUESTIONS[role], role, choices | ({} if role == "title" else {_NO_COLUMN: "None"})
                )
        for role, columns in roles.options.items():
            options[role] |= {own[column]: shown_as[column] for column in columns if column in shown_as}
        for role, column in roles.columns.items():
            if column in shown_as:
                chosen.setdefault(role, own[column])
                options[role].setdefault(own[column], shown_as[column])
    if not any(roles.name_films for roles in read):
        raise UnreadableFileError("That would leave no column of titles or ids, so I have changed nothing.")
    for role, offered in options.items():
        if offered and not all(table.is_list for table in tables):
            likeliest = sorted(offered, key=lambda key: key != chosen.get(role))[: MAX_OPTIONS - 1]
            shown = {key: label for key, label in offered.items() if key in likeliest} | {_NO_COLUMN: "None"}
            name = ROLE_NAMES[role]
            decisions.record(role, name[0].upper() + name[1:], shown, chosen.get(role, _NO_COLUMN))
    return read


def _names(table: Table) -> list[str]:
    names = [table.name(column) for column in range(len(table.header))]
    return [name if names.index(name) == column else f"{name} ({column + 1})" for column, name in enumerate(names)]


def _column_labels(table: Table) -> dict[int, str]:
    """For each column that has a value, its name and the first one."""
    filled = values_by_column(table.rows)
    return {
        column: f"{table.name(column)[:30]}, such as {values.quoted(clean(cells[0]))}"
        for column, cells in filled.items()
    }


def _label(table: Table) -> Shelf | None:
    return shelf_named_by(table.heading) or shelf_named_by(table.sheet)


def _may_be_public(table: Table, roles: Roles, named_shelf: Shelf | None) -> bool:
    """Whether films that the member has yet to see have these ratings too."""
    if roles.evidence.get("rating", Evidence.OWN) == Evidence.OWN or table.is_list:
        return False
    shelf = _label(table) or named_shelf
    unseen = [row for row in table.rows if (roles.status(table, row) or shelf) == "saved"]
    return len(scales.bare_numbers(row[roles["rating"]] for row in unseen)) > len(unseen) / 2


def _lines(table: Table, roles: Roles, row: Row) -> Iterator[Line]:
    line = line_of(row, None, rewatch=table.column("rewatch"), **{role: roles[role] for role in _COPIED})
    line.title, line.flaw = _FORMULA_GUARD.sub("", line.title), roles.flaw(row)
    if not line.title.strip("-–— "):
        line.title = ""
    if what := roles.other_than_film(row):
        line.flaw = line.flaw or f"{what}, not a film"
    if (rating := roles["rating"]) is not None:
        line.out_of = scales.scale_named_by(table.name(rating)) if table.header[rating] else None
    status = roles.status(table, row)
    # Trackers write 0 for a film that has no rating yet.
    if values.is_blank(line.rating) or (status and values.number(line.rating) == 0):
        line.rating = ""
    if line.rating:
        yield replace(line, shelf="rated")
        if status in ("saved", "dismissed"):
            yield replace(line, shelf=status, rating="")
    elif status == "unfinished":
        reason = f"its status is {values.quoted(cell_of(row, roles['status']))}: neither seen nor still to watch"
        yield replace(line, flaw=line.flaw or reason)
    else:
        yield replace(line, shelf=status or _label(table))


def _is_summary(line: Line) -> bool:
    """Taken for a film, a spreadsheet's closing row would be saved, and would have a say in the scale."""
    return keyword(line.title) in _SUMMARY_WORDS and not (values.year(line.year) or line.imdb_id or line.tmdb_id)


def _name_sheets_as_people(read: list[tuple[Table, Roles]], lines: list[Line]) -> None:
    """Sheets that rate mostly the same films, and are not named for years, may be one for each person."""
    rated: dict[str, set[str]] = {}
    for table, roles in read:
        if roles["rating"] is not None and roles["person"] is None and not values.year(table.sheet):
            titles = {row.as_written(roles["title"]) for row in table.rows if row.as_written(roles["rating"])}
            rated[table.sheet] = rated.get(table.sheet, set()) | titles
    if len(rated) > 1 and len(set().union(*rated.values())) <= 0.75 * sum(map(len, rated.values())):
        sheets = {row.place: table.sheet for table, _ in read if table.sheet in rated for row in table.rows}
        for line in lines:
            line.person = sheets.get(line.place, line.person)


def _description(table: Table, roles: Roles) -> str:
    if table.is_list:
        return "Read as a list, one film to a line."
    role_of = {column: ROLE_NAMES[role] for role, column in roles.columns.items()}
    role_of |= {column: "rewatch" for column, name in enumerate(table.header) if name == "rewatch"}
    read = [
        table.name(column)[:30] + ("" if keyword(table.name(column)) == keyword(role) else f" as {role}")
        for column, role in sorted(role_of.items())
    ]
    unread = [column for column in range(len(table.header)) if column not in role_of]
    has_header = any(table.header)
    left = [table.name(column)[:20] for column in unread if table.header[column] or not has_header]
    if len(left) > _MAX_NAMED:
        left[_MAX_NAMED - 1 :] = [f"and {len(left) - _MAX_NAMED + 1:,} more"]
    return f"Columns read: {', '.join(read)}." + (f" Left out: {', '.join(left)}." if left else "")
