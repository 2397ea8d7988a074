"""Film lists as MovieLens writes them: "Title (Year)" and genres between bars."""

import numpy as np
import pandas as pd

from data.tables.text import clean

# A series has a span of years, which may be open: "(2006–2007)", "(2007-)".
TITLE_AND_YEAR = r"^(?P<title>.*?)\s*(?:\((?P<year>\d{4})(?:[-–]\d{0,4})?\)+)?$"
NO_GENRE = {"", "(no genres listed)"}


def films_of(listing: pd.DataFrame) -> pd.DataFrame:
    """Films from the columns movie_id, title and genres."""
    listing = listing.drop_duplicates("movie_id", ignore_index=True)
    parts = listing["title"].astype(str).str.strip().str.extract(TITLE_AND_YEAR)
    untitled = parts["title"].fillna("") == ""
    return pd.DataFrame(
        {
            "movie_id": listing["movie_id"].astype("int64"),
            "title": parts["title"].mask(untitled, "Untitled film " + listing["movie_id"].astype(str)),
            "year": parts["year"].astype("Int64"),
            "genres": [[genre for genre in cell.split("|") if genre not in NO_GENRE] for cell in listing["genres"]],
            # Its ratings still say who agrees with whom, but nobody could act on such a pick.
            "pickable": ~untitled,
        }
    )


def tags_of(films: pd.DataFrame, tags: pd.DataFrame) -> list[list[str]]:
    """Each film's tags, once for each time they were given, from the columns movie_id and tag."""
    # Through a categorical, two million tags share a hundred thousand strings.
    spellings = tags["tag"].astype("category").cat
    shared = np.array([clean(tag) for tag in spellings.categories], dtype=object)[spellings.codes]
    rows = tags.groupby("movie_id").indices
    return [list(filter(None, shared[rows[movie_id]])) if movie_id in rows else [] for movie_id in films["movie_id"]]
