"""What a reader yields, and how it gives up."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from alison.errors import AlisonError

DIRECT = "direct message"
PRIVATE = "private thread"


class Person(NamedTuple):
    """An author, as far as the file tells."""

    name: str
    username: str
    id: int | None = None


PROMPTER = Person("", "")
"""Whoever the persona answers, in a file of prompts and replies."""


class Place(NamedTuple):
    """A channel, as far as the file tells. For a thread, `name` and `id` are its parent's, if that is known."""

    name: str | None = None
    id: int | None = None
    thread_id: int | None = None
    guild_id: int | None = None
    closed: str | None = None
    """DIRECT or PRIVATE, where that applies."""


@dataclass(slots=True)
class Record:
    """A message. `id` and `reply_to` hold everywhere; `label` and `reply_label` mean something in one file only."""

    text: str
    author: Person | None = None
    place: Place = Place()  # noqa: RUF009
    time: int | None = None
    id: int | None = None
    reply_to: int | None = None
    label: int | str | None = None
    reply_label: int | str | None = None
    context: str = ""
    """What tells this message from others with the same words, where there is no time to do so."""


class Skipped(NamedTuple):
    """A message that is not to be learned. `line` is given where the file needs mending."""

    reason: str
    line: int | None = None


class NoteLine(NamedTuple):
    """Something that a cog kept, from an export. `ids` has the keys of the line that end in `_id`."""

    cog: str
    key: str
    value: Any
    ids: dict[str, int]


class Remark(NamedTuple):
    """Something about the file that the person should know."""

    text: str


Item = Record | Skipped | NoteLine | Remark


class Document(NamedTuple):
    """A file that is ready to be read. `title` names a persona or a channel that has no other name."""

    format: str
    title: str
    items: Iterator[Item]
    guilds: Mapping[int, str] | None = None
    """The guilds of a data package."""


class RefusedError(AlisonError):
    """The file is no chat, or cannot be opened. The text completes a sentence that begins with its name."""


class BrokenError(AlisonError):
    """The file cannot be read any further. The text completes a sentence that begins with its name."""


def cut_short(where: str) -> BrokenError:
    """The error for a file that ends too soon."""
    return BrokenError(f"breaks off {where}; what came before is kept. Get a whole copy for the rest.")
