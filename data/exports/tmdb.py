"""TMDB's ratings and watchlist. Its column "Rating" is the public's average, not the member's."""

from data.exports.export import Export, cells_of, lines_of, shelf_named_by
from data.tables.table import Table


def from_table(table: Table, filename: str) -> Export | None:
    if not table.has("tmdbid", "type", "name", "releasedate"):
        return None
    column = table.column
    lines = lines_of(
        table,
        "rated",
        tmdb_id=column("tmdbid"),
        imdb_id=column("imdbid"),
        title=column("name"),
        year=column("releasedate"),
        kind=column("type"),
        rating=column("yourrating"),
        date=column("daterated"),
    )
    for line in lines:
        if not line.rating:
            line.shelf = shelf_named_by(filename)
    return Export("TMDB", lines, out_of=10, other_dates=cells_of(table, "releasedate"))
