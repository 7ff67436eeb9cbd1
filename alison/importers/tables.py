"""CSV with a row of headings, however it has been saved."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from alison.importers.files import LONGEST_LINE, Lines
from alison.importers.records import BrokenError, Skipped, cut_short

_MOST_TITLE_ROWS = 10


class Table(NamedTuple):
    """How a file is laid out. Its headings are in lower case, with letters only."""

    separator: str
    title_rows: int
    headings: list[str]

    def column(self, heading: str) -> int | None:
        """Where the cells under a heading are."""
        return self.headings.index(heading) if heading in self.headings else None

    def rows(self, chunks: Iterable[str]) -> Iterator[list[str] | Skipped]:
        """Each row that is not blank, with a cell for every heading."""
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        lines = Lines(chunks)
        source = iter(lines)
        top = next(itertools.islice(source, self.title_rows, None))
        repeated = next(csv.reader([top], delimiter=self.separator))
        reader = csv.reader(source, delimiter=self.separator, strict=True, skipinitialspace=True)
        width = len(self.headings)
        while True:
            line = lines.count + 1
            try:
                row = next(reader, None)
            except csv.Error as error:
                if "end of data" in str(error):
                    raise cut_short(f"in line {line:,}") from None
                if "limit" in str(error):
                    raise BrokenError(f"has a cell of over {LONGEST_LINE:,} characters in line {line:,}.") from None
                yield Skipped("unreadable line", line)
                continue
            if row is None:
                return
            if row == repeated or not "".join(row).strip():
                continue
            if len(row) < width:
                if lines.unfinished:
                    raise cut_short(f"in line {line:,}")
                row = row + [""] * (width - len(row)) if len(row) > 2 else []
            yield row if row and not any(row[width:]) else Skipped("unreadable line", line)


def find_table(head: str, *wanted: str) -> Table | None:
    """The layout, if one of the first rows has all of these headings."""
    for number, line in enumerate(head.split("\n", _MOST_TITLE_ROWS)[:_MOST_TITLE_ROWS]):
        for separator in ",;\t|":
            cells = line[:1000].rstrip(f" {separator}").split(separator)
            headings = [re.sub(r"[^a-z]", "", cell.lower()) for cell in cells]
            if set(wanted) <= set(headings):
                return Table(separator, number, headings)
    return None
