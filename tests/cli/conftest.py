import asyncio
import io
import os
import sys
from contextlib import closing
from typing import NamedTuple

import pytest

from alison.cli import common, parser
from alison.config import load_config
from alison.services.app import App
from alison.services.learning import Learning
from alison.store.records import Author, Message


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("ALISON_") or name == "DISCORD_TOKEN"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ALISON_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def feed(monkeypatch):
    def feed(data):
        data = data.encode() if isinstance(data, str) else data
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)), encoding="utf-8"))

    return feed


@pytest.fixture
def alison(capsys, feed):
    """Runs a command in this process."""

    def run(*args, stdin=""):
        feed(stdin)
        status = parser.dispatch([str(each) for each in args], closing(common.session))
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def learn():
    """Stores an author's messages, as if the bot had heard them."""
    ids = iter(range(1, 10**6))

    async def store(guild, author, texts):
        async with App(load_config()) as app:
            await app[Learning].enable(guild, guild + 7, "general", True)
            for text in texts:
                app[Learning].hear(Message(guild, next(ids), guild + 7, None, author.id, 1000, text, None), author)

    def learn(member_id, name, texts=None, guild=0):
        animals, foods = ("newt", "otter", "heron", "vole", "stoat"), ("soup", "toast", "plums", "rice", "kale")
        usual = [
            f"the {animal} {verb} all of the {foods[(row + column) % 5]} {when}"
            for row, animal in enumerate(animals)
            for column, (verb, when) in enumerate([("ate", "today"), ("hid", "again"), ("sold", "last night")])
        ]
        asyncio.run(store(guild, Author(member_id, name, name), texts or usual))

    return learn
