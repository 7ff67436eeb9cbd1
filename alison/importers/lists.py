"""Files that list one voice's messages: markov-discord's JSON, and one channel of a data package."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress

from alison.importers.json_stream import JsonStream, lowered
from alison.importers.records import BrokenError, Item, Person, Place, Record, Skipped
from alison.importers.tables import find_table
from alison.importers.values import as_id, as_time, time_of_id

_HEADINGS = ("id", "timestamp", "contents")


def _first_objects(head: str) -> list[dict[str, object]]:
    found = []
    with suppress(BrokenError):
        for element in itertools.islice(JsonStream([head]).elements(), 20):
            found.append(lowered(element))
    return found


def fits_markov(head: str) -> bool:
    """Whether the head opens an array of objects with a message."""
    return any(type(each.get("message")) is str for each in _first_objects(head))


def read_markov(chunks: Iterable[str]) -> Iterator[Item]:
    """Each entry's message."""
    for element in JsonStream(chunks).elements():
        text = lowered(element).get("message")
        yield Record(str(text)) if type(text) in (str, int, float) else Skipped("no text")


def fits_channel(head: str) -> bool:
    """Whether the head opens a data package's messages.json or messages.csv."""
    return any({"id", "contents"} <= each.keys() for each in _first_objects(head)) or bool(find_table(head, *_HEADINGS))


def read_channel(head: str, chunks: Iterable[str], author: Person | None, place: Place) -> Iterator[Item]:
    """Each message of one channel."""

    def record(message_id: object, time: object, text: object) -> Record:
        known = as_id(message_id)
        return Record(str(text or ""), author, place, as_time(str(time or "")) or time_of_id(known), known)

    if table := None if JsonStream([head]).peek() == "[" else find_table(head, *_HEADINGS):
        first, second, third = map(table.headings.index, _HEADINGS)
        for row in table.rows(chunks):
            yield row if isinstance(row, Skipped) else record(row[first], row[second], row[third])
    elif head.strip():
        for element in JsonStream(chunks).elements():
            yield record(*map(lowered(element).get, _HEADINGS))
