"""Holds requests to Discord's published OpenAPI description, where it is at hand."""

import json
import re
from functools import cache

import jsonschema_rs

from tests.datasets import DATASETS

SPEC = DATASETS / "discord-api-spec" / "openapi.json"


@cache
def _spec():
    return json.loads(SPEC.read_bytes())


@cache
def _routes():
    # Fixed words before parameters, so that .../messages/@original wins over .../messages/{message_id}.
    paths = sorted(_spec()["paths"], key=lambda path: path.count("{"))
    return [(re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), path) for path in paths]


@cache
def _validator(method, path):
    body = _spec()["paths"][path][method.lower()]["requestBody"]["content"]["application/json"]["schema"]
    return jsonschema_rs.Draft202012Validator({**body, "components": _spec()["components"]})


def check_against_spec(request):
    if SPEC.exists() and request.json is not None:
        path = next(path for pattern, path in _routes() if pattern.fullmatch(request.path))
        _validator(request.method, path).validate(_as_discord_reads(request.json))


def _as_discord_reads(value, key=None):
    """discord.py sends ids as numbers, which Discord takes, though its description asks for strings."""
    if key == "permissions" and isinstance(value, str):
        return int(value)  # and a role's permissions as a string, as Discord's own reference says to
    if isinstance(value, dict):
        is_file = "filename" in value
        return {k: str(v) if is_file and k == "id" else _as_discord_reads(v, k) for k, v in value.items()}
    if isinstance(value, list):
        return [_as_discord_reads(item, key) for item in value]
    return str(value) if isinstance(value, int) and value > 2**53 else value
