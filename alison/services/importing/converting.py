"""Turning a file's records into messages, with ids that are the same at every import."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b

from alison.importers import BrokenError, Item, NoteLine, Person, Place, Record, RefusedError, Skipped
from alison.store.imports import Ledger
from alison.store.records import PERSONAS, Author, Channel, Message, name_id
from alison.text import plain

BATCH = 5000
LONGEST_MESSAGE = 10_000
LONGEST_NAME = 100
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


class Converter:
    """Reads one file's items, a batch at a time. Nothing here waits for the database."""

    def __init__(
        self, items: Iterator[Item], guild_id: int, title: str, persona: str | None, learnable: Callable[[str], str]
    ) -> None:
        self.persona = Author.named(tidy(persona or title))
        self.spoke_as_persona = False
        self.first_unreadable: int | None = None
        self.error: BrokenError | RefusedError | None = None
        self._items = items
        self._guild_id = guild_id
        self._title = title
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
        batch, count = Batch(), 0
        voices: dict[tuple[Person | None, Place], tuple[int, int, int | None, str]] = {}
        size = 0
        try:
            for item in itertools.islice(self._items, BATCH):
                count += 1
                if type(item) is Record:
                    if text := self._text(item, batch):
                        key = (item.author, item.place)
                        voice = voices.get(key) or voices.setdefault(key, self._voice(*key, batch))
                        batch.messages.append(self._message(item, text, *voice))
                        if (size := size + len(text)) > 400 * BATCH:
                            break
                elif type(item) is Skipped:
                    batch.skipped[item.reason] += 1
                    self.first_unreadable = self.first_unreadable or item.line
                elif type(item) is NoteLine:
                    batch.notes.append(item)
        except (BrokenError, RefusedError) as error:
            self.error = error
        for ledger in (self._labels, self._waiting, self._timeless):
            ledger.make_room()
        return batch if count else None

    def late_links(self) -> Iterator[tuple[int, int]]:
        """Each reply that came before its parent, with that parent."""
        return ((reply, parent) for reply, label in self._waiting.items() if (parent := self._labels.get(label)))

    def _text(self, record: Record, batch: Batch) -> str:
        if len(record.text) > LONGEST_MESSAGE:
            reason = "too long"
        elif text := self._learnable(record.text):
            return text
        else:
            reason = "command, link or code" if record.text.strip() else "no text"
        batch.skipped[reason] += 1
        if record.label is not None:
            self._labels.recent[_number(record.label)] = 0
        return ""

    def _voice(self, person: Person | None, place: Place, batch: Batch) -> tuple[int, int, int | None, str]:
        """The ids of an author, a channel and a thread, and what these add to a message's fingerprint."""
        if person is None:
            author, place = self.persona, place if place.id else Place(id=PERSONAS)
            self.spoke_as_persona = True
        else:
            username = tidy(person.username)
            author = Author(person.id or name_id(username), tidy(person.name), username)
        batch.names.setdefault(author.id, author)
        if place not in batch.channels:
            name = tidy(place.name or self._title)
            batch.channels[place] = Channel(name_id(name) if place.id is None else place.id, name)
        channel_id = batch.channels[place].id
        # A channel that is named after the file stays out of the fingerprint: people rename files.
        stated = channel_id if place.name or place.id == PERSONAS else ""
        return author.id, channel_id, place.thread_id, f"{author.id} {stated}"

    def _message(
        self, record: Record, text: str, author_id: int, channel_id: int, thread_id: int | None, voice: str
    ) -> Message:
        message_id = record.id or self._made_id(f"{voice} {record.time} {text}", record.time)
        reply_to = record.reply_to
        if record.reply_label is not None:
            label = _number(record.reply_label)
            reply_to = self._labels.get(label)
            if reply_to is None:
                self._waiting.recent[message_id] = label
        if record.label is not None:
            self._labels.recent[_number(record.label)] = message_id
        fields = (self._guild_id, message_id, channel_id, thread_id, author_id, record.time, text, reply_to or None)
        return Message._make(fields)

    def _made_id(self, content: str, time: int | None) -> int:
        """A negative id from the content and from how often the file has had that content before."""
        mark = int.from_bytes(blake2b(content.encode(), digest_size=8).digest()) >> 2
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


def tidy(name: str) -> str:
    """A name that is fit to store."""
    return plain(name[:LONGEST_NAME]).strip() or "unknown"


def _number(label: int | str) -> int:
    if isinstance(label, int):
        return label
    return int.from_bytes(blake2b(label.encode(errors="replace"), digest_size=8).digest(), signed=True)
