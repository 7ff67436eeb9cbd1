"""What holds for every cog."""

import asyncio
import re
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import discord
import pytest
import simcord

from alison.bot import Alison, sending
from alison.config import Config
from alison.services.app import App
from alison.services.imitation import Imitation
from alison.text import Blocklist
from tests.discord.reading import answer, text_of


async def test_every_shipped_cog_loads(pond):
    assert pond.bot.failed_cogs == []
    assert {"admin", "help", "imitate", "privacy"} <= pond.bot.features.keys()


async def test_a_mistyped_prefix_command_gets_a_suggestion_and_others_get_silence(pond):
    await pond.newt.send(pond.general, "!imitat me")
    assert pond.general.last_message.content == "Did you mean `!imitate`?"
    await pond.newt.send(pond.general, "!playlist")
    assert pond.general.last_message.content == "!playlist"


async def test_help_is_private_and_shows_admin_commands_to_admins(pond):
    result = await pond.newt.slash(pond.general, "help")
    assert answer(result).ephemeral
    assert "`/imitate`" in text_of(result)
    assert "`/admin`" not in text_of(result)
    assert "`/admin`" in text_of(await pond.admin.slash(pond.general, "help"))


async def test_a_slow_command_is_deferred_and_its_error_stays_private(pond, monkeypatch):
    real = Imitation.imitate

    async def slowly(*arguments, **options):
        await asyncio.sleep(2 * sending.PATIENCE)
        return await real(*arguments, **options)

    monkeypatch.setattr(Imitation, "imitate", slowly)
    result = await pond.newt.slash(pond.general, "imitate", persona="captain")
    assert [each.method for each in pond.env.http_requests[-2:]] == ["POST", "PATCH"]
    assert "Generated" in text_of(result)
    assert answer(await pond.newt.slash(pond.general, "imitate")).ephemeral
    assert len(pond.general.history(viewer=pond.toad)) == 1


async def test_an_unexpected_error_is_logged_without_its_text(pond, monkeypatch, caplog):
    async def fail(*_, about, **__):
        raise KeyError(about)

    pond.bot.expects_errors = True
    monkeypatch.setattr(Imitation, "imitate", fail)
    assert "went wrong" in text_of(await pond.newt.slash(pond.general, "imitate", about="zorblat"))
    assert "KeyError" in caplog.text
    assert "zorblat" not in caplog.text


@pytest.fixture
async def start(tmp_path):
    """Start a bot of its own, with extra cogs in its home folder."""

    async def started(cogs=(), **settings):
        (tmp_path / "cogs").mkdir(exist_ok=True)
        for name, source in dict(cogs).items():
            (tmp_path / "cogs" / f"{name}.py").write_text(source, encoding="utf-8")
        app = await stack.enter_async_context(App(Config(home=tmp_path, **settings)))
        bot = Alison(app, shard_count=1, guild_ready_timeout=0.01)
        env = simcord.Env(bot, check_errors=False)
        await env.start()
        stack.push_async_callback(env.shutdown)
        guild = env.create_guild()
        return bot, guild.create_text_channel("general"), *(guild.add_member(env.create_user(n)) for n in "ab")

    async with AsyncExitStack() as stack:
        yield started


async def test_cooldowns_are_per_member_and_spare_privacy(start):
    _, channel, newt, toad = await start(cooldown_commands=1, cooldown_seconds=600)
    assert "Generated" in text_of(await newt.slash(channel, "imitate", persona="captain"))
    assert "try again in" in text_of(await newt.slash(channel, "imitate", persona="captain"))
    assert "Generated" in text_of(await toad.slash(channel, "imitate", persona="captain"))
    assert "What I keep" in text_of(await newt.slash(channel, "privacy policy"))


async def test_the_documented_cog_works_beside_a_broken_one(start):
    page = (Path(__file__).parents[2] / "docs" / "cogs.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    bot, channel, newt, toad = await start({"broken": "import nothing_of_the_kind", "motto": example, "_no": "1/0"})
    assert bot.failed_cogs == ["broken"]
    await newt.slash(channel, "motto", text="Soup *first*")
    shown = await newt.slash(channel, "motto")
    assert text_of(shown) == "Your motto: Soup \\*first\\*"
    assert "no motto" in text_of(await toad.slash(channel, "motto"))
    assert "Dropped" in text_of(await newt.click(answer(shown), label="Drop it"))


async def test_a_cog_from_an_entry_point(start, tmp_path, monkeypatch):
    site = tmp_path / "site"
    (site / "extra-1.dist-info").mkdir(parents=True)
    (site / "extra-1.dist-info" / "METADATA").write_text("Name: extra\nVersion: 1\n")
    (site / "extra-1.dist-info" / "entry_points.txt").write_text("[alison.cogs]\nextra = extra_cog\n")
    (site / "extra_cog.py").write_text("from alison.bot import Cog\nclass Extra(Cog): pass\nsetup = Extra.setup\n")
    monkeypatch.setattr(sys, "path", [*sys.path, str(site)])
    bot, *_ = await start()
    assert "extra" in bot.features


def test_whatever_is_sent_fits_discords_limits():
    embed = discord.Embed(title="🐸" * 300, description="soup " * 2000).set_footer(text="f" * 3000)
    for _ in range(30):
        embed.add_field(name="n" * 300, value="v" * 2000)
    message = sending.guarded(Blocklist(["soup"]), "🐸" * 1500, embed=embed)
    assert len(message["content"].encode("utf-16-le")) <= 4000
    assert len(message["embed"]) <= 6000
    assert len(message["embed"].fields) == 25
    assert all(field.name and field.value for field in message["embed"].fields)
    assert "soup" not in message["embed"].description


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("# big\n> quote\n - item", "\\# big\n\\> quote\n \\- item"),
        ("[a](b) <@1> <t:1:R> <3 a-b", "[a\\](b) \\<@1> \\<t:1:R> <3 a-b"),
        ("||x|| <a:my_frog:1>", "\\|\\|x\\|\\| <a:my_frog:1>"),
    ],
)
def test_escape(typed, sent):
    assert sending.escape(typed) == sent


async def test_no_command_is_too_wordy_for_discord(pond):
    def characters(part):
        inner = [*part.get("options", []), *part.get("choices", [])]
        return sum(len(str(part.get(key, ""))) for key in ("name", "description", "value")) + sum(
            map(characters, inner)
        )

    assert max(characters(command.to_dict(pond.bot.tree)) for command in pond.bot.tree.get_commands()) <= 8000
