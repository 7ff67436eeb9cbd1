"""DiscordChatExporter's plain text."""

import functools
import re
from collections.abc import Iterable, Iterator

from alison.importers.exporter.common import SYSTEM_LINE, place
from alison.importers.files import LONGEST_LINE, Lines
from alison.importers.records import BrokenError, Item, Place, Record, Remark, Skipped, cut_short
from alison.importers.values import as_account, as_time, date_order

_RULE = "=" * 62
_OPENING = re.compile(rf"(?:.*\n){{0,10}}?[ \t]*{_RULE}\s*Guild:", re.IGNORECASE)
_BYLINE = re.compile(r"^\[([^\]\n]{0,60})\] (\S.{0,44}?)(?: \(pinned\))?[ \t]*$", re.MULTILINE)
_BLOCKS = frozenset(["{attachments}", "{embed}", "{stickers}", "{reactions}", "{forwarded message}"])
_FOOTER = re.compile(r"exported [\d,.\s]+ message", re.IGNORECASE)
_SHAPES = str.maketrans("", "", "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz")


def fits(head: str) -> bool:
    """Whether the head opens with the exporter's rule and the guild's name."""
    return _OPENING.match(head) is not None


def read(title: str, head: str, chunks: Iterable[str]) -> Iterator[Item]:
    """Each message of each export in the file."""
    day_first, remarks = date_order(found[1] for found in _BYLINE.finditer(head))
    yield from remarks
    lines = Lines(chunks)
    rows = iter(lines)
    header: dict[str, str] = {}
    here, bylines = Place(), _Bylines(day_first)
    message: _Message | None = None
    blanks, ruled, ended = 0, False, False
    for row in rows:
        if not (line := row.strip()):
            blanks += 1
            continue
        if ruled and ((ended := bool(_FOOTER.match(line))) or line.lower().startswith("guild:")):
            if message:
                yield message.item()
            message = None
            if not ended:
                header = _header(line, rows)
                here = place(title, header.get("guild", ""), header.get("channel", ""))
        elif line[0] == "[" and (byline := bylines.parse(row, blanks if message else 2)):
            if message:
                yield message.item()
            message = _Message(Record("", as_account(byline[0]), here, byline[1]))
        elif message and line != _RULE:
            message.add(line, lines.count)
        blanks, ruled = 0, line == _RULE
    # The oldest exports have these keys, and no footer.
    footless = not ended and header.keys().isdisjoint(["messages", "range"])
    if footless and lines.unfinished and not ruled:
        raise cut_short(f"in line {lines.count:,}")
    if message:
        yield message.item()
    if footless and message:
        yield Remark(f"There is no footer after line {lines.count - 1:,}: an export since 2020 has been cut short.")


class _Bylines:
    """Tells a message's `[date] name` from a line of a pasted log, since nothing is escaped."""

    def __init__(self, day_first: bool) -> None:
        self._time = functools.partial(as_time, day_first=day_first)
        self._shape: str | None = None
        self._names: set[str] = set()

    def parse(self, row: str, blanks: int) -> tuple[str, int | None] | None:
        found = _BYLINE.match(row)
        if found is None:
            return None
        name, time, shape = found[2], self._time(found[1]), found[1].translate(_SHAPES)
        if time is not None and self._shape is None:
            self._shape = shape
        usual = time is not None and shape == self._shape and (blanks > 0 or ": " not in name)
        # With an odd date, it takes the gap between messages and something that looks like an account.
        account = name in self._names or " " not in name or name[-5:-4] == "#"
        if not (usual or (account and blanks >= (1 if name in self._names or time is not None else 2))):
            return None
        self._names.add(name)
        return name, time


class _Message:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._lines: list[str] = []
        self._size = 0
        self._block = ""

    def add(self, line: str, number: int) -> None:
        if self._block:
            return
        if line[0] == "{" and line.lower() in _BLOCKS:
            self._block = line.lower()
            return
        self._lines.append(line)
        self._size += len(line)
        if self._size > LONGEST_LINE:
            raise BrokenError(f"has a message of over {LONGEST_LINE:,} characters at line {number:,}.")

    def item(self) -> Item:
        text = self._record.text = "\n".join(self._lines)
        if SYSTEM_LINE.fullmatch(text):
            return Skipped("system message")
        return Skipped("forward") if not text and "forward" in self._block else self._record


def _header(first: str, rows: Iterator[str]) -> dict[str, str]:
    fields = {"guild": first.partition(":")[2]}
    for row in rows:
        if row.strip() == _RULE:
            break
        key, _, value = row.partition(":")
        if (key := key.strip().lower()) in ("channel", "messages", "range"):
            fields.setdefault(key, value)
    return fields
