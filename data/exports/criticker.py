"""Criticker's scores. They run from 0 to 100, but some members use only 0 to 10."""

from data.exports.export import Export, lines_of
from data.tables.scales import bare_numbers
from data.tables.table import Table


def from_table(table: Table, filename: str) -> Export | None:
    if not table.has("score", "filmname", "daterated"):
        return None
    column = table.column
    lines = lines_of(
        table,
        "rated",
        title=column("filmname"),
        year=column("year"),
        rating=column("score"),
        date=column("daterated"),
        imdb_id=column("imdbid"),
    )
    for line, row in zip(lines, table.rows, strict=True):
        line.kind = "tv" if "/tv/" in row[column("url")].lower() else ""
    if any(10 < score <= 100 for score in bare_numbers(line.rating for line in lines)):
        return Export("Criticker", lines, out_of=100, zero_is_lowest=True)
    note = "No score is above 10, so I read them as out of 10."
    return Export("Criticker", lines, out_of=10, zero_is_lowest=True, notes=[note])
