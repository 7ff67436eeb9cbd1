"""DiscordChatExporter's CSV, with each header that it has had."""

import itertools
from collections.abc import Iterable, Iterator

from alison.importers.exporter.common import SYSTEM_LINE, place
from alison.importers.records import BrokenError, Item, Record, Skipped
from alison.importers.tables import Table
from alison.importers.values import as_account, as_time, date_order

HEADINGS = ("author", "date", "content")


def read(table: Table, title: str, head: str, chunks: Iterable[str]) -> Iterator[Item]:
    """Each row's message."""
    author, date, content = map(table.headings.index, HEADINGS)
    author_id, here = table.column("authorid"), place(title)
    day_first, remarks = date_order(itertools.islice(_dates(table, head, date), 5000))
    yield from remarks
    for row in table.rows(chunks):
        if isinstance(row, Skipped):
            yield row
        elif SYSTEM_LINE.fullmatch(row[content]):
            yield Skipped("system message")
        else:
            person = as_account(row[author], None if author_id is None else row[author_id])
            yield Record(row[content], person, here, as_time(row[date], day_first))


def _dates(table: Table, head: str, column: int) -> Iterator[str]:
    try:
        yield from (row[column] for row in table.rows([head]) if not isinstance(row, Skipped))
    except BrokenError:
        return  # The head ends wherever it ends.
