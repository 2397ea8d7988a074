"""The opening lines and the poster of films' articles."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from pydantic import BaseModel

from data.store.details import Details
from data.store.statements import batches
from data.web import UnavailableError
from data.wikimedia.api import Api, Reply

LICENCE_URL = "https://creativecommons.org/licenses/by-sa/4.0/"

_PER_CALL = 20
_ENOUGH_PLOT = 300
_LONGEST_PLOT = 1200
_POSTER = re.compile(r"https://[a-z]+\.wikimedia\.org/\S{1,900}")


class _Picture(BaseModel):
    source: str = ""


class _Page(BaseModel):
    title: str
    extract: str = ""
    thumbnail: _Picture = _Picture()


class _Query(BaseModel):
    pages: list[_Page]


class _Pages(Reply):
    query: _Query | None = None


def article_url(article: str) -> str:
    return f"https://en.wikipedia.org/wiki/{quote(article.replace(' ', '_'), safe='')}"


async def with_articles(api: Api, films: Sequence[Details]) -> list[Details]:
    """The films with their plots and posters. Redirects are not followed: they lead to a novel or a franchise."""
    pages: dict[str, _Page] = {}
    for titles in batches([film.article for film in films if film.article], _PER_CALL):
        reply = await api.wikipedia(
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
        if reply.query is None:
            raise UnavailableError("The answer held no pages.")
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
