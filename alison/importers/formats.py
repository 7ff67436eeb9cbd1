"""Telling a file's format from its content."""

import itertools
import re

from alison.importers import jsonl, lists, pairs, plain
from alison.importers.exporter import as_csv, as_html, as_json, as_text
from alison.importers.exporter.common import channel_title
from alison.importers.files import File
from alison.importers.records import Document, Place, RefusedError
from alison.importers.tables import find_table

_JSON = re.compile(
    r'\s*+(?:\{\s*+(?:"[^"\n]*+"\s*+:|\}\s*+\Z)|\[\s*+(?:[{\[]\s*+["\d\]}{\[]|"[^\n]*"\s*+[,\]]\s*+(?:"|\Z)|[-\d.,\s]*+\]?\s*+\Z))'
)
_JSON_LINE = re.compile(r'^[ \t{\[]*+"\w[^"\n]*+": ?(?:["\d\[{]|true|false|null)', re.MULTILINE)
_MARKUP = re.compile(r"\s*+<(?:[!?]|(?:html|head|body|div|svg|table|p|meta)[ >\n])", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_QUOTED = re.compile(r'"[^"]*+"')
_HEADING = re.compile(r"[^\W\d][\w ./()%#-]{0,40}|")


def recognise(file: File) -> Document:
    """Choose the file's reader, or raise RefusedError."""
    head, chunks = file.start()
    if not head:
        raise RefusedError("is empty; give a chat export or a text file.")
    title, channel = file.title, channel_title(file.title)
    if as_json.fits(head):
        return Document("dce-json", channel, as_json.read(file, chunks))
    if jsonl.fits(head):
        return Document("jsonl", title, jsonl.read(chunks))
    if as_text.fits(head):
        return Document("dce-txt", channel, as_text.read(title, head, chunks))
    if lists.fits_channel(head):
        return Document("discord-package-channel", title, lists.read_channel(head, chunks, None, Place()))
    if lists.fits_markov(head):
        return Document("markov-discord", title, lists.read_markov(chunks))
    if table := find_table(head, *as_csv.HEADINGS):
        return Document("dce-csv", channel, as_csv.read(table, title, head, chunks))
    if as_html.fits(head):
        return Document("dce-html", channel, as_html.read(file, chunks))
    kind = _no_chat(head)
    if kind in (None, "a table") and pairs.fits(head):
        return Document("pairs", title, pairs.read(chunks))
    if kind:
        raise RefusedError(f"is {kind}, not a chat that I can read; give a chat export or a text file.")
    return Document("text", title, plain.read(head, chunks))


def _no_chat(head: str) -> str | None:
    if head.startswith(("%PDF-", "%!PS", "{\\rtf")) or len(_CONTROL.findall(head, 0, 4000)) > 2 + len(head[:4000]) / 20:
        return "another program's data"
    if _JSON.match(head) or len(_JSON_LINE.findall(head, 0, 4000)) > max(2, head.count("\n", 0, 4000) / 3):
        return "some other kind of JSON"
    if _MARKUP.match(head):
        return "a web page or XML"
    return "a table" if _is_table(head) else None


def _is_table(head: str) -> bool:
    """Whether a row of headings is followed by rows with as many cells. People put a space after a comma."""
    rows = [row for row in _QUOTED.sub("x", head[:20_000]).split("\n")[:30] if row.strip()]
    tabs = {row.strip().count("\t") for row in rows[:-1]}
    if len(rows) > 2 and len(tabs) == 1 and tabs != {0}:
        return True
    for separator, start in itertools.product(",;\t", range(min(3, len(rows)))):
        headings, body = rows[start].split(separator), rows[start + 1 :]
        if len(headings) > 1 and body and all(map(_HEADING.fullmatch, headings)) and all(headings[1:-1]):
            alike = sum(row.count(separator) == len(headings) - 1 for row in body)
            if alike >= 0.9 * len(body) and any(headings[1:]):
                return True
    return False
