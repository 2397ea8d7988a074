"""One table of person, title and rating, and perhaps year and date."""

import logging

import pandas as pd

from data.datasets.dataset import Dataset, DatasetError, films_of, read_ratings
from data.datasets.source import Source
from data.tables import columns, values
from data.tables.table import Row, Table
from data.tables.validation import BadRowError

log = logging.getLogger(__name__)


def recognises(source: Source) -> bool:
    return len(_tables(source)) == 1


def load(source: Source) -> Dataset:
    [name] = _tables(source)
    table = source.table(name)
    person, title, rating = _columns(name, table)
    year = table.column(*columns.YEAR)
    # The first spelling of a name or title stands for those that differ from it only in letter case.
    people: dict[str, str] = {}
    movie_ids: dict[str, int] = {}
    titles: dict[int, str] = {}

    def user_and_film(row: Row) -> tuple[str, int]:
        user, film = row[person], row[title]
        if not user or not film:
            raise BadRowError("no person or no title")
        if (released := values.year(row[year])) and not film.endswith(f"({released})"):
            film = f"{film} ({released})"
        movie_id = movie_ids.setdefault(film.casefold(), len(movie_ids) + 1)
        titles.setdefault(movie_id, film)
        return people.setdefault(user.casefold(), user), movie_id

    ratings = read_ratings(name, table, rating, user_and_film)
    if ratings.empty:
        raise DatasetError(f"{name} holds no ratings.")
    if garbled := next(filter(values.is_garbled, titles.values()), None):
        log.warning("The title %s looks garbled. If it is, save %s as CSV (UTF-8).", values.quoted(garbled), name)
    listing = pd.DataFrame({"movie_id": list(titles), "title": list(titles.values()), "genres": ""})
    return Dataset(source.name, films_of(listing), ratings)


def _tables(source: Source) -> list[str]:
    """A folder may hold a README beside its table."""
    return [name for name in source.files if name.endswith(".csv") or len(source.files) == 1]


def _columns(name: str, table: Table) -> list[int]:
    """Where person, title and rating are: by name, and in a table of three columns otherwise in that order."""
    # "Name" is the person's, unless another column is and none is the title's.
    title = table.column(*(word for word in columns.TITLE if word != "name"))
    person = table.column(*columns.PERSON)
    if title is None and person != table.column("name"):
        title = table.column("name")
    named = [person, title, table.column(*columns.RATING)]
    spare = [position for position in range(len(table.header)) if position not in named]
    spare_means_something_else = any(table.header[position] in (*columns.KNOWN, "movieid") for position in spare)
    if None in named and (len(table.header) != 3 or spare_means_something_else):
        role = ("person", "title", "rating")[named.index(None)]
        raise DatasetError(
            f"{name} has no {role} column. A rating table has the columns person, title and rating; "
            "for MovieLens, give the whole folder."
        )
    return [spare.pop(0) if position is None else position for position in named]
