"""Interactions: building one from the commands that the bot has synced, and following its answer."""

import asyncio
import time
from dataclasses import dataclass, field

from tests.loopback.world import Channel, File, Message, Role, User, snowflake, walk

COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
SLASH, USER_MENU, MESSAGE_MENU = 1, 2, 3
SUBCOMMANDS = (1, 2)


@dataclass(eq=False)
class Answer:
    """An interaction and all that the bot has said to it so far. Times are in seconds from its sending."""

    at: Channel = field(repr=False)
    by: User
    source: Message | None = field(default=None, repr=False)
    id: int = field(default_factory=snowflake)
    sent: float = field(default_factory=time.perf_counter, repr=False)
    acknowledged_in: float | None = None
    answered_in: float | None = None
    original: Message | None = None
    followups: list[Message] = field(default_factory=list)
    modal: dict | None = None
    choices: list[dict] | None = None
    acknowledged: asyncio.Event = field(default_factory=asyncio.Event, repr=False)
    answered: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    @property
    def token(self):
        return f"interaction-{self.id}"

    @property
    def message(self) -> Message:
        """The latest message."""
        return self.followups[-1] if self.followups else self.original

    @property
    def content(self) -> str:
        return self.message.content

    @property
    def text(self) -> str:
        return self.message.text

    @property
    def ephemeral(self) -> bool:
        return self.message.ephemeral

    def acknowledge(self):
        self.acknowledged_in = time.perf_counter() - self.sent
        self.acknowledged.set()

    def finish(self):
        if not self.answered.is_set():
            self.answered_in = time.perf_counter() - self.sent
            self.answered.set()

    def payload(self, kind, data, me: User, upload_limit: int):
        guild = self.at.guild
        payload = {
            "id": str(self.id),
            "application_id": str(me.id),
            "type": kind,
            "data": data,
            "token": self.token,
            "version": 1,
            "channel_id": str(self.at.id),
            "channel": self.at.payload(),
            "app_permissions": str(self.at.permissions(me).value),
            "attachment_size_limit": upload_limit,
            "locale": "en-US",
            "entitlements": [],
            "authorizing_integration_owners": {"0": str(guild.id if guild else 0)},
            "context": 0 if guild else 1,
        }
        if self.source:
            payload["message"] = self.source.payload()
        if guild is None:
            return payload | {"user": self.by.payload()}
        return payload | {"guild_id": str(guild.id), "member": _member(self.at, self.by) | {"user": self.by.payload()}}


def _member(at: Channel, user: User):
    return at.guild.member(user) | {"permissions": str(at.permissions(user).value)}


def _named(definitions, name):
    for definition in definitions:
        if definition["name"] == name:
            return definition
    raise LookupError(f"The bot offers no {name!r}, only {[definition['name'] for definition in definitions]}.")


def _resolve(value, resolved, at: Channel, by: User):
    """An option's value as it is sent, with the object behind an id added to `resolved`."""
    tables = {User: "users", Channel: "channels", Role: "roles", File: "attachments", Message: "messages"}
    if type(value) not in tables:
        return value
    key, payload = str(value.id), value.payload()
    if isinstance(value, Channel):
        payload["permissions"] = str(value.permissions(by).value)
    if isinstance(value, User) and at.guild and value in at.guild.members:
        resolved.setdefault("members", {})[key] = _member(at, value)
    resolved.setdefault(tables[type(value)], {})[key] = payload
    return key


def slash_data(commands, path: str, values: dict, at: Channel, by: User, focused: str | None = None):
    """Refuses what Discord's own client would: unknown names and choices, and a missing required option."""
    name, *subcommands = path.split()
    definition = _named([command for command in commands if command.get("type", SLASH) == SLASH], name)
    data = level = {"id": definition["id"], "name": name, "type": SLASH, "resolved": {}, "options": []}
    for subcommand in subcommands:
        definition = _named(definition.get("options", []), subcommand)
        level["options"].append({"name": subcommand, "type": definition["type"], "options": []})
        level = level["options"][0]
    values = {key.removesuffix("_"): value for key, value in values.items()}
    for option in definition.get("options", []):
        if not focused and (option.get("required") or option["type"] in SUBCOMMANDS) and option["name"] not in values:
            raise LookupError(f"/{path} needs {option['name']!r}.")
    for key, value in values.items():
        option = _named(definition.get("options", []), key)
        if choices := option.get("choices"):
            value = value if value in [choice["value"] for choice in choices] else _named(choices, value)["value"]
        sent = {"name": key, "type": option["type"], "value": _resolve(value, data["resolved"], at, by)}
        level["options"].append(sent | ({"focused": True} if key == focused else {}))
    return data


def menu_data(commands, name: str, target: Message | User, at: Channel, by: User):
    kind = MESSAGE_MENU if isinstance(target, Message) else USER_MENU
    definition = _named([command for command in commands if command.get("type") == kind], name)
    resolved = {}
    target_id = _resolve(target, resolved, at, by)
    return {"id": definition["id"], "name": name, "type": kind, "target_id": target_id, "resolved": resolved}


def button_data(message: Message, label: str | None):
    for button in message.buttons:
        if not button.get("disabled") and (label or "").casefold() in button.get("label", "").casefold():
            return {"component_type": 2, "custom_id": button["custom_id"]}
    raise LookupError(f"No button {label!r} among {message.buttons} on {message}.")


def select_data(message: Message, values):
    menu = next(part for part in walk(message.components) if part.get("type") == 3)
    return {"component_type": 3, "custom_id": menu["custom_id"], "values": list(values)}


def modal_data(modal: dict, texts):
    inputs = [part for part in walk(modal["components"]) if part.get("type") == 4]
    rows = [
        {"type": 1, "components": [{"type": 4, "custom_id": part["custom_id"], "value": text}]}
        for part, text in zip(inputs, texts, strict=True)
    ]
    return {"custom_id": modal["custom_id"], "components": rows}
