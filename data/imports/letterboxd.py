"""Keeping a member's ratings up to date from their public Letterboxd feed."""

import asyncio
import logging
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from http import HTTPStatus

from data.catalogue.service import FilmService
from data.imports.formats.export import LETTERBOXD_USERNAME
from data.imports.formats.letterboxd import read_feed
from data.imports.history import History, Statement, interpret
from data.imports.receipts import Receipt
from data.imports.saving import Import
from data.outages import FEEDS, Outages
from data.store import feeds
from data.store.database import Connection
from data.store.feeds import Link
from data.tables.validation import UnreadableFileError
from data.web import UnavailableError, Web
from engine.errors import UsherError

log = logging.getLogger(__name__)

FEED_URL = "https://letterboxd.com/{username}/rss/"
INTERVAL = timedelta(hours=3)
REFUSED = "Letterboxd is refusing requests from bots like me"
IMPORT_INSTEAD = "You can still /import your export, from Settings → Data on Letterboxd's website."

_REQUESTS_A_MINUTE = 30
_MAX_DOUBLINGS = 10
_LONGEST_PAUSE = timedelta(days=7)
_PROFILE_LINK = re.compile(r"(?:https?://)?(?:www\.)?letterboxd\.com/([^/]+)(?:/.*)?", re.IGNORECASE)
_WEB_PAGE = re.compile(rb"\s*<(!doctype )?html", re.IGNORECASE)


class NoProfileError(UsherError):
    """Letterboxd works, but has no such feed."""


def client(contact: str) -> Web:
    """It follows no redirect, so it only ever asks for `FEED_URL`."""
    return Web(contact, _REQUESTS_A_MINUTE, follows_redirects=False)


def username_in(typed: str) -> str:
    """The username, typed as it is, with an @, or as a link to the profile."""
    typed = typed.strip()
    username = found[1] if (found := _PROFILE_LINK.fullmatch(typed)) else typed.removeprefix("@")
    if not re.fullmatch(LETTERBOXD_USERNAME, username):
        raise UsherError("That is not a Letterboxd username. Yours is the last part of your profile's address.")
    return username.lower()


async def link(film_service: FilmService, web: Web, outages: Outages, member_id: int, username: str) -> Receipt:
    """Link a feed and save what it holds. If it cannot be read, nothing changes."""
    try:
        history, validators = await _watched_fetch(web, outages, username, {})
    except UnavailableError as error:
        if error.refused:
            raise UsherError(f"{REFUSED}, so nothing was linked. {IMPORT_INSTEAD}") from error
        cause = "Letterboxd has asked me to wait" if error.wait else "I cannot read Letterboxd just now"
        raise UsherError(f"{cause}, so nothing was linked. Please try again later. {IMPORT_INSTEAD}") from error
    if history is None:
        raise UsherError("Letterboxd sent nothing, so nothing was linked. Please try again later.")
    prepared = await Import.prepare(film_service, history, source="letterboxd")
    async with film_service.store.writing() as db:
        new = await feeds.link(db, member_id, username)
        await _mark_checked(db, new, validators, history)
        return await prepared.save(db, member_id)


async def sync_next(film_service: FilmService, web: Web, outages: Outages) -> None:
    """Look at the feed that has waited longest, if any is due."""
    async with film_service.store.reading() as db:
        due = await feeds.most_overdue(db)
    if due is None:
        return
    # It counts as failed until it has worked, so that not even a crash leads to asking again and again.
    pause = min(INTERVAL * 2 ** min(due.failures + 1, _MAX_DOUBLINGS), _LONGEST_PAUSE)
    claimed = replace(due, failures=due.failures + 1, due_at=datetime.now(UTC) + pause)
    async with film_service.store.writing() as db:
        if not await feeds.replace(db, due, claimed):
            return
    try:
        history, validators = await _watched_fetch(web, outages, due.username, due.validators)
    except NoProfileError:
        return  # the member's card tells them
    except UnavailableError as error:
        if error.wait:
            # A pause that Letterboxd asks for is no fault of this feed's.
            later = datetime.now(UTC) + max(timedelta(seconds=error.wait), INTERVAL)
            async with film_service.store.writing() as db:
                await feeds.replace(db, claimed, replace(due, due_at=later))
        return
    new_entries = (
        await Import.prepare(film_service, _new_entries(history, due), source="letterboxd") if history else None
    )
    async with film_service.store.writing() as db:
        # The member may have unlinked, or deleted everything, while the feed was on its way.
        still_linked = await _mark_checked(db, claimed, validators, history)
        if still_linked and new_entries and new_entries.statements:
            await new_entries.save(db, due.member_id)


async def fetch(web: Web, username: str, validators: dict[str, str]) -> tuple[History | None, dict[str, str]]:
    """No history where the feed has not changed. Raises NoProfileError or UnavailableError."""
    try:
        page = await web.get_if_changed(FEED_URL.format(username=username), validators)
    except UnavailableError as error:
        if error.status == HTTPStatus.NOT_FOUND:
            raise NoProfileError(f"Letterboxd has no public profile named {username}.") from error
        raise
    if (body := page.body) is None:
        return None, page.validators
    if _WEB_PAGE.match(body):
        raise UnavailableError("The answer was a web page, such as a check for bots, and no feed.", refused=True)
    try:
        return await asyncio.to_thread(lambda: interpret(read_feed(body))), page.validators
    except UnreadableFileError as error:
        raise UnavailableError("The answer was no feed that Usher can read.") from error


async def _watched_fetch(
    web: Web, outages: Outages, username: str, validators: dict[str, str]
) -> tuple[History | None, dict[str, str]]:
    try:
        with outages.watching(FEEDS):
            return await fetch(web, username, validators)
    except UnavailableError as error:
        log.warning("A Letterboxd feed could not be read. %s", error)
        raise


async def _mark_checked(db: Connection, link: Link, validators: dict[str, str], history: History | None) -> bool:
    """Note a successful look at the feed. False if the link is no longer this one."""
    now = datetime.now(UTC)
    applied = {_key(entry): entry.stars for entry in history.statements} if history else link.applied
    checked = replace(link, due_at=now + INTERVAL, checked_at=now, failures=0, validators=validators, applied=applied)
    return await feeds.replace(db, link, checked)


def _new_entries(history: History, link: Link) -> History:
    """The entries that are new or were edited. The rest stay as the member has left them here, even if removed."""
    latest = {_key(entry): entry for entry in history.statements}
    new_entries = [
        # An edit keeps the entry's old date, but it happened just now.
        replace(entry, at=datetime.now(UTC)) if key in link.applied else entry
        for key, entry in latest.items()
        if key not in link.applied or link.applied[key] != entry.stars
    ]
    return replace(history, statements=new_entries)


def _key(entry: Statement) -> str:
    return f"{entry.film.tmdb_id or entry.film.title} {entry.at.date() if entry.at else ''}"
