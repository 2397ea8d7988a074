"""A club's spreadsheet: reading its rows as past nights or as films for the queue, Undo, and writing one.

A row with a date that has passed is a night. Any other row is for the queue.
"""

import asyncio
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time
from statistics import fmean
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from data.catalogue.service import FilmService
from data.imports import matching
from data.imports.history import NamedFilm
from data.nights.queue import MOST_QUEUED
from data.nights.stats import USHER, PastNight
from data.store import clubs, films, members, nights
from data.store.clubs import Queued
from data.store.database import Connection, Store
from data.store.films import FilmRecord, imdb_code
from data.tables import columns, scales, values
from data.tables.dates import DateReader, is_day_first
from data.tables.labels import shelf_named_by
from data.tables.records import spreadsheet_csv
from data.tables.roles import Role, roles_of
from data.tables.table import Table, read_tables
from data.tables.validation import MB, BadRowError, Limits, UnreadableFileError
from engine.errors import UsherError
from engine.titles.typed import split_typed

LIMITS = Limits(file_bytes=2 * MB, unzipped_bytes=20 * MB, rows=2000)

_PICKER = (
    *("picker", "pickedby", "chosenby", "chooser", "nominatedby", "nominator", "suggestedby", "selectedby", "addedby"),
    *("whosepick", "whopicked", "pick", "host", "by"),
)
_SCORE = re.compile(r"(?:club|group|overall|average|avg|mean)(?:score|rating|stars|average)?(?:outof)?\d*|verdict")
_WHEN_QUEUED = re.compile("added|nominated|suggested")
_KNOWN = columns.KNOWN.union(_PICKER)
_MENTION = re.compile(r"<@!?([1-9][0-9]{16,17}|[1-8][0-9]{18})>")
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@])")
_LONGEST_CELL = 200
_LONGEST_NAME = 32
_MOST_SCORES = 50
_EVENING = time(20)


class _Cells(BaseModel):
    place: str
    flaw: str
    title: str
    year: str
    imdb_id: str
    date: str
    picker: str
    scores: list[str]
    """The club's, or one for each member."""


class Sheet(BaseModel):
    """The columns that matter, as written, and the answers to any questions about them."""

    rows: list[_Cells]
    answers: dict[str, str]


@dataclass(frozen=True)
class SheetRow:
    place: str
    title: str
    year: int | None
    imdb_id: int | None
    watched_at: datetime | None
    picker: str
    score: float | None
    out_of: int
    picker_id: int | None = None

    @property
    def mentioned(self) -> int | None:
        return int(found[1]) if (found := _MENTION.fullmatch(self.picker)) else None

    @property
    def film(self) -> NamedFilm:
        return NamedFilm(self.title, self.year, imdb_id=self.imdb_id)


@dataclass(frozen=True)
class Match:
    row: SheetRow
    film_id: int | None
    near: int | None = None
    """The likeliest film, for a row without one."""


class Receipt(BaseModel):
    guild_id: int
    channel_id: int
    night_ids: list[int] = []
    queued: dict[int, datetime] = {}
    """When each film was added, which tells this import's entry from a later one."""
    repeated: int = 0
    out_of: int | None = None
    unmatched: list[Match] = []
    flaws: list[str] = []


def read_sheet(content: bytes) -> Sheet:
    LIMITS.check_size(len(content))
    sheet = Sheet(rows=[], answers={})
    for table in read_tables(content, _KNOWN, LIMITS):
        _read_into(sheet, table)
    if not sheet.rows:
        raise UnreadableFileError(
            "I found no films. Name the columns Film, Date, Picker and Score; for a queue, Film is enough."
        )
    return sheet


def _read_into(sheet: Sheet, table: Table) -> None:
    named: dict[Role, int | None] = {
        "person": table.column(*_PICKER),
        "rating": next((column for column, name in enumerate(table.header) if _SCORE.fullmatch(name)), None),
    }
    roles = roles_of(table, {role: column for role, column in named.items() if column is not None})
    if roles["title"] is None:
        return
    date, rating = roles["date"], roles["rating"]
    is_queue = "queue" in table.sheet.lower() or shelf_named_by(table.sheet) == "saved"
    if is_queue or (date is not None and _WHEN_QUEUED.search(table.header[date])):
        date = None
    scores = [] if date is None or rating is None else roles.doubts.get("rating", [rating])
    if scores and (stated := scales.scale_named_by(table.name(scores[0]))):
        sheet.answers["scale"] = str(stated)
    wanted = {"title": roles["title"], "year": roles["year"], "imdb_id": roles["imdb_id"], "picker": roles["person"]}
    sheet.rows += [
        _Cells(
            place=row.place[0].upper() + row.place[1:],
            flaw=roles.flaw(row),
            date=row[date][:_LONGEST_CELL],
            scores=[row[column][:_LONGEST_CELL] for column in scores[:_MOST_SCORES]],
            **{name: _FORMULA_GUARD.sub("", row[column])[:_LONGEST_CELL] for name, column in wanted.items()},
        )
        for row in table.rows
    ]


def interpret(sheet: Sheet, zone: ZoneInfo, now: datetime) -> tuple[list[SheetRow], list[str]]:
    """The rows that can be used, and why the others cannot. Raises `AmbiguousFileError` for what has to be asked."""
    order, scale = sheet.answers.get("dates"), values.whole(sheet.answers.get("scale", ""))
    read_date = DateReader(order == "day-first" if order else is_day_first(cells.date for cells in sheet.rows))
    out_of = scale or scales.infer_scale(scales.bare_numbers(score for cells in sheet.rows for score in cells.scores))
    rows, flaws = [], []
    for cells in sheet.rows:
        try:
            rows.append(_row(cells, read_date, out_of, zone, now))
        except BadRowError as flaw:
            flaws.append(f"{cells.place}: {flaw}")
    return rows, flaws


def _row(cells: _Cells, read_date: DateReader, out_of: int, zone: ZoneInfo, now: datetime) -> SheetRow:
    if cells.flaw:
        raise BadRowError(cells.flaw)
    if not cells.title:
        raise BadRowError("no film")
    given = [stars for cell in cells.scores if (stars := scales.stars(cell, out_of, zero_is_lowest=True))]
    score, watched_at = fmean(given) if given else None, None
    if not values.is_blank(cells.date):
        if (day := read_date(cells.date)) is None:
            raise BadRowError(f"the date {values.quoted(cells.date)} cannot be read")
        if day.date() <= now.astimezone(zone).date():
            watched_at = min(datetime.combine(day.date(), _EVENING, zone).astimezone(UTC), now)
    if score and watched_at is None:
        raise BadRowError("a score, but no date in the past")
    title, year = cells.title, values.year(cells.year)
    if title.endswith(")") and (typed := split_typed(title)).year and typed.title:
        title, year = typed.title, typed.year
    picker = "" if values.is_blank(cells.picker) else cells.picker.removeprefix("@")[:_LONGEST_NAME]
    return SheetRow(cells.place, title, year, values.outside_id(cells.imdb_id), watched_at, picker, score, out_of)


async def match(film_service: FilmService, rows: Sequence[SheetRow], names: Mapping[int, str]) -> list[Match]:
    """Each row's film and, where exactly one of `names` fits, its picker."""
    found = await matching.match(film_service, list(dict.fromkeys(row.film for row in rows)), lambda done: None)
    uses = Counter(name.casefold() for name in names.values())
    by_name = {name.casefold(): member_id for member_id, name in names.items() if uses[name.casefold()] == 1}
    matches = []
    for row in rows:
        picker_id = row.mentioned if row.mentioned in names else by_name.get(row.picker.casefold())
        named = replace(row, picker_id=picker_id, picker="" if picker_id or row.mentioned else row.picker)
        film_id = found.by_id.get(row.film) or found.by_title.get(row.film)
        matches.append(Match(named, film_id, next(iter(found.near.get(row.film, ())), None)))
    return matches


async def save(db: Connection, guild_id: int, channel_id: int, matches: Sequence[Match], now: datetime) -> Receipt:
    receipt = Receipt(
        guild_id=guild_id, channel_id=channel_id, unmatched=[each for each in matches if not each.film_id]
    )
    receipt.out_of = next((each.row.out_of for each in matches if each.row.score), None)
    await _add(db, receipt, [(each.row, each.film_id) for each in matches if each.film_id], now)
    return receipt


async def settle(db: Connection, receipt: Receipt, first: int, by_guess: bool, now: datetime) -> None:
    """Save the `first` unmatched rows as the films that they are nearest to, or as new films of this server's own."""
    if by_guess:
        settled = [(each, each.near) for each in receipt.unmatched[:first] if each.near]
    else:
        records = {each.row.film: FilmRecord(each.row.title, each.row.year) for each in receipt.unmatched[:first]}
        known = {
            (record.title, record.year): film_id
            for film_id, record in (await _club_films(db, receipt.guild_id, now)).items()
        }
        new = [record for record in records.values() if (record.title, record.year) not in known]
        known |= zip(((record.title, record.year) for record in new), await films.add_unlisted(db, new), strict=True)
        settled = [(each, known[each.row.title, each.row.year]) for each in receipt.unmatched[:first]]
    receipt.unmatched = [each for each in receipt.unmatched if each not in dict(settled)]
    await _add(db, receipt, [(each.row, film_id) for each, film_id in settled], now)


async def _club_films(db: Connection, guild_id: int, now: datetime) -> dict[int, FilmRecord]:
    queued = (entry.film_id for entry in await clubs.queue(db, guild_id, now))
    return await films.read(db, (await nights.chosen_films(db, guild_id)).union(queued))


async def _add(db: Connection, receipt: Receipt, rows: Sequence[tuple[SheetRow, int]], now: datetime) -> None:
    """A night that the club has on record within a day or so is not added again, so a sheet can be sent twice."""
    guild_id = receipt.guild_id
    await members.enrol(db, *{row.picker_id for row, _ in rows if row.picker_id})
    had: dict[int | None, list[datetime]] = {}
    for night in await nights.history(db, guild_id):
        had.setdefault(night.film_id, []).append(night.starts_at or night.closes_at)
    for row, film_id in rows:
        if (at := row.watched_at) is None:
            continue
        if any(abs(at - other).days <= 1 for other in had.setdefault(film_id, [])):
            receipt.repeated += 1
            continue
        had[film_id].append(at)
        is_ushers = row.picker == USHER.name
        night = await nights.create(
            db,
            None,
            guild_id=guild_id,
            channel_id=receipt.channel_id,
            stage="watched",
            closes_at=at,
            starts_at=at,
            film_id=film_id,
            decided_by="usher" if is_ushers else "import",
            picker_name=None if is_ushers else row.picker or None,
            score=row.score,
        )
        await nights.add_candidate(db, night.id, film_id, row.picker_id)
        receipt.night_ids.append(night.id)

    waiting = {entry.film_id for entry in await clubs.queue(db, guild_id, now)}
    watched, entries = await nights.chosen_films(db, guild_id), list[Queued]()
    for row, film_id in rows:
        if row.watched_at:
            continue
        if film_id in waiting or film_id in watched:
            receipt.repeated += 1
        elif len(waiting) >= MOST_QUEUED:
            receipt.flaws.append(f"{row.place}: the queue is full, at {MOST_QUEUED} films")
        else:
            waiting.add(film_id)
            added_at = receipt.queued[film_id] = (
                now + len(receipt.queued) * datetime.resolution
            )  # keeps the sheet's order
            entries.append(Queued(film_id, row.picker_id, row.picker or None, added_at, now))
    await clubs.enqueue(db, guild_id, entries)


async def undo(db: Connection, receipt: Receipt, now: datetime) -> None:
    if not (receipt.night_ids or receipt.queued):
        raise UsherError("There is nothing to undo: it was already undone.")
    await nights.remove(db, receipt.guild_id, receipt.night_ids)
    added = set(receipt.queued.values())
    own = [
        entry.film_id
        for entry in await clubs.queue(db, receipt.guild_id, now)
        if entry.added_at in added and entry.film_id in receipt.queued
    ]
    await clubs.dequeue(db, receipt.guild_id, own)
    receipt.night_ids, receipt.queued, receipt.unmatched = [], {}, []


async def export(
    store: Store, past: Sequence[PastNight], waiting: Sequence[Queued], names: Mapping[int, str], zone: ZoneInfo
) -> dict[str, bytes]:
    """By file name."""
    async with store.reading() as db:
        records = await films.read(
            db, {*(night.film.movie_id for night in past), *(entry.film_id for entry in waiting)}
        )

    def film(film_id: int) -> tuple[object, ...]:
        return records[film_id].title, records[film_id].year, imdb_code(records[film_id].imdb_id)

    def files() -> dict[str, bytes]:
        watched = [
            (
                *film(night.film.movie_id),
                night.at.astimezone(zone).date().isoformat(),
                night.picker and night.picker.name,
                night.mean and round(night.mean, 2),
                len(night.stars) or None,
            )
            for night in past
        ]
        queued = [(*film(entry.film_id), names.get(entry.member_id or 0) or entry.member_name) for entry in waiting]
        sheets = {
            "club-nights.csv": (("Film", "Year", "imdbID", "Date", "Picker", "Score (out of 5)", "Raters"), watched),
            "club-queue.csv": (("Film", "Year", "imdbID", "Nominated by"), queued),
        }
        return {name: spreadsheet_csv(header, rows) for name, (header, rows) in sheets.items() if rows}

    return await asyncio.to_thread(files)
