"""All that differs between SQLite and PostgreSQL."""

import importlib.util
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import URL, Table, event, make_url
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from alison.errors import AlisonError, BusyError

LOCK_SECONDS = 10


class Backend(Protocol):
    """A kind of database. Both take one writer at a time, so a check and a write in one transaction are atomic."""

    engine: AsyncEngine
    name: str
    path: Path | None
    begin_write: str
    begin_snapshot: str

    async def prepare(self, db: AsyncConnection) -> None:
        """Set up a database that this version may use."""

    async def scrub(self, db: AsyncConnection) -> None:
        """Leave as little trace of deleted rows as can be."""

    def passing(self, error: BaseException) -> bool:
        """Whether trying again may help."""


class SQLite:
    """One file, with its write-ahead log."""

    begin_write = "BEGIN IMMEDIATE"
    begin_snapshot = "BEGIN"
    _PRAGMAS = ("synchronous=FULL", "secure_delete=ON", "journal_size_limit=16000000", "cache_size=-8000")

    def __init__(self, path: Path) -> None:
        self.path: Path | None = path
        self.name = str(path)
        url = URL.create("sqlite+aiosqlite", database=self.name)
        self.engine = _engine(url, connect_args={"timeout": LOCK_SECONDS})
        event.listen(self.engine.sync_engine, "connect", self._configure)

    def _configure(self, connection: Any, _record: object) -> None:
        cursor = connection.cursor()
        for pragma in self._PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    async def prepare(self, db: AsyncConnection) -> None:
        await db.exec_driver_sql("PRAGMA journal_mode=WAL")

    async def scrub(self, db: AsyncConnection) -> None:
        # secure_delete zeroes a deleted row, but not the stale copies left when pages were split.
        await db.exec_driver_sql("VACUUM")
        if (await db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).one()[0]:
            raise BusyError("The text is out of use, but another program holds the database; ask again to erase it.")

    def passing(self, error: BaseException) -> bool:
        # SQLITE_ERROR is a mistake in a statement; the rest are locks, a full disk and the like.
        return isinstance(error, OperationalError) and getattr(error.orig, "sqlite_errorcode", None) != 1


class PostgreSQL:
    """A server that several processes share."""

    path: Path | None = None
    begin_write = "SELECT pg_advisory_xact_lock(71791130316622)"
    begin_snapshot = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
    # Lost connections, rolled-back transactions, exhausted resources, locks, shutdowns and failed disks.
    _PASSING = ("08", "40", "53", "55", "57", "58")

    def __init__(self, url: URL) -> None:
        if not importlib.util.find_spec("asyncpg"):
            raise AlisonError(
                'PostgreSQL needs one more library; in ALISON\'s folder, run `pip install ".[postgres]"`.'
            )
        self.name = url.render_as_string(hide_password=True)
        arguments: dict[str, Any] = {"timeout": LOCK_SECONDS, "server_settings": {"lock_timeout": f"{LOCK_SECONDS}s"}}
        if mode := url.query.get("sslmode"):
            arguments["ssl"] = mode
        url = url.set(drivername="postgresql+asyncpg").difference_update_query(["sslmode"])
        self.engine = _engine(url, connect_args=arguments, pool_pre_ping=True)

    async def prepare(self, db: AsyncConnection) -> None:
        if (await db.exec_driver_sql("SHOW server_encoding")).scalar() != "UTF8":
            raise AlisonError(f"{self.name} cannot hold every script; create it with ENCODING 'UTF8'.")

    async def scrub(self, db: AsyncConnection) -> None:
        await db.execution_options(isolation_level="AUTOCOMMIT")
        await db.exec_driver_sql("VACUUM messages, notes, authors")

    def passing(self, error: BaseException) -> bool:
        state = getattr(getattr(error, "orig", error), "sqlstate", None) or ""
        lost = isinstance(error, ConnectionError) or getattr(error, "connection_invalidated", False)
        return lost or state.startswith(self._PASSING)


def backend_for(home: Path, address: str | None) -> Backend:
    """The database that `database_url` names, or else the one in the home folder."""
    if not address:
        return SQLite(home / "alison.db")
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgresql", "postgres"):
        return PostgreSQL(url)
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return SQLite(Path(url.database))
    raise AlisonError(
        "database_url must look like sqlite:////path/to/alison.db or postgresql://user:password@host/name."
    )


def upsert(db: AsyncConnection, table: Table) -> sqlite.Insert:
    """An INSERT that takes an ON CONFLICT clause, which both databases spell alike."""
    return sqlite.insert(table) if db.dialect.name == "sqlite" else _postgresql_insert(table)


def _postgresql_insert(table: Table) -> Any:
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def _engine(url: URL, **options: Any) -> AsyncEngine:
    # Parameters are people's words, which must stay out of errors and logs.
    return create_async_engine(url, hide_parameters=True, pool_timeout=None, **options)
