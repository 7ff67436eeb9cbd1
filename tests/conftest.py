import itertools
import os

import pytest
from hypothesis import settings

from alison.config import Config
from alison.services.app import App
from alison.services.learning import Learning
from alison.store import guilds
from alison.store.records import Author, Channel, Message
from tests.postgres import PROGRAMS, Cluster

os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="open each App on PostgreSQL instead of SQLite")


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test sees the developer's token or home folder."""
    for name in [name for name in os.environ if name.startswith(("ALISON_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ALISON_HOME", str(tmp_path / "home"))


@pytest.fixture
def config(tmp_path, request):
    home = tmp_path / "home"
    home.mkdir(exist_ok=True)
    url = request.getfixturevalue("postgres").new_database() if request.config.getoption("--postgres") else None
    return Config(home=home, database_url=url, cooldown_commands=1000)


@pytest.fixture(scope="session")
def postgres():
    """A PostgreSQL server of the tests' own, on loopback."""
    if not (PROGRAMS or os.environ.get("CI")):
        pytest.skip("PostgreSQL is not installed")
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
async def app(config):
    async with App(config) as opened:
        yield opened


@pytest.fixture
def seed(app):
    """Store texts directly, as a backfill would, and return the messages."""
    ids = itertools.count(1)

    async def store(guild_id, channel_id, author, texts, *, time=1_700_000_000_000, reply_to=None, thread_id=None):
        author = Author(author.id, author.name, author.name)
        batch = [Message(guild_id, next(ids), channel_id, thread_id, author.id, time, text, reply_to) for text in texts]
        async with app.store.write() as db:
            await guilds.save_channels(db, guild_id, [Channel(channel_id, f"channel-{channel_id}")])
            await app[Learning].learn_history(db, guild_id, batch, {author.id: author})
        return batch

    return store
