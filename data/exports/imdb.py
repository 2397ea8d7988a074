"""IMDb's ratings and watchlists, of every generation. The header is English in every interface language."""

from data.exports.export import Export, Line, cells_of, line_of
from data.tables.table import Table


def from_table(table: Table, filename: str) -> Export | None:
    if not table.has("const"):
        return None
    column = table.column
    film = {
        "imdb_id": column("const"),
        "title": column("title"),
        "original_title": column("originaltitle"),
        "year": column("year"),
        "kind": column("titletype"),
    }
    rating, rated_on, listed_on = column("yourrating", "yourated"), column("daterated", "created"), column("created")
    # Until 2017 ratings had a list's columns too, and only having no gaps tells them from one.
    is_list = listed_on is not None and (table.has("daterated") or not all(row[rating] for row in table.rows))
    if rating is None and not is_list:
        return None
    lines: list[Line] = []
    for row in table.rows:
        if row[rating] or not is_list:
            lines.append(line_of(row, "rated", **film, rating=rating, date=rated_on if row[rated_on] else listed_on))
        if is_list:
            lines.append(line_of(row, "saved", **film, date=listed_on))
    service = "IMDb watchlist" if is_list else "IMDb"
    return Export(service, lines, out_of=10, other_dates=cells_of(table, "releasedate"))
