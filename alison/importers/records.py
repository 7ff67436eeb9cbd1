"""What a reader yields, and how it gives up."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from alison.errors import AlisonError


class Person(NamedTuple):
    """An author, as far as the file tells."""

    name: str
    username: str
    id: int | None = None


class Place(NamedTuple):
    """A channel, as far as the file tells. For a thread, `name` and `id` are its parent's."""

    name: str | None = None
    id: int | None = None
    thread_id: int | None = None
    guild_id: int | None = None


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


Item = Record | Skipped | NoteLine


class RefusedError(AlisonError):
    """The file is no chat, or cannot be opened. The text completes a sentence that begins with its name."""


class BrokenError(AlisonError):
    """The file cannot be read any further. The text completes a sentence that begins with its name."""
