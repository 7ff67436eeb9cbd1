"""DiscordChatExporter's JSON."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from alison.importers.files import File
from alison.importers.json_stream import JsonStream, lowered
from alison.importers.records import DIRECT, PRIVATE, BrokenError, Item, Place, Record, Skipped
from alison.importers.values import as_id, as_name, as_person, as_time, is_true, time_of_id
from alison.text import name_mentions

_HEADER = {"guild", "channel"}
_MESSAGE = re.compile(r'"content"\s*:.*?"author"\s*:\s*\{|"author"\s*:\s*\{.*?"content"\s*:', re.IGNORECASE | re.DOTALL)
_EMOJI = re.compile(r"<a?:\w+:\d+>|:(\w{2,32}):")
_REPLIES = ("reply", "19")
_SPELLINGS = {key.lower(): key for key in ("isBot", "messageId", "inlineEmojis", "isAnimated", "forwardedMessage")}


def fits(head: str) -> bool:
    """Whether the head opens an object with a guild, a channel and messages."""
    stream, seen = JsonStream([head]), set[str]()
    try:
        for key in stream.keys():  # noqa: SIM118
            if key == "messages" and stream.peek() == "[":
                return seen >= _HEADER or bool(_MESSAGE.search(head, 0, 5000) and '"isbot"' in head.lower())
            if type(stream.value()) is dict:
                seen.add(key)
    except BrokenError:
        return seen >= _HEADER
    return False


def read(file: File, chunks: Iterable[str]) -> Iterator[Item]:
    """Each message of each document in the file."""
    stream = JsonStream(chunks)
    while stream.peek():
        header = {}
        for key in stream.keys():  # noqa: SIM118
            if key != "messages":
                header[key] = stream.value()
                continue
            place = _place(header if header.keys() >= _HEADER else _late_header(file))
            for message in stream.elements():
                try:
                    yield _item(message if "content" in message else _respelled(message), place)
                except (TypeError, AttributeError, KeyError, RecursionError):
                    yield Skipped("unreadable message")


def _late_header(file: File) -> dict[str, Any]:
    """The header of a file that a tool has written with its messages first."""
    stream = JsonStream(file.chunks())
    keys = stream.keys()
    return {key: sum(1 for _ in stream.elements()) if key == "messages" else stream.value() for key in keys}


def _place(header: dict[str, Any]) -> Place:
    guild_id, channel = as_id(lowered(header.get("guild")).get("id")) or None, lowered(header.get("channel"))
    kind, own_id = str(channel.get("type")).lower(), as_id(channel.get("id")) or None
    closed = (
        DIRECT if "direct" in kind or kind in ("1", "3") else PRIVATE if "private" in kind or kind == "12" else None
    )
    if "thread" in kind or kind in ("10", "11"):
        parent_id = as_id(channel.get("categoryid")) or own_id
        return Place(as_name(channel.get("category")) or None, parent_id, own_id, guild_id, closed)
    return Place(as_name(channel.get("name")) or None, own_id, None, guild_id, closed)


def _item(message: dict[str, Any], place: Place) -> Item:
    get, author = message.get, message["author"]
    kind, reference = str(get("type") or "default").strip().lower(), get("reference") or {}
    if kind != "default" and kind not in _REPLIES:
        return Skipped("bot" if get("interaction") else "system message")
    if is_true(author.get("isBot")):
        return Skipped("bot")
    if reference and str(reference.get("type")).lower() in ("forward", "1"):
        return Skipped("forward")
    person = as_person(author.get("nickname"), author.get("name"), author.get("id"))
    if person is None:
        return Skipped("unreadable message")
    message_id = as_id(get("id"))
    time = as_time(str(get("timestamp") or "")) or time_of_id(message_id)
    reply_to = as_id(reference.get("messageId")) if kind in _REPLIES else None
    return Record(_as_typed(message), person, place, time, message_id, reply_to)


def _as_typed(message: dict[str, Any]) -> str:
    """The text as the bot would have heard it: mentions as names, and custom emoji as Discord shows them."""
    text = str(message.get("content") or "")
    if "<@" in text:
        mentioned = message.get("mentions") or ()
        text = name_mentions(text, {f"@{each['id']}": each.get("nickname") or each["name"] for each in mentioned})
    if ":" in text and (emoji := message.get("inlineEmojis")):
        codes = {
            each["name"]: f"<{'a' * is_true(each.get('isAnimated'))}:{each['name']}:{each['id']}>"
            for each in emoji
            if as_id(each.get("id"))
        }
        text = _EMOJI.sub(lambda found: codes.get(found[1], found[0]), text)
    return text


def _respelled(value: Any) -> Any:
    if type(value) is dict:
        return {_SPELLINGS.get(key, key): _respelled(each) for key, each in lowered(value).items()}
    return list(map(_respelled, value)) if type(value) is list else value
