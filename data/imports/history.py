"""What an export means: films with stars and times, and the rows that had to be left out."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import cast
from zlib import crc32

from data.imports.formats import generic
from data.imports.formats.export import LONGEST_TITLE, ZIP_LIMITS, Export, Line, Preferences, Shelf
from data.imports.questions import MAX_OPTIONS, SHELVES, Answers, Decision, Decisions
from data.store.lists import LONGEST_NAME, ListItem
from data.store.viewings import Viewing
from data.tables import labels, scales, values
from data.tables.dates import ORDERS, DateReader, is_day_first
from data.tables.text import ASSUMED_ENCODING, keyword, person_key
from data.tables.validation import BadRowError

GARBLED = f"the title may be garbled: the file is not Unicode, and I read it as {ASSUMED_ENCODING}"

_SCALES = (5, 10, 20, 100)
_EVERYONE = "all"
_MIN_EPISODES = 3
_TITLE_WITH_YEAR = re.compile(r"(?P<title>.+?) ?\((?P<year>\d{4})\)")


@dataclass(frozen=True, slots=True)
class NamedFilm:
    """A film as a file names it. The title may be empty where there is an id."""

    title: str
    year: int | None = None
    original_title: str = ""
    movielens_id: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None
    wikidata_id: int | None = None


@dataclass(frozen=True, slots=True)
class Statement:
    """What one line says of a film, understood."""

    place: str
    film: NamedFilm
    shelf: Shelf
    stars: float | None
    at: datetime | None
    source: str = ""
    unless_matched: str = ""
    """Why the line is skipped if no film of the catalogue bears it out."""
    viewing: Viewing | None = None
    listed: ListItem | None = None
    is_film: bool = False
    """Whether the file says so, in which case a series of the same name is not what it means."""


@dataclass(frozen=True, slots=True)
class LeftOut:
    place: str
    title: str
    year: str
    reason: str


@dataclass(frozen=True)
class History:
    service: str
    statements: list[Statement]
    skipped: list[LeftOut]
    notes: list[str]
    other_scale: int | None
    """A scale that is less likely than the one used, but that the ratings would fit as well."""
    preferences: Preferences | None
    undated_replace: bool
    """Whether the member has said that ratings without a date go before those that they already have."""
    columns: list[str] = field(default_factory=list)
    """Which columns were read as what, and which were left."""
    decisions: list[Decision] = field(default_factory=list)
    """How the file was read, as far as the member can change that."""
    lists: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Scale:
    out_of: int
    note: str = ""
    alternative: int | None = None
    overrules: bool = False
    """Whether it goes before a scale that a column states."""


def interpret(export: Export, answers: Answers | None = None) -> History:
    """Raises `AmbiguousFileError` for the first open question that `answers` does not settle."""
    decisions = Decisions(answers or {})
    table_lines, column_notes = generic.lines_in(export, decisions)
    all_lines = [*export.lines, *table_lines]
    lines, people_note = _own_lines(all_lines, decisions)
    film_lines = [line for line in lines if _may_be_film(line)]
    default_shelf, shelf_note = _default_shelf(export, film_lines, decisions)
    scale = _scale(export, film_lines, decisions)
    read_date = DateReader(_is_day_first(export, film_lines, all_lines, decisions))
    series = _series_among(film_lines)
    doubts_encoding = export.encoding_assumed and decisions.answers.get("titles") != "keep"

    statements: list[Statement] = []
    skipped: dict[str, LeftOut] = {}  # by place, as one row of a file can make several lines
    misdated: list[str] = []
    for line in lines:
        try:
            statement = _statement(line, default_shelf, _stars(line, scale, export), read_date)
            # Usher's own export brings back whatever the member held.
            if export.preferences is None and not labels.says_film(line.kind):
                statement = _with_kind_checked(statement, line, series)
            else:
                statement = replace(statement, is_film=True)
            if doubts_encoding:
                statement = _with_encoding_checked(statement, export)
        except BadRowError as error:
            skipped[line.place] = LeftOut(line.place, line.title, line.year, str(error))
            continue
        statements.append(statement)
        if statement.at is None and not values.is_blank(line.date):
            misdated.append(line.place)

    notes = [people_note, shelf_note, *export.notes, scale.note, _note_on_dates(misdated)]
    notes.append("" if export.encoding_assumed else _note_on_titles(statements))
    return History(
        export.service,
        statements,
        list(skipped.values()),
        notes=[note for note in dict.fromkeys(notes) if note],
        other_scale=scale.alternative,
        preferences=export.preferences,
        undated_replace=decisions.answers.get("undated") == "replace",
        columns=column_notes,
        decisions=decisions.made,
        lists=tuple(name[:LONGEST_NAME].strip() for name in export.lists),
    )


def _may_be_film(line: Line) -> bool:
    return _names_something(line) and not (line.flaw or labels.other_than_film(line.kind))


def _names_something(line: Line) -> bool:
    return bool(line.title or line.imdb_id or line.tmdb_id)


def _own_lines(lines: list[Line], decisions: Decisions) -> tuple[list[Line], str]:
    """The lines that are the member's, where the file is several people's."""
    keys = {name: person_key(name) for name in dict.fromkeys(line.person for line in lines)}
    spellings = {key: name for name, key in reversed(keys.items())}
    counts = Counter(keys[line.person] for line in lines if line.person and _names_something(line))
    if len(counts) < 2:
        return lines, ""
    # A name may be too long for a button's id, and a rank would pass to someone else when a column is changed.
    people = {f"#{crc32(name.encode()):x}": spellings[name] for name, _ in counts.most_common()}
    chosen = decisions.answer("whose", people | {_EVERYONE: "All of them"})
    shown = {key: name for at, (key, name) in enumerate(people.items(), 2) if at <= MAX_OPTIONS or key == chosen}
    question = f"The file has the films of {len(people):,} people. Whose are yours?"
    if len(shown) < len(people):
        question += " If you are not listed, keep only your own rows and send it again."
    whose = decisions.decide("whose", "Whose films", shown | {_EVERYONE: "All of them"}, None, question)
    if whose == _EVERYONE:
        return lines, ""
    own = [line for line in lines if keys[line.person] == keys[people[whose]]]
    others = len({line.place for line in lines}) - len({line.place for line in own})
    return own, f"Rows left out because they are not under {values.quoted(people[whose])}: {others:,}."


def _default_shelf(export: Export, lines: list[Line], decisions: Decisions) -> tuple[Shelf, str]:
    if (example := next((line for line in lines if line.shelf is None), None)) is None:
        return "seen", ""
    name = values.quoted(example.title or example.imdb_id or example.tmdb_id)
    question = (
        f"The file has films with no rating beside them, such as {name}. "
        "Have you seen them, or are they your watchlist?"
    )
    shelf = decisions.decide("shelf", "Films without a rating", SHELVES, export.likely_shelf, question)
    note = f"I took the films without a rating as {'seen' if shelf == 'seen' else 'your watchlist'}."
    return cast(Shelf, shelf), "" if "shelf" in decisions.answers else note


def _scale(export: Export, lines: list[Line], decisions: Decisions) -> _Scale:
    stated = {line.out_of for line in lines if line.rating}
    if "scale" in decisions.answers:
        scale = _Scale(int(decisions.answers["scale"]), overrules=len(stated) == 1)
    elif None not in stated:
        scale = _Scale(min(filter(None, stated), default=5))
    elif export.out_of is not None:
        scale = _Scale(export.out_of)
    else:
        scale = _inferred_scale(scales.bare_numbers(line.rating for line in lines if line.out_of is None))
    is_open = export.out_of is None and (len(stated) == 1 or None in stated)
    if is_open and scales.bare_numbers({line.rating for line in lines}):
        options = {str(out_of): f"Out of {out_of}" for out_of in sorted({*_SCALES, scale.out_of})}
        decisions.record("scale", "Scale", options, str(scale.out_of))
    return scale


def _inferred_scale(ratings: list[float]) -> _Scale:
    out_of = scales.infer_scale(ratings)
    note = f"The file does not state its scale. Going by the ratings, I read them as out of {out_of}."
    if out_of != 5:
        return _Scale(out_of, note)
    # Half stars leave no doubt, but whole numbers up to 5 could be a harsh critic's marks out of 10.
    if ratings and all(rating.is_integer() for rating in ratings):
        return _Scale(5, note, alternative=10)
    return _Scale(5)


def _is_day_first(export: Export, lines: list[Line], all_lines: list[Line], decisions: Decisions) -> bool:
    """Series and other people's rows show the order as well as any."""
    if "dates" in decisions.answers:
        return decisions.decide("dates", "Dates", ORDERS, None) == "day-first"
    return is_day_first((line.date for line in lines), [*export.other_dates, *(line.date for line in all_lines)])


def _series_among(lines: list[Line]) -> set[str]:
    """In a list without years, what stands before the colon of several titles."""
    titles = {line.title for line in lines if ": " in line.title and not line.year}
    counts = Counter(title.partition(": ")[0] for title in titles)
    return {name for name, count in counts.items() if count >= _MIN_EPISODES}


def _with_kind_checked(statement: Statement, line: Line, series: set[str]) -> Statement:
    film = statement.film
    if labels.may_be_series(line.kind):
        # TMDB numbers series apart from films, so this id may also be some film's.
        film = replace(film, tmdb_id=None) if film.title or film.imdb_id else film
        return replace(statement, film=film, unless_matched="an anime that is no film I know, so probably a series")
    if labels.names_episode(film.title):
        return replace(statement, unless_matched="an episode or a season, not a film")
    name, *rest = film.title.split(": ")
    is_like_episode = len(rest) > 1 or name in series or re.search(r"(?i): episod\w* \d+$", film.title)
    if rest and is_like_episode and not (film.year or film.imdb_id or film.tmdb_id):
        return replace(statement, unless_matched="no film that I know, and titled like an episode")
    return statement


def _with_encoding_checked(statement: Statement, export: Export) -> Statement:
    """A title in another code page than the one assumed is never saved, but its id or its Latin letters may match."""
    film = statement.film
    titles = (film.title, film.original_title)
    if any(map(values.is_garbled, titles)):
        if not (film.imdb_id or film.tmdb_id):
            raise BadRowError(GARBLED)
        return replace(statement, film=replace(film, title="", original_title=""))
    # IMDb itself wrote Windows-1252 for years.
    if any(map(values.depends_on_encoding, titles)) and not export.service.startswith("IMDb"):
        return replace(statement, unless_matched=GARBLED)
    return statement


def _note_on_dates(misdated_places: list[str]) -> str:
    if not misdated_places:
        return ""
    return (
        f"Rows whose date is unreadable or in the future: {len(misdated_places):,}, starting at {misdated_places[0]}. "
        "They count as having no date."
    )


def _note_on_titles(statements: list[Statement]) -> str:
    garbled = next((statement for statement in statements if values.is_garbled(statement.film.title)), None)
    if garbled is None:
        return ""
    return (
        f"The title {values.quoted(garbled.film.title)} at {garbled.place} looks garbled. "
        "If it is, save the file as CSV (UTF-8) or xlsx, and import that instead."
    )


def _stars(line: Line, scale: _Scale, export: Export) -> float | None:
    if line.flaw:
        raise BadRowError(line.flaw)
    if what := labels.other_than_film(line.kind):
        raise BadRowError(f"{what}, not a film")
    out_of = scale.out_of if scale.overrules else line.out_of or scale.out_of
    stars = scales.stars(line.rating, out_of, zero_is_lowest=export.zero_is_lowest)
    # To the nearest half star. `round` would send 3.25 down but 3.75 up.
    return None if stars is None else math.floor(stars * 2 + 0.5) / 2


def _statement(line: Line, default_shelf: Shelf, stars: float | None, read_date: DateReader) -> Statement:
    shelf = line.shelf or default_shelf
    at, watched = _unless_future(read_date(line.date)), _unless_future(read_date(line.watched))
    if shelf == "rated" and stars is None:
        shelf = "seen"
    viewing = None
    if watched and shelf in ("rated", "seen", "logged"):
        viewing = Viewing(watched.date(), stars, keyword(line.rewatch) in ("yes", "true"))
    position = min(values.whole(line.position) or 0, ZIP_LIMITS.rows)
    listed = ListItem(line.list_name[:LONGEST_NAME].strip(), position) if line.list_name else None
    return Statement(line.place, _film(line), shelf, stars, at, line.source, viewing=viewing, listed=listed)


def _unless_future(at: datetime | None) -> datetime | None:
    # It is already tomorrow somewhere.
    return at if at and at <= datetime.now(UTC) + timedelta(days=1) else None


def _film(line: Line) -> NamedFilm:
    title, year = line.title or line.original_title, values.year(line.year)
    if len(title) > LONGEST_TITLE:
        raise BadRowError(f"the title is longer than {LONGEST_TITLE} characters")
    if found := _TITLE_WITH_YEAR.fullmatch(title):
        year_in_title = values.year(found["year"])
        if year_in_title and year in (None, year_in_title):
            title, year = found["title"], year_in_title
    # A list may have a link in place of a title.
    title, imdb_id = ("", line.imdb_id or title) if values.is_imdb_id(title) else (title, line.imdb_id)
    ids = [values.outside_id(cell) for cell in (line.movielens_id, imdb_id, line.tmdb_id, line.wikidata_id)]
    if not title and not any(ids):
        raise BadRowError("neither a title nor an id")
    return NamedFilm(title, year, "" if line.original_title == title else line.original_title, *ids)
