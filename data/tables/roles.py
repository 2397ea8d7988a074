"""What each column of a table is for, going by its name and by its values."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Literal

from data.tables import columns, labels, scales, values
from data.tables.dates import looks_like_date
from data.tables.table import OVERFLOW, Row, Table, values_by_column
from data.tables.text import clean, words

Role = Literal[
    "imdb_id", "tmdb_id", "title", "original_title", "status", "kind", "year", "date", "episode", "rating", "person"
]

ROLE_NAMES: dict[Role, str] = {
    "title": "title",
    "original_title": "original title",
    "year": "year",
    "imdb_id": "IMDb id",
    "tmdb_id": "TMDB id",
    "rating": "rating",
    "date": "date",
    "status": "status",
    "kind": "kind",
    "episode": "episodes",
    "person": "person",
}

_IDS = {"imdb_id", "tmdb_id"}
_SAMPLE = 100
_MAX_COLUMNS = 200
_LONGEST_VALUE = 400
_LONGEST_USUAL_NAME = 100
# Nobody's log of viewings lies mostly before this year, but most people's films reach back beyond it.
_FIRST_YEAR_OF_LOGS = 2000
_FIRST_YEAR_OF_RECENT_LOGS = 2010


def _any_word(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(' '.join(alternatives).split())})\b".replace("_", " "))


# Words in a column's name, as `text.words` spells them. An underscore stands for the space within a phrase.
_TITLE = _any_word("titles? films? movies? titel titre titulo titolo tytul")
_ORIGINAL = _any_word(r"original\w* orig")
_RELEASE = _any_word(r"year yr release\w* premiere\w* jahr annee sortie ano anno estreno erscheinung\w*")
_RATING = _any_word(
    r"\w*ratings? rated rate \w*scores? \w*stars? sterne grade marks? points \w*wertung note nota voto vote verdict",
    "puntuacion calificacion valoracion valutazione avaliacao ocena otsenka reyting hodnoceni puan betyg cijfer",
    "ping_fen ping_jia pyeong_jeom",
)
_OWN = _any_word(
    r"my(?:rating|score|stars)? mine your(?:rating|score)? you own personal meine? ma mon mi mia minha moya wo_de"
)
_PUBLIC = _any_word(
    r"imdb\w* tmdb\w* average\w* avg mean public community global site critics? audience users rotten tomato\w* rt",
    r"meta\w* dou_ban douban kinopoisk\w* votes count num predicted mpaa content age parental",
)
_VIEWED = _any_word("watched watch seen viewed viewing view rated logged finished completed gesehen vu visto")
_DATE = _any_word(r"date\w* \w*date day when time timestamp ts datum fecha data created added shi_jian ri_qi")
_NOT_DATE = _any_word("modified updated birth run runtime running")
_STATUS = _any_word("status state list shelf statut estado stato")
_KIND = _any_word("type kind typ tipo media medium format category")
_EPISODE = _any_word("episodes? eps? seasons?", "lastepwatched")
_PERSON = _any_word("person user username member profile reviewer rater viewer critic player friend")
# Columns that are about something else, whatever their values look like.
_PRIVATE = _any_word(
    "reviews? comments? notes memo description overview plot summary tags? e_?mail address phone ip device password",
    "ping_lun biao_qian",
)
_OTHER = _any_word(
    r"id ids no nr number position rank\w* index order runtime run length duration minutes mins? count times plays",
    r"rewatch\w* genres? direct\w+ regi\w+ cast actors? writers? country language studio where location platform",
    r"with url uri link price cost budget gross revenue popularity priority week month picke\w+ chosen host",
)
_CERTIFICATE = re.compile(r"(?i)G|PG|PG-?13|R|NC-?17|NR|U|1[25]A|TV-\w+|approved|passed")


class Evidence(IntEnum):
    """How strongly a column suggests a role."""

    NONE = 0
    POSSIBLE = 1
    """Only if the file's owner says so."""
    DOUBTFUL = 2
    """Worth a question."""
    VALUES = 3
    WORD = 4
    """A word of its name says so, and its values agree."""
    NAME = 5
    OWN = 6
    """Its name sets it apart from others of its kind, as "My rating" does."""


class _Column:
    def __init__(self, table: Table, position: int, filled: list[str]) -> None:
        self.position, self.key = position, table.header[position]
        self.words = words(table.names[position]) if position < len(table.names) else self.key
        cells = (clean(cell[:_LONGEST_VALUE]) for cell in filled[:: len(filled) // _SAMPLE + 1])
        self.sample = [cell for cell in cells if not values.is_blank(cell)]

    def says(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.words) is not None

    def mostly(self, test: Callable[[str], object], share: float = 0.5) -> bool:
        return bool(self.sample) and sum(bool(test(cell)) for cell in self.sample) >= share * len(self.sample)

    def by_values(self, evidence: Evidence = Evidence.VALUES) -> Evidence:
        """Values count for nothing under a name that means something else."""
        is_other = self.key in columns.KNOWN or any(map(self.says, (_OTHER, _PUBLIC, _PRIVATE, _NOT_DATE)))
        return Evidence.POSSIBLE if is_other else evidence

    @cached_property
    def is_text(self) -> bool:
        """Short texts such as titles and names are."""
        return not self.says(_PRIVATE) and self.mostly(
            lambda cell: (
                len(cell) <= _LONGEST_USUAL_NAME
                and not (values.is_number(cell) or scales.is_rating(cell) or looks_like_date(cell))
                and not (values.is_imdb_id(cell) or re.search(r"://|\w@\w+\.", cell))
            )
        )

    @cached_property
    def is_labels(self) -> bool:
        return self.mostly(lambda cell: labels.is_kind(cell) or labels.status_in(cell) or _is_tick(cell), 0.9)

    @cached_property
    def years(self) -> list[int]:
        return sorted(filter(None, map(values.year, self.sample)))

    @cached_property
    def is_dates(self) -> bool:
        return self.mostly(looks_like_date)

    @property
    def is_release_dates(self) -> bool:
        return self.is_dates and bool(self.years) and self.years[(len(self.years) - 1) // 2] < _FIRST_YEAR_OF_LOGS


def _is_tick(cell: str) -> bool:
    return labels.yes_or_no(cell) is not None


def _is_bare_year(cell: str) -> bool:
    """As in "1995", "(1995)" or "1995 / USA / Crime", but not in a date."""
    bare = values.whole(cell.strip("()").partition(" /")[0])
    return bare is not None and bare == values.year(cell)


def _id(names: tuple[str, ...], site: str, is_marked: Callable[[str], bool]) -> Callable[[_Column], Evidence]:
    def evidence(column: _Column) -> Evidence:
        if column.key in names:
            return Evidence.OWN
        if column.mostly(is_marked):
            return Evidence.NAME
        # Under a site's bare name there may as well be its public score.
        is_named = column.key in (site, f"id{site}", f"{site}movieid", f"{site}number", f"{site}code")
        is_ids = column.mostly(lambda cell: (values.whole(cell) or 0) > 100)
        return Evidence.WORD if is_named and is_ids else Evidence.NONE

    return evidence


def _title(column: _Column) -> Evidence:
    is_text = column.is_text and not (column.is_labels and len(column.sample) > 1)
    if column.key in columns.TITLE:
        # "Name" may be the person's, "Movie" a number or a tick, and the original title has a role of its own.
        if not is_text:
            return Evidence.VALUES if column.sample else Evidence.POSSIBLE
        return Evidence.WORD if column.key in ("name", "originaltitle") else Evidence.NAME
    if not is_text:
        return Evidence.NONE
    if column.says(_TITLE) and not any(map(column.says, (_OTHER, _KIND, _RATING, _STATUS))):
        return Evidence.WORD
    return column.by_values(Evidence.VALUES if column.mostly(re.compile(r".\(\d{4}\)$").search) else Evidence.DOUBTFUL)


def _original_title(column: _Column) -> Evidence:
    is_named = column.says(_ORIGINAL) and (column.says(_TITLE) or "tit" in column.key or "name" in column.key)
    return Evidence.NAME if is_named and column.is_text else Evidence.NONE


def _year(column: _Column) -> Evidence:
    is_years = column.mostly(_is_bare_year)
    if column.key in columns.YEAR and not column.mostly(_is_tick):
        return Evidence.NAME if column.years else Evidence.WORD
    if not (is_years or (column.is_dates and column.years)):
        return Evidence.NONE
    if column.says(_VIEWED) or column.says(_NOT_DATE):
        return Evidence.POSSIBLE
    if column.says(_RELEASE):
        return Evidence.WORD
    if column.says(_DATE):
        # Under "Date", recent years may be those of the viewings.
        if is_years:
            return Evidence.WORD if column.years[0] < _FIRST_YEAR_OF_RECENT_LOGS else Evidence.DOUBTFUL
        return Evidence.WORD if column.is_release_dates and len(column.words.split()) == 1 else Evidence.POSSIBLE
    return column.by_values() if column.mostly(_is_bare_year, 0.7) or column.is_release_dates else Evidence.POSSIBLE


def _date(column: _Column) -> Evidence:
    if column.mostly(_is_bare_year) or column.mostly(scales.is_rating):
        return Evidence.NONE
    is_named = column.says(_DATE) or column.says(_VIEWED)
    is_serial = column.mostly(lambda cell: (values.whole(cell) or values.number(cell) or 0) > 20_000)
    if not (column.key in columns.DATE or column.is_dates or (is_named and is_serial)):
        return Evidence.NONE
    if not column.sample or column.says(_RELEASE) or column.says(_NOT_DATE):
        return Evidence.POSSIBLE
    if column.says(_VIEWED):
        return Evidence.OWN
    if column.is_release_dates and column.key != "timestamp":
        return Evidence.POSSIBLE
    return Evidence.NAME if column.key in columns.DATE else Evidence.WORD if is_named else column.by_values()


def _status(column: _Column) -> Evidence:
    if column.mostly(_is_tick):
        shelf = labels.shelf_named_by(column.key)
        is_other = column.key.startswith("re") or column.says(_OTHER)
        return Evidence.NONE if is_other or not shelf else Evidence.NAME if shelf == "seen" else Evidence.WORD
    is_named = column.says(_STATUS) or column.key in columns.STATUS
    if is_named and column.mostly(labels.status_in, 0.1):
        return Evidence.OWN
    if column.mostly(labels.status_in, 0.8):
        return Evidence.POSSIBLE if column.says(_PRIVATE) or column.says(_OTHER) else Evidence.NAME
    # Words that are not known leave each row's shelf open, which is then asked.
    return Evidence.WORD if column.key == "status" and column.is_text else Evidence.NONE


def _kind(column: _Column) -> Evidence:
    if column.key in columns.KIND and column.is_text:
        return Evidence.NAME if column.mostly(labels.is_kind, 0.1) else Evidence.WORD
    if column.says(_KIND) and column.mostly(labels.is_kind, 0.1):
        return Evidence.WORD
    return column.by_values() if column.mostly(labels.is_kind, 0.8) else Evidence.NONE


def _episode(column: _Column) -> Evidence:
    has_numbers = column.mostly(re.compile(r"(?i)\D{0,8}\d{1,4}(?:\W?[ex] ?\d{1,4})?").fullmatch)
    return Evidence.NAME if column.says(_EPISODE) and has_numbers else Evidence.NONE


def _rating(column: _Column) -> Evidence:
    is_named = column.says(_RATING) or column.key in columns.RATING
    is_public = (column.says(_PUBLIC) or column.says(_OTHER)) and not column.says(_OWN)
    if not column.mostly(scales.is_rating):
        # Its rows are then skipped with the reason, which is better than passing over it.
        is_plain = re.fullmatch(r"(?:my|your)?(?:rating|score|stars|grade)\d*", column.key)
        if is_plain and not column.mostly(_CERTIFICATE.fullmatch):
            return Evidence.OWN if column.says(_OWN) and not column.sample else Evidence.VALUES
        return Evidence.NONE
    if is_public or (column.key == "rated" and column.mostly(_is_tick, 1)):
        return Evidence.POSSIBLE
    if is_named or column.words in ("me", "mine"):
        return Evidence.OWN if column.says(_OWN) else Evidence.NAME
    numbers = [values.number(cell) or 0 for cell in column.sample]
    counts_rows = len(numbers) > 2 and numbers[0] <= 1 and numbers == sorted(set(numbers))
    if counts_rows or column.mostly(_is_tick, 1) or column.says(_EPISODE):
        return Evidence.POSSIBLE
    is_stars = column.mostly(scales.states_scale) or (max(numbers) <= 5 and any(number % 1 for number in numbers))
    return column.by_values(Evidence.VALUES if is_stars or not column.key else Evidence.DOUBTFUL)


def _person(column: _Column) -> Evidence:
    if column.key in columns.PERSON and column.sample:
        return Evidence.WORD if column.key == "name" else Evidence.NAME
    if not column.is_text or column.is_labels:
        return Evidence.NONE
    return Evidence.WORD if column.says(_PERSON) else Evidence.POSSIBLE


# A column takes the first of these roles that it has the best claim to.
_EVIDENCE: dict[Role, Callable[[_Column], Evidence]] = {
    "imdb_id": _id(columns.IMDB_ID, "imdb", values.is_imdb_id),
    "tmdb_id": _id(columns.TMDB_ID, "tmdb", values.is_tmdb_link),
    "title": _title,
    "original_title": _original_title,
    "status": _status,
    "kind": _kind,
    "year": _year,
    "date": _date,
    "episode": _episode,
    "rating": _rating,
    "person": _person,
}


@dataclass(frozen=True)
class Roles:
    columns: dict[Role, int]
    evidence: dict[Role, Evidence]
    """For each of those that the file's owner did not choose."""
    options: dict[Role, list[int]]
    """The columns that could have each role."""
    doubts: dict[Role, list[int]]
    """The roles to ask about, and the columns that are likely for each."""

    def __getitem__(self, role: Role) -> int | None:
        return self.columns.get(role)

    @property
    def name_films(self) -> bool:
        return any(role in self.columns for role in ("title", "imdb_id", "tmdb_id"))

    def flaw(self, row: Row) -> str:
        """Why a row's cells cannot be trusted to be under the right names, if they cannot."""
        if row.overflows:
            return OVERFLOW
        tests: dict[Role, Callable[[str], object]] = {
            "year": values.year,
            "date": lambda cell: (
                values.is_number(cell) or (looks_like_date(cell) and not re.search(r"\d[,;][A-Z]", cell))
            ),
            "imdb_id": lambda cell: values.is_imdb_id(cell) or (values.whole(cell) or 0) > 100,
        }
        cells = {role: row[self[role]] for role in tests} if row.is_short else {}
        if any(not values.is_blank(cell) and not tests[role](cell) for role, cell in cells.items()):
            return "fewer cells than the header has, and some are under the wrong name; a separator may be missing"
        return ""

    def other_than_film(self, row: Row) -> str | None:
        """What the row is about, such as "a series", or None if it may be a film."""
        # Some trackers count a film as one episode.
        episodes = [int(number) for number in re.findall(r"\d{1,4}", row[self["episode"]])]
        if any(episodes) and episodes != [1]:
            return "a series"
        return labels.other_than_film(row[self["kind"]])

    def status(self, table: Table, row: Row) -> labels.Status | None:
        if (column := self["status"]) is None:
            return None
        cell, asked = row[column], labels.shelf_named_by(table.header[column])
        ticked = False if values.is_blank(cell) else labels.yes_or_no(cell)
        if ticked is None or asked is None:
            return labels.status_in(cell)
        return asked if ticked else "saved" if asked == "seen" else None


def roles_of(table: Table, chosen: Mapping[Role, int | None] | None = None) -> Roles:
    """`chosen` holds what the file's owner has said: a role's column, or None for a role that no column has."""
    chosen = chosen or {}
    found = _columns(table)
    claims = {role: {column.position: judge(column) for column in found} for role, judge in _EVIDENCE.items()}
    if not any(table.header) and not any(claims["title"].values()) and claims["year"].get(1):
        claims["title"][0], claims["year"][0] = Evidence.WORD, Evidence.POSSIBLE  # "1917,2019,4"
    taken = {role: column for role, column in chosen.items() if column is not None}
    evidence: dict[Role, Evidence] = {}
    doubts: dict[Role, list[int]] = {}
    # Names go first, so that no column is taken for its values where its name gives it another role.
    for least in (Evidence.WORD, Evidence.VALUES, Evidence.DOUBTFUL):
        for role, claim in claims.items():
            free = {column: strength for column, strength in claim.items() if column not in taken.values()}
            best = max(free.values(), default=Evidence.NONE)
            if role in chosen or role in taken or best < least:
                continue
            # Beside an id, a column of words with no telling name may be anything.
            if (role, best) == ("title", Evidence.DOUBTFUL) and any(table.header) and taken.keys() & _IDS:
                continue
            # Of two columns of marks with no telling name, half stars do not show whose is whose.
            enough = Evidence.DOUBTFUL if (role, best) == ("rating", Evidence.VALUES) else best
            rivals = sorted((column for column in free if free[column] >= enough), key=lambda column: -free[column])
            rivals = _in_order(role, table, rivals)
            taken[role], evidence[role] = rivals[0], best
            if _is_doubtful(role, rivals, table, evidence):
                doubts[role] = rivals
    if "person" not in {*chosen, *taken} and (person := _person_by_values(table, taken, claims)) is not None:
        taken["person"], evidence["person"] = person, Evidence.VALUES
    options = {role: [column for column, strength in claim.items() if strength] for role, claim in claims.items()}
    return Roles(taken, evidence, {role: able for role, able in options.items() if able}, doubts)


def _columns(table: Table) -> list[_Column]:
    sound = [row for row in table.rows if not row.overflows] or table.rows
    filled = values_by_column(sound)
    used = [position for position, name in enumerate(table.header) if name or position in filled]
    return [_Column(table, position, filled.get(position, [])) for position in used[:_MAX_COLUMNS]]


def _in_order(role: Role, table: Table, rivals: list[int]) -> list[int]:
    """The usual names first. Of ratings that are the same but for their scale, only the first."""
    usual = {"year": columns.YEAR, "date": columns.DATE, "kind": columns.KIND, "person": columns.PERSON}.get(role, ())
    if role == "title":
        # Beside any other column of titles, "Name" is the person's and the original title is only that.
        last = {"name": 1, "originaltitle": 2}
        least = min(last.get(table.header[column], 0) for column in rivals)
        return [column for column in rivals if last.get(table.header[column], 0) == least]
    if role == "rating":
        return [rivals[0], *(column for column in rivals[1:] if not _in_proportion(table, rivals[0], column))]
    return sorted(
        rivals, key=lambda column: usual.index(name) if (name := table.header[column]) in usual else len(usual)
    )


def _in_proportion(table: Table, one: int, other: int) -> bool:
    pairs = [(values.number(row[one]), values.number(row[other])) for row in table.rows[:_SAMPLE]]
    ratios = {second / first if first and second else None for first, second in pairs if first or second}
    return len(ratios) == 1 and ratios <= {0.05, 0.1, 0.5, 2, 10, 20}


def _is_doubtful(role: Role, rivals: list[int], table: Table, evidence: dict[Role, Evidence]) -> bool:
    best = evidence[role]
    if role in ("title", "rating") and len(rivals) > 1:
        return True
    if role == "rating" and best == Evidence.DOUBTFUL:
        # Under a header in an unknown language, what follows words and a year is the rating.
        return evidence.get("title", Evidence.NAME) > Evidence.VALUES or "year" not in evidence or len(table.header) > 3
    if role == "rating" and best == Evidence.NAME:
        return any(re.fullmatch(r"(?:num(?:berof)?)?votes|votecount", name) for name in table.header)
    return role == "year" and best == Evidence.DOUBTFUL


def _person_by_values(table: Table, taken: dict[Role, int], claims: dict[Role, dict[int, Evidence]]) -> int | None:
    """A column with no telling name whose values come again and again, but only once with each film."""
    if "title" not in taken or "rating" not in taken:
        return None
    titles = [row.as_written(taken["title"]) for row in table.rows]
    if len(set(titles)) > 0.75 * len(titles):
        return None
    for column, strength in claims["person"].items():
        if (
            strength
            and table.rows[-1][column]
            and table.rows[0][column]
            and column not in taken.values()
            and claims["title"][column] > Evidence.POSSIBLE
        ):
            names = [row.as_written(column) for row in table.rows]
            if len(set(zip(names, titles, strict=True))) == len(titles):
                return column
    return None
