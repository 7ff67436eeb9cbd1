"""Check recorded requests against Discord's OpenAPI description, which the project does not ship."""

import functools
import gzip
import json
import os
import re
from pathlib import Path

from discord import ChannelType
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tests.loopback.process import ROOT
from tests.loopback.rest import Request

DESCRIPTION = Path(os.environ.get("DISCORD_OPENAPI", ROOT.parent / "shared/data/discord/openapi.json.gz"))


@functools.cache
def _description():
    return json.loads(gzip.decompress(DESCRIPTION.read_bytes()))


@functools.cache
def _paths():
    """Literal segments win over parameters, as `@original` must."""
    paths = sorted(_description()["paths"].items(), key=lambda item: item[0].count("{"))
    return [(re.compile(re.sub(r"{\w+}", "[^/]+", path)), operations) for path, operations in paths]


def _as_documented(value, key=None):
    """discord.py sends some ids as numbers, and knows media channels. The description has neither."""
    if key == "channel_types" and value:
        return [kind for kind in value if kind != ChannelType.media.value]
    if isinstance(value, dict):
        return {name: _as_documented(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_as_documented(item, key) for item in value]
    if isinstance(value, int) and key in ("message_id", "channel_id", "guild_id", "recipient_id"):
        return str(value)
    return value


def _problem(call: Request) -> str | None:
    method = call.method.lower()
    operation = next((ops[method] for path, ops in _paths() if path.fullmatch(call.path) and method in ops), None)
    if operation is None:
        return "no such operation"
    if "requestBody" not in operation:
        return None
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    body = _as_documented(call.body)
    for part in (body, body.get("data") or {}) if call.files else ():
        for attachment in part.get("attachments", ()):
            attachment["id"] = str(attachment["id"])
    error = best_match(Draft202012Validator(schema | {"components": _description()["components"]}).iter_errors(body))
    return error and f"{error.json_path}: {error.message}"


def problems(requests: list[Request]) -> list[str]:
    """What Discord would refuse among the requests."""
    return [f"{call.method} {call.path}: {problem}" for call in requests if (problem := _problem(call))]
