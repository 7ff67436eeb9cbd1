"""DiscordChatExporter's HTML, in its old and new layouts."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from alison.importers.exporter.common import SYSTEM_LINE, place
from alison.importers.files import LONGEST_LINE, File
from alison.importers.records import BrokenError, Item, Person, Place, Record, Skipped, cut_short
from alison.importers.values import as_account, as_id, as_time, time_of_id

if TYPE_CHECKING:
    from lxml import etree

DEEPEST = 200
_CHATLOG = re.compile(r"""class\s*=\s*["']?chatlog__|\.chatlog__[\w-]+\s*[{,]""", re.IGNORECASE)
_BETWEEN = re.compile(r"<div [^<>]{0,80}chatlog__message-(?:group|container)")
_CHUNKS_A_PARSER = 8
# The parser holds back the last tag. Closing it instead would also close a message that was cut short.
_FLUSH = " " * 16
_PARENT = re.compile(r"scrollToMessage\(event,\s*\W(\d+)")
_CUSTOM_EMOJI = re.compile(r"/emojis/(\d+)\.(gif)?")
_GUILD_ICON = re.compile(r"/icons/(\d+)/")

# What an element is, by the first of these that one of its classes matches.
_ROLES = {
    "group": r"chatlog__message-group",
    "account": r"chatlog__author(?:-name)?",
    "bot": r"chatlog__(?:author|bot)-(?:tag|label)",
    "time": r"chatlog__(?:short-)?timestamp",
    "system": r"chatlog__system-notification.*",
    "forward": r"chatlog__forward.*",
    "reply": r"chatlog__(?:reply|reference)(?:-link|-content)?",
    "other": r"chatlog__(?:embed|attachment|reaction|sticker|edited-timestamp).*",
    "spoiler": r"(?:chatlog__markdown-)?spoiler(?:-text)?",
    "code": r"(?:chatlog__markdown-)?pre--multiline",
    "quote": r"(?:chatlog__markdown-)?quote",
    "content": r"chatlog__content|markdown",
    "heading": r"preamble__entry|info__(?:guild|channel)-name",
    "icon": r"(?:preamble|info)__guild-icon",
}
# Markdown that stands for an element's whole text, so that cleaning treats it as it would the typed message.
_STAND_INS = {"spoiler": "||…||", "code": "```…```", "quote": "\n> …\n"}
_MARKS = {
    **{tag: (mark, mark) for tag, mark in {"strong": "**", "em": "*", "u": "__", "s": "~~", "code": "`"}.items()},
    **{f"h{level}": (f"\n{'#' * level} ", "\n") for level in (1, 2, 3)},
    "li": ("\n- ", "\n"),
    "br": ("\n", ""),
}


def fits(head: str) -> bool:
    """Whether this page has the exporter's classes, in its markup or its style sheet."""
    return head.lstrip().startswith("<") and _CHATLOG.search(head) is not None


def read(file: File, chunks: Iterable[str]) -> Iterator[Item]:
    """Each message whose element is whole."""
    page, quiet = _Page(file.title), 0
    parser = page.parser()
    try:
        for number, chunk in enumerate(chunks, 1):
            # libxml2 keeps all that it was fed, so a new parser takes over now and then, between messages.
            cut = found.start() if number % _CHUNKS_A_PARSER == 0 and (found := _BETWEEN.search(chunk)) else 0
            if cut:
                parser.feed(chunk[:cut] + _FLUSH)
                parser = page.parser(parser) if page.between_messages else parser
            parser.feed(chunk[cut:])
            quiet = 0 if page.items else quiet + len(chunk)
            if quiet > 5 * LONGEST_LINE:
                raise BrokenError(f"has no message in {5 * LONGEST_LINE:,} characters; give a chat export.")
            yield from page.take()
        parser.feed(_FLUSH)
    except BrokenError:
        yield from page.take()
        raise
    yield from page.take()
    if page.open_blocks or not page.has_body:
        raise cut_short(f"after message {page.count:,}")


@functools.lru_cache(maxsize=1024)
def _role(classes: str) -> str | None:
    names = classes.lower().split()
    return next((role for role, pattern in _ROLES.items() if any(re.fullmatch(pattern, name) for name in names)), None)


class _Page:
    """Receives the parser's events. No tree is built."""

    def __init__(self, title: str) -> None:
        self.items: list[Item] = []
        self.count = 0
        self.open_blocks = 0
        self.has_body = False
        self._title = title
        self._headings: list[str] = []
        self._guild_id: int | None = None
        self._place: Place | None = None
        self._open: list[tuple[str | None, Mapping[str, str]]] = []
        self._ignoring = 0
        self._text: list[str] | None = None
        self._author: Person | None = None
        self._bot = self._old_layout = self._in_message = False
        self._time = self._content = ""
        self._parent: int | None = None
        self._reason: str | None = None

    @property
    def between_messages(self) -> bool:
        return not (self._in_message or self._ignoring) and self._text is None

    def parser(self, last: "etree.HTMLParser | None" = None) -> "etree.HTMLParser":
        """A new parser, inside as many blocks as the last one was."""
        from lxml import etree

        depth = self.open_blocks
        if last:
            last.close()
        self.open_blocks, self._open = 0, []
        parser = etree.HTMLParser(target=self, no_network=True, huge_tree=True)  # type: ignore[arg-type]
        if depth:
            parser.feed("<div>" * depth)
        return parser

    def take(self) -> list[Item]:
        items, self.items = self.items, []
        return items

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "div":
            self.open_blocks += 1
            self.has_body = True
        if len(self._open) > DEEPEST:
            raise BrokenError(f"is nested over {DEEPEST} deep after message {self.count:,}; give a chat export.")
        role = _role(attributes["class"]) if "class" in attributes else None
        if role == "reply" and (found := _PARENT.search(attributes.get("onclick", ""))):
            self._parent = as_id(found[1])
        if self._ignoring:
            self._ignoring += 1
            role = None
        elif self._text is not None:
            role = self._inline(tag, role, attributes, self._text)
        elif "data-message-id" in attributes and not self._in_message:
            role, self._in_message = "message", True
        elif role:
            self._block(role, attributes)
        self._open.append((role, attributes))

    def data(self, text: str) -> None:
        if self._text is not None and not self._ignoring:
            self._text.append(text)

    def end(self, tag: str) -> None:
        self.open_blocks -= tag == "div"
        role, attributes = self._open.pop()
        if self._ignoring:
            self._ignoring -= 1
        elif role == "message":
            self._finish(as_id(attributes["data-message-id"]))
        elif role and self._text is not None:
            if role == "mark":
                self._text.append(_MARKS[tag][1])
            else:
                text, self._text = "".join(self._text).strip(), None
                self._collected(role, text, attributes)

    def close(self) -> None:
        """lxml requires this of its target."""

    def _inline(self, tag: str, role: str | None, attributes: Mapping[str, str], text: list[str]) -> str | None:
        if role == "bot":
            self._bot = True
        if role and role != "content":
            text.append(_STAND_INS.get(role, ""))
            self._ignoring = 1
        elif tag in _MARKS:
            text.append(_MARKS[tag][0])
            return "mark"
        elif tag == "img" and (name := attributes.get("alt", "").strip(":")):
            custom = _CUSTOM_EMOJI.search(attributes.get("src", ""))
            if custom:
                text.append(f"<{'a' if custom[2] else ''}:{name}:{custom[1]}>")
            else:
                text.append(f":{name}:" if name.isascii() else name)
        return None

    def _block(self, role: str, attributes: Mapping[str, str]) -> None:
        if role in ("account", "time", "content", "heading"):
            self._text = []
            self._bot &= role != "account"
        elif role == "group":
            self._author, self._bot, self._parent = None, False, None
        elif role == "icon":
            found = _GUILD_ICON.search(attributes.get("src", ""))
            self._guild_id = as_id(found[1]) if found else None
        else:
            self._ignoring = 1
            self._bot |= role == "bot"
            if role in ("system", "forward"):
                self._reason = "system message" if role == "system" else role

    def _collected(self, role: str, text: str, attributes: Mapping[str, str]) -> None:
        if role == "account":
            self._author = as_account(attributes.get("title") or text, attributes.get("data-user-id"), text)
            self._old_layout = "author-name" in attributes["class"]
        elif role == "time":
            self._time = attributes.get("title") or text
        elif role == "content":
            self._content = self._content or text
            if not self._in_message:
                self._finish(None)
        elif self._place is None:
            self._headings.append(text)

    def _finish(self, message_id: int | None) -> None:
        if self._place is None:
            guild, channel, *_ = *self._headings, "", ""
            self._place = place(self._title, guild, channel, self._guild_id)
        if self._reason == "system message" or (self._old_layout and SYSTEM_LINE.fullmatch(self._content)):
            item: Item = Skipped("system message")
        elif self._bot:
            item = Skipped("bot")
        elif self._reason and not self._content:
            item = Skipped(self._reason)
        elif self._author is None:
            item = Skipped("unreadable message")
        else:
            time = time_of_id(message_id) or as_time(self._time)
            item = Record(self._content, self._author, self._place, time, message_id, self._parent)
        self.items.append(item)
        self.count += 1
        self._content, self._parent, self._reason, self._in_message = "", None, None, False
