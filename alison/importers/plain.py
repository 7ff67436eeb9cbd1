"""Plain text: one message a line, or prose, which is split into sentences."""

import itertools
import re
from collections.abc import Iterable, Iterator

from alison.importers.files import lines
from alison.importers.records import Item, Record

_LONGEST_MESSAGE = 2000
_LONGEST_PARAGRAPH = 100_000
_CLOSERS = "\"'”’)]»_*"
_STOPS = (".", "!", "?", "…", "。", "！", "？")
_ABBREVIATION = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|Mt|Capt|Col|Gen|Rev|vs|e\.g|i\.e|[A-HJ-Z])\.\Z")
_BOUNDARY = re.compile(r"(?<![.!?…])[.!?…]++[\"'”’)\]»_*]*+ ++(?=[\"'“‘(\[«_*]{0,3}(\w))|[。！？]++[」』”]*+")


def read(head: str, chunks: Iterable[str]) -> Iterator[Item]:
    """Each line, or each sentence if the head is hard-wrapped prose."""
    wrapped = _is_wrapped(head)
    for text in _paragraphs(lines(chunks)) if wrapped else map(str.strip, lines(chunks)):
        if wrapped or len(text) > _LONGEST_MESSAGE:
            yield from map(Record, _sentences(text))
        elif text:
            yield Record(text)


def _is_wrapped(head: str) -> bool:
    """Whether lines end where the next word would not fit, in mid-sentence, while sentences end inside lines."""
    rows = [line.rstrip() for line in head.split("\n")]
    pairs = [(line, after) for line, after in itertools.pairwise(rows) if line and after]
    if not pairs:
        return False
    width = sorted(len(line) for line, _ in pairs)[len(pairs) * 9 // 10]
    if len(pairs) < 10:
        # So few lines can look wrapped by chance, so these must also start and end as prose does.
        width, text = max(map(len, rows)), head.strip()
        if text[0].islower() or not text.rstrip(_CLOSERS).endswith(_STOPS):
            return False
    full = [line for line, after in pairs if len(line) + 1 + len(after.split()[0]) > 0.85 * width]
    unfinished = sum(not line.rstrip(_CLOSERS).endswith(_STOPS) for line in full)
    inner = sum(len(list(_sentences(line))) - 1 for line in full) if width <= 160 else 0
    short = [
        line
        for line, after in itertools.pairwise([*rows, ""])
        if len(line) > 20 and (not after or len(line) < width / 2)
    ]
    finished = sum(line.rstrip(_CLOSERS).endswith((*_STOPS, ":")) for line in short)
    return (
        35 <= width <= 160
        and len(full) >= 0.7 * len(pairs)
        and len({line.split()[0] for line in full}) > min(len(set(full)) - 1, 6) / 2
        and unfinished >= 0.5 * len(full)
        and (inner >= 0.1 * len(full) or finished >= 0.1 * len(full))
        and (finished >= 0.4 * len(short) or len(short) == 1 < len(pairs) // 20)
    )


def _paragraphs(rows: Iterable[str]) -> Iterator[str]:
    text = ""
    for row in rows:
        if not row.strip():
            yield text
            text = ""
            continue
        text += " " + " ".join(row.split())
        if len(text) > _LONGEST_PARAGRAPH:
            *done, text = _sentences(text)
            yield from done
            if len(text) > _LONGEST_PARAGRAPH // 2:
                yield text
                text = ""
    yield text


def _sentences(text: str) -> Iterator[str]:
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        stop = boundary.start() + 1
        if boundary[1] and (boundary[1].islower() or _ABBREVIATION.search(text, max(0, stop - 6), stop)):
            continue
        yield text[start : boundary.end()].strip()
        start = boundary.end()
    if rest := text[start:].strip():
        yield rest
