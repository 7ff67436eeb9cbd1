"""What is learned from Discord's events, and what they remove."""

import json

import discord
import pytest

from alison.services.archive import Archive
from tests.discord.reading import answer, text_of
from tests.samples import chatter


@pytest.fixture
async def stored(pond, app):
    """Enable #general, and give a function that lists the guild's stored texts."""
    await pond.admin.slash(pond.general, "admin learn", channel=pond.general, enabled=True)

    async def texts():
        lines = b"".join([chunk async for chunk in app[Archive].export(pond.guild.id)]).splitlines()
        return [json.loads(line)["text"] for line in lines]

    return texts


async def open_thread(pond, kind=discord.ChannelType.public_thread):
    made = await pond.bot.get_channel(pond.general.id).create_thread(name="side", type=kind)
    return next(thread for thread in pond.general.threads if thread.id == made.id)


async def test_only_members_own_words_in_enabled_channels_are_learned(pond, stored):
    original = await pond.admin.send(pond.staff, "from a channel that is not enabled")
    await pond.admin.forward(original, pond.general)
    await pond.newt.send_dm("from a direct message")
    await pond.newt.send(pond.general, "!weather tomorrow")
    await pond.guild.create_webhook(pond.general).send("from a webhook")
    await pond.guild.add_member(pond.env.create_user("robot", bot=True)).send(pond.general, "from a bot")
    await pond.newt.send(await open_thread(pond), "from a public thread")
    await pond.newt.send(pond.general, f"look {pond.toad.mention} https://example.org/a ||the butler|| soup")
    assert await stored() == ["from a public thread", "look @toad soup"]


async def test_a_private_thread_is_not_learned(pond, stored):
    thread = await open_thread(pond, discord.ChannelType.private_thread)
    await pond.bot.get_channel(thread.id).add_user(discord.Object(pond.newt.id))
    await pond.newt.send(thread, "between us")
    assert await stored() == []


async def test_nothing_is_enabled_if_the_notice_cannot_be_posted(pond, app):
    pond.env.inject_error("POST", f"/channels/{pond.general.id}/messages", status=403, code=50013)
    assert "nothing was enabled" in text_of(await pond.admin.slash(pond.general, "admin learn"))
    await pond.newt.send(pond.general, "soup")
    assert (await app[Archive].totals(pond.guild.id)).messages == 0


async def test_the_notice_can_be_reworded_and_its_button_opts_out(pond, app):
    await pond.admin.slash(pond.general, "admin settings", name="notice", value="The frog is listening.")
    await pond.admin.slash(pond.general, "admin learn")
    notice = pond.general.last_message
    assert notice.content.startswith("The frog is listening.")
    assert answer(await pond.newt.click(notice, label="Opt out")).ephemeral
    await pond.newt.send(pond.general, "soup")
    assert (await app[Archive].totals(pond.guild.id)).messages == 0


async def test_replies_are_linked(pond, stored, app):
    prompt = await pond.newt.send(pond.general, "soup?")
    await pond.toad.send(pond.general, "soup.", reply_to=prompt)
    assert (await app[Archive].totals(pond.guild.id)).pairs == 1


async def test_edits_and_deletes(pond, stored):
    first, second, third, *rest = [await pond.newt.send(pond.general, f"soup {n}") for n in range(6)]
    await pond.newt.edit(first, "stew")
    await pond.newt.edit(second, "||soup||")
    await pond.newt.delete(third)
    await pond.bot.get_channel(pond.general.id).delete_messages(rest[:2])
    await pond.env.settle()
    assert sorted(await stored()) == ["soup 5", "stew"]


async def test_a_deleted_thread_or_channel_takes_its_text(pond, stored):
    thread = await open_thread(pond)
    await pond.newt.send(thread, "in the thread")
    await pond.newt.send(pond.general, "in the channel")
    await pond.bot.get_channel(thread.id).delete()
    await pond.env.settle()
    assert await stored() == ["in the channel"]
    await pond.bot.get_channel(pond.general.id).delete()
    await pond.env.settle()
    assert await stored() == []


async def test_a_ban_and_the_bots_removal(pond, stored):
    await pond.newt.send(pond.general, "newt's words")
    await pond.toad.send(pond.general, "toad's words")
    await pond.bot.get_guild(pond.guild.id).ban(discord.Object(pond.toad.id))
    await pond.env.settle()
    assert await stored() == ["newt's words"]
    await pond.bot.get_guild(pond.guild.id).leave()
    await pond.env.settle()
    assert await stored() == []


async def test_an_opt_in_server(pond, stored, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    await pond.admin.slash(pond.general, "admin settings", name="opt_in", value="yes")
    assert "not opted in" in text_of(await pond.newt.slash(pond.general, "imitate", member=pond.toad))
    assert "nothing" in text_of(await pond.newt.slash(pond.general, "imitate"))
    await pond.toad.send(pond.general, "before opting in")
    await pond.toad.slash(pond.general, "privacy optin")
    await pond.toad.send(pond.general, "after opting in")
    assert (await stored())[30:] == ["after opting in"]
    assert "soup" in text_of(await pond.newt.slash(pond.general, "imitate", about="soup"))


async def test_text_stays_within_its_audience_as_it_is_now(pond, seed):
    await seed(pond.guild.id, pond.staff.id, pond.admin, chatter("payroll"))
    await seed(pond.guild.id, pond.general.id, pond.newt, chatter("soup"))
    lounge = pond.guild.create_text_channel("lounge")

    async def says(channel, word):
        return "Generated" in text_of(await pond.admin.slash(channel, "imitate", about=word))

    assert await says(pond.staff, "payroll")
    assert await says(pond.staff, "soup")
    assert await says(lounge, "soup")
    assert not await says(pond.general, "payroll")
    hidden = discord.PermissionOverwrite(view_channel=False)
    await pond.bot.get_channel(pond.general.id).set_permissions(pond.bot.guilds[0].default_role, overwrite=hidden)
    await pond.env.settle()
    assert not await says(lounge, "soup")
    await pond.admin.slash(pond.staff, "admin learn", shared=True)
    assert await says(lounge, "payroll")


async def test_guilds_never_mix(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.newt, chatter("soup"))
    marsh = pond.env.create_guild("Marsh")
    channel, newt = marsh.create_text_channel("general"), marsh.add_member(pond.newt.user)
    assert "nothing" in text_of(await newt.slash(channel, "imitate", member=newt))


async def test_a_locked_voice_channels_chat_stays_there(pond, seed):
    voice = pond.guild.create_voice_channel("band")
    await seed(pond.guild.id, voice.id, pond.newt, chatter("setlist"))
    assert "Generated" in text_of(await pond.newt.slash(pond.general, "imitate"))
    await pond.bot.get_channel(voice.id).set_permissions(pond.bot.guilds[0].default_role, connect=False)
    await pond.env.settle()
    assert "nothing" in text_of(await pond.newt.slash(pond.general, "imitate"))
