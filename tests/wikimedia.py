"""A local stand-in for Wikidata, its query service and Wikipedia, and for MovieLens's file server."""

import asyncio
import re
import zlib
from collections import deque
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer

from data.wikimedia.api import Addresses, Api
from data.wikimedia.wikidata import Wikidata

FILM, SERIES, PROJECT, PORNOGRAPHIC = "Q11424", "Q5398426", "Q18011172", "Q185529"
CONTACT = "operator@example.org"


def statement(value, rank="normal"):
    return {"mainsnak": {"snaktype": "value", "datavalue": {"value": value}}, "rank": rank}


class Wikimedia:
    def __init__(self):
        self.entities, self.pages, self.files = {}, {}, {}
        self.requests = []
        self.faults = deque()
        """Answers for the next requests, in place of the right ones: a response, seconds to stall, or None."""
        self.url = None

    def add(self, title, released, *, imdb=None, kind=FILM, genres=(), editions=40, plot="", **more):
        """Add a film, or replace the one with the same title and IMDb id. Returns its item's number."""
        item = self._id(f"{title} {imdb}")
        article = f"{title} ({item} film)"
        precision = {4: 9, 7: 10, 10: 11}.get(len(released))
        time = {"time": f"+{(released + '-00-00')[:10]}T00:00:00Z", "precision": precision}
        claims = {
            "P31": [{"id": kind}],
            "P577": [time] if released else [],
            "P345": [f"tt{imdb:07}"] if imdb else [],
            "P136": [{"id": self._named(genre)} for genre in genres],
            "P57": [{"id": self._named(name)} for name in more.get("directors", ())],
            "P161": [{"id": self._named(name)} for name in more.get("cast", ())],
            "P2047": [{"amount": f"+{more.get('minutes', 100)}", "unit": "http://www.wikidata.org/entity/Q7727"}],
        }
        self.entities[item] = {
            "id": item,
            "labels": {"mul": {"value": title}},
            "aliases": {"en": [{"value": alias} for alias in more.get("aliases", ())]},
            "descriptions": {"en": {"value": f"{released[:4]} film"}},
            "claims": {name: [statement(value) for value in values] for name, values in claims.items()},
            "sitelinks": {"enwiki": {"title": article}} | {f"x{n}wiki": {"title": title} for n in range(editions - 1)},
        }
        poster = {"source": f"https://upload.wikimedia.org/wikipedia/en/{item}.jpg"}
        self.pages[article] = {"title": article, "extract": plot, "thumbnail": poster}
        return int(item[1:])

    def client(self, contact=CONTACT):
        return Wikidata(Api(Addresses(f"{self.url}/wikidata", f"{self.url}/wikipedia", f"{self.url}/sparql"), contact))

    def go_online(self, monkeypatch):
        """Every address leads here before USHER_OFFLINE is lifted."""
        for service in ("wikidata", "wikipedia", "sparql"):
            monkeypatch.setenv(f"USHER_{service.upper()}_URL", f"{self.url}/{service}")
        monkeypatch.setenv("USHER_MOVIELENS_URL", f"{self.url}/files/ml-full.zip")
        monkeypatch.setenv("USHER_CONTACT", CONTACT)
        monkeypatch.delenv("USHER_OFFLINE")

    def _id(self, name):
        return f"Q{10**9 + zlib.crc32(name.encode())}"

    def _named(self, label):
        item = PORNOGRAPHIC if label == "pornographic film" else self._id(label)
        self.entities[item] = {"id": item, "labels": {"en": {"value": label}}}
        return item

    async def answer(self, request):
        self.requests.append(request)
        fault = self.faults.popleft() if self.faults else None
        if isinstance(fault, web.StreamResponse):
            return fault
        await asyncio.sleep(fault or 0)
        if request.path.startswith("/files/"):
            body = self.files.get(request.path.removeprefix("/files/"))
            return web.Response(body=body, status=200 if body else 404)
        return web.json_response(getattr(self, f"_{request.path[1:]}")(request.query))

    def _wikidata(self, query):
        if query["action"] == "wbgetentities":
            ids = query["ids"].split("|")
            assert len(ids) <= 50
            return {"entities": {item: self.entities.get(item, {"id": item, "missing": ""}) for item in ids}}
        if query["action"] == "wbsearchentities":
            hits = (e for e in self._films() if _texts(e)[0].startswith(query["search"].lower()))
            return {"search": [{"title": e["id"], "description": e["descriptions"]["en"]["value"]} for e in hits]}
        assert len(query["srsearch"]) <= 300
        words, _, wanted = query["srsearch"].partition("haswbstatement:")
        hits = [
            {"title": entity["id"]}
            for entity in self._films()
            if _statements(entity) & set(wanted.split("|")) and _words(words) <= _words(" ".join(_texts(entity)))
        ]
        return {"query": {"search": hits[: int(query["srlimit"])]}}

    def _wikipedia(self, query):
        titles = query["titles"].split("|")
        assert len(titles) <= 20
        return {"query": {"pages": [self.pages.get(title, {"title": title, "missing": True}) for title in titles]}}

    def _sparql(self, query):
        year, least = re.search(r'>= "(\d{4})', query["query"])[1], int(re.search(r"links >= (\d+)", query["query"])[1])
        rows = [
            {"item": {"value": f"http://www.wikidata.org/entity/{entity['id']}"}}
            for entity in self._films()
            if f"P577={year}" in _statements(entity) and f"P31={FILM}" in _statements(entity)
            if len(entity["sitelinks"]) >= least
        ]
        return {"results": {"bindings": rows}}

    def _films(self):
        return [entity for entity in self.entities.values() if "descriptions" in entity]


def _words(text):
    return set(re.findall(r"\w+", text))


def _texts(entity):
    named = [*entity["labels"].values(), *entity["aliases"].get("en", ()), entity["descriptions"]["en"]]
    return [text["value"].lower() for text in named]


def _statements(entity):
    found = set()
    for name, claims in entity["claims"].items():
        for value in (claim["mainsnak"].get("datavalue", {}).get("value") for claim in claims):
            found.add(f"{name}={value.get('id') or value.get('time', '')[1:5] if isinstance(value, dict) else value}")
    return found


@asynccontextmanager
async def serving():
    wikimedia = Wikimedia()
    app = web.Application()
    app.router.add_get("/{path:.*}", wikimedia.answer)
    async with TestServer(app) as server:
        wikimedia.url = str(server.make_url("")).rstrip("/")
        yield wikimedia
