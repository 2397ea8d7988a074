"""Giving every film of a catalogue its lasting id in the store."""

import asyncio
import hashlib
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import sqlalchemy as sa

from data.catalogue.frames import records_of
from data.catalogue.matching import match
from data.store import films as stored_films
from data.store.database import Connection, Store
from data.store.films import OUTSIDE_IDS, FilmRecord
from data.store.merging import merge
from data.store.schema.core import catalogue_links

_ID_TYPE = "<i8"


@dataclass(frozen=True)
class _Plan:
    film_ids: list[int | None]
    """By catalogue position; None where the film is new."""
    new: list[FilmRecord]
    updated: dict[int, FilmRecord]
    merges: list[tuple[int, int]]


async def link(store: Store, films: pd.DataFrame) -> list[int]:
    """The store's id for each row of `films`, adding the films it lacks and merging those that prove to be one."""
    fingerprint = await asyncio.to_thread(_fingerprint, films)
    async with store.reading() as db:
        if known := await _known_links(db, fingerprint):
            return known
    listed = await asyncio.to_thread(records_of, films)
    while True:
        # Matching a large catalogue takes seconds, so it happens before the transaction that keeps members waiting.
        async with store.reading() as db:
            version = await stored_films.confirmed_version(db)
            stored = await stored_films.where(db)
        plan = await asyncio.to_thread(_plan, stored, listed, films)
        async with store.writing(alone=True) as db:
            if known := await _known_links(db, fingerprint):
                return known
            if await stored_films.still_as_read(db, version, [*plan.updated, *(old for old, _ in plan.merges)]):
                return await _carry_out(db, plan, fingerprint)


def _fingerprint(films: pd.DataFrame) -> str:
    numbers = films.reindex(columns=["year", *OUTSIDE_IDS]).astype("Int64").fillna(0).to_numpy(dtype=_ID_TYPE)
    return hashlib.sha256("\n".join(films["title"].tolist()).encode() + numbers.tobytes()).hexdigest()


async def _known_links(db: Connection, fingerprint: str) -> list[int]:
    ids = await db.scalar(sa.select(catalogue_links.c.film_ids).where(catalogue_links.c.fingerprint == fingerprint))
    known: list[int] = np.frombuffer(ids or b"", dtype=_ID_TYPE).tolist()
    return known


def _plan(stored: dict[int, FilmRecord], listed: list[FilmRecord], films: pd.DataFrame) -> _Plan:
    claimants: dict[int, list[int]] = defaultdict(list)
    for film_id, place in match(stored, listed, films).items():
        claimants[place].append(film_id)
    plan = _Plan([], [], {}, [])
    for place, film in enumerate(listed):
        if place not in claimants:
            plan.film_ids.append(None)
            plan.new.append(film)
            continue
        kept, *twins = sorted(claimants[place], key=lambda film_id: (bool(stored[film_id].added_by), film_id))
        plan.film_ids.append(kept)
        plan.merges.extend((twin, kept) for twin in twins)
        if (record := _brought_up_to_date(stored[kept], film)) != stored[kept]:
            plan.updated[kept] = record
    return plan


def _brought_up_to_date(stored: FilmRecord, listed: FilmRecord) -> FilmRecord:
    """The catalogue's record, plus the ids that an earlier catalogue knew. What a member supplied is not passed on."""
    if stored.added_by:
        return listed
    return replace(listed, **{name: getattr(listed, name) or getattr(stored, name) for name in OUTSIDE_IDS})


async def _carry_out(db: Connection, plan: _Plan, fingerprint: str) -> list[int]:
    await stored_films.update(db, plan.updated)
    for old_id, new_id in plan.merges:
        await merge(db, old_id, new_id)
    new_ids = iter(await stored_films.add(db, plan.new))
    film_ids = [film_id or next(new_ids) for film_id in plan.film_ids]
    await db.execute(sa.delete(catalogue_links))
    packed = np.array(film_ids, dtype=_ID_TYPE).tobytes()
    await db.execute(sa.insert(catalogue_links).values(fingerprint=fingerprint, film_ids=packed))
    return film_ids
