"""Saving what Wikidata says of a film, without ever storing one film twice."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from data.catalogue.frames import corrected_title
from data.catalogue.matching import contradict
from data.catalogue.service import FilmService
from data.store import details as stored_details
from data.store import films
from data.store.database import Connection
from data.store.details import Details
from data.store.films import FilmRecord
from data.store.merging import merge
from engine.titles.index import TitleIndex

WEEK = timedelta(days=7)
SEASON = timedelta(days=120)
_STILL_CHANGING = timedelta(days=365)


@dataclass(frozen=True)
class FetchedFilm:
    details: Details
    film_id: int | None = None
    """The stored film that Wikidata was asked about, if any."""
    complete: bool = True
    """False where genres, people or the article are still to be fetched."""


async def ingest(film_service: FilmService, fetched: Sequence[FetchedFilm]) -> list[int]:
    """Each fetched film's id in the store. When it returns, the film service has them all."""
    namesakes = await asyncio.to_thread(lambda: [_namesake(film_service.titles, each.details) for each in fetched])
    film_ids = []
    for fetched_film, namesake in zip(fetched, namesakes, strict=True):
        async with film_service.store.writing(alone=True) as db:
            film_ids.append(await _ingest_one(db, fetched_film, namesake))
    await film_service.refresh()
    return film_ids


def record_of(details: Details) -> FilmRecord:
    ids = {"imdb_id": details.imdb_id, "tmdb_id": details.tmdb_id, "wikidata_id": details.wikidata_id}
    return FilmRecord(details.title, details.year, details.genres, **ids)


def could_be(record: FilmRecord, details: Details) -> bool:
    return record.imdb_id in details.imdb_ids or not contradict(record, record_of(details))


def same_time(record: FilmRecord, details: Details) -> bool:
    """Sources date a film by its first festival or by its release, which are often a year apart."""
    return bool(record.year and details.year and abs(record.year - details.year) <= 1)


def _namesake(titles: TitleIndex, details: Details) -> int | None:
    return next(filter(None, (titles.resolve(name, details.year) for name in details.names[:2])), None)


async def _ingest_one(db: Connection, fetched_film: FetchedFilm, namesake: int | None) -> int:
    details = fetched_film.details
    asked = await films.live(db, [fetched_film.film_id] if fetched_film.film_id else [])
    same = await _same_films(db, details, namesake) | asked
    confirmed = {film_id: record for film_id, record in same.items() if not record.added_by}
    # A dataset's entry has its ratings behind it, so it is the one to keep.
    kept = min(confirmed, key=lambda each: (not confirmed[each].movielens_id, each not in asked, each), default=None)
    if kept is None:
        [kept] = await films.add(db, [record_of(details)])
    else:
        await films.update(db, {kept: _corrected(confirmed[kept], details)})
    for film_id, record in same.items():
        is_another_entry = record.movielens_id or (kept in confirmed and contradict(record, confirmed[kept]))
        if film_id != kept and (record.added_by or not is_another_entry):
            await merge(db, film_id, kept)
    due_at = datetime.now(UTC) + (_refresh_interval(details) if fetched_film.complete else timedelta())
    await stored_details.write(db, kept, details, due_at, discovered=kept not in asked)
    return kept


async def _same_films(db: Connection, details: Details, namesake: int | None) -> dict[int, FilmRecord]:
    """The stored films that are this one: by an id, else by title and year. Members' own come too."""
    tmdb_ids = [details.tmdb_id] if details.tmdb_id else []
    by_id = await films.with_outside_ids(
        db, wikidata_id=[details.wikidata_id], imdb_id=details.imdb_ids, tmdb_id=tmdb_ids
    )
    same = {film_id: record for film_id, record in by_id.items() if could_be(record, details)}
    if namesake and all(record.added_by for record in same.values()):
        named = (await films.live(db, [namesake])).get(namesake)
        if named and not named.wikidata_id and could_be(named, details) and same_time(named, details):
            same[namesake] = named
    if details.year:
        own = await films.own_named(db, details.title, details.year)
        same |= {film_id: record for film_id, record in own.items() if could_be(record, details)}
    return same


def _corrected(record: FilmRecord, details: Details) -> FilmRecord:
    return replace(
        record,
        title=corrected_title(record.title, details),
        # A dataset's year stands, but an announced film's moves with its release.
        year=(record.year or details.year) if record.movielens_id else (details.year or record.year),
        genres=record.genres or details.genres,
        imdb_id=record.imdb_id or details.imdb_id,
        tmdb_id=record.tmdb_id or details.tmdb_id,
        wikidata_id=details.wikidata_id,
    )


def _refresh_interval(details: Details) -> timedelta:
    """New and coming films change by the week."""
    is_new = details.released is None or details.released > (datetime.now(UTC) - _STILL_CHANGING).date()
    return WEEK if is_new else SEASON
