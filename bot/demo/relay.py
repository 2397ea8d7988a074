"""The address that the browser opens. It relays simcord's page, which has no hook for what the demo adds.

simcord refuses an action that overlaps another, so the visitor's wait for their turn here. And the page has no
@ picker, so a typed "@Usher" becomes a mention.
"""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from urllib.parse import urlsplit

from aiohttp import ClientConnectionError, ClientSession, hdrs, web

from engine.errors import UsherError

_MENTION = re.compile(r"(?<!\S)@usher\b", re.IGNORECASE)
_LARGEST_UPLOAD = 32 * 2**20


@asynccontextmanager
async def relaying(page_url: str, port: int | None, turn: asyncio.Lock, mention: str) -> AsyncIterator[str]:
    """Yields the address to open. Each action of the page holds `turn`."""
    page = urlsplit(page_url)

    async def relay(request: web.Request) -> web.Response:
        headers, body = request.headers.copy(), await request.read()
        headers.popall(hdrs.CONTENT_LENGTH, None)
        # Only the port changes, so simcord still turns away the pages of other sites.
        for name in (hdrs.HOST, hdrs.ORIGIN):
            if name in headers:
                headers[name] = re.sub(rf":{own_port}$", f":{page.port}", headers[name])
        is_action = request.method == hdrs.METH_POST and request.path == "/api/action"
        if is_action and request.content_type == "application/json":
            body = _with_mention(body, mention)
        target = f"http://{page.netloc}{request.rel_url}"
        try:
            async with (
                turn if is_action else nullcontext(),
                client.request(request.method, target, headers=headers, data=body) as answer,
            ):
                return web.Response(status=answer.status, headers=answer.headers, body=await answer.read())
        except ClientConnectionError:
            raise web.HTTPServiceUnavailable from None

    app = web.Application(client_max_size=_LARGEST_UPLOAD)
    app.router.add_route("*", "/{path:.*}", relay)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    async with ClientSession() as client:
        try:
            try:
                await web.TCPSite(runner, page.hostname, port or 0).start()
            except OSError:
                raise UsherError(f"Port {port} cannot be used. Choose another, or leave --port out.") from None
            own_port = runner.addresses[0][1]
            yield f"http://{page.hostname}:{own_port}/#{page.fragment}"
        finally:
            await runner.cleanup()


def _with_mention(body: bytes, mention: str) -> bytes:
    with suppress(ValueError):
        match json.loads(body):
            case {"kind": "send_message", "content": str(typed)} as action:
                return json.dumps({**action, "content": _MENTION.sub(mention, typed)}).encode()
    return body
