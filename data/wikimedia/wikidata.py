"""Finding and reading films on Wikidata. Whatever goes wrong is an UnavailableError."""

import asyncio
import copy
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

from cachetools import TTLCache
from pydantic import BaseModel, ValidationError

from data.outages import ITEMS, SEARCHES
from data.store.details import Details
from data.store.films import imdb_code
from data.store.statements import batches
from data.wikimedia.api import Api
from data.wikimedia.items import CLASS, FILM_CLASSES, IMDB, KNOWN_LABELS, SERIES_CLASSES, TMDB, Item, item_numbers

PER_CALL = 50
_IDS_PER_SEARCH = 15  # a search may be 300 characters long
_LONGEST_WORDS = 100
_HOUR = 3600


class _Hit(BaseModel):
    title: str = ""
    description: str = ""


class _Hits(BaseModel):
    search: list[_Hit]


class _Search(BaseModel):
    query: _Hits


class _Entities(BaseModel):
    entities: dict[str, Any]


class Wikidata:
    def __init__(self, api: Api) -> None:
        self.api = api
        self._searches: TTLCache[str, list[int]] = TTLCache(2000, _HOUR)
        self._items: TTLCache[int, Item | None] = TTLCache(200, _HOUR)
        self._labels: TTLCache[str, str] = TTLCache(20_000, 24 * _HOUR)

    def in_background(self) -> Self:
        wikidata = copy.copy(self)
        wikidata.api = self.api.in_background()
        return wikidata

    async def with_outside_ids(self, imdb_ids: Iterable[int], tmdb_ids: Iterable[int] = ()) -> list[int]:
        """The items that carry any of these ids."""
        statements = [*(f"{IMDB}={imdb_code(each)}" for each in imdb_ids), *(f"{TMDB}={each}" for each in tmdb_ids)]
        found: list[int] = []
        for batch in batches(statements, _IDS_PER_SEARCH):
            found += await self._search(f"haswbstatement:{'|'.join(batch)}", PER_CALL)
        return found

    async def with_title(self, title: str, year: int | None, n: int) -> list[int]:
        """Films and series that may have this title, likeliest first. An item's description holds its year."""
        # Only words, in lower case: the search has operators of its own.
        words = " ".join(re.findall(r"\w+(?:['’.]\w+)*", title.lower()))[:_LONGEST_WORDS]
        if not words:
            return []
        classes = "|".join(f"{CLASS}={item}" for item in FILM_CLASSES | SERIES_CLASSES)
        return await self._search(f"{words} {year or ''}".strip() + f" haswbstatement:{classes}", n)

    async def with_label(self, title: str, n: int) -> list[int]:
        """Items whose name starts like this and that are described as films, whatever their class."""
        if (key := f"label {title.casefold()}") not in self._searches:
            params = {"search": title[:_LONGEST_WORDS], "language": "en", "limit": "20"}
            hits = (await self.api.wikidata(SEARCHES, _Hits, action="wbsearchentities", **params)).search
            films = (hit for hit in hits if re.search(r"\b(film|movie)\b", hit.description))
            self._searches[key] = item_numbers(hit.title for hit in films)
        return self._searches[key][:n]

    async def items(self, numbers: Iterable[int]) -> dict[int, Item]:
        """Those that exist and can be read. An item that was merged into another is found under its old number."""
        found = {number: self._items.get(number) for number in numbers}
        for batch in batches([number for number in found if number not in self._items], PER_CALL):
            read = await self._read([f"Q{number}" for number in batch], "labels|aliases|claims|sitelinks")
            for number in batch:
                found[number] = self._items[number] = read.get(f"Q{number}")
        return {number: item for number, item in found.items() if item}

    async def described(self, items: Sequence[Item]) -> list[Details]:
        """The items with the names of their genres and people."""
        mentioned = {each: self._labels.get(each) for item in items for each in item.mentioned()}
        unknown = [each for each, label in mentioned.items() if label is None and each not in KNOWN_LABELS]
        for batch in batches(unknown, PER_CALL):
            read = await self._read(batch, "labels")
            for each in batch:
                mentioned[each] = self._labels[each] = read[each].label if each in read else ""
        labels = {each: label for each, label in mentioned.items() if label}
        return [item.details(labels) for item in items]

    async def _search(self, query: str, n: int) -> list[int]:
        if (key := f"{n} {query}") not in self._searches:
            params = {"list": "search", "srsearch": query, "srlimit": str(n), "srprop": ""}
            reply = await self.api.wikidata(SEARCHES, _Search, action="query", **params)
            self._searches[key] = item_numbers(hit.title for hit in reply.query.search)
        return self._searches[key]

    async def _read(self, ids: Sequence[str], parts: str) -> dict[str, Item]:
        params = {"ids": "|".join(ids), "props": parts, "languages": "en|mul"}
        reply = await self.api.wikidata(ITEMS, _Entities, action="wbgetentities", **params)
        return await asyncio.to_thread(_readable, reply.entities)


def _readable(entities: Mapping[str, Any]) -> dict[str, Item]:
    items = {}
    for key, entity in entities.items():
        with suppress(ValidationError):
            if isinstance(entity, dict) and "missing" not in entity:
                items[key] = Item.read(entity)
    return items
