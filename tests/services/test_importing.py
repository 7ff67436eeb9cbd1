import json

import pytest

from alison.config import Config
from alison.errors import AlisonError
from alison.services.app import App, Scope
from alison.services.archive import Archive
from alison.services.importing import Importing, Options, converting
from alison.services.notes import Note, Notes
from alison.services.privacy import Privacy
from alison.store import messages
from alison.store.imports import Ledger
from alison.store.records import Author, Match

GUILD = 5
NEWT, TOAD = Author(1, "Newt", "newt"), Author(2, "toad", "toad")


def chat(*texts, authors=("newt", "toad")):
    """A conversation in which each message answers the one before."""
    common = {"channel": "general", "time": "2025-01-01T10:00:00+00:00"}
    return [
        {"id": n, "author": authors[n % 2], "text": text, "reply_to": n - 1 or None, **common}
        for n, text in enumerate(texts, 1)
    ]


@pytest.fixture
def load(app, tmp_path):
    async def load(content, name="chat.jsonl", *, into=app, guild=GUILD, **options):
        if isinstance(content, list):
            content = "".join(f"{json.dumps(row)}\n" for row in content)
        (tmp_path / name).write_text(content, encoding="utf-8")
        (report,) = await into[Importing].run(guild, [tmp_path / name], Options(**options))
        return report

    return load


async def exported(app, author=None):
    return b"".join([chunk async for chunk in app[Archive].export(GUILD, author)]).decode()


async def usable(app, channels=frozenset()):
    selection = await app.select(Scope(GUILD, channels))
    async with app.store.read() as db:
        return [text for _, text in await messages.page(db, selection, 0, 10**9)]


async def test_every_message_is_accounted_for(load):
    report = await load([*chat("one", "two", "!help", "see https://example.org/x now"), {"text": "b", "bot": True}])
    assert (report.read, report.learned, report.pairs, report.authors) == (5, 3, 1, 2)
    assert report.skipped == {"command, link or code": 1, "bot": 1}


@pytest.mark.parametrize("content", [chat("lol", "lol", "lol"), "lol\nlol\nlol\n", [{"author": "a", "text": "x"}] * 3])
async def test_a_repeated_line_is_kept_and_a_repeated_import_is_not(load, content):
    assert (await load(content, persona="p")).learned == 3
    again = await load(content, "renamed", persona="p")
    assert (again.learned, again.duplicates) == (0, 3)


async def test_an_edited_file_adds_only_what_is_new(load):
    await load("one\ntwo\n")
    assert (await load("zero\none\nmore\ntwo\ntwo\n")).learned == 3


async def test_two_files_may_both_number_from_one(app, load):
    await load(chat("one", "two"))
    await load(chat("three", "four"))
    assert await app[Archive].totals(GUILD) == (4, 2, 2)


@pytest.mark.parametrize("step", [1, -1])
async def test_replies_are_linked_in_either_order_beyond_what_memory_holds(load, monkeypatch, step):
    monkeypatch.setattr(converting, "BATCH", 7)
    monkeypatch.setattr(converting, "Ledger", lambda: Ledger(room=5))
    assert (await load(chat(*(f"line {n}" for n in range(60)))[::step])).pairs == 59
    assert (await load("".join(f"line {n % 20}\n" for n in range(60)))).learned == 60


async def test_text_is_unused_until_shared(app, load):
    report = await load(chat("one"))
    assert "unused until it is shared" in report.notices[0]
    assert await usable(app) == []
    assert (await load(chat("one"), share=True)).notices == ["Text from #general now shapes answers in every channel."]
    assert await usable(app) == ["one"]


async def test_sharing_leaves_the_guilds_own_channels_alone(app, load):
    await load([{"text": "staff only", "author": "a", "channel_id": "9"}], share=True, channels=frozenset([9]))
    assert await usable(app) == []
    assert await usable(app, frozenset([9])) == ["staff only"]


async def test_a_persona_is_named_after_the_file_and_is_guild_wide(app, load):
    await load("arr\n", "pirate.txt")
    await load("beep\n", "pirate.txt", persona="Robot")
    assert await usable(app) == ["arr", "beep"]
    assert [json.loads(line)["author"] for line in (await exported(app)).splitlines()] == ["pirate", "Robot"]
    with pytest.raises(AlisonError, match="needs a name"):
        await load("x\n", persona=" ")


async def test_a_persona_cannot_take_over_named_authors(app, load):
    await app[Privacy].opt_out(GUILD, NEWT)
    report = await load(chat("toad's", "newt's"), persona="anyone")
    assert (report.learned, report.skipped) == (1, {"opted out": 1})
    assert "no persona was made" in report.notices[0]


async def test_an_import_does_not_undo_a_purge(app, load):
    await load(chat("secret plan", "fine"))
    await app[Privacy].purge(GUILD, Match(), "secret")
    assert (await load(chat("secret plan", "fine"))).skipped == {"deleted or purged": 1}


async def test_another_guilds_file_is_pointed_out(load):
    report = await load([{"text": "a", "author": "b", "guild_id": "77", "channel_id": "8"}], guild=0)
    assert "--guild 77" in report.notices[0]


@pytest.fixture
async def lived_in(app, seed, load):
    (first,) = await seed(GUILD, 9, NEWT, ["soup\nagain"], time=1_700_000_000_123, thread_id=10)
    await seed(GUILD, 9, TOAD, ["no", "no"], reply_to=first.id)
    await load(chat("one", "two", authors=("eft", "frog")))
    await load("arr\narr\n", "pirate.txt")
    rating = Note("rating", [3], TOAD.id, 9, 10, first.id, NEWT.id)
    await app[Notes].put(GUILD, "cog", Note("motto", {"a": 1}), rating)
    return await exported(app)


async def test_export_then_import_loses_nothing_and_doubles_nothing(app, load, lived_in, tmp_path):
    for export in (lived_in, await exported(app, NEWT)):
        again = await load(export)
        assert (again.learned, again.notes) == (0, 0)
    assert await exported(app) == lived_in
    (tmp_path / "fresh").mkdir()
    async with App(Config(home=tmp_path / "fresh")) as fresh:
        report = await load(lived_in, into=fresh)
        assert (report.read, report.learned, report.notes) == (7, 7, 2)
        assert await exported(fresh) == lived_in


async def test_an_export_does_not_bring_back_a_forgotten_member(app, load, lived_in):
    await app[Privacy].forget(GUILD, TOAD)
    await app[Privacy].opt_in(GUILD, TOAD)
    forgotten = await exported(app)
    await load(lived_in)
    assert await exported(app) == forgotten


async def test_only_the_terminal_restores_notes(load):
    note = {"cog": "game", "key": "score", "value": 99, "member_id": "1"}
    assert (await load([note], channels=frozenset())).notes == 0
    assert (await load([note])).notes == 1


async def test_a_stray_file_in_a_folder_does_not_stop_the_others(app, tmp_path):
    (folder := tmp_path / "files").mkdir()
    (folder / "a.json").write_text('{"version": 1}')
    (folder / "b.txt").write_text("hello")
    missing, stray, good = await app[Importing].run(GUILD, [tmp_path / "missing", folder], Options())
    assert "does not exist" in missing.error
    assert (missing.stray, stray.stray, good.learned) == (False, True, 1)
