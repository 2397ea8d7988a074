"""English Wikipedia: each year's films, and the opening lines and the poster of their articles."""

import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, Field, field_validator

from data.outages import ARTICLES, RELEASES
from data.store.details import Details
from data.store.statements import batches
from data.wikimedia.api import Api
from data.wikimedia.items import item_numbers

LICENCE_URL = "https://creativecommons.org/licenses/by-sa/4.0/"

_PER_CALL = 20
_MAX_LISTING_PAGES = 40  # of 500 films; a year has a few thousand
_ENOUGH_PLOT = 300
_LONGEST_PLOT = 1200
_POSTER = re.compile(r"https://[a-z]+\.wikimedia\.org/\S{1,900}")


class _Picture(BaseModel):
    source: str = ""


class _Page(BaseModel):
    title: str
    extract: str = ""
    thumbnail: _Picture = _Picture()
    pageprops: dict[str, str] = {}
    langlinkscount: int = 0
    """The article's other languages. Absent where there are none."""


class _Query(BaseModel):
    pages: list[_Page]


class _Pages(BaseModel):
    query: _Query


class _Listing(BaseModel):
    batchcomplete: bool
    """Tells an empty category, whose reply has no `query`, from a reply that makes no sense."""
    query: _Query = _Query(pages=[])
    continuation: dict[str, str] = Field(default={}, alias="continue")
    warnings: dict[str, Any] = {}

    @field_validator("warnings")
    @classmethod
    def _counts_languages(cls, warnings: dict[str, Any]) -> dict[str, Any]:
        """The count comes from the ContentTranslation extension. A wiki without it only warns."""
        if "langlinkscount" in str(warnings):
            raise ValueError("no counts of languages")
        return warnings


def article_url(article: str) -> str:
    return f"https://en.wikipedia.org/wiki/{quote(article.replace(' ', '_'), safe='')}"


async def released_in(api: Api, year: int, least_editions: float) -> list[int]:
    """The Wikidata items of the year's films that have articles in so many languages, best known first."""
    editions: dict[int, int] = {}
    continuation: dict[str, str] = {}
    for _ in range(_MAX_LISTING_PAGES):
        found, continuation = await page_of_releases(api, year, continuation)
        editions |= found
        if not continuation:
            break
    return sorted((item for item in editions if editions[item] >= least_editions), key=lambda item: -editions[item])


async def page_of_releases(
    api: Api, year: int, continuation: Mapping[str, str]
) -> tuple[dict[int, int], dict[str, str]]:
    """Each film's number of Wikipedia editions by its Wikidata item, and the next page's continuation, if any."""
    reply = await api.wikipedia(
        RELEASES,
        _Listing,
        **{
            **continuation,
            "action": "query",
            "generator": "categorymembers",
            "gcmtitle": f"Category:{year} films",
            "gcmtype": "page",
            "gcmnamespace": "0",  # applied after the limit, so a page may be empty and still have a next
            "gcmlimit": "max",
            "prop": "pageprops|langlinkscount",
            "ppprop": "wikibase_item",
        },
    )
    editions = {
        item: page.langlinkscount + 1
        for page in reply.query.pages
        for item in item_numbers([page.pageprops.get("wikibase_item", "")])
    }
    return editions, reply.continuation


async def with_articles(api: Api, films: Sequence[Details]) -> list[Details]:
    """The films with their plots and posters. Redirects are not followed: they lead to a novel or a franchise."""
    pages: dict[str, _Page] = {}
    for titles in batches([film.article for film in films if film.article], _PER_CALL):
        reply = await api.wikipedia(
            ARTICLES,
            _Pages,
            action="query",
            titles="|".join(titles),
            prop="extracts|pageimages",
            exintro="1",
            explaintext="1",
            exlimit="max",
            piprop="thumbnail",
            pithumbsize="500",
            pilicense="any",  # most posters are not free
        )
        pages |= {page.title: page for page in reply.query.pages}
    return [_with_page(film, pages[film.article]) if film.article in pages else film for film in films]


def _with_page(film: Details, page: _Page) -> Details:
    shown = film.kind != "pornographic" and _POSTER.fullmatch(page.thumbnail.source)
    return film.model_copy(update={"plot": _opening(page.extract), "poster": page.thumbnail.source if shown else ""})


def _opening(extract: str) -> str:
    """The premise comes in the first paragraph or two. Later ones are about production and takings."""
    plot = ""
    for paragraph in extract.splitlines():
        if len(plot) < _ENOUGH_PLOT:
            plot = f"{plot} {paragraph}".strip()
    return plot[:_LONGEST_PLOT]
