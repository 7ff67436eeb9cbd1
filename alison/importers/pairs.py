"""Lines of `prompt<TAB>reply`."""

from collections.abc import Iterable, Iterator

from alison.importers.files import lines
from alison.importers.records import PROMPTER, Item, Record, Skipped

_HEADINGS = {("prompt", "reply"), ("prompt", "response"), ("question", "answer"), ("input", "output")}


def _cells(line: str) -> list[str]:
    cells = [cell.strip() for cell in line.rstrip().split("\t")]
    # A spreadsheet quotes a cell that holds a quotation mark or a comma.
    return [_unquoted(cell) for cell in cells] if '"' in line else cells


def _unquoted(cell: str) -> str:
    inner = cell[1:-1]
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if quoted else cell


def fits(head: str) -> bool:
    """Whether most lines are two pieces of text. A column of numbers, labels or names makes a table instead."""
    rows = [_cells(line) for line in head.split("\n", 200)[:200] if line.strip()]
    pairs = [row for row in rows if len(row) == 2 and all(row)]
    if not pairs or len(pairs) < 0.6 * len(rows):
        return False
    for column in zip(*pairs, strict=True):
        worded = sum(any(map(str.isalpha, cell)) for cell in column)
        labels = len(set(column)) < len(column) / 5 and not any(" " in cell for cell in column)
        if worded <= len(column) / 2 or labels:
            return False
    return True


def read(chunks: Iterable[str]) -> Iterator[Item]:
    """Two messages a line, of which the second answers the first."""
    started = False
    for number, line in enumerate(lines(chunks), 1):
        cells = _cells(line)
        if len(cells) == 2 and all(cells):
            prompt, reply = cells
            if started or (prompt.lower(), reply.lower()) not in _HEADINGS:
                yield Record(prompt, PROMPTER, label=0, context=reply)
                yield Record(reply, reply_label=0, context=prompt)
            started = True
        elif any(cells):
            yield Skipped("unreadable line", number)
