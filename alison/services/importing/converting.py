"""Turning a file's records into messages, with ids that are the same at every import."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from alison.importers import (
    PROMPTER,
    BrokenError,
    Document,
    Item,
    NoteLine,
    Person,
    Place,
    Record,
    RefusedError,
    Remark,
    Skipped,
)
from alison.store.imports import Ledger
from alison.store.records import PERSONAS, Author, Channel, Message, name_id
from alison.text import plain

BATCH = 5000
LONGEST_MESSAGE = 10_000
LONGEST_NAME = 100
_BATCH_CHARACTERS = 2_000_000
_REPEATS_REMEMBERED = 50_000
_PERIOD = 2 * 24 * 3600 * 1000
_HASH_BITS = 50


@dataclass
class Batch:
    """What one transaction stores."""

    messages: list[Message] = field(default_factory=list)
    notes: list[NoteLine] = field(default_factory=list)
    names: dict[int, Author] = field(default_factory=dict)
    channels: dict[Place, Channel] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)


class _Voice(NamedTuple):
    author_id: int
    channel_id: int
    thread_id: int | None
    mark: str
    """What the author and the channel add to a message's fingerprint."""


class Converter:
    """Reads one document, a batch at a time. Nothing here waits for the database."""

    def __init__(
        self,
        document: Document,
        guild_id: int,
        persona: str | None,
        attached: Mapping[int, int],
        exclusion: Callable[[Place], str | None],
        learnable: Callable[[str], str],
    ) -> None:
        self.persona = Author.named(tidy(persona or document.title))
        self.spoke_as_persona = False
        self.first_unreadable: int | None = None
        self.remarks: list[str] = []
        self.error: BrokenError | RefusedError | None = None
        self._document = document
        self._guild_id = guild_id
        self._attached = attached
        self._exclusion = exclusion
        self._learnable = learnable
        self._labels = Ledger()
        self._waiting = Ledger()
        self._timeless = Ledger()
        self._repeats: dict[int, int] = {}

    def close(self) -> None:
        """Delete the scratch files."""
        for ledger in (self._labels, self._waiting, self._timeless):
            ledger.close()

    def next_batch(self) -> Batch | None:
        """The next messages, or None at the end. If the file breaks, `error` says how."""
        batch, size = Batch(), 0
        voices: dict[tuple[Person | None, Place], _Voice | str] = {}
        try:
            for item in itertools.islice(self._document.items, BATCH):
                if type(item) is not Record:
                    self._other(item, batch)
                    size += 1
                    continue
                key = (item.author, item.place)
                voice = voices.get(key) or voices.setdefault(key, self._voice(*key, batch))
                text = item.text
                if isinstance(voice, str) or len(text) > LONGEST_MESSAGE or not (text := self._learnable(text)):
                    batch.skipped[voice if isinstance(voice, str) else _unlearnable(item.text)] += 1
                    if item.label is not None:
                        self._labels.recent[_number(item.label)] = 0
                    size += 1
                    continue
                batch.messages.append(self._message(item, text, voice))
                if (size := size + len(text)) > _BATCH_CHARACTERS:
                    break
        except (BrokenError, RefusedError) as error:
            self.error = error
        for ledger in (self._labels, self._waiting, self._timeless):
            ledger.make_room()
        return batch if size else None

    def late_links(self) -> Iterator[tuple[int, int]]:
        """Each reply that came before its parent, with that parent."""
        return ((reply, parent) for reply, label in self._waiting.items() if (parent := self._labels.get(label)))

    def _other(self, item: Item, batch: Batch) -> None:
        if isinstance(item, Skipped):
            batch.skipped[item.reason] += 1
            self.first_unreadable = self.first_unreadable or item.line
        elif isinstance(item, NoteLine):
            batch.notes.append(item)
        elif isinstance(item, Remark):
            self.remarks.append(item.text)

    def _voice(self, person: Person | None, place: Place, batch: Batch) -> _Voice | str:
        """Who speaks and where, or why that is left out."""
        if reason := self._exclusion(place):
            return reason
        if person is None or person == PROMPTER:
            author = Author.named(f"{self.persona.name} (prompts)") if person else self.persona
            place = place if place.id else Place(id=PERSONAS)
            self.spoke_as_persona = True
        else:
            author = _author(person)
        author_id = self._attached.get(author.id, author.id)
        batch.names.setdefault(author_id, author if author_id == author.id else author._replace(id=author_id))
        batch.channels[place], stated = _channel(place, self._document.title)
        return _Voice(author_id, batch.channels[place].id, place.thread_id, f"{author.id} {stated}")

    def _message(self, record: Record, text: str, voice: _Voice) -> Message:
        author_id, channel_id, thread_id, mark = voice
        message_id = record.id or self._made_id(f"{mark} {record.time or record.context or None} {text}", record.time)
        reply_to = record.reply_to
        if record.reply_label is not None:
            label = _number(record.reply_label)
            reply_to = self._labels.get(label)
            if reply_to is None:
                self._waiting.recent[message_id] = label
        if (own := record.label) is not None:
            self._labels.recent[own if type(own) is int else _number(own)] = message_id
        fields = (self._guild_id, message_id, channel_id, thread_id, author_id, record.time, text, reply_to or None)
        return tuple.__new__(Message, fields)  # A NamedTuple's own constructor is written in Python.

    def _made_id(self, content: str, time: int | None) -> int:
        """A negative id from the content and from how often the file has had that content before."""
        mark = int.from_bytes(blake2b(content.encode("utf-8", "replace"), digest_size=8).digest()) >> 2
        if time is None:
            earlier = self._timeless.get(mark) or 0
            self._timeless.recent[mark] = earlier + 1
            return ~(mark + earlier)
        # The same words at the same moment, from far away in the file, are the same message.
        earlier = self._repeats.get(mark, 0)
        self._repeats[mark] = earlier + 1
        if len(self._repeats) > 2 * _REPEATS_REMEMBERED:
            self._repeats = dict(itertools.islice(self._repeats.items(), _REPEATS_REMEMBERED * 3 // 2, None))
        # Neighbours in time become neighbours in the index of ids, which keeps a large import fast.
        return ~((time // _PERIOD % 8192) << _HASH_BITS | (mark + earlier) % (1 << _HASH_BITS))


@functools.lru_cache(maxsize=4096)
def _author(person: Person) -> Author:
    username = tidy(person.username)
    return Author(person.id or name_id(username), tidy(person.name), username)


@functools.lru_cache(maxsize=1024)
def _channel(place: Place, title: str) -> tuple[Channel, int | str]:
    """The channel, and its part in a fingerprint. What comes from a file's name has none: people rename files."""
    name = tidy(place.name or title)
    stated = PERSONAS if place.id == PERSONAS else name_id(name) if place.name else ""
    return Channel(name_id(name) if place.id is None else place.id, name), stated


def _unlearnable(text: str) -> str:
    return "too long" if len(text) > LONGEST_MESSAGE else "command, link or code" if text.strip() else "no text"


def tidy(name: str) -> str:
    """A name that is fit to store."""
    return plain(name[:LONGEST_NAME]).strip() or "unknown"


def _number(label: int | str) -> int:
    if isinstance(label, int):
        return label
    return int.from_bytes(blake2b(label.encode(errors="replace"), digest_size=8).digest(), signed=True)
