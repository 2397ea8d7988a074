import asyncio
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from aiohttp import web

from data import web as polite
from data.web import RateLimiter, UnavailableError, Web


@pytest.fixture
def url(wikimedia):
    wikimedia.files["page"] = b"hello"
    return f"{wikimedia.url}/files/page"


async def test_a_passing_fault_is_retried_and_the_contact_cannot_forge_a_header(wikimedia, url):
    wikimedia.faults.extend([web.Response(status=503), web.Response(status=429, headers={"Retry-After": "0"})])
    assert await Web("Zoë\r\nX-Evil: 1", 100).get(url) == b"hello"
    assert len(wikimedia.requests) == 3
    assert wikimedia.requests[0].headers["User-Agent"].endswith(" (Zoe X-Evil: 1)")


@pytest.mark.parametrize(("status", "requests"), [(404, 1), (500, 3)])
async def test_only_what_may_pass_is_retried(wikimedia, url, status, requests):
    wikimedia.faults.extend(web.Response(status=status) for _ in range(5))
    with pytest.raises(UnavailableError) as raised:
        await Web("", 100).get(url)
    assert (raised.value.status, len(wikimedia.requests)) == (status, requests)


@pytest.mark.parametrize("as_date", [False, True])
async def test_retry_after_holds_back_every_request(wikimedia, url, as_date):
    when = format_datetime(datetime.now(UTC) + timedelta(minutes=10), usegmt=True) if as_date else "600"
    wikimedia.faults.append(web.Response(status=429, text="<html>Slow down</html>", headers={"Retry-After": when}))
    client = Web("", 100)
    for _ in range(2):
        with pytest.raises(UnavailableError) as raised:
            await client.get(url)
        assert 500 < raised.value.wait <= 600
    assert len(wikimedia.requests) == 1


async def test_a_silent_server_and_an_endless_answer_are_given_up_on(wikimedia, url, monkeypatch):
    wikimedia.faults.append(1.0)
    with pytest.raises(UnavailableError, match="in time"):
        await Web("", 100).get(url, patience=0.2)
    monkeypatch.setattr(polite, "MAX_BYTES", 3)
    with pytest.raises(UnavailableError, match="too long"):
        await Web("", 100).get(url)


@pytest.mark.parametrize(
    ("contact", "share", "job", "let_through"),
    [("", 1, False, 10), ("@ann", 1, True, 4), ("a@b.org", 1, False, 14), ("a@b.org", 1 / 16, False, 11)],
)
async def test_without_a_contact_wikimedia_is_asked_less_and_jobs_and_processes_leave_room(
    wikimedia, contact, share, job, let_through
):
    wikimedia.requires_contact = False
    wikidata = wikimedia.client(contact, share=share)
    wikidata = wikidata.in_background() if job else wikidata
    searches = [asyncio.create_task(wikidata.with_title(f"film {n}", None, 1)) for n in range(14)]
    await asyncio.gather(*searches[:let_through])
    await asyncio.sleep(0.2)
    for search in searches:
        search.cancel()
    assert len(wikimedia.requests) == let_through


@pytest.mark.parametrize("as_quota", [False, True])
async def test_no_minute_holds_more_than_the_allowed_requests_retries_included(wikimedia, url, monkeypatch, as_quota):
    """With a short minute. A slow machine only spreads the requests further."""
    monkeypatch.setattr(polite, "_MINUTE", 0.3)
    wikimedia.faults.extend(web.Response(status=503) for _ in range(2))
    client, quota = (Web("", 100), RateLimiter(4)) if as_quota else (Web("", 4), None)
    await asyncio.gather(*(client.get(url, patience=60, quota=quota) for _ in range(10)))
    times = wikimedia.arrivals
    assert len(times) == 12
    assert all(later - earlier > 0.29 for earlier, later in zip(times, times[4:], strict=False))
