"""One reader per file format. Each streams `Item`s, and knows nothing of the store."""

from alison.importers.files import File, files_in
from alison.importers.formats import Document, recognise
from alison.importers.records import BrokenError, Item, NoteLine, Person, Place, Record, RefusedError, Skipped

__all__ = [
    "BrokenError",
    "Document",
    "File",
    "Item",
    "NoteLine",
    "Person",
    "Place",
    "Record",
    "RefusedError",
    "Skipped",
    "files_in",
    "recognise",
]
