"""The store's id for each film of a model, remembered so that a start need not match them again."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import numpy as np
import sqlalchemy as sa

from data.store.database import Connection
from data.store.schema import catalogue_links as links
from data.store.schema import guide_films
from data.store.statements import batches, upsert

_ID_TYPE = "<i8"
_LINKS_KEPT = 4


async def read(db: Connection, fingerprint: str) -> list[int]:
    """Empty for a catalogue that is not remembered."""
    packed = await db.scalar(sa.select(links.c.film_ids).where(links.c.fingerprint == fingerprint))
    film_ids: list[int] = np.frombuffer(packed or b"", dtype=_ID_TYPE).tolist()
    return film_ids


async def write(db: Connection, fingerprint: str, film_ids: Sequence[int]) -> None:
    """Those of the last few models stay, as a bot may still be serving one."""
    packed = np.array(film_ids, dtype=_ID_TYPE).tobytes()
    await upsert(db, links, [{"fingerprint": fingerprint, "film_ids": packed, "linked_at": datetime.now(UTC)}])
    latest = sa.select(links.c.fingerprint).order_by(links.c.linked_at.desc()).limit(_LINKS_KEPT)
    await db.execute(sa.delete(links).where(links.c.fingerprint.not_in(latest)))


async def read_guide_films(db: Connection) -> dict[str, int]:
    """For each entry of the film guide that was ever linked, its film."""
    return dict((await db.execute(sa.select(guide_films.c.entry, guide_films.c.film_id))).all())


async def write_guide_films(db: Connection, film_ids: Mapping[str, int]) -> None:
    for batch in batches(list(film_ids)):
        await upsert(db, guide_films, [{"entry": entry, "film_id": film_ids[entry]} for entry in batch])
