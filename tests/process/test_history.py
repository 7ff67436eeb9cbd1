"""Backfills, catching up and jobs, on the real process."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.loopback import Bot, Discord, until
from tests.process.scene import Scene

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.xdist_group("history")]


def long_ago(discord, channel, member, count, word="line", days=30):
    start = datetime.now(UTC) - timedelta(days=days)
    return [discord.say(channel, member, f"{word} {n}", when=start + timedelta(seconds=n)) for n in range(count)]


async def ended(answer):
    await until(lambda: not answer.message.buttons and "Working" not in answer.text)
    return answer.text


async def backfill(scene, channel=None):
    return await ended(await scene.discord.slash("admin backfill", channel=channel or scene.general))


async def test_start_reads_what_ordinary_members_see_recent_messages_first(discord, scene):
    newt, members = scene.member(), discord.add_role(scene.guild, "members")
    staff = discord.add_role(scene.guild, "staff", kick_members=True)

    def behind(name, role):
        opened = {"view_channel": True}
        doors = {scene.guild.everyone: {"view_channel": False}, role: opened, discord.me: opened}
        return discord.add_channel(scene.guild, name, overwrites=doors)

    art, music, office = behind("art", members), behind("music", members), behind("office", staff)
    for channel in (art, music, office):
        long_ago(discord, channel, newt, 150, channel.name)
    long_ago(discord, discord.add_thread(art, "old", archived=True), newt, 3, "thread")
    long_ago(discord, discord.add_thread(art, "secret", private=True), newt, 3, "secret")
    first = len(discord.requests)
    question = await discord.slash("admin start", at=scene.general)
    assert "Learned 303 messages" in await ended(await discord.click(question, "Start learning"))
    assert {text.split()[0] for text in await scene.stored(newt)} == {"art", "music", "thread"}
    requests = discord.requests[first:]
    assert sum(each.method == "POST" and each.path.endswith("/messages") for each in requests) == 1
    pages = [each for each in requests if each.method == "GET" and each.path.endswith("/messages")]
    assert ["before" in each.query for each in pages[:5]] == [False, False, False, True, True]


async def test_a_second_backfill_reconciles_and_restores_nothing_that_was_purged(discord, scene):
    newt = scene.member()
    said = long_ago(discord, scene.general, newt, 250)
    assert "Learned 250 messages" in await backfill(scene)
    await scene.confirm("admin purge", phrase="line 249")
    for message in (said[0], said[150]):
        del scene.general.messages[message.id]
    said[7].content, said[7].edited = "reworded", datetime.now(UTC).isoformat()
    assert "Removed 2 messages" in await backfill(scene)
    expected = {f"line {n}" for n in range(1, 249) if n not in (7, 150)} | {"reworded"}
    assert set(await scene.stored(newt)) == expected


async def test_a_missing_permission_or_a_failed_request_is_no_deletion(discord, scene):
    newt = scene.member()
    long_ago(discord, scene.general, newt, 5)
    await backfill(scene)
    discord.fail("GET", f"{scene.general.id}/messages", 403)
    assert "Read Message History" in await backfill(scene)
    # The permission goes without the bot being told, so history is simply empty.
    scene.general.overwrites[discord.me] = {"read_message_history": False}
    assert "Removed" not in await backfill(scene)
    discord.edit_channel(scene.general)
    assert "lack the Read Message History" in await backfill(scene)
    assert len(await scene.stored(newt)) == 5


async def test_backfill_needs_an_enabled_channel(discord, scene):
    assert "/admin learn" in await backfill(scene, discord.add_channel(scene.guild, "other"))


async def test_old_messages_expire_and_stay_out(discord, scene):
    newt = scene.member()
    long_ago(discord, scene.general, newt, 2, "old", days=30)
    long_ago(discord, scene.general, newt, 1, "new", days=1)
    await backfill(scene)
    await scene.confirm("admin settings", name="retention_days", value="7")
    assert "2 (expired)" in await backfill(scene)
    assert await scene.stored(newt) == ["new 0"]


async def test_retraining_reports_from_another_process(discord, scene):
    scene.talk()
    assert "50 messages" in await ended(await discord.slash("admin retrain", at=scene.general, model="wrtt"))


async def test_a_restart_catches_up_and_resumes(tmp_path):
    async with Discord() as discord, Bot(discord, tmp_path / "home") as bot:
        scene = Scene(discord)
        newt = scene.member()
        long_ago(discord, scene.general, newt, 3, "before the notice")
        await scene.learn()
        deep, thread = await scene.channel("deep"), discord.add_thread(scene.general, "side")
        long_ago(discord, deep, scene.member(), 1500)
        kept, deleted = (discord.say(scene.general, newt, text) for text in ("kept", "deleted"))
        discord.say(thread, newt, "in a thread that goes")
        discord.fail("GET", f"{deep.id}/threads/archived/public", 500, times=2)
        await discord.slash("admin backfill", channel=deep)
        await until(lambda: discord.sent("GET", f"{deep.id}/threads/archived/public"))
        await bot.stop()
        discord.rest.faults.clear()
        discord.delete(deleted)
        discord.delete_channel(thread)
        missed = [discord.say(scene.general, newt, f"missed {n}") for n in range(120)]
        await bot.start()
        await until(lambda: discord.sent("GET", f"/channels/{thread.id}"))
        while "Resuming" in (status := (await discord.slash("admin status", at=scene.general)).text):
            pass
        assert sorted(await scene.stored(newt)) == sorted(message.content for message in [kept, *missed])
        assert "1,621 messages" in status
