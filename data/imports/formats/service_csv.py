"""The services whose export is a single CSV: IMDb, TMDB, MovieLens and Criticker."""

from data.imports.formats.export import Export, Line, cells_of, line_of, lines_of
from data.tables.labels import shelf_named_by
from data.tables.scales import bare_numbers
from data.tables.table import Table


def read_imdb(table: Table, filename: str) -> Export | None:
    """IMDb's ratings and watchlists, of every generation. The header is English in every interface language."""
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
    rating, rated_on, listed_on = (
        column("yourrating", "yourated"),
        column("daterated", "dateadded", "created"),
        column("created"),
    )
    # Until 2017 ratings had a list's columns too, and only having no gaps tells them from one.
    is_list = listed_on is not None and (table.has("daterated") or not all(row[rating] for row in table.rows))
    if rating is None and not is_list:
        return None
    lines: list[Line] = []
    for row in table.rows:
        if row[rating] or not is_list:
            lines.append(line_of(row, "rated", **film, rating=rating, date=rated_on if row[rated_on] else listed_on))
        if is_list:
            lines.append(line_of(row, None, **film, date=listed_on))
    # Every list has the watchlist's columns, and its file has no telling name unless the member gave it one.
    likely = shelf_named_by(filename) or "saved"
    dates = cells_of(table, "releasedate")
    return Export("IMDb list" if is_list else "IMDb", lines, out_of=10, other_dates=dates, likely_shelf=likely)


def read_tmdb(table: Table, filename: str) -> Export | None:
    """TMDB's ratings and watchlist. Its column "Rating" is the public's average, not the member's."""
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


def read_movielens(table: Table, filename: str) -> Export | None:
    """The ratings and wishlist that movielens.org exports. They have ids but no dates."""
    if not table.has("movieid", "imdbid", "averagerating"):
        return None
    column = table.column
    lines = lines_of(
        table,
        "rated" if table.has("rating") else "saved",
        movielens_id=column("movieid"),
        imdb_id=column("imdbid"),
        tmdb_id=column("tmdbid"),
        title=column("title"),
        rating=column("rating"),
    )
    return Export("MovieLens", lines, out_of=5)


def read_criticker(table: Table, filename: str) -> Export | None:
    """Criticker's scores. They run from 0 to 100, but some members use only 0 to 10."""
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
