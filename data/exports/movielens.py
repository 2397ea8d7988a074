"""The ratings and wishlist that movielens.org exports. They have ids but no dates."""

from data.exports.export import Export, lines_of
from data.tables.table import Table


def from_table(table: Table, filename: str) -> Export | None:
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
