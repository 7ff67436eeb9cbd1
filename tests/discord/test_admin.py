import pytest

from alison.services.archive import Archive
from tests.discord.reading import answer, text_of
from tests.samples import chatter, files_holding

DAY = 86_400_000


async def test_the_bot_checks_manage_server_itself(pond, app):
    pond.bot.tree.admin.default_permissions = None
    await pond.bot.tree.sync()
    assert "Manage Server" in text_of(await pond.newt.slash(pond.general, "admin learn"))
    assert pond.general.last_message is None or pond.general.last_message.flags.ephemeral
    assert await pond.newt.autocomplete(pond.general, "admin settings", "name", "") == []


@pytest.mark.parametrize("by", ["member", "channel", "after", "phrase"])
async def test_purge_erases_for_good(pond, seed, app, by):
    async def fill():
        await seed(pond.guild.id, pond.staff.id, pond.toad, chatter("Zorblat"), time=19_000 * DAY)

    await fill()
    await seed(pond.guild.id, pond.general.id, pond.newt, chatter("soup", 5), time=18_000 * DAY)
    option = {"member": pond.toad, "channel": pond.staff, "after": "2021-01-01", "phrase": "the  ZORBLAT"}[by]
    question = await pond.admin.slash(pond.general, "admin purge", **{by: option})
    assert "Erase 30 messages?" in text_of(question)
    assert "Erased 30" in text_of(await pond.admin.click(answer(question), label="Erase"))
    await fill()
    assert (await app[Archive].totals(pond.guild.id)).messages == 5
    assert files_holding(app.config.home, "Zorblat") == []


async def test_bad_input_names_the_remedy(pond):
    for command, options, expected in [
        ("purge", {"after": "01/02/2024"}, "2025-01-31"),
        ("purge", {"before": "99999999999d"}, "2025-01-31"),
        ("settings", {"name": "webhok"}, "did you mean webhook"),
        ("settings", {"name": "opt_in", "value": "perhaps"}, "on or off"),
        ("cog", {"name": "privacy", "enabled": False}, "choose from"),
    ]:
        assert expected in text_of(await pond.admin.slash(pond.general, f"admin {command}", **options))


async def test_a_cog_is_switched_per_guild(pond):
    await pond.admin.slash(pond.general, "admin cog", name="imitate", enabled=False)
    assert "`/admin cog`" in text_of(await pond.newt.slash(pond.general, "imitate", persona="captain"))
    await pond.newt.send(pond.general, "!imitate captain")
    assert "switched off" in pond.general.last_message.content
    assert "`/imitate`" not in text_of(await pond.newt.slash(pond.general, "help"))
    assert "Generated" in text_of(await pond.newt.user.slash("imitate"))
    await pond.admin.slash(pond.general, "admin cog", name="imitate", enabled=True)
    assert "Generated" in text_of(await pond.newt.slash(pond.general, "imitate", persona="captain"))


async def test_status_and_the_list_of_settings(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    await pond.admin.slash(pond.general, "admin learn")
    status = text_of(await pond.admin.slash(pond.general, "admin status"))
    assert "30 messages, 0 reply pairs, 1 author" in status
    assert pond.general.mention in status
    assert "**webhook**: off" in text_of(await pond.admin.slash(pond.general, "admin settings"))
