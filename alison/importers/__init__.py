"""One reader per file format. Each streams `Item`s, and knows nothing of the store."""

from alison.importers.records import (
    DIRECT,
    PROMPTER,
    BrokenError,
    Document,
    Item,
    NoteLine,
    Person,
    Place,
    Record,
    RefusedError,
    Remark,
    Skipped,
)
from alison.importers.sources import Source, sources_in

__all__ = [
    "DIRECT",
    "PROMPTER",
    "BrokenError",
    "Document",
    "Item",
    "NoteLine",
    "Person",
    "Place",
    "Record",
    "RefusedError",
    "Remark",
    "Skipped",
    "Source",
    "sources_in",
]
