"""Looking a film up on Wikidata while a member waits."""

import asyncio
import logging
from collections.abc import Iterable
from functools import partial

from data.catalogue.ingest import FetchedFilm, ingest
from data.catalogue.service import FilmService
from data.store.details import Details
from data.web import UnavailableError
from data.wikimedia.items import Item
from data.wikimedia.wikidata import Wikidata
from data.wikimedia.wikipedia import with_articles
from engine.titles.fame import WELL_KNOWN
from engine.titles.fit import Fit, fit_of, name_of
from engine.titles.index import TitleMatch
from engine.titles.typed import TypedTitle, split_typed

log = logging.getLogger(__name__)

SECONDS_TO_FIND = 10.0
_SECONDS_TO_DESCRIBE = 4.0
_CANDIDATES = 7
_MAX_ADDED = 3
_SAME_TITLE = Fit.ARTICLE_DROPPED


def may_be_missing(match: TitleMatch) -> bool:
    """Whether the catalogue's answer leaves room for a film that it lacks. "Twisters" is no slip for "Twister"."""
    if match.movie_id is None:
        return True
    return match.fit < _SAME_TITLE and (match.fit is Fit.TYPO or match.fame < WELL_KNOWN)


async def look_up(wikidata: Wikidata, film_service: FilmService, text: str, *, exactly: bool) -> list[int]:
    """Add the films that a title or link may mean, and return their ids. Raises UnavailableError.

    `exactly` leaves out films whose titles only resemble the text.
    """
    typed = split_typed(text)
    try:
        async with asyncio.timeout(SECONDS_TO_FIND):
            items = await _linked(wikidata, typed) or await _titled(wikidata, typed, exactly)
    except TimeoutError:
        raise UnavailableError("No answer came in time.") from None
    described, complete = [item.details({}) for item in items], False
    # A film can be rated without its people and plot. The background job fetches whatever does not come in time.
    try:
        async with asyncio.timeout(_SECONDS_TO_DESCRIBE):
            described = await wikidata.described(items)
            described = await with_articles(wikidata.api, described)
            complete = True
    except (TimeoutError, UnavailableError) as error:
        log.warning("A film's details are left to the background job. %s", str(error) or "No answer came in time.")
    fetched = [FetchedFilm(each, complete=complete) for each in described if each.title and each.kind != "other"]
    return await ingest(film_service, fetched)


async def _linked(wikidata: Wikidata, typed: TypedTitle) -> list[Item]:
    numbers = await wikidata.with_outside_ids(filter(None, [typed.imdb_id]), filter(None, [typed.tmdb_id]))
    items = (await wikidata.items(numbers)).values()
    return sorted(items, key=lambda item: -len(item.sitelinks))[:1]


async def _titled(wikidata: Wikidata, typed: TypedTitle, exactly: bool) -> list[Item]:
    if not any(letter.isalnum() for letter in typed.title):
        return []
    # A repeated search is answered from the cache, so a title with no year costs no more for being tried twice.
    searches = (
        partial(wikidata.with_title, year=typed.year),
        partial(wikidata.with_title, year=None),
        wikidata.with_label,
    )
    for search in searches:
        items = await wikidata.items(await search(typed.title, n=_CANDIDATES))
        if fitting := _fitting(items.values(), typed, exactly):
            return fitting
    return []


def _fitting(items: Iterable[Item], typed: TypedTitle, exactly: bool) -> list[Item]:
    """Those with the very title if there are any, else those that resemble it; the best known first."""
    fits = [(_fit(typed, item.details({})), item) for item in sorted(items, key=lambda item: -len(item.sitelinks))]
    least = _SAME_TITLE if exactly or any(fit >= _SAME_TITLE for fit, _ in fits) else Fit.FRAGMENT
    return [item for fit, item in fits if fit >= least][:_MAX_ADDED]


def _fit(typed: TypedTitle, details: Details) -> Fit:
    if details.kind in ("series", "pornographic"):
        return Fit.NONE

    def fit(title: str) -> Fit:
        return max(fit_of(name_of(title), name_of(name)) for name in details.names)

    if typed.year is None or (details.year and abs(details.year - typed.year) <= 1):
        return fit(typed.title)
    return Fit.EXACT if fit(f"{typed.title} {typed.year}") >= _SAME_TITLE else Fit.NONE  # "Wonder Woman 1984"
