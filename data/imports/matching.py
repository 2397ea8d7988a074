"""Which film of the catalogue a file means: by id first, then by title and year. They must not disagree."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rapidfuzz.fuzz import WRatio
from rapidfuzz.utils import default_process

from data.catalogue.matching import contradict
from data.catalogue.service import FilmService
from data.imports.history import NamedFilm
from data.store import films as stored_films
from data.store.database import Connection
from data.store.films import FilmRecord, imdb_code
from data.store.statements import batches
from engine.titles.index import TitleIndex
from engine.titles.movielens import display_title

Progress = Callable[[float], None]

# Surest first.
_IDS = ("imdb_id", "wikidata_id", "tmdb_id", "movielens_id")
# Looking for near misses is the slowest step, and nobody would go through more of them.
_MAX_SEARCHES = 1000
# Sources date a film by its first festival or by its release.
_MAX_YEARS_OFF = 2
_ALIKE = 88


@dataclass(frozen=True)
class Matches:
    by_id: dict[NamedFilm, int]
    by_title: dict[NamedFilm, int]
    near: dict[NamedFilm, list[int]]
    """For a film without a match, those that it might be."""
    contradicted: set[NamedFilm]
    """Those whose id names one film, and whose title and year another."""
    series: set[NamedFilm]
    """Those that match no film, and have the title and year of a known series."""


def record_of(film: NamedFilm) -> FilmRecord:
    """A film that only has an id goes by it until the catalogue learns its title."""
    title = film.title or imdb_code(film.imdb_id) or f"Film {film.tmdb_id or film.movielens_id or film.wikidata_id}"
    return FilmRecord(title, film.year, (), film.movielens_id, film.imdb_id, film.tmdb_id, film.wikidata_id)


async def match(film_service: FilmService, films: Sequence[NamedFilm], progress: Progress) -> Matches:
    by_id: dict[NamedFilm, int] = {}
    async with film_service.store.reading() as db:
        for id_name in _IDS:
            by_id |= await _by_id(db, id_name, [film for film in films if getattr(film, id_name) and film not in by_id])
        records = await stored_films.read(db, set(by_id.values()))
    disputed = await asyncio.to_thread(_disputed, film_service.titles, by_id, records)

    titled = [film for film in films if film.title and film not in by_id]
    by_title = await _by_title(film_service, titled, progress)

    titles, unmatched = film_service.titles, [film for film in titled if film not in by_title]
    series = await asyncio.to_thread(lambda: {film for film in unmatched if titles.is_series(film.title, film.year)})
    near = await asyncio.to_thread(
        lambda: {film: titles.near(film.title, film.year) for film in unmatched[:_MAX_SEARCHES]}
    )
    agreed = {film: film_id for film, film_id in by_id.items() if film not in disputed}
    return Matches(agreed, by_title, await _uncontradicted(film_service, near) | disputed, set(disputed), series)


def _disputed(
    titles: TitleIndex, by_id: dict[NamedFilm, int], records: dict[int, FilmRecord]
) -> dict[NamedFilm, list[int]]:
    """The films whose id neither title nor year bears out, each with the film of its title, if any, and of its id."""
    disputed = {}
    for film, film_id in by_id.items():
        record = records[film_id]
        years_off = abs(film.year - record.year) if film.year and record.year else None
        if not film.title or (years_off == 0 and _same_title(film, record)):
            continue
        names = [title for title in (film.title, film.original_title) if title]
        named = [found for name in names if (found := titles.resolve(name, film.year))]
        if film_id in named or (not named and titles.resolve(film.title, record.year) == film_id):
            continue
        is_alike = any(WRatio(name, record.title, processor=default_process) >= _ALIKE for name in names)
        if years_off is None:
            # A title may be in any language. But TMDB gives a series the same numbers as films, and IMDb does not.
            is_wrong = not is_alike and (bool(named) or not (film.imdb_id or film.wikidata_id))
        else:
            is_wrong = years_off > _MAX_YEARS_OFF and (bool(named) or not is_alike)
        if is_wrong:
            disputed[film] = list(dict.fromkeys([*named, film_id]))
    return disputed


async def _by_title(film_service: FilmService, films: list[NamedFilm], progress: Progress) -> dict[NamedFilm, int]:
    found: dict[NamedFilm, int] = {}
    searched = 0
    for batch in batches(films):
        guesses = await asyncio.to_thread(_resolved, film_service.titles, batch)
        found |= {film: ids[0] for film, ids in (await _uncontradicted(film_service, guesses)).items()}
        searched += len(batch)
        progress(searched / len(films))
    return found


async def _by_id(db: Connection, id_name: str, films: list[NamedFilm]) -> dict[NamedFilm, int]:
    found: dict[NamedFilm, int] = {}
    for batch in batches(films):
        wanted = {id_name: [getattr(film, id_name) for film in batch]}
        holders: dict[int, dict[int, FilmRecord]] = defaultdict(dict)
        for film_id, record in (await stored_films.with_outside_ids(db, **wanted)).items():
            if not record.added_by:
                holders[getattr(record, id_name)][film_id] = record
        for film in batch:
            candidates = holders[getattr(film, id_name)]
            fitting = [film_id for film_id, record in candidates.items() if _fits(film, record, id_name)]
            # Datasets list a few films twice. Then the title decides, and after that the older entry.
            if fitting:
                found[film] = min(fitting, key=lambda film_id: (not _same_title(film, candidates[film_id]), film_id))
    return found


def _fits(film: NamedFilm, record: FilmRecord, id_name: str) -> bool:
    if contradict(record_of(film), record):
        return False
    # MovieLens renumbers films between releases, so its id only counts beside the title or the year.
    return id_name != "movielens_id" or not film.title or film.year == record.year or _same_title(film, record)


def _same_title(film: NamedFilm, record: FilmRecord) -> bool:
    return display_title(film.title).casefold() == record.title.casefold()


def _resolved(titles: TitleIndex, films: Sequence[NamedFilm]) -> dict[NamedFilm, list[int]]:
    """A title may have been translated into another film's, so the original one goes first."""
    guesses = {
        film: [titles.resolve(title, film.year) for title in (film.original_title, film.title) if title]
        for film in films
    }
    return {film: [film_id for film_id in ids if film_id is not None] for film, ids in guesses.items()}


async def _uncontradicted(film_service: FilmService, guesses: dict[NamedFilm, list[int]]) -> dict[NamedFilm, list[int]]:
    """Without the namesakes whose ids prove them to be other films, and without films that have no guess left."""
    with_ids = {film_id for film, ids in guesses.items() if film.imdb_id or film.tmdb_id for film_id in ids}
    async with film_service.store.reading() as db:
        records = await stored_films.read(db, with_ids)
    kept = {
        film: [film_id for film_id in ids if not (film_id in records and contradict(record_of(film), records[film_id]))]
        for film, ids in guesses.items()
    }
    return {film: ids for film, ids in kept.items() if ids}
