"""The server. Unlike simcord it takes any number of interactions at once, and its clock is the real one."""

import asyncio
import time
from collections import deque
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

import orjson
from aiohttp import WSMsgType, web
from simcord.components import walk_components

from tests.standin import payloads
from tests.standin.payloads import BOT_ID, GUILD_ID
from tests.standin.process import TOKEN

_COMMAND, _COMPONENT, _AUTOCOMPLETE, _FORM = 2, 3, 4, 5
_DEFERRALS = (5, 6)


@dataclass
class Answer:
    """What the bot made of one interaction or message. Times are seconds since it was sent."""

    pressed: dict | None = None
    sent_at: float = field(default_factory=time.perf_counter)
    acknowledged: float | None = None
    finished: float | None = None
    message: dict | None = None
    choices: list | None = None
    form: dict | None = None
    done: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def parts(self):
        return list(walk_components(self.message["components"])) if self.message else []

    @property
    def text(self):
        return "\n".join(part.get("content", "") for part in self.parts).strip()

    def control(self, label, nth=0):
        """The id of a button by its label, or of a menu by its placeholder."""
        named = [p["custom_id"] for p in self.parts if p.get("label", p.get("placeholder", "")).startswith(label)]
        assert len(named) > nth, f"No {label!r} under {self.text!r}"
        return named[nth]

    def finish(self, body, in_place):
        if self.done.is_set():
            return
        replaced = self.pressed if in_place else None
        self.message = payloads.message(body | {"flags": replaced["flags"]} if replaced else body)
        self.message["id"] = replaced["id"] if replaced else self.message["id"]
        self.choices, self.form = body.get("choices"), body if "title" in body else None
        self.finished = time.perf_counter() - self.sent_at
        self.acknowledged = self.acknowledged or self.finished
        self.done.set()


class StandIn:
    def __init__(self):
        self.url = ""
        self.commands, self.syncs = [], 0
        self.posts = []
        """The messages that the bot has posted in the server's channel, as Answers."""
        self.asides = deque(maxlen=10)
        """The latest follow-ups to answers that were complete already."""
        self.failures = deque()
        """(status, body) for the next replies to interactions."""
        self.stalls = []
        """Round trips of gateway pings. The bot's event loop answers them, so each is a stall's upper bound."""
        self._shards, self._waiting, self._files = {}, {}, {}

    async def connected(self, shard, process):
        while shard not in self._shards:
            assert process.is_alive(), "the bot ended before it connected; see its log"
            await asyncio.sleep(0.005)

    async def disconnected(self, shard=0):
        if socket := self._shards.pop(shard, None):
            await socket.close()

    async def slash(self, user_id, name, /, guild_id=GUILD_ID, **values):
        return await self._interact(_COMMAND, payloads.command(name, values), user_id, guild_id)

    async def autocomplete(self, user_id, name, option, typed, guild_id=GUILD_ID):
        return await self._interact(_AUTOCOMPLETE, payloads.command(name, {option: typed}, option), user_id, guild_id)

    async def press(self, user_id, answer, custom_id, values=None, guild_id=GUILD_ID):
        data = {"custom_id": custom_id, "component_type": 2} | (
            {"component_type": 3, "values": values} if values else {}
        )
        return await self._interact(_COMPONENT, data, user_id, guild_id, answer.message)

    async def submit(self, user_id, answer, **values):
        """Fill in the form that `answer` opened. Fields that are not named keep what they hold."""
        fields = [
            {"type": 4, "custom_id": part["custom_id"], "value": values.get(part["custom_id"], part.get("value", ""))}
            for part in (label["component"] for label in answer.form["components"] if "component" in label)
        ]
        data = {"custom_id": answer.form["custom_id"], "components": [{"type": 18, "component": f} for f in fields]}
        return await self._interact(_FORM, data, user_id, GUILD_ID, answer.pressed)

    async def say(self, user_id, content, in_channel=False):
        """A direct message is in a channel numbered as the user is."""
        if in_channel:
            message = payloads.channel_message(content, user_id)
            return await self._dispatch("MESSAGE_CREATE", message, message["id"], Answer(), 0)
        message = payloads.message({"content": content}, user_id, channel_id=user_id)
        return await self._dispatch("MESSAGE_CREATE", message, str(user_id), Answer(), 0)

    def attach(self, filename, content):
        file_id = str(next(payloads.snowflakes))
        self._files[file_id] = content
        url = f"{self.url}/files/{file_id}"
        return {"id": file_id, "filename": filename, "size": len(content), "url": url, "proxy_url": url}

    async def watch_stalls(self):
        while True:
            await self._shards[0].ping(str(time.perf_counter()).encode())
            await asyncio.sleep(0.01)

    async def _interact(self, kind, data, user_id, guild_id, pressed=None):
        event = payloads.interaction(kind, data, user_id, guild_id, pressed)
        return await self._dispatch("INTERACTION_CREATE", event, event["token"], Answer(pressed), (guild_id >> 22) % 2)

    async def _dispatch(self, name, event, key, answer, shard):
        self._waiting[key] = answer
        try:
            await _emit(self._shards[shard], name, event)
            async with asyncio.timeout(120):
                await answer.done.wait()
        finally:
            self._waiting.pop(key, None)
        return answer

    async def _gateway(self, request):
        socket = web.WebSocketResponse(autoping=False, timeout=0.1)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for frame in socket:
            if frame.type is WSMsgType.PONG:
                self.stalls.append(time.perf_counter() - float(frame.data))
            elif frame.type is WSMsgType.TEXT and (sent := frame.json())["op"] == 1:
                await socket.send_json({"op": 11})
            elif frame.type is WSMsgType.TEXT and sent["op"] == 2:
                shard = sent["d"].get("shard", [0, 1])
                guild_id = GUILD_ID + (shard[0] << 22)
                await _emit(socket, "READY", payloads.ready(shard, guild_id))
                await _emit(socket, "GUILD_CREATE", payloads.guild(guild_id))
                self._shards[shard[0]] = socket
            elif frame.type is WSMsgType.TEXT and sent["op"] == 8:
                await _emit(socket, "GUILD_MEMBERS_CHUNK", payloads.members_chunk(sent["d"]))
        return socket

    async def _rest(self, request):
        if request.headers.get("Authorization", f"Bot {TOKEN}") != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        body = await _body(request)
        match request.method, request.match_info["path"].split("/"):
            case "GET", ["users", "@me"]:
                return _json(payloads.user(BOT_ID))
            case "GET", ["oauth2", "applications", "@me"]:
                return _json(payloads.application())
            case "PUT", ["applications", _, "commands"]:
                self.commands = [{"id": "1", "application_id": str(BOT_ID), "description": ""} | c for c in body]
                self.syncs += 1
                return _json(self.commands)
            case "GET", ["applications", _, "commands"]:
                return _json(self.commands)
            case _, ["interactions" | "webhooks", *_] if self.failures:
                status, error = self.failures.popleft()
                return _json(error, status)
            case "POST", ["interactions", _, token, "callback"]:
                answer = self._waiting.get(token, Answer())
                answer.acknowledged = time.perf_counter() - answer.sent_at
                if body["type"] in _DEFERRALS:
                    answer.pressed = payloads.message(body.get("data") or {}) if body["type"] == 5 else answer.pressed
                    return _json({"interaction": {"id": token}})
                answer.finish(body["data"], in_place=body["type"] == 7)
                return _json({"interaction": {"id": token}, "resource": {"type": 4, "message": answer.message}})
            case "GET", ["guilds", _, "members", user_id]:
                return _json(payloads.member(int(user_id)))
            case "GET", ["channels", _, "messages"]:
                return _json([post.message for post in reversed(self.posts[-99:])])
            case "POST", ["channels", _, "messages"] if "message_reference" in body:
                answer = self._waiting.get(str(body["message_reference"]["message_id"]), Answer())
                answer.finish(body, in_place=False)
                return _json(answer.message)
            case _, ["channels", channel, "messages", *edited] if int(channel) == payloads.CHANNEL_ID:
                post = next((post for post in self.posts if [post.message["id"]] == edited), Answer())
                post.message = payloads.message(body, message_id=edited and edited[0])
                self.posts += [] if edited else [post]
                return _json(post.message)
            case _, ["webhooks", _, key, *_] | ["channels", key, "messages", *_]:
                if (answer := self._waiting.get(key)) is None or answer.done.is_set():
                    self.asides.append(answer := Answer())
                if not any(bar in str(body) for bar in "▰▱"):  # progress is not yet the answer
                    answer.finish(body, in_place=request.method == "PATCH")
                return _json(answer.message or payloads.message(body))
        return _json({"message": "Missing Permissions", "code": 50013}, 403)

    async def _file(self, request):
        return web.Response(body=self._files[request.match_info["id"]])


async def _emit(socket, name, event):
    await socket.send_frame(orjson.dumps({"op": 0, "t": name, "s": 1, "d": event}), WSMsgType.TEXT)


async def _body(request):
    if request.content_type == "multipart/form-data":
        return orjson.loads((await request.post())["payload_json"])
    return orjson.loads(await request.read()) if request.can_read_body else {}


def _json(value, status=200):
    # discord.py wants this content type to the letter, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1"}
    return web.Response(body=orjson.dumps(value), status=status, headers=headers)


@asynccontextmanager
async def standing_in():
    discord = StandIn()
    app = web.Application(client_max_size=30 * 2**20)
    app.router.add_get("/gateway", discord._gateway)
    app.router.add_get("/files/{id}", discord._file)
    app.router.add_route("*", "/api/{path:.*}", discord._rest)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    discord.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield discord
    finally:
        with suppress(ConnectionError):
            await runner.cleanup()
