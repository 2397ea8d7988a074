"""One table of person, title and rating, and perhaps year and date."""

import pandas as pd

from data.datasets.dataset import Dataset, DatasetError
from data.datasets.listing import films_of
from data.datasets.rows import read_ratings
from data.datasets.source import Source
from data.tables import columns, values
from data.tables.errors import BadRowError
from data.tables.table import Row, Table


def recognises(source: Source) -> bool:
    return len(_tables(source)) == 1


def load(source: Source) -> Dataset:
    [name] = _tables(source)
    table = source.table(name)
    person, title, rating = _columns(name, table)
    year = table.column(*columns.YEAR)
    # The first spelling of a name or title stands for those that differ from it only in letter case.
    people: dict[str, str] = {}
    films: dict[str, tuple[int, str, str]] = {}

    def who_and_what(row: Row) -> tuple[str, int]:
        who, what = row[person], row[title]
        if not who or not what:
            raise BadRowError("no person or no title")
        if (released := values.year(row[year])) and not what.endswith(f"({released})"):
            what = f"{what} ({released})"
        return people.setdefault(who.casefold(), who), films.setdefault(what.casefold(), (len(films) + 1, what, ""))[0]

    ratings = read_ratings(name, table, rating, who_and_what)
    if ratings.empty:
        raise DatasetError(f"{name} holds no ratings.")
    return Dataset(
        source.name, films_of(pd.DataFrame(films.values(), columns=["movie_id", "title", "genres"])), ratings
    )


def _tables(source: Source) -> list[str]:
    """A folder may hold a README beside its table."""
    return [name for name in source.files if name.endswith(".csv") or len(source.files) == 1]


def _columns(name: str, table: Table) -> list[int]:
    """Where person, title and rating are: by name, and in a table of three columns otherwise in that order."""
    title = table.column(*(word for word in columns.TITLE if word != "name"))
    person = table.column(*columns.PERSON)
    if title is None and person != table.column("name"):
        title = table.column("name")
    named = [person, title, table.column(*columns.RATING)]
    spare = [position for position in range(len(table.header)) if position not in named]
    known_otherwise = any(table.header[position] in (*columns.KNOWN, "movieid") for position in spare)
    if None in named and (len(table.header) != 3 or known_otherwise):
        role = ("person", "title", "rating")[named.index(None)]
        raise DatasetError(
            f"{name} has no {role} column. A rating table has the columns person, title and rating; "
            "for MovieLens, give the whole folder."
        )
    return [spare.pop(0) if position is None else position for position in named]
