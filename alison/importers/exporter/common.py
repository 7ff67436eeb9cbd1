"""What the formats without message types or channel ids share."""

import re

from alison.importers.records import DIRECT, Place
from alison.importers.values import as_id

SYSTEM_LINE = re.compile(
    r"(?:Joined the server|Pinned a message|Started a thread|Left the group|Changed the channel (?:icon|name)"
    r"|Started a call(?: that lasted [\d,.\s]+ minutes?)?|(?:Added|Removed) a recipient"
    r"|Added .{1,40} to the group|Removed .{1,40} from the group)\.|Changed the channel name: .{1,100}"
)
"""What the exporter writes, under a member's name, for something that Discord announced."""

# An upload to Discord loses its brackets, and has underscores for spaces.
_CHANNEL_ID = re.compile(r"\[(\d{1,20})\](?!.*\[\d+\])|(?<!\d)(\d{17,20})(?!\d)")
_SUFFIXES = re.compile(r"[ _](?:\[\d+\]|\d{17,20}|\[part \d+\]).*")
_DIRECT = re.compile(r"direct[ _]messages(?:[ _]-[ _].*)?", re.IGNORECASE)


def channel_title(title: str) -> str:
    """The channel's name, from a file that is called `Guild - Category - channel [id] [part 2]`."""
    return re.split(r"[ _]-[ _]", _SUFFIXES.sub("", title))[-1] or title


def place(title: str, guild: str = "", channel: str = "", guild_id: int | None = None) -> Place:
    """The channel, from the file's name and whatever its header says."""
    found = _CHANNEL_ID.search(title)
    channel_id = (as_id(found[1] or found[2]) or None) if found else None
    closed = DIRECT if _DIRECT.fullmatch(guild.strip() or title) else None
    return Place(" ".join(channel.split()).rpartition(" / ")[2] or None, channel_id, None, guild_id, closed)
