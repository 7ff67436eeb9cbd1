"""Discord's data package. Its folders' names are translated, so its parts are found by their structure."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from alison.importers.files import File
from alison.importers.json_stream import JsonStream, lowered
from alison.importers.lists import read_channel
from alison.importers.records import DIRECT, PRIVATE, BrokenError, Document, Item, Person, Place, RefusedError, Remark
from alison.importers.values import as_id, as_name, as_person

CHANNEL_FOLDER = re.compile(r"[cC]?(\d{1,20})")
_DIRECT_TYPES = ("1", "3", "dm", "group_dm")
_THREAD_TYPES = ("10", "11", "announcement_thread", "news_thread", "public_thread")


class Package:
    """The channels under one folder of messages, and the account beside it."""

    def __init__(self, folder: PurePath, channels: Sequence[dict[str, File]], account: File | None) -> None:
        self.folder = folder
        self.files = [file for channel in channels for file in _message_files(channel)]
        self._channels = channels
        self._account = account

    def open(self, title: str) -> Document:
        """Read what the package says of its owner and its channels."""
        # The account's file also holds an e-mail address and payments. Nothing of it is kept but these.
        owner = _fields(self._account, "id", "username", "global_name")
        names = [as_name(owner.get(key)) for key in ("global_name", "username", "id")]
        places, guilds = [], {}
        for channel in self._channels:
            place, guild_name = _place(channel["channel.json"])
            places.append(place)
            if place.guild_id:
                guilds[place.guild_id] = guild_name
        return Document("discord-package", title, self._read(as_person(*names), places), guilds)

    def _read(self, owner: Person | None, places: Sequence[Place]) -> Iterator[Item]:
        if owner is None:
            yield Remark("I found no account's user.json, which says whose messages these are.")
        faults = []
        for channel, place in zip(self._channels, places, strict=True):
            for file in _message_files(channel):
                try:
                    yield from read_channel(*file.start(), owner, place)
                except (BrokenError, RefusedError) as error:
                    faults.append(f"{file.path.parent.name}/{file.path.name}, which {error}")
        if faults:
            more = f" So do {len(faults) - 1:,} more of its files." if len(faults) > 1 else ""
            raise BrokenError(f"holds {faults[0]}{more}")


def packages_in(files: Sequence[File]) -> list[Package]:
    """The packages that these files make up."""
    folders: defaultdict[PurePath, dict[str, File]] = defaultdict(dict)
    for file in files:
        folders[file.path.parent][file.path.name.lower()] = file
    channels = defaultdict(list)
    for folder, held in folders.items():
        if "channel.json" in held and CHANNEL_FOLDER.fullmatch(folder.name):
            channels[folder.parent].append(held)
    accounts = {folder.parent: held["user.json"] for folder, held in folders.items() if "user.json" in held}
    return [Package(folder, held, accounts.get(folder.parent)) for folder, held in channels.items()]


def _message_files(channel: dict[str, File]) -> list[File]:
    return [file for name, file in channel.items() if name != "channel.json" and name.endswith((".json", ".csv"))]


def _fields(file: File | None, *wanted: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    with suppress(BrokenError, RefusedError):
        stream = JsonStream(file.chunks() if file else [])
        for key in stream.keys():  # noqa: SIM118
            value = stream.value()
            if key in wanted:
                found[key] = value
            if len(found) == len(wanted):
                break
    return found


def _place(file: File) -> tuple[Place, str]:
    """A channel, and its guild's name."""
    fields = _fields(file, "id", "type", "name", "guild", "recipients")
    channel_id = as_id(fields.get("id")) or as_id(file.path.parent.name.lstrip("cC")) or None
    kind, guild = str(fields.get("type")).lower(), lowered(fields.get("guild"))
    direct = kind in _DIRECT_TYPES or (not guild and ("recipients" in fields or "type" not in fields))
    closed = DIRECT if direct else PRIVATE if kind in ("12", "private_thread") else None
    # A package does not name a thread's parent.
    thread_id = channel_id if kind in _THREAD_TYPES else None
    name = as_name(fields.get("name")) or str(channel_id)
    return Place(name, channel_id, thread_id, as_id(guild.get("id")), closed), as_name(guild.get("name"))
