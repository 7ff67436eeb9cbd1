import asyncio
from contextlib import asynccontextmanager

import pytest

from alison.errors import BusyError
from alison.services import writer
from alison.services.app import App, Scope
from alison.services.archive import Archive
from alison.services.learning import Learning
from alison.store.records import Author, Message

NEWT = Author(5, "Newt", "newt")


async def hear(app, *texts):
    await app[Learning].enable(1, 2, "general", True)
    for number, text in enumerate(texts, 1):
        app[Learning].hear(Message(1, number, 2, None, NEWT.id, 0, text, None), NEWT)


def break_writes(app, monkeypatch):
    @asynccontextmanager
    async def locked():
        raise BusyError("locked")
        yield

    monkeypatch.setattr(app.store, "write", locked)


async def test_closing_stores_what_is_queued(config):
    async with App(config) as app:
        await hear(app, "soup", "stew")
    async with App(config) as app:
        assert (await app[Archive].totals(1)).messages == 2


async def test_a_failed_write_is_retried(app, monkeypatch):
    await hear(app, "soup")
    with monkeypatch.context() as patch:
        break_writes(app, patch)
        flushing = asyncio.create_task(app.writer.flush())
        await asyncio.wait([flushing], timeout=0.05)
        assert (len(app.writer), app.writer.trouble) == (1, "locked")
    await flushing
    assert (await app[Archive].totals(1)).messages == 1
    assert app.writer.trouble is None


async def test_nothing_is_answered_while_a_deletion_cannot_be_stored(app, monkeypatch):
    await hear(app, "soup")
    await app.writer.flush()
    with monkeypatch.context() as patch:
        patch.setattr(writer, "_PATIENCE", 0.05)
        break_writes(app, patch)
        app[Learning].hear_deletion(1, [1])
        with pytest.raises(BusyError):
            await app.select(Scope(1, None))


async def test_one_impossible_write_holds_up_no_other(app):
    await hear(app, "soup", object(), "stew")
    await app.writer.flush()
    assert ((await app[Archive].totals(1)).messages, app.writer.dropped) == (2, 1)
