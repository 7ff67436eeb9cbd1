"""The values that go into the store and come out of it."""

import hashlib
import re
import time
from dataclasses import dataclass
from typing import Any, NamedTuple

from alison.text import fold

PLAYGROUND = 0
"""The terminal's own guild."""
NO_GUILD = -1
"""Direct messages. It has no text, and a choice recorded under it holds in every guild."""
PERSONAS = 0
"""The channel of text that belongs to the whole guild."""
NOBODY = 0
"""The member of a note that belongs to the guild."""


class Message(NamedTuple):
    """A message as it is stored. `id` and `reply_to` are Discord's ids, or negative ones made at import."""

    guild_id: int
    id: int
    channel_id: int
    thread_id: int | None
    author_id: int
    time: int | None
    text: str
    reply_to: int | None


class Author(NamedTuple):
    """A member, or a name from a file."""

    id: int
    name: str
    username: str

    @classmethod
    def named(cls, name: str) -> "Author":
        """The author who is known by this name alone."""
        return cls(name_id(name), name, name)


class Channel(NamedTuple):
    """A channel that is learned from, or that stored text came from."""

    id: int
    name: str
    enabled: bool = False
    shared: bool = False
    since: int | None = None


class Note(NamedTuple):
    """Something that a cog keeps. It is deleted with its member, channel, source message or that message's author."""

    key: str
    value: Any
    member_id: int = NOBODY
    channel_id: int | None = None
    thread_id: int | None = None
    source_id: int | None = None
    source_author_id: int | None = None


@dataclass(frozen=True)
class Selection:
    """The messages that an answer may draw on. None means no restriction."""

    guild_id: int
    channels: frozenset[int] | None = None
    authors: frozenset[int] | None = None
    opted_in_only: bool = False


@dataclass(frozen=True)
class Match:
    """Which of a guild's messages to remove: those that meet every condition given."""

    author_id: int | None = None
    channel_id: int | None = None
    after: int | None = None
    before: int | None = None

    def covers(self, message: Message) -> bool:
        """Whether the message meets the conditions. One without a time is in no stretch of time."""
        return (
            self.author_id in (None, message.author_id)
            and self.channel_id in (None, message.channel_id, message.thread_id)
            and (self.after is None or (message.time is not None and message.time >= self.after))
            and (self.before is None or (message.time is not None and message.time < self.before))
        )


def now() -> int:
    """The time, as the store counts it."""
    return time.time_ns() // 1_000_000


def name_id(name: str) -> int:
    """A stable negative id for a name or a text, whatever its case."""
    digest = hashlib.blake2b(fold(name).encode(errors="replace"), digest_size=8).digest()
    return -(int.from_bytes(digest) >> 2) - 2


def bare_name_id(name: str) -> int:
    """The id of a name without the #1234 that older exports add."""
    return name_id(re.sub(r"#\d{4}$", "", name))
