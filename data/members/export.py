"""What /export hands over: ratings.csv and diary.csv for other services, and one JSON file of all that is held."""

import asyncio
import io
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any

from pydantic import TypeAdapter

from data.imports.formats.export import Preferences
from data.imports.formats.usher import DIARY_HEADER, FORMAT, RATINGS_HEADER, VERSION
from data.store import feeds, histories, lists, members, personal_data
from data.store.database import Store
from data.store.entries import UNDATED
from data.store.films import imdb_code
from data.store.histories import FilmHistory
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
        own = await histories.read(db, member_id)
        link = await feeds.read(db, member_id)
        preferences = Preferences(
            member_id,
            await members.trains(db, member_id),
            tuple(sorted(await members.shared_guilds(db, member_id))),
            link.username if link else None,
        )
        other = await personal_data.other_records(db, member_id)
        own_lists = await lists.owned(db, member_id)
    ratings, viewings = sum("stars" in film for film in own), sum(len(film.get("viewings", ())) for film in own)

    def files() -> dict[str, bytes]:
        document = {
            "format": FORMAT,
            "version": VERSION,
            "exported_at": datetime.now(UTC),
            "preferences": preferences,
            "films": own,
            "lists": [each.name for each in own_lists],
            "other_records": other,
        }
        contents = {"ratings.csv": _ratings_csv(own)} if ratings else {}
        if viewings:
            contents["diary.csv"] = _diary_csv(own)
        contents["usher.json"] = _JSON.dump_json(document, indent=1)
        return dict(_packed(name, content) for name, content in contents.items())

    return MemberExport(ratings, viewings, await asyncio.to_thread(files))


def _packed(name: str, content: bytes) -> tuple[str, bytes]:
    if len(content) <= _LARGEST_UNZIPPED:
        return name, content
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return f"{name}.zip", packed.getvalue()


def _diary_csv(films: list[FilmHistory]) -> bytes:
    """Oldest first. Every viewing of a film after its first counts as a rewatch."""
    rows = [
        (*_cells(film, viewing["stars"], viewing["day"].isoformat()), "Yes" if number or viewing["rewatch"] else "No")
        for film in films
        for number, viewing in enumerate(film.get("viewings", ()))
    ]
    return spreadsheet_csv(DIARY_HEADER, sorted(rows, key=itemgetter(DIARY_HEADER.index("WatchedDate"))))


def _ratings_csv(films: list[FilmHistory]) -> bytes:
    """Oldest rating first."""
    rows = (
        _cells(film, film["stars"], "" if film.get("source") == UNDATED else film["rated_at"].date().isoformat())
        for film in sorted((film for film in films if "rated_at" in film), key=itemgetter("rated_at"))
    )
    return spreadsheet_csv(RATINGS_HEADER, rows)


def _cells(film: FilmHistory, stars: float | None, day: str) -> tuple[object, ...]:
    return film["title"], film.get("year"), stars, imdb_code(film.get("imdb_id")), film.get("tmdb_id"), day
