"""The rules about people's data, each tried on the real process."""

import pytest

from tests.loopback import until
from tests.loopback.world import walk
from tests.process.scene import Scene

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.xdist_group("data_rules")]


async def test_a_member_is_imitated_by_slash_and_by_prefix(discord, scene):
    voice = scene.talk()
    answer = await scene.imitate(member=voice.member)
    assert voice.heard_in(answer)
    assert not answer.ephemeral
    assert voice.heard_in(await discord.ask(scene.general, scene.member(), f"!imitate {voice.member.mention}"))


async def test_nothing_is_learned_until_a_channel_is_enabled(discord):
    scene = Scene(discord)
    early = scene.talk()
    assert "/admin learn" in (await scene.imitate()).text
    await scene.learn()
    late = scene.talk()
    elsewhere = scene.talk(discord.add_channel(scene.guild, "elsewhere"))
    assert await scene.speaks(late)
    assert await scene.stored(early.member) == await scene.stored(elsewhere.member) == []


async def test_nothing_is_learned_where_the_notice_could_not_be_posted(discord, scene):
    channel = discord.add_channel(scene.guild, "mute")
    discord.fail("POST", f"{channel.id}/messages", 403)
    assert "Send Messages" in (await scene.learn(channel)).text
    assert await scene.stored(scene.talk(channel).member) == []


async def test_only_an_admin_enables_a_channel(discord, scene):
    channel = discord.add_channel(scene.guild, "other")
    assert (await discord.slash("admin learn", by=scene.member(), channel=channel, enabled=True)).ephemeral
    assert await scene.stored(scene.talk(channel).member) == []


async def test_only_a_members_own_words_are_learned(discord, scene):
    member = scene.member()
    forward = {"type": 1, "message_id": "1", "channel_id": str(scene.general.id)}
    for extra in ({"type": 7}, {"webhook_id": "1"}, {"message_reference": forward}):
        discord.say(scene.general, member, "not my own words", extra=extra)
    discord.say(discord.dm(member), member, "said in private")
    await discord.ask(scene.general, member, "!help")
    discord.say(scene.general, member, "my own words")
    robot = scene.talk(member=discord.add_member(scene.guild, "robot", bot=True))
    assert await scene.stored(member) == ["my own words"]
    assert not await scene.speaks(robot)


async def test_guilds_never_mix(discord, scene):
    voice, other = scene.talk(), Scene(discord)
    await other.learn()
    discord.add_member(other.guild, voice.member)
    other.talk()
    assert await scene.speaks(voice)
    assert not await other.speaks(voice)


async def test_text_stays_within_its_audience(discord, scene):
    staff = discord.add_role(scene.guild, "staff")
    allowed, denied = {"view_channel": True}, {"view_channel": False}
    locked = {scene.guild.everyone: denied, staff: allowed, discord.me: allowed}
    office, adult = await scene.channel("office", overwrites=locked), await scene.channel("adult", nsfw=True)
    public, secret, racy = scene.talk(), scene.talk(office), scene.talk(adult)
    assert await scene.speaks(secret, at=office)
    assert await scene.speaks(racy, at=adult)
    assert await scene.speaks(public, at=office)
    assert not await scene.speaks(secret)
    assert not await scene.speaks(racy)


async def test_a_channel_locked_later_is_judged_as_it_is_now(discord, scene):
    channel = await scene.channel("lounge")
    voice = scene.talk(channel)
    assert await scene.speaks(voice)
    locked = {scene.guild.everyone: {"view_channel": False}, discord.me: {"view_channel": True}}
    discord.edit_channel(channel, overwrites=locked)
    assert not await scene.speaks(voice)


async def test_public_threads_follow_their_parent_and_private_ones_are_not_learned(discord, scene):
    public = scene.talk(discord.add_thread(scene.general, "open"))
    private = scene.talk(discord.add_thread(scene.general, "closed", private=True))
    assert await scene.speaks(public)
    assert await scene.stored(private.member) == []


@pytest.mark.parametrize("how", ["edit", "delete", "bulk", "thread", "channel", "ban", "purge", "forget"])
async def test_forgetting_is_exact_and_immediate(discord, scene, how):
    channel = await scene.channel("doomed")
    thread = discord.add_thread(channel, "topic")
    voice, bystander = scene.talk(thread), scene.talk()
    assert await scene.speaks(voice)
    match how:
        case "edit":
            for message in voice.messages:
                discord.edit(message, "never mind")
        case "delete":
            for message in voice.messages:
                discord.delete(message)
        case "bulk":
            discord.delete(*voice.messages)
        case "thread":
            discord.delete_channel(thread)
        case "channel":
            discord.delete_channel(channel)
        case "ban":
            discord.ban(scene.guild, voice.member)
        case "purge":
            await scene.confirm("admin purge", member=voice.member)
        case "forget":
            await scene.confirm("privacy forget", by=voice.member)
    assert not await scene.speaks(voice)
    assert voice.mark not in "".join(await scene.stored(voice.member))
    assert await scene.speaks(bystander)


async def test_removal_from_a_guild_forgets_it_but_an_outage_does_not(discord, scene):
    voice, home = scene.talk(), Scene(discord)
    discord.remove_guild(scene.guild, outage=True)
    discord.add_member(home.guild, voice.member)
    assert len(await scene.stored(voice.member, at=discord.dm(voice.member))) == len(voice.messages)
    discord.remove_guild(scene.guild)
    assert await scene.stored(voice.member, at=discord.dm(voice.member)) == []


async def test_forget_leaves_the_text_in_no_file(bot, scene):
    voice = scene.talk()
    assert await scene.speaks(voice)
    await until(lambda: bot.files_holding(voice.mark))
    await scene.confirm("privacy forget", by=voice.member)
    assert bot.files_holding(voice.mark) == []


async def test_forget_in_the_terminal_reaches_the_running_bot(bot, scene):
    voice, bystander = scene.talk(), scene.talk()
    assert await scene.speaks(voice)
    await until(lambda: bot.files_holding(voice.mark))
    await bot.cli("--guild", scene.guild.id, "forget", voice.member.id, "--yes")
    assert bot.files_holding(voice.mark) == []
    assert not await scene.speaks(voice)
    assert not await scene.speaks(scene.talk(member=voice.member))
    assert await scene.speaks(bystander)


async def test_opting_out_silences_and_opting_in_covers_later_messages(discord, scene):
    before = scene.talk()
    member = before.member
    assert await scene.speaks(before)
    assert (await discord.slash("privacy optout", by=member)).ephemeral
    during = scene.talk(member=member)
    assert not await scene.speaks(before)
    await discord.slash("privacy optin", by=member)
    after = scene.talk(member=member)
    assert await scene.speaks(after)
    assert during.mark not in "".join(await scene.stored(member))


async def test_the_notice_has_a_button_that_opts_out(discord, scene):
    voice = scene.talk()
    notice = await until(lambda: next((post for post in scene.general.posts if post.buttons), None))
    assert (await discord.click(notice, "opt", by=voice.member)).ephemeral
    assert not await scene.speaks(voice)


async def test_output_is_inert(discord, scene):
    friend = scene.member("friend")
    voice = scene.talk(suffix=f" {friend.mention} @everyone https://example.com/x newt@example.com ||spoiled||")
    first = len(discord.requests)
    answers = [await scene.imitate(member=voice.member) for _ in range(5)]
    assert all(voice.heard_in(answer) for answer in answers)
    for text in [*(answer.text for answer in answers), *await scene.stored(voice.member)]:
        assert "example.com" not in text
        assert "spoiled" not in text
    assert not any(friend.mention in answer.text for answer in answers)
    posted = [part for call in discord.requests[first:] for part in walk(call.body) if part.get("content")]
    assert posted
    assert all(part["allowed_mentions"]["parse"] == [] for part in posted)


async def test_an_imitation_names_its_asker_and_its_subject_can_delete_it(discord, scene):
    voice = scene.talk()
    answer = await scene.imitate(member=voice.member)
    assert answer.by.name in answer.text or answer.by.mention in answer.text
    assert "generated" in answer.text.casefold()
    assert (await discord.click(answer, "Delete", by=scene.member("stranger"))).ephemeral
    assert not answer.message.deleted
    await discord.click(answer, "Delete", by=voice.member, wait=False)
    await until(lambda: answer.message.deleted)
