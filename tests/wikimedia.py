"""A local stand-in for Wikidata and Wikipedia, and for MovieLens's file server.

It keeps to MediaWiki's limits, paging and reply shapes, and fails a request with a parameter that MediaWiki lacks.
"""

import asyncio
import re
import time
import zlib
from collections import deque
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer

from data.wikimedia.api import Addresses, Api
from data.wikimedia.wikidata import Wikidata

FILM, SERIES, PROJECT, PORNOGRAPHIC = "Q11424", "Q5398426", "Q18011172", "Q185529"
CONTACT = "operator@example.org"
_PARAMETERS = {
    "wbgetentities": {"ids", "props", "languages"},
    "wbsearchentities": {"search", "language", "limit"},
    "search": {"list", "srsearch", "srlimit", "srprop"},
    "categorymembers": {"generator", "gcmtitle", "gcmtype", "gcmnamespace", "gcmlimit", "gcmcontinue", "continue"},
    "pageprops": {"prop", "ppprop"},
    "extracts": {"prop", "titles", "exintro", "explaintext", "exlimit"},
    "pageimages": {"piprop", "pithumbsize", "pilicense"},
}


def statement(value, rank="normal"):
    return {"mainsnak": {"snaktype": "value", "datavalue": {"value": value}}, "rank": rank}


class Wikimedia:
    def __init__(self):
        self.entities, self.pages, self.files = {}, {}, {}
        self.requests, self.arrivals = [], []
        self.faults = deque()
        """Answers for the next requests, in place of the right ones: a response, seconds to stall, or None."""
        self.url = None
        self.categories = {}
        """Each category's articles, in its order: an item's id, or None for a page outside the main namespace."""
        self.page_size = 500
        self.query_service_lag = 600
        """Seconds, as on many days. Wikidata adds a sixtieth of it to its own lag."""
        self.requires_contact = True
        self.counts_languages = True

    def add(self, title, released, *, imdb=None, kind=FILM, genres=(), editions=40, plot="", **more):
        """Add a film, or replace the one with the same title and IMDb id. Returns its item's number."""
        item = more.get("item") or self._id(f"{title} {imdb}")
        article = more.get("article", f"{title} ({item} film)")
        for members in self.categories.values():
            members[:] = [member for member in members if member != item]
        if kind != SERIES:
            self.categories.setdefault(f"Category:{released[:4]} films", []).append(item)
        precision = {4: 9, 7: 10, 10: 11}.get(len(released))
        date = {"time": f"+{(released + '-00-00')[:10]}T00:00:00Z", "precision": precision}
        claims = {
            "P31": [{"id": kind}],
            "P577": [date] if released else [],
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

    def client(self, contact=CONTACT, **options):
        return Wikidata(Api(Addresses(f"{self.url}/wikidata", f"{self.url}/wikipedia"), contact, **options))

    def go_online(self, monkeypatch):
        """Every address leads here before USHER_OFFLINE is lifted."""
        for service in ("wikidata", "wikipedia"):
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
        self.arrivals.append(time.monotonic())
        fault = self.faults.popleft() if self.faults else None
        if isinstance(fault, web.StreamResponse):
            return fault
        await asyncio.sleep(fault or 0)
        if request.path.startswith("/files/"):
            body = self.files.get(request.path.removeprefix("/files/"))
            return web.Response(body=body, status=200 if body else 404)
        if self.requires_contact and not re.search(r"\(.*(\w@\w+\.\w|https?://).*\)", request.headers["User-Agent"]):
            return web.Response(status=403, text="Please set a user-agent and respect our robot policy")
        if request.query.get("format") != "json":
            return web.Response(text="<!DOCTYPE html>", content_type="text/html")
        return web.json_response(getattr(self, f"_{request.path[1:]}")(request.query))

    def _wikidata(self, query):
        _check_parameters(query, query.get("list", query["action"]))
        if (lag := self.query_service_lag / 60) > float(query.get("maxlag", "inf")):
            return {"error": {"code": "maxlag", "lag": lag, "type": "wikibase-queryservice"}}
        if query["action"] == "wbgetentities":
            if len(ids := query["ids"].split("|")) > 50:
                return {"error": {"code": "toomanyvalues"}}
            parts = {"id", *query["props"].split("|")}
            found = {i: {k: v for k, v in self.entities[i].items() if k in parts} for i in ids if i in self.entities}
            return {"entities": {item: found.get(item, {"id": item, "missing": ""}) for item in ids}}
        if query["action"] == "wbsearchentities":
            hits = (e for e in self._films() if _texts(e)[0].startswith(query["search"].lower()))
            return {"search": [{"title": e["id"], "description": e["descriptions"]["en"]["value"]} for e in hits]}
        if len(query["srsearch"]) > 300:
            return {"error": {"code": "cirrussearch-query-too-long"}}
        words, _, wanted = query["srsearch"].partition("haswbstatement:")
        hits = [
            {"title": entity["id"]}
            for entity in self._films()
            if _statements(entity) & set(wanted.split("|")) and _words(words) <= _words(" ".join(_texts(entity)))
        ]
        return {"query": {"search": hits[: int(query["srlimit"])]}}

    def _wikipedia(self, query):
        assert query["action"] == "query"
        reply = self._category(query) if "generator" in query else self._articles(query)
        if "query" in reply and query.get("formatversion") != "2":
            reply["query"]["pages"] = dict(enumerate(reply["query"]["pages"]))
        return reply

    def _articles(self, query):
        _check_parameters(query, *query["prop"].split("|"))
        if len(titles := query["titles"].split("|")) > 50:
            return {"error": {"code": "toomanyvalues"}}
        pages = [dict(self.pages.get(title, {"title": title, "missing": True})) for title in titles]
        for page in pages[20 if "exintro" in query else 1 :]:
            page.pop("extract", None)
        for page in pages if query.get("pilicense") != "any" else ():
            page.pop("thumbnail", None)
        return {"batchcomplete": True, "query": {"pages": pages}}

    def _category(self, query):
        _check_parameters(query, query["generator"], "pageprops")
        if not query["gcmtitle"].startswith("Category:"):
            return {"error": {"code": "invalidcategory"}}
        if not (place := re.fullmatch(r"page\|4f\|(\d+)", query.get("gcmcontinue", "page|4f|0"))):
            return {"error": {"code": "badcontinue"}}
        members, start = self.categories.get(query["gcmtitle"], []), int(place[1])
        end = start + min(int(query.get("gcmlimit", "10").replace("max", "500")), self.page_size)
        reply, props = {"batchcomplete": True}, set(query["prop"].split("|"))
        if end < len(members):
            reply["continue"] = {"gcmcontinue": f"page|4f|{end}", "continue": "gcmcontinue||"}
        if unknown := props - {"pageprops", "langlinkscount" if self.counts_languages else ""}:
            reply["warnings"] = {"query": {"warnings": f'Unrecognized value for parameter "prop": {unknown.pop()}'}}
            props &= {"pageprops"}
        # The namespace is filtered after the limit, and a generator's pages do not keep the category's order.
        if pages := [self._member(item, props) for item in sorted(filter(None, members[start:end]))]:
            reply["query"] = {"pages": pages}
        return reply

    def _member(self, item, props):
        """A prop with nothing to say is left out: an article may have no item yet, or no other language."""
        sitelinks = self.entities.get(item, {}).get("sitelinks")
        said = {"pageprops": {"wikibase_item": item}, "langlinkscount": len(sitelinks) - 1} if sitelinks else {}
        return {"ns": 0, "title": item} | {prop: said[prop] for prop in props if said.get(prop)}

    def _films(self):
        return [entity for entity in self.entities.values() if "descriptions" in entity]


def _check_parameters(query, *modules):
    known = {"action", "format", "formatversion", "maxlag"}.union(*(_PARAMETERS[module] for module in modules))
    assert known >= set(query), f"MediaWiki has no {set(query) - known}"


def _words(text):
    return set(re.findall(r"\w+", text))


def _texts(entity):
    named = [*entity["labels"].values(), *entity["aliases"].get("en", ()), entity["descriptions"]["en"]]
    return [text["value"].lower() for text in named]


def _statements(entity):
    found = set()
    for name, claims in entity["claims"].items():
        for value in (claim["mainsnak"].get("datavalue", {}).get("value") for claim in claims):
            found.add(f"{name}={value.get('id') if isinstance(value, dict) else value}")
    return found


@asynccontextmanager
async def serving():
    wikimedia = Wikimedia()
    app = web.Application()
    app.router.add_get("/{path:.*}", wikimedia.answer)
    async with TestServer(app) as server:
        wikimedia.url = str(server.make_url("")).rstrip("/")
        yield wikimedia
