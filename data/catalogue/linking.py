"""Giving every film of a catalogue its lasting id in the store."""

import asyncio
import hashlib
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from data.catalogue.frames import frame_of, records_of
from data.catalogue.matching import contradict, match, match_surely
from data.guide.joining import IDS, KEY, with_guide_films
from data.store import catalogue_links, details
from data.store import films as stored_films
from data.store.database import Connection, Store, exclude_writers
from data.store.films import OUTSIDE_IDS, FilmRecord
from data.store.merging import merge
from data.store.statements import batches
from engine.catalogue.frames import cells

_LONGEST_PAUSE_SECONDS = 0.2


async def link(store: Store, films: pd.DataFrame) -> list[int]:
    """The store's id for each row of `films`, adding the films it lacks and merging those that prove to be one.

    Matching happens outside any transaction, and the writing in many short ones, so members are never kept waiting.
    Cut short, it leaves the store sound, and the next link goes on from there.
    """
    listed = await asyncio.to_thread(records_of, films)
    async with store.reading() as db:
        stored = await stored_films.live(db)
    claimants: dict[int, list[int]] = defaultdict(list)
    for film_id, place in (await asyncio.to_thread(match, stored, listed, films)).items():
        claimants[place].append(film_id)
    # A film that is stored once, just as it is listed, needs no writing.
    film_ids = {
        place: ids[0]
        for place, ids in claimants.items()
        if len(ids) == 1 and _brought_up_to_date(stored[ids[0]], listed[place]) == stored[ids[0]]
    }

    # Only confirmed films are sure to be committed in the order of their ids.
    newest_id = max((film_id for film_id, film in stored.items() if not film.added_by), default=0)
    await _write_in_batches(store, listed, claimants, film_ids, newest_id)
    return [film_ids[place] for place in range(len(listed))]


async def link_with_guide(store: Store, films: pd.DataFrame, guide: pd.DataFrame) -> tuple[pd.DataFrame, list[int]]:
    """`films` and then the guide's other films, and the store's id for each."""
    async with store.reading() as db:
        linked = await catalogue_links.read_guide_films(db)
        records = await stored_films.read(db, linked.values())
    known = frame_of({place: records[film_id] for place, film_id in enumerate(linked.values())})
    films = with_guide_films(films, guide.join(known[list(IDS)].set_axis(pd.Index(list(linked), dtype=object))))
    film_ids = await link(store, films)
    entries = zip(cells(films, KEY), film_ids, strict=True)
    async with store.writing(alone=True) as db:
        await catalogue_links.write_guide_films(
            db, {key: each for key, each in entries if key and linked.get(key) != each}
        )
    return films, film_ids


async def _write_in_batches(
    store: Store, listed: list[FilmRecord], claimants: dict[int, list[int]], film_ids: dict[int, int], newest_id: int
) -> None:
    """Complete `film_ids`. `claimants` are the stored films that match each place, among those up to `newest_id`."""
    newcomers: dict[int, FilmRecord] = {}
    for places in batches([place for place in range(len(listed)) if place not in film_ids]):
        async with store.writing(alone=True) as db:
            began = time.monotonic()
            # Another process may be linking too, or adding this year's films.
            newcomers |= await stored_films.confirmed_after(db, newest_id)
            newest_id = max([newest_id, *newcomers])
            for film_id, position in match_surely(newcomers, [listed[place] for place in places]).items():
                claimants[places[position]].append(film_id)
                del newcomers[film_id]
            film_ids |= await _write_batch(db, {place: listed[place] for place in places}, claimants)
            newest_id = max(newest_id, *(film_ids[place] for place in places))
        # Other processes only poll for SQLite's lock, so it has to stay free for a while.
        await asyncio.sleep(min(time.monotonic() - began, _LONGEST_PAUSE_SECONDS))


async def linked_once(store: Store, films: pd.DataFrame) -> list[int]:
    """The same as `link`, but at no cost for a model whose ids are remembered."""
    fingerprint = await asyncio.to_thread(_fingerprint, films)
    async with store.reading() as db:
        film_ids = await catalogue_links.read(db, fingerprint)
    if not film_ids:
        film_ids = await link(store, films)
        await remember(store, films, film_ids)
    return film_ids


async def remember(store: Store, films: pd.DataFrame, film_ids: Sequence[int]) -> None:
    fingerprint = await asyncio.to_thread(_fingerprint, films)
    async with store.writing(alone=True) as db:
        await catalogue_links.write(db, fingerprint, film_ids)


def _fingerprint(films: pd.DataFrame) -> str:
    numbers = films.reindex(columns=["year", *OUTSIDE_IDS]).astype("Int64").fillna(0).to_numpy(dtype="<i8")
    return hashlib.sha256("\n".join(films["title"].tolist()).encode() + numbers.tobytes()).hexdigest()


async def _write_batch(
    db: Connection, listed: dict[int, FilmRecord], claimants: Mapping[int, list[int]]
) -> dict[int, int]:
    """The id for each place. Its claimants are read afresh, as one may have been merged or deleted since matching."""
    claimed = [film_id for place in listed for film_id in claimants[place]]
    if claimed:
        await exclude_writers(db)  # a member may be changing or deleting their own film just as it is confirmed
    live = await stored_films.live(db, claimed)
    film_ids: dict[int, int] = {}
    updated: dict[int, FilmRecord] = {}
    for place, film in listed.items():
        if not (present := [film_id for film_id in claimants[place] if film_id in live]):
            continue
        kept, *twins = sorted(present, key=lambda film_id: (bool(live[film_id].added_by), film_id))
        film_ids[place], updated[kept] = kept, _brought_up_to_date(live[kept], film)
        for twin in twins:
            await merge(db, twin, kept)
    await stored_films.update(db, updated)
    misidentified = [kept for kept, film in updated.items() if live[kept].wikidata_id and not film.wikidata_id]
    await details.forget(db, misidentified)
    new = [place for place in listed if place not in film_ids]
    return film_ids | dict(zip(new, await stored_films.add(db, [listed[place] for place in new]), strict=True))


def _brought_up_to_date(stored: FilmRecord, listed: FilmRecord) -> FilmRecord:
    """The catalogue's record, plus the ids known before and a title that Wikidata corrected.

    What a member supplied is not passed on, nor what came from a Wikidata item that proves to be another film.
    """
    if stored.added_by or contradict(stored, listed):
        return listed
    if stored.wikidata_id:
        year, genres = listed.year or stored.year, listed.genres or stored.genres
        listed = replace(listed, title=stored.title, year=year, genres=genres)
    return replace(listed, **{name: getattr(listed, name) or getattr(stored, name) for name in OUTSIDE_IDS})
