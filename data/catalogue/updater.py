"""The background work on the catalogue: each year's releases, and every film's details. A round does a little."""

import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta

from data.catalogue.identifying import identify, needs_title_search
from data.catalogue.ingest import SEASON, WEEK, FetchedFilm, ingest
from data.catalogue.service import FilmService
from data.store import details, films, jobs
from data.store.details import Details
from data.store.films import FilmRecord
from data.store.statements import batches
from data.web import UnavailableError
from data.wikimedia.items import Item
from data.wikimedia.wikidata import PER_CALL, Wikidata
from data.wikimedia.wikipedia import released_in, with_articles

log = logging.getLogger(__name__)

_LEASE = timedelta(minutes=30)
_PAUSE_AFTER_FAILURE = timedelta(minutes=5)
_RETRY_AFTER = timedelta(hours=1)
_MAX_TITLE_SEARCHES = 20
# How many Wikipedias must have an article on a film for it to count as notable.
_NOTABLE = 10
_NOTABLE_WHILE_NEW = 6
_DAYS_A_YEAR = 365


class CatalogueUpdater:
    """Keeps its place in the store, so that any process can take the next round, also after a restart."""

    def __init__(self, wikidata: Wikidata) -> None:
        self._wikidata = wikidata.in_background()
        self._film_service: FilmService | None = None
        self._batches_by_fame: Iterator[Sequence[int]] = iter(())
        self._famous_unasked: Sequence[int] = ()

    async def work(self, film_service: FilmService) -> None:
        await self.fetch_details(film_service)
        await self._run_if_claimed(film_service, "releases", self._add_releases)

    async def fetch_details(self, film_service: FilmService, famous: Sequence[int] | None = None) -> None:
        """After the films in use come those of `famous`, which by default is the whole catalogue."""
        if film_service is not self._film_service:
            self._film_service, self._batches_by_fame, self._famous_unasked = (
                film_service,
                batches(film_service.by_fame if famous is None else famous),
                (),
            )
        await self._run_if_claimed(film_service, "details", self._fill_details)

    async def _run_if_claimed(
        self, film_service: FilmService, job: str, step: Callable[[FilmService], Awaitable[None]]
    ) -> None:
        async with film_service.store.writing(alone=True) as db:
            if not await jobs.claim(db, job, _LEASE):
                return
        pause = timedelta()
        try:
            await step(film_service)
        except UnavailableError as error:
            pause = max(_PAUSE_AFTER_FAILURE, timedelta(seconds=min(error.wait, WEEK.total_seconds())))
            log.warning("Fetching %s from Wikimedia rests for %s. %s", job, pause, error)
        finally:
            async with film_service.store.writing() as db:
                await jobs.postpone(db, job, pause)

    async def _fill_details(self, film_service: FilmService) -> None:
        if not (records := await self._next_films(film_service)):
            return
        # Set aside first, so that a film which makes the request fail cannot hold up all the others.
        await self._ask_again(film_service, list(records), _RETRY_AFTER)
        items = await identify(self._wikidata, records)
        described = await self._described(list(items.values()))
        fetched = [
            FetchedFilm(each, film_id)
            for film_id, each in zip(items, described, strict=True)
            if not records[film_id].added_by or (each.title and each.kind != "other")
        ]
        await ingest(film_service, fetched)
        unknown = records.keys() - {fetched_film.film_id for fetched_film in fetched}
        own = [film_id for film_id in unknown if records[film_id].added_by]
        await self._ask_again(film_service, own, WEEK)
        await self._ask_again(film_service, list(unknown.difference(own)), SEASON)

    async def _next_films(self, film_service: FilmService) -> dict[int, FilmRecord]:
        """Films in use first, then by fame."""
        async with film_service.store.reading() as db:
            film_ids = await details.most_wanted(db, PER_CALL)
            self._famous_unasked = await details.never_asked(db, self._famous_unasked)
            while len(self._famous_unasked) < PER_CALL and (batch := next(self._batches_by_fame, None)):
                self._famous_unasked += await details.never_asked(db, batch)
            film_ids = list(dict.fromkeys([*film_ids, *self._famous_unasked]))[:PER_CALL]
            records = await films.read(db, film_ids)
        # A member may have deleted a film of their own between the two queries.
        film_ids = [film_id for film_id in film_ids if film_id in records]
        left_over = [film_id for film_id in film_ids if needs_title_search(records[film_id])][_MAX_TITLE_SEARCHES:]
        return {film_id: records[film_id] for film_id in film_ids if film_id not in left_over}

    async def _ask_again(self, film_service: FilmService, film_ids: list[int], after: timedelta) -> None:
        async with film_service.store.writing() as db:
            await details.schedule(db, film_ids, datetime.now(UTC) + after)

    async def _add_releases(self, film_service: FilmService) -> None:
        """One step for the latest year that has any left: list its films once a week, and take in the next of them."""
        this_year = datetime.now(UTC).year
        first_year = min(film_service.version.last_year or this_year, this_year)
        for year in range(this_year, first_year - 1, -1):
            job = f"releases of {year}"
            async with film_service.store.reading() as db:
                backlog, due = await jobs.backlog(db, job), await jobs.is_due(db, job)
            if not backlog and not due:
                continue
            if not backlog:
                backlog = await self._list_releases(film_service, job, year)
            items = (await self._wikidata.items(backlog[:PER_CALL])).values()
            described = await self._described([item for item in items if _is_notable(item.details({}), first_year)])
            await ingest(film_service, [FetchedFilm(each) for each in described if each.title and each.kind == "film"])
            async with film_service.store.writing() as db:
                await jobs.set_backlog(db, job, backlog[PER_CALL:])
            return

    async def _list_releases(self, film_service: FilmService, job: str, year: int) -> list[int]:
        async with film_service.store.writing() as db:
            await jobs.postpone(db, job, _RETRY_AFTER)
        # The listing has no dates, so it goes by the bar for the year's youngest film.
        listed = await released_in(self._wikidata.api, year, _least_editions(date(year, 12, 31)))
        if not listed and year < datetime.now(UTC).year:
            log.warning("Wikipedia lists no notable films of %d. `usher status --live` may show why.", year)
        async with film_service.store.writing() as db:
            known = await details.already_discovered(db, listed)
            backlog = [number for number in listed if number not in known]
            await jobs.postpone(db, job, WEEK)
            await jobs.set_backlog(db, job, backlog)
        return backlog

    async def _described(self, items: list[Item]) -> list[Details]:
        return await with_articles(self._wikidata.api, await self._wikidata.described(items))


def _is_notable(film: Details, first_year: int) -> bool:
    """Films from before `first_year` are the dataset's to list."""
    released = film.released
    return released is not None and released.year >= first_year and film.editions >= _least_editions(released)


def _least_editions(released: date) -> float:
    """A new film's articles take months to be written, so the bar is low for a year and rises during the second."""
    years_old = (datetime.now(UTC).date() - released).days / _DAYS_A_YEAR
    return _NOTABLE_WHILE_NEW + (_NOTABLE - _NOTABLE_WHILE_NEW) * min(max(years_old - 1, 0), 1)
