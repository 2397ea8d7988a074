"""What /export hands over: ratings.csv and diary.csv for other services, and one JSON file of all that is held."""

import asyncio
import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter

from data.imports.formats.export import Preferences
from data.imports.formats.usher import DIARY_HEADER, FORMAT, RATINGS_HEADER, VERSION
from data.store import entries, feeds, films, lists, members, personal_data, viewings
from data.store.database import Store
from data.store.entries import UNDATED, Entry
from data.store.films import OUTSIDE_IDS, FilmRecord, imdb_code
from data.store.viewings import DiaryRow
from data.tables.records import spreadsheet_csv

# Discord takes files of up to 10 MiB, and so does /import.
_LARGEST_UNZIPPED = 9_000_000
_JSON = TypeAdapter(dict[str, Any])


@dataclass(frozen=True)
class MemberExport:
    ratings: int
    viewings: int
    files: dict[str, bytes]


async def export_member(store: Store, member_id: int) -> MemberExport:
    async with store.snapshot() as db:
        own = await entries.read_all(db, member_id)
        link = await feeds.read(db, member_id)
        preferences = Preferences(
            member_id,
            await members.trains(db, member_id),
            tuple(sorted(await members.shared_guilds(db, member_id))),
            link.username if link else None,
        )
        other = await personal_data.other_records(db, member_id)
        records = await films.read(db, own)
        diary, own_lists = await viewings.between(db, member_id), await lists.owned(db, member_id)
    ratings = sum(entry.stars is not None for entry in own.values())

    def files() -> dict[str, bytes]:
        document = {
            "format": FORMAT,
            "version": VERSION,
            "exported_at": datetime.now(UTC),
            "preferences": preferences,
            "films": [_film(records[film_id], entry) for film_id, entry in own.items()],
            "lists": [each.name for each in own_lists],
            "other_records": other,
        }
        contents = {"ratings.csv": ratings_csv(own, records)} if ratings else {}
        if diary:
            contents["diary.csv"] = _diary_csv(diary, records)
        contents["usher.json"] = _JSON.dump_json(document, indent=1)
        return dict(_packed(name, content) for name, content in contents.items())

    return MemberExport(ratings, len(diary), await asyncio.to_thread(files))


def _film(record: FilmRecord, entry: Entry) -> dict[str, object]:
    fields = {name: getattr(record, name) for name in ("title", "year", *OUTSIDE_IDS)} | vars(entry)
    return {name: value for name, value in fields.items() if value not in (None, ())}


def _packed(name: str, content: bytes) -> tuple[str, bytes]:
    if len(content) <= _LARGEST_UNZIPPED:
        return name, content
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return f"{name}.zip", packed.getvalue()


def _diary_csv(diary: list[DiaryRow], films: Mapping[int, FilmRecord]) -> bytes:
    rows = []
    for row in diary:
        film, rewatch = films[row.film_id], "Yes" if row.rewatch else "No"
        rows.append((film.title, film.year, row.stars, imdb_code(film.imdb_id), film.tmdb_id, str(row.day), rewatch))
    return spreadsheet_csv(DIARY_HEADER, rows)


def ratings_csv(entries: Mapping[int, Entry], films: Mapping[int, FilmRecord]) -> bytes:
    """The rated films, oldest rating first."""
    rated = sorted((entry.rated_at, film_id) for film_id, entry in entries.items() if entry.rated_at)
    rows = []
    for rated_at, film_id in rated:
        film, entry = films[film_id], entries[film_id]
        day = "" if entry.source == UNDATED else rated_at.date().isoformat()
        rows.append((film.title, film.year, entry.stars, imdb_code(film.imdb_id), film.tmdb_id, day))
    return spreadsheet_csv(RATINGS_HEADER, rows)
