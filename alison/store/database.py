"""Opening the database, and transactions on it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Table, event, make_url
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from alison.errors import AlisonError, BusyError
from alison.store.migrations import upgrade

Connection = AsyncConnection

LOCK_SECONDS = 10
_PRAGMAS = ("synchronous=FULL", "secure_delete=ON", "journal_size_limit=16000000", "cache_size=-8000")


def upsert(db: Connection, table: Table) -> sqlite.Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return sqlite.insert(table)


class Store:
    """One database. Reads see the latest commit; a write is one transaction."""

    def __init__(self, home: Path, url: str | None = None) -> None:
        self.url = _parse(url) if url else URL.create("sqlite+aiosqlite", database=str(home / "alison.db"))
        self.path = Path(self.url.database or "")
        # Parameters are people's words, which must stay out of errors and logs.
        self._engine = create_async_engine(self.url, hide_parameters=True, connect_args={"timeout": LOCK_SECONDS})
        self._writing = asyncio.Lock()
        self._closed = False
        event.listen(self._engine.sync_engine, "connect", _configure)

    async def open(self) -> None:
        """Create or upgrade the schema. A database from a newer version is refused, untouched."""
        try:
            if not self.path.exists():
                # SQLite gives its other files the mode of this one.
                self.path.touch(mode=0o600)
            async with self.read() as db:
                await db.run_sync(upgrade)
        except BaseException as error:
            await self.close()
            if isinstance(error, OSError | DatabaseError):
                cause = getattr(error, "orig", None) or getattr(error, "strerror", error)
                raise AlisonError(
                    f"Cannot open the database {self.path} ({cause}); check it, or restore a backup."
                ) from error
            raise

    async def close(self) -> None:
        """Close every connection."""
        self._closed = True
        await self._engine.dispose()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        """A connection for queries."""
        if self._closed:
            raise BusyError("I am shutting down; try again in a moment.")
        try:
            async with self._engine.connect() as db:
                yield db
        except OperationalError as error:
            raise BusyError(f"The database is not available ({error.orig}); try again shortly.") from error

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Connection]:
        """A transaction, committed if the block ends without an error."""
        async with self._writing, self.read() as db:
            await db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db
            await db.commit()

    async def scrub(self) -> None:
        """Leave no trace of deleted rows in the files."""
        async with self._writing, self.read() as db:
            # secure_delete zeroes a deleted row, but not the stale copies left when pages were split.
            await db.exec_driver_sql("VACUUM")
            blocked = (await db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).one()[0]
        if blocked:
            raise BusyError(
                "The text is out of use, but another program holds the database open; ask again to erase it."
            )

    def size(self) -> int:
        """Bytes on disk."""
        return sum(file.stat().st_size for file in self.path.parent.glob(f"{self.path.name}*"))


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except ArgumentError:
        url = None
    if url is None or url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise AlisonError("database_url must name a SQLite file, as in sqlite+aiosqlite:///path/to/alison.db.")
    return url.set(drivername="sqlite+aiosqlite")


def _configure(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
