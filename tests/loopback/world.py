"""What the stand-in knows, and the payload by which Discord describes each thing."""

from __future__ import annotations

import itertools
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from discord import Permissions

EPOCH_MS = 1_420_070_400_000
JOINED = "2020-01-01T00:00:00+00:00"
TEXT, DM, CATEGORY, PUBLIC_THREAD, PRIVATE_THREAD, FORUM = 0, 1, 4, 11, 12, 15
EPHEMERAL, LOADING = 1 << 6, 1 << 7
ORDINARY = Permissions(274878024768).value | Permissions(use_application_commands=True, add_reactions=True).value

_serial = itertools.count()


def snowflake(when: datetime | None = None) -> int:
    """A fresh id that carries the given time, by default the present."""
    seconds = when.timestamp() if when else time.time()
    return (int(seconds * 1000) - EPOCH_MS) << 22 | next(_serial) % (1 << 22)


def timestamp(snowflake: int) -> str:
    return datetime.fromtimestamp(((snowflake >> 22) + EPOCH_MS) / 1000, UTC).isoformat()


@dataclass(eq=False)
class User:
    name: str
    bot: bool = False
    id: int = field(default_factory=snowflake)

    @property
    def mention(self):
        return f"<@{self.id}>"

    def payload(self):
        return {
            "id": str(self.id),
            "username": self.name,
            "global_name": None,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }


@dataclass(eq=False)
class Role:
    name: str
    permissions: int = 0
    id: int = field(default_factory=snowflake)

    def payload(self):
        return {"id": str(self.id), "name": self.name, "permissions": str(self.permissions), "position": 0, "flags": 0}


@dataclass(eq=False)
class File:
    name: str
    data: bytes
    id: int = field(default_factory=snowflake)
    url: str = ""

    def payload(self):
        size = len(self.data)
        return {"id": str(self.id), "filename": self.name, "size": size, "url": self.url, "proxy_url": self.url}


@dataclass(eq=False)
class Guild:
    name: str
    owner: User
    id: int
    roles: list[Role] = field(default_factory=list, repr=False)
    members: dict[User, list[Role]] = field(default_factory=dict, repr=False)
    channels: list[Channel] = field(default_factory=list, repr=False)

    @property
    def everyone(self) -> Role:
        return self.roles[0]

    @property
    def general(self) -> Channel:
        return self.channels[0]

    def member(self, user: User):
        """A member's payload, less the user."""
        roles = [str(role.id) for role in self.members.get(user, ())]
        return {"roles": roles, "joined_at": JOINED, "nick": None, "deaf": False, "mute": False, "flags": 0}

    def payload(self, me: User):
        """Without the Members intent, the only member listed is the bot."""
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": str(self.owner.id),
            "member_count": len(self.members),
            "preferred_locale": "en-US",
            "joined_at": JOINED,
            "roles": [role.payload() for role in self.roles],
            "members": [{**self.member(me), "user": me.payload()}],
            "channels": [channel.payload() for channel in self.channels if not channel.is_thread],
            "threads": [channel.payload() for channel in self.channels if channel.is_thread and not channel.archived],
        }


@dataclass(eq=False)
class Channel:
    """A channel, thread or DM. `overwrites` maps a role or user to permissions, as in `{"view_channel": False}`."""

    name: str
    guild: Guild | None = field(repr=False)
    type: int = TEXT
    parent: Channel | None = None
    nsfw: bool = False
    archived: bool = False
    recipient: User | None = None
    overwrites: dict[Role | User, dict[str, bool]] = field(default_factory=dict)
    id: int = field(default_factory=snowflake)
    messages: dict[int, Message] = field(default_factory=dict, repr=False)

    @property
    def is_thread(self):
        return self.type in (PUBLIC_THREAD, PRIVATE_THREAD)

    @property
    def posts(self) -> list[Message]:
        """What bots and webhooks have posted here for all to see."""
        return [message for message in self.messages.values() if message.author.bot]

    def _overwrite(self, target, allowed: bool) -> int:
        names = self.overwrites.get(target, {})
        return Permissions(**{name: True for name, value in names.items() if value is allowed}).value if names else 0

    def permissions(self, user: User) -> Permissions:
        if self.is_thread:
            return self.parent.permissions(user)
        if self.guild is None:
            return Permissions(ORDINARY)
        roles = self.guild.members.get(user, [])
        value = self.guild.everyone.permissions
        for role in roles:
            value |= role.permissions
        if user is self.guild.owner or Permissions(value).administrator:
            return Permissions.all()
        for targets in ([self.guild.everyone], roles, [user]):
            for target in targets:
                value &= ~self._overwrite(target, False)
            for target in targets:
                value |= self._overwrite(target, True)
        return Permissions(value)

    def payload(self):
        if self.guild is None:
            return {"id": str(self.id), "type": DM, "recipients": [self.recipient.payload()]}
        common = {
            "id": str(self.id),
            "type": self.type,
            "guild_id": str(self.guild.id),
            "name": self.name,
            "parent_id": self.parent and str(self.parent.id),
        }
        if self.is_thread:
            metadata = {
                "archived": self.archived,
                "auto_archive_duration": 1440,
                "archive_timestamp": timestamp(self.id),
                "locked": False,
            }
            counts = {"message_count": len(self.messages), "member_count": 1}
            return {**common, **counts, "owner_id": str(self.guild.owner.id), "thread_metadata": metadata}
        overwrites = [
            {
                "id": str(target.id),
                "type": int(isinstance(target, User)),
                "allow": str(self._overwrite(target, True)),
                "deny": str(self._overwrite(target, False)),
            }
            for target in self.overwrites
        ]
        return {**common, "position": 0, "nsfw": self.nsfw, "permission_overwrites": overwrites}


@dataclass(eq=False)
class Message:
    """A message. `extra` overrides keys of its payload, as in `{"type": 7}`."""

    channel: Channel = field(repr=False)
    author: User
    content: str = ""
    id: int = field(default_factory=snowflake)
    reply_to: Message | None = field(default=None, repr=False)
    mentions: list[User] = field(default_factory=list, repr=False)
    embeds: list[dict] = field(default_factory=list)
    components: list[dict] = field(default_factory=list, repr=False)
    files: list[File] = field(default_factory=list, repr=False)
    flags: int = 0
    edited: str | None = None
    deleted: bool = False
    extra: dict = field(default_factory=dict, repr=False)

    @property
    def ephemeral(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def text(self) -> str:
        """All that a reader sees: the content, and the words of embeds and text components."""
        shown = ("title", "description", "name", "value", "text", "content")
        parts = [part[key] for part in walk([self.embeds, self.components]) for key in shown if key in part]
        return "\n".join(filter(None, [self.content, *parts]))

    @property
    def buttons(self) -> list[dict]:
        return [part for part in walk(self.components) if part.get("type") == 2]

    def payload(self, nested=False):
        guild = self.channel.guild
        data = {
            "id": str(self.id),
            "type": 19 if self.reply_to else 0,
            "channel_id": str(self.channel.id),
            "author": self.author.payload(),
            "content": self.content,
            "timestamp": timestamp(self.id),
            "edited_timestamp": self.edited,
            "tts": False,
            "pinned": False,
            "mention_everyone": False,
            "mentions": [user.payload() | ({"member": guild.member(user)} if guild else {}) for user in self.mentions],
            "mention_roles": [],
            "attachments": [file.payload() for file in self.files],
            "embeds": self.embeds,
            "components": self.components,
            "flags": self.flags,
        }
        if parent := self.reply_to:
            data["message_reference"] = {"type": 0, "message_id": str(parent.id), "channel_id": str(parent.channel.id)}
            if guild:
                data["message_reference"]["guild_id"] = str(guild.id)
            if not nested:
                data["referenced_message"] = None if parent.deleted else parent.payload(nested=True)
        return data | self.extra

    def event(self):
        """The gateway's form, which unlike REST's names the guild and the member."""
        data = self.payload()
        if guild := self.channel.guild:
            data["guild_id"] = str(guild.id)
            if "webhook_id" not in data:
                data["member"] = guild.member(self.author)
        return data


def walk(value):
    """Every object within a JSON value."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from walk(item)
