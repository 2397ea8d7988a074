"""A table of person, title and rating, and perhaps year and date. Its columns get their roles as an import's do."""

import logging
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

import pandas as pd

from data.datasets.dataset import TITLE_AND_YEAR, Dataset, DatasetError, films_of, latest_ratings, read_ratings
from data.datasets.source import Source
from data.tables import columns, values
from data.tables.roles import Evidence, Role, Roles, roles_of
from data.tables.table import Row, Table
from data.tables.text import ASSUMED_ENCODING, ENCODING_CURE, person_key
from data.tables.validation import BadRowError
from engine.titles.movielens import display_title
from engine.titles.words import plain_words

log = logging.getLogger(__name__)

_NEEDED: tuple[Role, ...] = ("person", "title", "rating")


class _NoColumnError(DatasetError):
    """The table is not one of ratings."""


class _Films:
    """Numbers the films. A title's first spelling stands for those that differ in case, punctuation or word order."""

    def __init__(self) -> None:
        self._ids: dict[tuple[str, int | None], int] = {}
        self.titles: dict[int, str] = {}
        self.id_of = cache(self._id_of)

    def _id_of(self, written: str, year: int | None) -> int:
        parts = re.match(TITLE_AND_YEAR, written)
        title = written
        if parts and parts["title"] and (in_title := values.year(parts["year"] or "")) and year in (None, in_title):
            title, year = parts["title"], in_title
        key = "".join(plain_words(display_title(title))) or title.casefold()
        movie_id = self._ids.setdefault((key, year), len(self._ids) + 1)
        self.titles.setdefault(movie_id, f"{title} ({year})" if year else title)
        return movie_id

    def join_undated(self, name: str) -> dict[int, int]:
        """A title with no year is the one film of that title that has one. Returns the ids that this replaces."""
        dated: dict[str, list[int]] = defaultdict(list)
        for (key, year), movie_id in self._ids.items():
            dated[key] += [movie_id] if year else []
        joined = {}
        for (key, year), movie_id in self._ids.items():
            if year is None and len(dated[key]) == 1:
                joined[movie_id] = dated[key][0]
                del self.titles[movie_id]
            elif year is None and dated[key]:
                title = values.quoted(self.titles[movie_id])
                log.warning("%s has %s with several years and with none. Each is a film of its own.", name, title)
        return joined


def recognises(source: Source) -> bool:
    return len(_files(source)) == 1


def load(source: Source) -> Dataset:
    [name] = _files(source)
    people: dict[str, str] = {}
    films = _Films()
    tables = _rating_tables(name, source.tables(name))
    ratings = pd.concat([_ratings(name, table, roles, people, films) for table, roles in tables])
    if ratings.empty:
        raise DatasetError(f"{name} holds no ratings.")
    joined = films.join_undated(name)
    ratings["movie_id"] = ratings["movie_id"].map(lambda movie_id: joined.get(movie_id, movie_id))
    _warn_of_garbling(name, list(films.titles.values()), tables[0][0].encoding_assumed)
    listing = pd.DataFrame({"movie_id": list(films.titles), "title": list(films.titles.values()), "genres": ""})
    return Dataset(source.name, films_of(listing), latest_ratings(ratings))


def _files(source: Source) -> list[str]:
    """A folder may hold a README beside its table."""
    return [name for name in source.files if name.endswith(".csv") or len(source.files) == 1]


def _rating_tables(name: str, tables: list[Table]) -> list[tuple[Table, Roles]]:
    found: list[tuple[Table, Roles]] = []
    unfit: list[tuple[Table, DatasetError]] = []
    for table in tables:
        try:
            found.append((table, _roles(name, table)))
        except _NoColumnError as error:
            unfit.append((table, error))
    if not found:
        raise max(unfit, key=lambda each: len(each[0].rows))[1]
    if above := sum(table.rows_above for table in tables):
        log.warning("Passed over %d of the rows of %s as headings, or as standing above the header.", above, name)
    for table, _ in unfit:
        if table.rows:
            log.warning("Left out %d rows of %s from %s on: no ratings.", len(table.rows), name, table.rows[0].place)
    return found


def _roles(name: str, table: Table) -> Roles:
    roles = _by_position(table, roles_of(table))
    if missing := next((role for role in _NEEDED if roles[role] is None), None):
        raise _NoColumnError(
            f"{name} has no {missing} column. A rating table has the columns person, title and rating; "
            "for MovieLens, give the whole folder."
        )
    for role, rivals in roles.doubts.items():
        names = " or ".join(values.quoted(table.name(column)) for column in rivals)
        raise DatasetError(f"{name}: Is the {role} in {names}? Name that column “{role}”, and no other like it.")
    guessed = [role for role, evidence in roles.evidence.items() if evidence < Evidence.NAME]
    if guessed and any(table.header):
        read = ", ".join(f"{values.quoted(table.name(roles.columns[role]))} as the {role}" for role in guessed)
        log.warning("Read the columns of %s: %s.", name, read)
    return roles


def _by_position(table: Table, roles: Roles) -> Roles:
    """In a table of three columns, those that neither name nor values settle are person, title and rating in order."""
    sure = {role: column for role, column in roles.columns.items() if roles.evidence[role] >= Evidence.VALUES}
    sure = {role: column for role, column in sure.items() if role in _NEEDED and role not in roles.doubts}
    spare = [column for column in range(len(table.header)) if column not in sure.values()]
    means_something_else = any(table.header[column] in (*columns.KNOWN, "movieid") for column in spare)
    if len(table.header) != len(_NEEDED) or len(sure) == len(_NEEDED) or means_something_else:
        return roles
    return replace(
        roles, columns={role: sure[role] if role in sure else spare.pop(0) for role in _NEEDED}, evidence={}, doubts={}
    )


def _ratings(name: str, table: Table, roles: Roles, people: dict[str, str], films: _Films) -> pd.DataFrame:
    person, title, year = roles["person"], roles["title"], roles["year"]

    def user_and_film(row: Row) -> tuple[str, int]:
        user, film = row[person], row[title]
        if not user or not film:
            raise BadRowError("no person or no title")
        if flaw := roles.flaw(row):
            raise BadRowError(flaw)
        return people.setdefault(person_key(user), user), films.id_of(film, values.year(row[year]))

    rows = [row for row in table.rows if not roles.other_than_film(row) and roles.status(table, row) != "saved"]
    if others := len(table.rows) - len(rows):
        log.warning("Left out %d of the rows of %s, which are not films or were not yet seen.", others, name)
    return read_ratings(name, replace(table, rows=rows), roles.columns["rating"], roles["date"], user_and_film)


def _warn_of_garbling(name: str, titles: list[str], encoding_assumed: bool) -> None:
    """There is no catalogue here that could bear a title out."""
    if title := next(filter(values.depends_on_encoding if encoding_assumed else values.is_garbled, titles), None):
        cause = f"{name} is not Unicode, and was read as {ASSUMED_ENCODING}. " if encoding_assumed else ""
        log.warning(
            "%sIf the title %s looks garbled, the file needs saving again. %s",
            cause,
            values.quoted(title),
            ENCODING_CURE,
        )
