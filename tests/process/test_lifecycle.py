"""Starting, stopping, crashing and reconnecting."""

import asyncio
import signal
import sys

import pytest
from discord import Intents

from tests.loopback import Bot, Discord, alison, openapi, until
from tests.process.scene import Scene


@pytest.fixture
async def discord():
    async with Discord() as discord:
        yield discord


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.mark.skipif(sys.platform == "win32", reason="one process cannot send these signals to another")
async def test_signals_flush_everything_and_a_kill_loses_only_the_last_second(discord, home):
    scene, voices = Scene(discord), []
    async with Bot(discord, home) as bot:
        await scene.learn()
        for how in (signal.SIGTERM, signal.SIGINT, signal.SIGKILL):
            voices.append(scene.talk())
            await discord.settle()
            if how is signal.SIGKILL:
                await asyncio.sleep(1)
            code = await bot.stop(how)
            assert how is signal.SIGKILL or code == 0
            await bot.start()
        for voice in voices:
            assert await scene.stored(voice.member) == [message.content for message in voice.messages]
            assert await scene.speaks(voice)
        assert "Traceback" not in bot.log
        assert discord.token not in bot.log
        assert not any(voice.mark in bot.log for voice in voices)


EXTRA_COG = """
from discord import app_commands
from discord.ext import commands


class Soup(commands.Cog):
    @app_commands.command(description="Serve soup.")
    async def soup(self, interaction):
        await interaction.response.send_message("soup")


async def setup(bot):
    await bot.add_cog(Soup())
"""


async def test_commands_are_synced_only_when_they_have_changed(discord, home):
    scene = Scene(discord)
    async with Bot(discord, home) as bot:
        await scene.imitate()
        await bot.stop()
        await bot.start()
        await scene.imitate()
        await bot.stop()
        assert len(discord.sent("PUT", "/commands")) == 1
        (home / "cogs").mkdir(exist_ok=True)
        (home / "cogs" / "soup.py").write_text(EXTRA_COG, encoding="utf-8")
        await bot.start()
        await until(lambda: len(discord.sent("PUT", "/commands")) == 2)
        assert (await discord.slash("soup")).content == "soup"
    if openapi.DESCRIPTION.exists():
        assert openapi.problems(discord.requests) == []


async def test_every_shard_learns_what_it_missed_while_disconnected(discord, home):
    discord.gateway.shards = 2
    scenes = [Scene(discord), Scene(discord)]
    async with Bot(discord, home):
        for scene in scenes:
            await scene.learn()
        await discord.gateway.drop()
        voices = [scene.talk() for scene in scenes]
        await until(lambda: discord.gateway.resumes == 2)
        for scene, voice in zip(scenes, voices, strict=True):
            assert len(await scene.stored(voice.member)) == len(voice.messages)


async def test_a_guild_that_removed_the_bot_while_it_was_down_is_forgotten(discord, home):
    gone, kept = Scene(discord), Scene(discord)
    async with Bot(discord, home) as bot:
        await gone.learn()
        await kept.learn()
        member = gone.talk().member
        voice = kept.talk(member=discord.add_member(kept.guild, member))
        assert len(await kept.stored(member, at=discord.dm(member))) == 2 * len(voice.messages)
        await bot.kill()
        discord.remove_guild(gone.guild)
        await bot.start()
        await until(lambda: "Removed from guild" in bot.log)
        assert await kept.stored(member, at=discord.dm(member)) == [message.content for message in voice.messages]


async def test_a_token_reset_while_running_loses_nothing(discord, home):
    scene = Scene(discord)
    async with Bot(discord, home) as bot:
        await scene.learn()
        voice = scene.talk()
        await discord.settle()
        await discord.gateway.drop(4004)
        assert await until(lambda: bot.process.returncode) == 1
        assert "token" in bot.log.splitlines()[-1]
        assert "Traceback" not in bot.log
        stats = await bot.cli("--guild", scene.guild.id, "stats", "--json")
        assert stats.json[0]["messages"] == len(voice.messages)


def complaint(result) -> str:
    """The last line, which must be all that is said about the failure."""
    assert result.code != 0
    assert "Traceback" not in result.err
    assert "ERROR" not in result.err
    return result.err.splitlines()[-1]


async def test_a_bad_token_gets_a_sentence(discord, home):
    token = discord.token.replace("only", "stale")
    result = await alison(discord, home, "run", check=False, DISCORD_TOKEN=token)
    assert "token" in complaint(result)
    assert token not in result.err


async def test_a_missing_intent_gets_a_sentence(discord, home):
    discord.gateway.allowed_intents = Intents.default()
    assert "Message Content" in complaint(await alison(discord, home, "run", check=False))
    assert len(discord.gateway.identifies) <= 1
