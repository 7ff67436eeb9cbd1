import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from alison.config import Config
from alison.errors import AlisonError
from alison.progress import quietly
from alison.services.app import App, Scope
from alison.services.archive import Archive
from alison.services.backups import Backups, WouldLoseError
from alison.services.imitation import Imitation
from alison.services.learning import Learning
from alison.services.notes import Note, Notes
from alison.services.privacy import Privacy
from alison.services.settings import BLOCKED_WORDS
from alison.store import Store, migrations, tables
from alison.store.records import NO_GUILD, Author, Match
from tests.samples import chatter, files_holding

NEWT, TOAD, EEL = (Author(number, name, name) for number, name in enumerate(("newt", "toad", "eel"), 5))


async def contents(store):
    """Every row that is not the change log's."""
    kept = [table for table in tables.metadata.sorted_tables if table not in (tables.guilds, tables.removals)]
    async with store.read() as db:
        return {table.name: sorted(map(repr, await db.execute(select(table)))) for table in kept}


@pytest.fixture
async def said(app, seed):
    """Something in every table."""
    await app[Learning].enable(1, 2, "général", True, 99)
    await app.settings.set(1, BLOCKED_WORDS, ("turnip",))
    said = await seed(1, 2, NEWT, chatter("soup 🐸"))
    await seed(1, 2, TOAD, chatter("zorblat"), reply_to=said[0].id)
    await seed(1, 2, EEL, ["hidden"])
    await seed(3, 4, TOAD, ["zorblat elsewhere"], time=None)
    await seed(1, 9, NEWT, ["purged"])
    await app[Notes].put(1, "cog", Note("motto", {"text": "zorblat"}, TOAD.id))
    await app[Privacy].opt_out(1, EEL)
    await app[Privacy].purge(1, Match(channel_id=9))
    return said


async def test_a_backup_restores_whole_into_a_new_home(app, said, tmp_path):
    assert await app[Backups].backup(tmp_path / "copy.db", quietly) == 62
    before = (tmp_path / "copy.db").read_bytes()
    (tmp_path / "new").mkdir()
    async with App(Config(home=tmp_path / "new")) as new:
        assert await new[Backups].restore(tmp_path / "copy.db", quietly) == 62
        assert await contents(new.store) == await contents(app.store)
        assert all((await contents(new.store)).values())
        assert await new[Imitation].imitate(Scope(1, None), about="soup")
    assert (tmp_path / "copy.db").read_bytes() == before


async def test_restoring_brings_back_nothing_that_was_withdrawn(app, said, seed, tmp_path):
    await app[Backups].backup(tmp_path / "copy.db", quietly)
    await app[Privacy].leave(3)
    await app[Privacy].forget(NO_GUILD, TOAD)
    app[Learning].hear_deletion(1, [said[0].id])
    app[Learning].hear_edit(said[1]._replace(text="edited"), NEWT)
    await seed(1, 2, NEWT, ["since the backup"])
    with pytest.raises(WouldLoseError, match="1 message stored since"):
        await app[Backups].restore(tmp_path / "copy.db", quietly)
    assert (await app[Archive].totals(1)).messages == 31
    assert await app[Backups].restore(tmp_path / "copy.db", quietly, lose=True) == 30
    rows = str(await contents(app.store))
    assert "edited" in rows
    assert not any(text in rows for text in ("zorblat", said[0].text, said[1].text, "since the backup"))
    assert files_holding(app.config.home, "zorblat") == []


async def test_a_backup_is_of_one_moment(app, seed, tmp_path):
    await seed(1, 2, NEWT, [f"line {n}" for n in range(6000)])

    async def keep_writing():
        for number in range(100, 10_000):
            await seed(1, 2, Author(number, "frog", "frog"), ["ribbit"])

    writing = asyncio.create_task(keep_writing())
    await app[Backups].backup(tmp_path / "copy.db", quietly)
    writing.cancel()
    await asyncio.wait([writing])
    with closing(sqlite3.connect(tmp_path / "copy.db")) as db:
        assert db.execute("SELECT count(DISTINCT author_id) = (SELECT count(*) FROM authors) FROM messages").fetchone()[
            0
        ]


async def test_what_is_refused(app, said, tmp_path):
    backups = app[Backups]
    await backups.backup(tmp_path / "copy.db", quietly)
    for file, reason in {
        app.config.home / "b": "elsewhere",
        tmp_path / "copy.db": "exists",
        tmp_path / "no/b": "path",
    }.items():
        with pytest.raises(AlisonError, match=reason):
            await backups.backup(file, quietly)
    for data in (b"", b"soup" * 999, (tmp_path / "copy.db").read_bytes()[:20_000]):
        (tmp_path / "bad.db").write_bytes(data)
        with pytest.raises(AlisonError, match="not a whole backup"):
            await backups.restore(tmp_path / "bad.db", quietly, lose=True)
    assert (await app[Archive].totals(1)).messages == 61


async def test_moving_to_postgresql_loses_nothing(app, said, postgres):
    url = postgres.new_database()
    assert await app[Backups].move(url, quietly) == 62
    async with Store(app.config.home, url) as moved:
        assert await contents(moved) == await contents(app.store)
    with pytest.raises(AlisonError, match="already holds"):
        await app[Backups].move(url, quietly)


@pytest.mark.parametrize("revision", migrations.REVISIONS)
async def test_a_database_of_each_released_schema_opens_whole(tmp_path, revision):
    """Each fixture is a dump of what `said` stores, made by the release that brought its schema."""
    dump = Path(__file__).parents[1] / "store" / "schemas" / f"{revision}.sql"
    with closing(sqlite3.connect(tmp_path / "alison.db")) as db:
        db.executescript(dump.read_text(encoding="utf-8"))
    async with App(Config(home=tmp_path)) as app:
        assert await app[Archive].totals(1) == (61, 30, 3)
        assert app.settings.get(1, BLOCKED_WORDS) == ("turnip",)
        assert (await app[Notes].get(Scope(1, None), "cog", "motto", TOAD.id)).value == {"text": "zorblat"}
        assert "🐸" in (await app[Imitation].imitate(Scope(1, frozenset([2])), [NEWT], about="🐸"))[0]
        with pytest.raises(AlisonError, match="opted out"):
            await app[Imitation].imitate(Scope(1, None), [EEL])
