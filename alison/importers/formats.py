"""Telling a file's format from its content."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from alison.importers import jsonl, plain
from alison.importers.files import File
from alison.importers.records import Item, RefusedError

_JSON = re.compile(
    r'\s*+(?:\{\s*+(?:"[^"\n]*+"\s*+:|\}\s*+\Z)|\[\s*+(?:[{\[]\s*+["\d\]}{\[]|"[^\n]*"\s*+[,\]]\s*+(?:"|\Z)|[-\d.,\s]*+\]?\s*+\Z))'
)
_MARKUP = re.compile(r"\s*+<(?:[!?]|(?:html|head|body|div|svg|table|p|meta)[ >\n])", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_QUOTED = re.compile(r'"[^"]*+"')
_HEADING = re.compile(r"[^\W\d][\w ./()%#-]{0,40}|")


class Document(NamedTuple):
    """A file that is ready to be read."""

    format: str
    items: Iterator[Item]


def recognise(file: File) -> Document:
    """Choose the file's reader, or raise RefusedError."""
    rest = file.chunks()
    head = next(rest, "")
    while not head.strip():
        if (more := next(rest, None)) is None:
            raise RefusedError("is empty; give a chat export or a text file.")
        head = more
    chunks = itertools.chain([head], rest)
    if jsonl.fits(head):
        return Document("jsonl", jsonl.read(chunks))
    if kind := _no_chat(head):
        raise RefusedError(f"is {kind}, not a chat that I can read; give a chat export or a text file.")
    return Document("text", plain.read(head, chunks))


def _no_chat(head: str) -> str | None:
    if head.startswith(("%PDF-", "%!PS", "{\\rtf")) or len(_CONTROL.findall(head, 0, 4000)) > 2 + len(head[:4000]) / 20:
        return "another program's data"
    if _JSON.match(head):
        return "some other kind of JSON"
    if _MARKUP.match(head):
        return "a web page or XML"
    return "a table" if _is_table(head) else None


def _is_table(head: str) -> bool:
    """Whether a row of headings is followed by rows with as many cells. People put a space after a comma."""
    rows = [row for row in _QUOTED.sub("x", head[:20_000]).split("\n")[:30] if row.strip()]
    for separator, start in itertools.product(",;\t", range(min(3, len(rows)))):
        headings, body = rows[start].split(separator), rows[start + 1 :]
        if len(headings) > 1 and body and all(map(_HEADING.fullmatch, headings)) and all(headings[1:-1]):
            alike = sum(row.count(separator) == len(headings) - 1 for row in body)
            if alike >= 0.9 * len(body) and any(headings[1:]):
                return True
    return False
