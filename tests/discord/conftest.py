"""A real bot in a simulated guild."""

import logging
from types import SimpleNamespace

import discord
import pytest

from alison.bot import Alison
from alison.services import writer


@pytest.fixture
def simcord_bot(app, caplog, monkeypatch):
    # Each simulated step waits for the batch of writes that it starts.
    monkeypatch.setattr(writer, "DELAY", 0.001)
    bot = Alison(app, shard_count=1, guild_ready_timeout=0.01)
    yield bot
    logged = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not logged or getattr(bot, "expects_errors", False), [record.getMessage() for record in logged]


@pytest.fixture
async def pond(simcord_env, simcord_bot):
    """A guild with #general, a #staff channel that only admins see, an admin and two members."""
    env = simcord_env
    # Refusals are answered by the bot; whatever it did not expect, it logs, which fails the test above.
    env.check_errors = False
    guild = env.create_guild("Pond")
    staff_role = guild.create_role("Staff", permissions=discord.Permissions(manage_guild=True))
    locked = {
        guild.default_role: discord.PermissionOverwrite(view_channel=False),
        staff_role: discord.PermissionOverwrite(view_channel=True),
        simcord_bot.user: discord.PermissionOverwrite(view_channel=True),
    }
    world = SimpleNamespace(
        env=env,
        bot=simcord_bot,
        guild=guild,
        general=guild.create_text_channel("general"),
        staff=guild.create_text_channel("staff", overwrites=locked),
        admin=guild.add_member(env.create_user("heron"), roles=[staff_role]),
        newt=guild.add_member(env.create_user("newt")),
        toad=guild.add_member(env.create_user("toad")),
    )
    await env.settle()
    return world
