"""The least that discord.py needs of each of Discord's objects."""

import itertools

BOT_ID = 10**18
GUILD_ID = 1 << 60
"""On shard 0 of any power of two; add `1 << 22` for shard 1."""
CHANNEL_ID = GUILD_ID + 1
EVERY_PERMISSION = str((1 << 47) - 1)
_CHANNEL = {"id": str(CHANNEL_ID), "type": 0, "name": "films", "position": 0, "permission_overwrites": []}
_JOINED = "2020-01-01T00:00:00+00:00"
_OPTION_TYPES = {str: 3, int: 4, bool: 5, float: 10}

snowflakes = itertools.count(1_400_000_000_000_000_000)


def user(user_id):
    return {
        "id": str(user_id),
        "username": f"u{user_id}",
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT_ID,
    }


def member(user_id):
    return {"user": user(user_id), "roles": [], "flags": 0, "joined_at": _JOINED, "permissions": EVERY_PERMISSION}


def application():
    blank = dict.fromkeys(("name", "description", "verify_key"), "Usher")
    return {
        "id": str(BOT_ID),
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(1),
    } | blank


def ready(shard, guild_id):
    resuming = {"session_id": "s", "resume_gateway_url": "ws://127.0.0.1:1"}
    return {"user": user(BOT_ID), "guilds": [{"id": str(guild_id), "unavailable": True}], "shard": shard} | resuming


def guild(guild_id):
    everyone = {"id": str(guild_id), "name": "@everyone", "permissions": EVERY_PERMISSION, "colors": {}}
    known = {"roles": [everyone], "channels": [_CHANNEL], "members": [member(BOT_ID)]}
    return {"id": str(guild_id), "name": "Film club", "unavailable": False, "member_count": 2} | known


def members_chunk(request):
    found = [member(int(user_id)) for user_id in request["user_ids"]]
    return request | {"members": found, "chunk_index": 0, "chunk_count": 1}


def message(body, author_id=BOT_ID, channel_id=CHANNEL_ID, message_id=None):
    return {
        "id": message_id or str(next(snowflakes)),
        "channel_id": str(channel_id),
        "author": user(author_id),
        "type": 0,
        "content": body.get("content") or "",
        "components": body.get("components") or [],
        "flags": body.get("flags") or 0,
        "timestamp": _JOINED,
        "edited_timestamp": None,
        **dict.fromkeys(("tts", "pinned", "mention_everyone"), False),
        **{name: [] for name in ("attachments", "embeds", "mentions", "mention_roles")},
    }


def channel_message(content, author_id):
    mentions = [user(BOT_ID) | {"member": member(BOT_ID)}] if f"<@{BOT_ID}>" in content else []
    in_guild = {"guild_id": str(GUILD_ID), "member": member(author_id), "mentions": mentions}
    return message({"content": content}, author_id) | in_guild


def interaction(kind, data, user_id, guild_id, pressed=None):
    interaction_id = str(next(snowflakes))
    return {
        "id": interaction_id,
        "token": interaction_id,
        "application_id": str(BOT_ID),
        "type": kind,
        "version": 1,
        "data": data,
        "context": 0,
        "guild_id": str(guild_id),
        "channel": _CHANNEL,
        "channel_id": _CHANNEL["id"],
        "member": member(user_id),
        "app_permissions": EVERY_PERMISSION,
        "authorizing_integration_owners": {"0": str(guild_id)},
        "attachment_size_limit": 10 * 2**20,
    } | ({"message": pressed} if pressed else {})


def command(name, values, focused=None):
    """A dict among the values is an attachment, as `StandIn.attach` gives it."""
    files = {value["id"]: value for value in values.values() if isinstance(value, dict)}
    options = [
        {"name": key, "type": 11, "value": value["id"]}
        if isinstance(value, dict)
        else {"name": key, "type": _OPTION_TYPES[type(value)], "value": value, "focused": key == focused}
        for key, value in values.items()
    ]
    name, *subcommand = name.split()
    options = [{"name": subcommand[0], "type": 1, "options": options}] if subcommand else options
    return {"id": "1", "name": name, "type": 1, "options": options, "resolved": {"attachments": files}}
