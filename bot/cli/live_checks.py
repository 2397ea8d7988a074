"""`usher status --live`: one real request of each kind that Usher relies on, read by the client that the bot uses."""

import asyncio
from collections.abc import Awaitable
from datetime import UTC, datetime

import aiohttp
import discord

from bot.cli.checks import Check
from bot.core.settings import Settings
from bot.ui.text import count
from data import outages
from data.imports import letterboxd
from data.outages import RequestKind
from data.store.details import Details
from data.training import download
from data.web import UnavailableError
from data.wikimedia import wikipedia
from data.wikimedia.api import Addresses, Api
from data.wikimedia.wikidata import Wikidata
from engine.errors import UsherError

_FILM = Details(wikidata_id=83495, title="The Matrix", article="The Matrix")
_YEAR, _IMDB_ID = 1999, 133093
_LETTERBOXD_PROFILE = "crew"
_HITS = 7
_SECONDS_FOR_DISCORD = 30
_PORTAL = "https://discord.com/developers/applications"


async def live_checks(settings: Settings) -> list[Check]:
    login, application_id = await _discord(settings)
    if settings.offline:
        return [login, Check("Other services", True, "not asked, as USHER_OFFLINE is set")]
    contact = settings.contact_to_send(application_id)
    api = Api(Addresses(settings.wikidata_url, settings.wikipedia_url), contact)
    wikidata = Wikidata(api)
    return [
        login,
        await _dataset(download.Download(settings.movielens_url, settings.movielens_sha256, contact)),
        await _check(outages.SEARCHES, _searches(wikidata)),
        await _check(outages.ITEMS, _item(wikidata)),
        await _check(outages.ARTICLES, _article(api)),
        await _check(outages.RELEASES, _releases(api.in_background())),
        await _check(outages.FEEDS, _feed(contact)),
    ]


async def _discord(settings: Settings) -> tuple[Check, int | None]:
    """Also gives the application's id. It opens no gateway session, so a running bot is left alone."""
    if settings.token is None:
        return Check("Discord", False, "not asked, as DISCORD_TOKEN is not set"), None
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    async with discord.Client(intents=discord.Intents.none()) as client:
        try:
            await asyncio.wait_for(client.login(settings.token.get_secret_value()), _SECONDS_FOR_DISCORD)
        except discord.LoginFailure:
            trouble = f"DISCORD_TOKEN was refused. Press Reset Token on the Bot page at {_PORTAL}."
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            trouble = f"The login failed ({type(error).__name__}). Check that this machine can reach discord.com."
        else:
            trouble = _portal_trouble(settings, client)
        return Check("Discord", not trouble, trouble or f"logged in as {client.user}"), client.application_id


def _portal_trouble(settings: Settings, client: discord.Client) -> str:
    flags = client.application_flags
    if settings.message_content and not (flags.gateway_message_content or flags.gateway_message_content_limited):
        return f"USHER_MESSAGE_CONTENT needs Message Content Intent turned on, on the Bot page at {_PORTAL}."
    if client.application and client.application.interactions_endpoint_url:
        return f"Commands go to another address. Clear Interactions Endpoint URL at {_PORTAL}."
    return ""


async def _dataset(dataset: download.Download) -> Check:
    try:
        await asyncio.to_thread(download.probe, dataset)
    except UsherError as error:
        return Check("Dataset", False, str(error))
    return Check("Dataset", True, f"{dataset.url} serves a zip")


async def _check(kind: RequestKind, finding: Awaitable[str]) -> Check:
    try:
        return Check(kind.name, True, await finding)
    except UnavailableError as error:
        return Check(kind.name, False, f"{error} {kind.advice(refused=error.refused)}")
    except UsherError as error:
        return Check(kind.name, False, f"{error} The service may have changed: look for a newer Usher.")


def _require(found: object, what: str) -> None:
    """A service that has changed may well answer, but with nothing."""
    if not found:
        raise UsherError(f"The answer lacked {what}.")


async def _searches(wikidata: Wikidata) -> str:
    item, title = _FILM.wikidata_id, _FILM.title
    _require(item in await wikidata.with_outside_ids([_IMDB_ID]), f"{title}, by its IMDb id")
    _require(item in await wikidata.with_title(title, _YEAR, _HITS), f"{title}, by its title and year")
    _require(item in await wikidata.with_label(title, _HITS), f"{title}, by its label")
    return f"found {title} by IMDb id, title and label"


async def _item(wikidata: Wikidata) -> str:
    films = await wikidata.described(list((await wikidata.items([_FILM.wikidata_id])).values()))
    _require(films and films[0].year == _YEAR and films[0].directors, f"the year or directors of {_FILM.title}")
    return f"read {films[0].title} ({_YEAR}) and its people"


async def _article(api: Api) -> str:
    [film] = await wikipedia.with_articles(api, [_FILM])
    _require(film.plot, f"the opening of {_FILM.title}")
    return f"read the opening of {film.title}, {'with' if film.poster else 'but found no'} poster"


async def _releases(api: Api) -> str:
    year = datetime.now(UTC).year - 1
    editions, _ = await wikipedia.page_of_releases(api, year, {})
    _require(max(editions.values(), default=0) > 1, f"films of {year} with articles in several languages")
    return f"read the first {count(len(editions), 'film')} of {year}"


async def _feed(contact: str) -> str:
    try:
        await letterboxd.fetch(letterboxd.client(contact), _LETTERBOXD_PROFILE, {})
    except letterboxd.NoProfileError:
        return f"Letterboxd answers, but has no profile named {_LETTERBOXD_PROFILE} to try. Try /letterboxd."
    return f"read the feed of {_LETTERBOXD_PROFILE}"
