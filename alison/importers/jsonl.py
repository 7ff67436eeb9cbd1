"""ALISON's own format: one JSON object a line."""

import functools
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from alison.importers.files import lines
from alison.importers.records import Item, NoteLine, Place, Record, Skipped, cut_short
from alison.importers.values import SMALLEST_DISCORD_ID, as_id, as_name, as_person, as_time, is_true, time_of_id

_OPENING = re.compile(r"\s*\{")
_KEY = re.compile(r'"(?:text|cog)"\s*:', re.IGNORECASE)
_BASIC = frozenset(["id", "channel", "author", "time", "text", "reply_to"])


def fits(head: str) -> bool:
    """Whether most of the first lines are objects, and those have text."""
    first = [line for line in head.split("\n", 200)[:200] if line.strip()][:20]
    objects = [line for line in first if _OPENING.match(line)]
    if 2 * len(objects) < len(first) or head.lstrip().startswith("["):
        return False
    if any(
        "text" in entry or {"cog", "key", "value"} <= entry.keys() for entry in filter(None, map(_lenient, objects))
    ):
        return True
    # One line that is longer than the head.
    return len(first) == 1 and "\n" not in head.strip() and bool(_KEY.search(head, 0, 200))


def read(chunks: Iterable[str]) -> Iterator[Item]:
    """Each line's message or note. A line that cannot be read costs that line alone."""
    broken = None
    for number, line in enumerate(lines(chunks), 1):
        try:
            entry = orjson.loads(line)
            text = entry["text"]
        except (ValueError, KeyError, TypeError):
            if not line.strip():
                continue
            entry = _lenient(line)
            if entry is None:
                broken = number if _OPENING.match(line) and not line.rstrip().endswith("}") else None
                yield Skipped("unreadable line", number)
                continue
            text = entry.get("text")
        broken = None
        if type(text) is not str:
            if type(text) not in (int, float):
                yield _note(entry) or Skipped("no text")
                continue
            text = str(text)
        try:
            yield _record(entry, text)
        except TypeError:
            yield Skipped("unreadable line", number)
    if broken:
        raise cut_short(f"in line {broken:,}")


def _lenient(line: str) -> dict[str, Any] | None:
    """The object in a line that has lone surrogates, raw tabs, a stray BOM or comma, or keys in another case."""
    try:
        entry = json.loads(line.strip("\ufeff \t,"), strict=False)
    except (ValueError, RecursionError):
        return None
    return {key.strip().lower(): value for key, value in entry.items()} if isinstance(entry, dict) else None


def _record(entry: dict[str, Any], text: str) -> Record | Skipped:
    if not entry.keys() <= _BASIC:
        return _full_record({key.strip().lower(): value for key, value in entry.items()}, text)
    get = entry.get
    time = get("time")
    record = Record(text, as_person(get("author")), _place(get("channel")), as_time(str(time)) if time else None)
    label, reply = get("id"), get("reply_to")
    if type(label) is int and label < SMALLEST_DISCORD_ID:
        record.label = label
    elif label is not None:
        record.id, record.label = _split(label)
        record.time = time_of_id(record.id) if record.time is None else record.time
    if reply is not None:
        record.reply_to, record.reply_label = _split(reply)
    return record


def _full_record(entry: dict[str, Any], text: str) -> Record | Skipped:
    get = entry.get
    if is_true(get("bot")):
        return Skipped("bot")
    record = _record({key: get(key) for key in _BASIC}, text)
    assert isinstance(record, Record)
    record.author = as_person(get("author"), get("username"), get("author_id"))
    record.place = _place(get("channel"), get("channel_id"), get("thread_id"), get("guild_id"))
    if (message_id := as_id(get("message_id"))) is not None:
        record.id = message_id
        record.time = time_of_id(message_id) if record.time is None else record.time
        if record.label in (None, message_id):
            record.label, record.reply_to, record.reply_label = None, as_id(get("reply_to")), None
    return record


def _split(value: object) -> tuple[int | None, int | str | None]:
    """A Discord id, or else a label that is local to the file."""
    number = as_id(value)
    if number is None:
        return None, str(value).strip() or None
    return (number, None) if number >= SMALLEST_DISCORD_ID else (None, number)


@functools.lru_cache(maxsize=1024)
def _place(name: object, channel_id: object = None, thread_id: object = None, guild_id: object = None) -> Place:
    return Place(as_name(name) or None, as_id(channel_id), as_id(thread_id) or None, as_id(guild_id))


def _note(entry: dict[str, Any]) -> NoteLine | None:
    if not (type(entry.get("cog")) is str and type(entry.get("key")) is str and "value" in entry):
        return None
    ids = {name: number for name, value in entry.items() if name.endswith("_id") and (number := as_id(value))}
    return NoteLine(as_name(entry["cog"]), entry["key"].encode(errors="replace").decode(), entry["value"], ids)
