"""What /export hands over: ratings.csv for other services, and one JSON file of everything held about the member."""

import asyncio
import io
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from pydantic_core import to_json

from data.exports.export import Preferences
from data.exports.usher import FORMAT, VERSION
from data.ratings_csv import ratings_csv
from data.store import entries, feeds, films, holdings, members
from data.store.database import Store
from data.store.entries import Entry
from data.store.films import OUTSIDE_IDS, FilmRecord
from data.store.schema import core

# Discord takes files of up to 10 MiB, and so does /import.
_LARGEST_UNZIPPED = 9_000_000


@dataclass(frozen=True)
class MemberExport:
    ratings: int
    files: dict[str, bytes]


async def export_member(store: Store, member_id: int) -> MemberExport:
    async with store.snapshot() as db:
        own = await entries.read(db, member_id)
        link = await feeds.read(db, member_id)
        preferences = Preferences(
            member_id,
            await members.trains(db, member_id),
            tuple(sorted(await members.shared_guilds(db, member_id))),
            link.username if link else None,
        )
        other = await holdings.rows(db, member_id, without=(core.entries, core.shares))
        mentioned = {row[name] for table, rows in other.items() for name in _film_columns(table) for row in rows}
        records = await films.read(db, (own.keys() | mentioned) - {None})

    def files() -> dict[str, bytes]:
        document = {
            "format": FORMAT,
            "version": VERSION,
            "exported_at": datetime.now(UTC),
            "preferences": preferences,
            "films": [_film(records[film_id], entry) for film_id, entry in own.items()],
            "other_records": {table.name: _with_titles(table, rows, records) for table, rows in other.items()},
        }
        return dict((_packed("ratings.csv", ratings_csv(own, records)), _packed("usher.json", _as_json(document))))

    return MemberExport(sum(entry.stars is not None for entry in own.values()), await asyncio.to_thread(files))


def _film(record: FilmRecord, entry: Entry) -> dict[str, object]:
    fields = {name: getattr(record, name) for name in ("title", "year", *OUTSIDE_IDS)} | vars(entry)
    return {name: value for name, value in fields.items() if value is not None}


def _film_columns(table: sa.Table) -> list[str]:
    return [column.name for column in table.columns if column.references(core.films.c.id)]


def _with_titles(table: sa.Table, rows: list[dict[str, Any]], records: dict[int, FilmRecord]) -> list[dict[str, Any]]:
    """The store's film ids mean nothing outside it."""
    columns = _film_columns(table)
    return [row | {name: records[row[name]].title for name in columns if row[name] in records} for row in rows]


def _as_json(document: dict[str, Any]) -> bytes:
    return to_json(document, indent=1, bytes_mode="base64")


def _packed(name: str, content: bytes) -> tuple[str, bytes]:
    if len(content) <= _LARGEST_UNZIPPED:
        return name, content
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return f"{name}.zip", packed.getvalue()
