"""What can go wrong around a running bot."""

import asyncio
import functools
import itertools
import os
import random
import shutil
import signal
import sqlite3
import sys
import time
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest

from tests.loopback import Bot, Discord, alison, until
from tests.loopback.process import ROOT
from tests.process.scene import Scene


@asynccontextmanager
async def running(home, **environment):
    async with Discord() as discord, Bot(discord, home, **environment) as bot:
        scene = Scene(discord)
        await scene.learn()
        yield bot, scene


async def delays_without_loss(scene, fault):
    """Talk during the fault; the status must show the wait, and afterwards every message must be there."""
    async with fault:
        voice = scene.talk()
        assert "delayed:** 50 waiting" in (await scene.discord.slash("admin status", at=scene.general)).text
    assert len(await scene.stored(voice.member)) == 50
    assert "50 messages" in (await scene.discord.slash("admin status", at=scene.general)).text


async def test_a_locked_database(tmp_path):
    @asynccontextmanager
    async def locked():
        with closing(sqlite3.connect(tmp_path / "alison.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            yield

    async with running(tmp_path) as (_, scene):
        await delays_without_loss(scene, locked())


@pytest.mark.skipif(sys.platform != "linux", reason="It limits another process's file size")
async def test_a_full_disk(tmp_path):
    import resource

    @asynccontextmanager
    async def full():
        size = (tmp_path / "alison.db-wal").stat().st_size
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
        yield
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

    async with running(tmp_path) as (bot, scene):
        await delays_without_loss(scene, full())


async def test_a_postgresql_restart(tmp_path, postgres):
    @asynccontextmanager
    async def down():
        postgres.stop()
        try:
            yield
        finally:
            postgres.start()

    async with running(tmp_path, ALISON_DATABASE_URL=postgres.new_database()) as (_, scene):
        await delays_without_loss(scene, down())


async def test_refusals_rate_limits_and_server_errors_are_survived(tmp_path):
    async with running(tmp_path) as (_, scene):
        voice, discord, replies = scene.talk(), scene.discord, f"{scene.general.id}/messages"
        for status in (429, 502):
            discord.fail("POST", replies, status)
            assert voice.heard_in(await discord.ask(scene.general, scene.member(), "!imitate"))
        discord.fail("POST", replies, 403)
        assert "permissions" in (await discord.ask(scene.general, scene.member(), "!imitate")).text
        assert await scene.speaks(voice)


async def test_a_damaged_model_disables_one_cog(tmp_path):
    damaged = shutil.copytree(ROOT / "models" / "sentiment", tmp_path / "models" / "all" / "sentiment" / "1")
    next(damaged.glob("*.onnx")).write_bytes(b"soup")
    async with running(tmp_path) as (bot, scene):
        slash = functools.partial(scene.discord.slash, at=scene.general)
        assert "model's files are missing or damaged" in (await slash("sentiment", text="lovely soup")).text
        assert "features are off\nsentiment" in (await slash("admin status")).text
        assert "Generated" in (await slash("imitate", persona="captain")).text
        assert "Traceback" not in bot.log


@pytest.mark.skipif(sys.platform != "linux", reason="It finds the job's process through /proc")
async def test_a_killed_training_job_leaves_the_old_model_serving(tmp_path):
    async with running(tmp_path) as (bot, scene):
        slash = functools.partial(scene.discord.slash, at=scene.general)

        def workers():
            lists = Path(f"/proc/{bot.process.pid}/task").glob("*/children")
            return [int(pid) for each in lists for pid in each.read_text().split()]

        async def score():
            return (await slash("confidence", text="the soup is ready")).text.splitlines()[0]

        shipped = await score()
        await scene.discord.click(await slash("confidence", text="the soup is ready"), "1")
        first = await slash("admin retrain", model="confidence")
        await until(lambda: "new model is serving" in first.text, 60)
        retrained = await score()
        second = await slash("admin retrain", model="confidence")
        await until(workers)
        os.kill(workers()[0], signal.SIGKILL)
        await until(lambda: "stopped unexpectedly" in second.text)
        assert await score() == retrained != shipped


async def test_two_processes_start_at_once_and_serve_different_guilds(tmp_path, postgres):
    shared = {"ALISON_DATABASE_URL": postgres.new_database(), "ALISON_SHARD_COUNT": "2"}
    async with Discord() as discord:
        bots = [Bot(discord, tmp_path / shard, shards=2, ALISON_SHARDS=shard, **shared) for shard in "01"]
        try:
            await asyncio.gather(*(bot.start() for bot in bots))
            scenes = {}
            while len(scenes) < 2:
                scene = Scene(discord)
                scenes[(scene.guild.id >> 22) % 2] = scene
                await asyncio.sleep(0.001)
            first, second = scenes[0], scenes[1]
            for scene in (first, second):
                await scene.learn()
            here, there = first.talk(), second.talk()
            assert await first.speaks(here)
            assert await second.speaks(there)
            assert not await first.speaks(there)
            # A DM reaches the first process, and the second must honour it.
            await discord.slash("privacy optout", at=discord.dm(there.member), by=there.member)
            assert not await second.speaks(there)
            assert len(discord.sent("PUT", "/commands")) == 1
        finally:
            for bot in bots:
                await bot.__aexit__()


async def test_backup_while_running_then_move_and_restore(tmp_path, postgres):
    home, url = tmp_path / "home", postgres.new_database()
    async with running(home) as (bot, scene):
        kept, forgotten = scene.talk(), scene.talk()
        await scene.stored(kept.member)
        assert "100 messages" in (await bot.cli("backup", tmp_path / "copy.db")).out
        assert "stop the bot" in (await bot.cli("move", url, "--yes", check=False)).err
        await scene.confirm("privacy forget", by=forgotten.member)
        await bot.stop()
        assert "Moved 50 messages" in (await bot.cli("move", url, "--yes")).out
        assert [file.name for file in home.iterdir()] == ["config.toml"]
        assert "50 messages" in (await alison(scene.discord, home, "restore", tmp_path / "copy.db")).out
        await bot.start()
        assert await scene.speaks(kept)
        assert not await scene.speaks(forgotten)


@pytest.mark.slow
async def test_fifty_kills_under_load_lose_at_most_the_last_second(tmp_path):
    rng, numbers = random.Random(0), itertools.count()
    async with running(tmp_path) as (bot, scene):
        newt, due = scene.member(), set()
        for _ in range(50):
            await until(lambda: scene.discord.gateway.connected)
            said, end = {}, time.monotonic() + 1 + rng.random() / 2
            while time.monotonic() < end:
                for number in itertools.islice(numbers, 5):
                    said[scene.discord.say(scene.general, newt, f"line {number}").id] = time.monotonic()
                await asyncio.sleep(0.005)
            killed = time.monotonic()
            await bot.kill()
            due |= {message_id for message_id, when in said.items() if when < killed - 1}
            with closing(sqlite3.connect(tmp_path / "alison.db")) as db:
                assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                assert due <= {message_id for (message_id,) in db.execute("SELECT id FROM messages")}
            await bot.start()
        assert len(due) > 1000
