import pytest
import pytest_asyncio

from tests.loopback import Bot, Discord, openapi
from tests.process.scene import Scene


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def bot(tmp_path_factory):
    """One process for a whole file of tests."""
    async with Discord() as discord, Bot(discord, tmp_path_factory.mktemp("process") / "home") as bot:
        yield bot


@pytest.fixture
def discord(bot):
    return bot.discord


@pytest_asyncio.fixture(loop_scope="module")
async def scene(bot):
    """A new guild that learns in #general. Whatever a test does there, the log and the requests must stay clean."""
    discord, first, logged = bot.discord, len(bot.discord.requests), len(bot.log)
    scene = Scene(discord)
    await scene.learn()
    yield scene
    log = bot.log[logged:]
    assert "Traceback" not in log, log
    assert "qz" not in log
    assert discord.token not in bot.log
    if openapi.DESCRIPTION.exists():
        assert openapi.problems(discord.requests[first:]) == []
