import asyncio
import json
from datetime import UTC, datetime

import pytest

from alison.progress import quietly
from alison.services.jobs import Jobs
from tests.discord.reading import answer, text_of
from tests.importers.exports import Row, json_document, json_message
from tests.samples import chatter


@pytest.fixture
def upload(pond, app, monkeypatch):
    async def here(self, job, function, *args):
        return await function(app, quietly, *args)

    monkeypatch.setattr(Jobs, "apart", here)

    async def upload(name, content, **options):
        result = await pond.admin.slash(pond.general, "admin import", file=(name, content.encode()), **options)
        await asyncio.gather(*(job.task for job in app[Jobs].of(pond.guild.id)))
        await pond.env.settle()
        return text_of(result)

    return upload


def export(pond, channel_id, word):
    time = datetime(2025, 1, 1, tzinfo=UTC)
    rows = [Row(channel_id + n, "newt", pond.newt.id, time, line) for n, line in enumerate(chatter(word))]
    return json.dumps(json_document(list(map(json_message, rows)), pond.guild.id, id=str(channel_id)))


async def test_an_export_keeps_its_channels_audience(pond, upload):
    report = await upload("staff.json", export(pond, pond.staff.id, "zorblat"), share=True)
    assert "staff.json (dce-json): learned 30 of 30 messages" in report
    assert "learned nothing" in text_of(await pond.admin.slash(pond.general, "imitate", member=pond.newt))
    assert "Generated" in text_of(await pond.admin.slash(pond.staff, "imitate", member=pond.newt))


async def test_a_channel_that_is_gone_is_unused_until_shared(pond, upload):
    assert "`share: True`" in await upload("old.json", export(pond, 999, "soup"))
    assert "learned nothing" in text_of(await pond.toad.slash(pond.general, "imitate"))
    await upload("old.json", export(pond, 999, "soup"), share=True)
    assert "Generated" in text_of(await pond.toad.slash(pond.general, "imitate"))


async def test_a_file_that_is_no_chat_is_refused_by_its_name(upload):
    assert "\n../data.json is some other kind of JSON" in await upload("../data.json", '{"a": 1}')


async def test_personas_are_listed_attached_and_deleted(pond, upload):
    for name in ("*Pirate*", "Robot"):
        await upload("lines.txt", "\n".join(chatter("soup")), persona=name)
    assert r"**\*Pirate\***: persona, 30 messages" in text_of(
        await pond.admin.slash(pond.general, "admin persona list")
    )
    offered = await pond.admin.autocomplete(pond.general, "admin persona delete", "name", "ro")
    assert [each["name"] for each in offered] == ["Robot"]
    question = await pond.admin.slash(pond.general, "admin persona attach", name="robot", member=pond.toad)
    assert "Gave 30 messages" in text_of(await pond.admin.click(answer(question), label="Attach"))
    assert "Generated" in text_of(await pond.newt.slash(pond.general, "imitate", member=pond.toad))
    question = await pond.admin.slash(pond.general, "admin persona delete", name="*pirate*")
    assert "with 30 messages" in text_of(await pond.admin.click(answer(question), label="Erase"))
    assert "There are none" in text_of(await pond.admin.slash(pond.general, "admin persona list"))


async def test_only_admins_manage_personas(pond):
    pond.bot.tree.admin.default_permissions = None
    await pond.bot.tree.sync()
    assert "Manage Server" in text_of(await pond.newt.slash(pond.general, "admin persona list"))
