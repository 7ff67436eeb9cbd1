"""Opening the database, and transactions on it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self

from sqlalchemy.exc import DatabaseError, DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from alison.errors import AlisonError, BusyError
from alison.store import migrations
from alison.store.backends import backend_for, upsert

__all__ = ["Connection", "Store", "upsert"]

Connection = AsyncConnection


class Store:
    """One database. Reads see the latest commit; a write is one transaction."""

    def __init__(self, home: Path, url: str | None = None) -> None:
        self._backend = backend_for(home, url)
        self.name = self._backend.name
        self.path = self._backend.path
        self._writing = asyncio.Lock()
        self._closed = False

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def open(self) -> None:
        """Create or upgrade the schema. A database from a newer version is refused, untouched."""
        try:
            if self.path and not self.path.exists():
                # SQLite gives its other files the mode of this one.
                self.path.touch(mode=0o600)
            try:
                await self._upgrade()
            except BusyError:
                # SQLite does not wait its turn to switch on the log of a file that another process is creating.
                await asyncio.sleep(0.5)
                await self._upgrade()
        except BaseException as error:
            await self.close()
            if isinstance(error, OSError | DBAPIError) or hasattr(error, "sqlstate"):
                cause = getattr(error, "orig", None) or getattr(error, "strerror", error)
                remedy = (
                    "move it away and restore a backup"
                    if self.path and isinstance(error, DatabaseError)
                    else "check it"
                )
                raise AlisonError(f"Cannot open the database {self.name} ({cause}); {remedy}.") from error
            raise

    async def _upgrade(self) -> None:
        async with self.read() as db:
            current = await db.run_sync(migrations.is_current)
            await self._backend.prepare(db)
        if not current:
            async with self.write() as db:
                await db.run_sync(migrations.upgrade)

    async def is_ours(self) -> bool:
        """Whether a SQLite file that is not open yet is sound, and ALISON's."""
        try:
            async with self.read() as db:
                sound = (await db.exec_driver_sql("PRAGMA quick_check")).scalar() == "ok"
                return sound and await db.run_sync(migrations.revision) is not None
        except DatabaseError:
            return False
        finally:
            await self._backend.engine.dispose()

    async def close(self) -> None:
        """Close every connection."""
        self._closed = True
        await self._backend.engine.dispose()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        """A connection for queries."""
        if self._closed:
            raise BusyError("I am shutting down; try again in a moment.")
        connected = False
        try:
            async with self._backend.engine.connect() as db:
                connected = True
                yield db
        except Exception as error:
            if not (self._backend.passing(error) or (isinstance(error, OSError) and not connected)):
                raise
            cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or type(error).__name__
            raise BusyError(f"The database is not available ({cause}); try again shortly.") from error

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Connection]:
        """A connection whose queries all see the same moment, while others go on writing."""
        async with self.read() as db:
            await db.exec_driver_sql(self._backend.begin_snapshot)
            yield db

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Connection]:
        """A transaction, committed if the block ends without an error."""
        async with self._writing, self.read() as db:
            await db.exec_driver_sql(self._backend.begin_write)
            yield db
            await db.commit()

    async def scrub(self) -> None:
        """Leave no trace of deleted rows in the home folder."""
        async with self._writing, self.read() as db:
            await self._backend.scrub(db)

    async def clone(self, file: Path) -> None:
        """Write a SQLite database, as it is at this moment, to a new file."""
        await asyncio.to_thread(file.touch, 0o600)
        async with self.read() as db:
            await db.exec_driver_sql("VACUUM INTO ?", (str(file),))

    async def detach(self) -> None:
        """Fold a SQLite file's log into it and close it. This fails if another process has it open."""
        await self._backend.engine.dispose()
        async with self.read() as db:
            await db.exec_driver_sql("PRAGMA busy_timeout=0")
            await db.exec_driver_sql("PRAGMA journal_mode=DELETE")
        await self._backend.engine.dispose()
