"""The stand-in itself, tried with a bare discord.py client."""

from datetime import UTC, datetime, timedelta

import pytest
import pytest_asyncio

from tests.loopback import Bot, Discord, Request, openapi, until
from tests.loopback.process import BARE

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.xdist_group("rig")]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def discord(tmp_path_factory):
    async with Discord() as discord:
        discord.gateway.shards = 2
        discord.add_guild()
        async with Bot(discord, tmp_path_factory.mktemp("home"), entry=BARE):
            yield discord


async def test_each_shard_gets_its_events_once_across_a_resume(discord):
    guilds = [discord.add_guild(), discord.add_guild()]
    assert {(guild.id >> 22) % 2 for guild in guilds} == {0, 1}
    before = int((await discord.slash("count")).content)
    await discord.gateway.drop()
    for guild in guilds:
        discord.say(guild.general, guild.owner, "missed")
    await until(lambda: discord.gateway.resumes == 2)
    await discord.settle()
    assert int((await discord.slash("count")).content) == before + 2


async def test_history_and_archived_threads_are_paged_through_a_rate_limit(discord):
    guild, start = discord.add_guild(), datetime(2024, 1, 1, tzinfo=UTC)
    thread = discord.add_thread(guild.general, "old", archived=True)
    for number in range(260):
        place = thread if number < 10 else guild.general
        discord.say(place, guild.owner, f"line {number}", when=start + timedelta(minutes=number))
    discord.fail("GET", f"{guild.general.id}/messages", 429)
    answer = await discord.slash("history", channel=guild.general)
    assert answer.content == "260"
    assert answer.acknowledged_in < answer.answered_in
    assert [call.status for call in discord.sent("GET", f"{guild.general.id}/messages")] == [429, 200, 200, 200]


async def test_files_travel_both_ways(discord):
    answer = await discord.slash("shout", file=discord.file("soup.txt", b"soup"))
    assert answer.ephemeral
    assert [(file.name, file.data) for file in answer.message.files] == [("soup.txt", b"SOUP")]


async def test_buttons_modals_menus_and_autocomplete(discord):
    guild = discord.add_guild()
    opened = await discord.click(await discord.slash("form"), "open")
    assert (await discord.submit(opened, "soup")).content == "soup"
    assert (await discord.menu("Reverse", discord.say(guild.general, guild.owner, "soup"))).content == "puos"
    assert await discord.complete("pose", name="new") == [{"name": "newt", "value": "newt"}]


async def test_webhooks_need_the_permission(discord):
    guild = discord.add_guild()
    assert (await discord.slash("pose", name="newt")).content == "forbidden"
    discord.add_member(guild, discord.me, discord.add_role(guild, "hooks", manage_webhooks=True))
    assert (await discord.slash("pose", name="newt")).content == "posed"
    assert [(post.author.name, post.content) for post in guild.general.posts] == [("newt", "hello")]


@pytest.mark.skipif(not openapi.DESCRIPTION.exists(), reason="needs Discord's OpenAPI description")
async def test_validation_passes_real_requests_and_catches_bad_ones(discord):
    assert openapi.problems(discord.requests) == []
    wordy = Request("PUT", "/applications/1/commands", {}, [{"name": "soup", "description": "x" * 101}])
    assert len(openapi.problems([wordy, Request("GET", "/soup", {})])) == 2
