"""Which Wikidata item each stored film is."""

import asyncio
from collections.abc import Collection, Mapping

import pandas as pd

from data.catalogue.ingest import could_be, same_time
from data.store.films import FilmRecord
from data.wikimedia.items import Item
from data.wikimedia.wikidata import Wikidata
from engine.titles.index import TitleIndex

_HITS_WITH_YEAR = 4
_HITS_WITHOUT_YEAR = 7


def needs_title_search(record: FilmRecord) -> bool:
    """Such a film costs a request of its own, where fifteen with ids share one."""
    return not (record.wikidata_id or record.imdb_id or record.tmdb_id)


async def identify(wikidata: Wikidata, records: Mapping[int, FilmRecord]) -> dict[int, Item]:
    """The item of each film that surely has one."""
    known = await wikidata.items(filter(None, (record.wikidata_id for record in records.values())))
    found = {film_id: known[record.wikidata_id] for film_id, record in records.items() if record.wikidata_id in known}
    found |= await _by_outside_id(wikidata, {key: record for key, record in records.items() if key not in found})
    # Descriptions carry the year of the first showing, so a film that a dataset dates otherwise needs a second search.
    searched = {film_id: record for film_id, record in records.items() if needs_title_search(record) or record.added_by}
    for with_year in (True, False):
        rest = {
            film_id: record
            for film_id, record in searched.items()
            if film_id not in found and (record.year or not with_year)
        }
        found |= await _by_title(wikidata, rest, with_year)
    return found


async def _by_outside_id(wikidata: Wikidata, records: Mapping[int, FilmRecord]) -> dict[int, Item]:
    imdb_ids = [record.imdb_id for record in records.values() if record.imdb_id]
    tmdb_ids = [record.tmdb_id for record in records.values() if record.tmdb_id and not record.imdb_id]
    items = await wikidata.items(await wikidata.with_outside_ids(imdb_ids, tmdb_ids))
    by_id: dict[tuple[str, int | None], Item] = {}
    # Where two items claim one id, the better known comes last and wins.
    for item in sorted(items.values(), key=lambda item: len(item.sitelinks)):
        details = item.details({})
        by_id |= {("imdb", imdb_id): item for imdb_id in details.imdb_ids}
        if details.tmdb_id:
            by_id["tmdb", details.tmdb_id] = item
    found = {}
    for film_id, record in records.items():
        key = ("imdb", record.imdb_id) if record.imdb_id else ("tmdb", record.tmdb_id)
        if key in by_id:
            found[film_id] = by_id[key]
    return found


async def _by_title(wikidata: Wikidata, records: Mapping[int, FilmRecord], with_year: bool) -> dict[int, Item]:
    limit = _HITS_WITH_YEAR if with_year else _HITS_WITHOUT_YEAR
    hits = {
        film_id: await wikidata.with_title(record.title, record.year if with_year else None, limit)
        for film_id, record in records.items()
    }
    items = await wikidata.items(number for numbers in hits.values() for number in numbers)
    found = {}
    for film_id, numbers in hits.items():
        candidates = [items[number] for number in numbers if number in items]
        if item := await asyncio.to_thread(_sure_match, records[film_id], candidates):
            found[film_id] = item
    return found


def _sure_match(record: FilmRecord, candidates: Collection[Item]) -> Item | None:
    """By the rules that match an import's titles. With no year to go by, there must be just one candidate."""
    described = [(item, item.details({})) for item in candidates]
    possible = [
        (item, details)
        for item, details in described
        if details.title and could_be(record, details) and (same_time(record, details) or not record.year)
    ]
    if not possible or (not record.year and len(possible) > 1):
        return None
    rows = [
        (position, details.title, list(details.other_titles), details.year, details.editions)
        for position, (_, details) in enumerate(possible)
    ]
    index = TitleIndex(pd.DataFrame(rows, columns=["movie_id", "title", "other_titles", "year", "votes"]))
    position = index.resolve(record.title, record.year)
    return None if position is None else possible[position][0]
