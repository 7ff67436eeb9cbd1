import sqlite3
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from alison.errors import AlisonError
from alison.store import Store
from alison.store.tables import metadata


async def test_the_migrations_build_the_declared_schema(app):
    async with app.store.read() as db:
        assert await db.run_sync(lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)) == []


async def test_a_newer_database_is_refused_untouched(tmp_path):
    path = tmp_path / "alison.db"
    with closing(sqlite3.connect(path)) as db:
        db.executescript("CREATE TABLE alembic_version (version_num TEXT); INSERT INTO alembic_version VALUES ('9999')")
    before = path.read_bytes()
    with pytest.raises(AlisonError, match="newer ALISON"):
        await Store(tmp_path).open()
    assert path.read_bytes() == before


async def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "alison.db").write_text("soup " * 100)
    with pytest.raises(AlisonError, match=r"alison\.db \(file is not a database"):
        await Store(tmp_path).open()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
async def test_only_the_owner_can_read_the_files(tmp_path):
    store = Store(tmp_path)
    await store.open()
    modes = {file.name: file.stat().st_mode & 0o777 for file in tmp_path.glob("alison.db*")}
    await store.close()
    assert modes == dict.fromkeys(["alison.db", "alison.db-wal", "alison.db-shm"], 0o600)
