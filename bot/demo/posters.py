"""Downloads posters into memory. simcord's page draws only the pictures that are attached to their own message."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime

from PIL import Image

from bot.core.client import UsherBot
from bot.core.context import PosterFiles
from data.catalogue.updater import CatalogueUpdater
from data.store import details
from data.web import UnavailableError, Web
from data.wikimedia.api import allowed_a_minute

log = logging.getLogger(__name__)

_BEST_LOVED = 250
_IN_FIRST_LISTS = 50
_PER_MINUTE = 60
_PER_ROUND = 10
_MAX_BYTES = 2_000_000
_MAX_PIXELS = 4_000_000
_SIZE = (300, 450)
_SECONDS_BETWEEN_ROUNDS = 1
_SECONDS_A_DOWNLOAD_WAITS = 90  # up to a minute of it for the rate limit


class PosterFetcher:
    """For the films that cards have shown, the latest first, and then for the best loved."""

    def __init__(self, bot: UsherBot) -> None:
        self._services = bot.services
        self._files = bot.services.poster_files = PosterFiles()
        self._updater = CatalogueUpdater(bot.wikidata) if bot.wikidata and bot.settings.posters else None
        per_minute = min(_PER_MINUTE, allowed_a_minute(bot.contact))
        self._web = Web(bot.contact, per_minute, follows_redirects=False, max_bytes=_MAX_BYTES)
        self._best_loved: list[int] = []
        self._tried: set[str] = set()

    async def run(self) -> None:
        """In two loops, so that neither waits for the other's rate limit."""
        if self._updater:
            await asyncio.gather(_repeat(self.fetch_details), _repeat(self.download_some))

    async def fetch_details(self) -> None:
        assert self._updater
        film_service = self._services.film_service
        if not self._best_loved:
            picks = await asyncio.to_thread(film_service.model.popular, n=_BEST_LOVED)
            self._best_loved = [pick.movie_id for pick in picks]
            async with film_service.store.writing() as db:
                # The sample members' films would otherwise come before those of the first lists.
                await details.schedule(db, await details.most_wanted(db, _BEST_LOVED), datetime.now(UTC))
                await details.schedule(db, self._best_loved[:_IN_FIRST_LISTS], details.NEVER)
        await self._updater.fetch_details(film_service, self._best_loved)

    async def download_some(self) -> None:
        film_ids = list(dict.fromkeys([*reversed(self._files.shown), *self._best_loved]))
        async with self._services.store.reading() as db:
            known = await details.read(db, film_ids)
        urls = (known[film_id].poster for film_id in film_ids if film_id in known)
        for url in [url for url in urls if url and url not in self._tried][:_PER_ROUND]:
            await self._download(url)

    async def _download(self, url: str) -> None:
        self._tried.add(url)
        try:
            content = await self._web.get(url, accept="image/*", patience=_SECONDS_A_DOWNLOAD_WAITS)
            self._files.jpegs[url] = await asyncio.to_thread(_small_jpeg, content)
        except (UnavailableError, OSError, ValueError, Image.DecompressionBombError) as error:
            log.debug("The poster at %s is left out. %s", url, error)


async def _repeat(step: Callable[[], Awaitable[None]]) -> None:
    try:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_ROUNDS)
            await step()
    except Exception:
        log.exception("No more posters are fetched.")


def _small_jpeg(content: bytes) -> bytes:
    """Decoding it here also keeps out whatever the page could not draw."""
    with Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "GIF", "WEBP"]) as image:
        if image.width * image.height > _MAX_PIXELS:
            raise ValueError("It has too many pixels.")
        image.thumbnail(_SIZE)
        image.convert("RGB").save(jpeg := io.BytesIO(), "JPEG")
    return jpeg.getvalue()
