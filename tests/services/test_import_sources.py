import asyncio
import json
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from alison.config import Config
from alison.errors import AlisonError
from alison.services.app import App
from alison.services.archive import Archive
from alison.services.importing import Importing, Options, converting
from alison.services.learning import Learning
from alison.services.personas import Personas
from alison.services.privacy import Privacy
from alison.store.records import Author, Message
from tests.importers import exports
from tests.importers.exports import NAME, Row
from tests.samples import files_holding

GUILD = 10
NEWT, TOAD = Author(1, "Newt", "newt"), Author(2, "Toad", "toad")
START = datetime(2025, 1, 13, tzinfo=UTC)


def rows(count, first=100, text="line"):
    return [
        Row(n, (NEWT, TOAD)[n % 2].username, 1 + n % 2, START + timedelta(minutes=n), f"{text} {n}", n - 1)
        for n in range(first, first + count)
    ]


@pytest.fixture
def write(tmp_path):
    def write(name, parts):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(parts), encoding="utf-8")
        return path

    return write


@pytest.fixture
def load(app):
    async def load(path, guild=GUILD, **options):
        (report,) = await app[Importing].run(guild, [path], Options(**options))
        return report

    return load


async def stored(app, guild=GUILD):
    return [json.loads(line) async for chunk in app[Archive].export(guild) for line in chunk.splitlines()]


@pytest.fixture
def package(write):
    pond, bog = {"id": "10", "name": "Pond"}, {"id": "11", "name": "Bog"}
    channels = {
        "c20": ({"type": "GUILD_TEXT", "name": "general", "guild": pond}, exports.package_json),
        "21": ({"type": 0, "name": "old", "guild": pond}, exports.package_csv),
        "c22": ({"type": 1, "recipients": ["1", "2"]}, exports.package_json),
        "c23": ({"type": 0, "name": "elsewhere", "guild": bog}, exports.package_json),
        "c24": ({"type": "PRIVATE_THREAD", "name": "hush", "guild": pond}, exports.package_json),
    }
    for number, (folder, (fields, writer)) in enumerate(channels.items(), 1):
        write(f"package/Nachrichten/{folder}/channel.json", json.dumps({"id": folder.lstrip("c"), **fields}))
        name = f"package/Nachrichten/{folder}/messages.{writer.__name__.removeprefix('package_')}"
        write(name, writer(rows(2, 100 * number, folder)))
    write("package/Nachrichten/c25/channel.json", '{"id": "25", "type": 0}')
    write("package/Konto/user.json", '{"id": "1", "username": "newt", "email": "x@example.org", "global_name": "Newt"}')
    write("package/Aktivität/events.json", '{"event": "x", "text": "not a message"}\n')
    return write("package/README.txt", "Welcome to your data\n").parent


@pytest.mark.parametrize("zipped", [False, True])
async def test_a_package_gives_only_this_guilds_messages(app, load, package, tmp_path, zipped):
    if zipped:
        with zipfile.ZipFile(tmp_path / "p.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for path in package.rglob("*"):
                archive.write(path, path.relative_to(package.parent))
    report = await load(tmp_path / "p.zip" if zipped else package)
    assert report.skipped == {"direct message": 2, "another server": 2, "private thread": 2}
    assert {(each["author_id"], each["author"], each["channel_id"]) for each in await stored(app)} == {
        ("1", "Newt", "20"),
        ("1", "Newt", "21"),
    }
    assert "Bog (11)" in " ".join(report.notices)
    more = await load(package, direct=True, all_guilds=True)
    assert (more.learned, more.duplicates, more.skipped) == (4, 4, {"private thread": 2})
    assert files_holding(app.config.home, "x@example.org") == []


async def test_a_package_asks_which_guild_is_meant(load, package):
    report = await load(package, guild=0)
    assert report.learned == 0
    assert "Pond (10), Bog (11) were left out. Choose a server with --guild" in report.notices[-1]


async def test_a_dm_is_left_out_even_when_its_file_is_named(load, package):
    assert (await load(package / "Nachrichten/c22/messages.json")).skipped == {"direct message": 2}


async def test_a_broken_channel_does_not_cost_the_others(load, package):
    (package / "Nachrichten/21/messages.csv").write_text('ID,Timestamp,Contents,Attachments\n1,2,"cut')
    report = await load(package)
    assert report.learned == 2
    assert "21/messages.csv, which breaks off in line 2" in report.error


@pytest.mark.parametrize("writer", [exports.dce_json, exports.dce_html])
async def test_replies_cross_parts_and_live_messages_are_duplicates(app, write, writer):
    await app[Learning].enable(GUILD, 20, "general", True)
    app[Learning].hear(Message(GUILD, 100, 20, None, NEWT.id, 5, "line 100", None), NEWT)
    write(f"{NAME}.x", writer(rows(3, 103)[::-1]))
    folder = write(f"{NAME} [part 2].x", writer(rows(3)[::-1])).parent
    reports = await app[Importing].run(GUILD, [folder], Options())
    assert [(each.learned, each.duplicates, each.pairs, each.notices) for each in reports] == [
        (3, 0, 3, []),
        (2, 1, 2, []),
    ]


@pytest.mark.parametrize("writer", [exports.dce_json, exports.dce_html, exports.dce_csv, exports.dce_txt])
async def test_a_renamed_copy_adds_nothing_and_opt_outs_hold(app, load, write, writer):
    await app[Privacy].opt_out(GUILD, TOAD)
    first = await load(write(f"{NAME}.x", writer(rows(4))))
    assert (first.learned, first.skipped) == (2, {"opted out": 2})
    assert (await load(write("copy", writer(rows(4))))).duplicates == 2


async def test_prompts_and_replies_are_pairs(app, load, write):
    report = await load(write("chat.tsv", "how are you\tfine\nand you\tfine\n"))
    assert (report.learned, report.pairs, report.authors) == (4, 2, 2)
    again = await load(write("chat.tsv", "what now\tfine\nhow are you\tfine\n"))
    assert (again.learned, again.pairs) == (2, 1)


@pytest.mark.parametrize("writer", [exports.jsonl, exports.dce_txt, exports.text])
async def test_stopping_after_any_transaction_and_repeating_gives_the_same_data(write, writer, tmp_path, monkeypatch):
    monkeypatch.setattr(converting, "BATCH", 4)
    path = write("chat", writer([row._replace(text="lol", time=START) for row in rows(10)][::-1]))

    async def outcome(stop):
        (home := tmp_path / str(stop)).mkdir()
        done = []

        def progress(*_):
            done.append(1)
            if len(done) == stop:
                raise asyncio.CancelledError

        async with App(Config(home=home)) as app:
            if stop:
                with pytest.raises(asyncio.CancelledError):
                    await app[Importing].run(GUILD, [path], Options(), progress)
            await app[Importing].run(GUILD, [path], Options())
            return await stored(app)

    undisturbed = await outcome(0)
    assert len(undisturbed) == 10
    assert [await outcome(stop) for stop in (1, 3)] == [undisturbed] * 2


async def test_a_persona_is_listed_deleted_and_imported_again(app, load, write):
    personas, path = app[Personas], write("pirate.txt", "zorblat ahoy\narr\n")
    await load(path)
    await load(write("chat", exports.dce_txt(rows(3))))
    listed = [(each.author.name, each.messages, each.persona) for each in await personas.listing(GUILD)]
    assert listed == [("pirate", 2, True), ("newt", 2, False), ("toad", 1, False)]
    assert await personas.delete(GUILD, (await personas.find(GUILD, "PIRATE")).author) == 2
    assert files_holding(app.config.home, "zorblat") == []
    assert (await load(path)).learned == 2


async def test_an_attached_name_is_the_members_from_then_on(app, load, write):
    eft, personas = Author(7, "Eft", "eft"), app[Personas]
    await load(write("chat", exports.dce_txt(rows(2))))
    assert await personas.attach(GUILD, (await personas.find(GUILD, "newt")).author, eft) == 1
    longer = await load(write("chat", exports.dce_txt(rows(4))))
    assert (longer.learned, longer.duplicates) == (2, 2)
    assert [each["author"] for each in await stored(app)] == ["Eft", "toad"] * 2
    assert await app[Privacy].forget(GUILD, eft) == 2
    assert (await load(write("chat", exports.dce_txt(rows(6))))).skipped == {"opted out": 3}


async def test_attaching_respects_the_members_choices(app, load, write):
    eft, personas = Author(7, "Eft", "eft"), app[Personas]
    await load(write("chat", exports.dce_txt(rows(2))))
    newt = (await personas.find(GUILD, "newt")).author
    await app[Privacy].opt_out(GUILD, eft)
    with pytest.raises(AlisonError, match="opted out"):
        await personas.attach(GUILD, newt, eft)
    await app[Privacy].opt_in(GUILD, eft)
    await personas.attach(GUILD, newt, eft)
    assert [each["author"] for each in await stored(app)] == ["toad"]
