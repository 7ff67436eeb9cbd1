"""Every feature, through a real socket and through the terminal, on a guild of the size given.

python -m benchmarks.everything --data FOLDER [--messages N]
"""

import argparse
import asyncio
import gzip
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import psutil

from alison.config import Config, home_folder
from alison.services.app import App
from alison.services.game import Games
from alison.services.learning import Learning
from alison.services.stats import Board
from alison.store import authors, messages
from alison.store.records import Author, Message
from benchmarks.sockets import corpus, idle
from tests.loopback import Bot, Discord, Guild, User
from tests.loopback.process import ALISON, BARE

JOINED = 50
TEXT_COMMANDS = ("reply", "steve", "sentiment", "confidence", "translate")
BULK = 1000


def prompts(data: Path) -> Iterator[str]:
    """Chat that no model was fitted or tuned on: the replies in the second half of the dialogue's dev part."""
    with gzip.open(data / "dialogue/dev.tsv.gz", "rt", encoding="utf-8") as lines:
        texts = [line.rstrip("\n").partition("\t")[2] for line in lines][4000:]
    return itertools.cycle(random.Random(0).sample(texts, len(texts)))


async def fill(home: Path, guild: Guild, rows: list[dict[str, Any]], members: dict[str, User], count: int) -> None:
    """Store so many messages, repeating the corpus if need be, and have the most talkative join the board and game."""
    times = [int(datetime.fromisoformat(row["time"]).timestamp() * 1000) for row in rows]
    async with App(Config(home=home)) as app:
        await app[Learning].enable(guild.id, guild.general.id, "general", True)
        async with app.store.write() as db:
            named = {(guild.id, user.id): Author(user.id, name, name) for name, user in members.items()}
            await authors.save(db, named, rename=False)
            for copy, start in enumerate(range(0, count, len(rows))):
                # Negative ids mark messages as imported, so the bot does not look for them in the channel.
                base, batch = start - 10**9, []
                for row, at in zip(rows[: count - start], times, strict=False):
                    parent = row["reply_to"] and base + row["reply_to"]
                    # A mark of its own keeps a copy from being dropped as a repeated line.
                    text, author = row["text"] + f" ({copy})" * bool(copy), members[row["author"]].id
                    batch.append(Message(guild.id, base + row["id"], guild.general.id, None, author, at, text, parent))
                await messages.add(db, batch)
        for user in list(members.values())[:JOINED]:
            await app[Board].join(guild.id, user.id)
            await app[Games].join(guild.id, user.id)


async def start_up(discord: Discord, home: Path) -> None:
    """Print how long each client takes from its launch to being connected, with its guilds read."""
    seconds = {BARE: [], ALISON: []}
    for entry in 3 * [BARE, ALISON]:
        began = time.perf_counter()
        async with Bot(discord, home, entry=entry):
            seconds[entry].append(time.perf_counter() - began)
    bare, ours = map(statistics.median, seconds.values())
    print(f"start to ready: {ours:.2f} s, which is {ours - bare:.2f} s beyond a bare client's")


async def through_discord(bot: Bot, guild: Guild, members: list[User], texts: Iterator[str], repeats: int) -> None:
    """Print each command's times: the first after a start, which loads or builds what it needs, and later."""
    discord, (first, second, third, *_) = bot.discord, members
    requests: list[tuple[str, dict[str, Any]]] = [
        ("imitate", {}),
        ("imitate", {"member": first}),
        *((name, {"text": None}) for name in TEXT_COMMANDS),
        *((name, {}) for name in ("sentiment", "conlang", "stats me", "stats server")),
        ("stats server", {"channel": guild.general}),
        *(("stats word", {"word": word}) for word in ("printer", "the")),
        *((name, {}) for name in ("stats board", "quote", "nickname", "game who", "game real")),
        ("conversation", {"member": second, "with": third}),
        *((name, {}) for name in ("help", "privacy export", "admin status")),
    ]
    process = psutil.Process(bot.process.pid)
    at_start = process.memory_info().rss
    print(f"{'Discord, in ms':28}{'acknowledged':>13}{'first':>7}{'later':>7}{'then MB':>9}")
    for path, options in requests:
        waits, walls = [], []
        for _ in range(1 + repeats):
            # A channel holds one round of a game at a time.
            at = discord.add_channel(guild, "play") if path.startswith("game") else guild.general
            await discord.settle()
            await idle(bot, 0.1)
            given = options | {"text": next(texts)} if "text" in options else options
            answer = await discord.slash(path, at=at, by=guild.owner if "admin" in path else first, **given)
            assert "went wrong" not in answer.text, bot.log
            waits.append(1000 * (answer.acknowledged_in or 0))
            walls.append(1000 * (answer.answered_in or 0))
        label = f"/{path} {options.get('word') or ' '.join(options)}"
        memory = process.memory_info().rss / 1e6
        print(
            f"{label:28}{max(waits):13.0f}{walls[0]:7.0f}{statistics.median(walls[1:]):7.0f}{memory:9.0f}", flush=True
        )
    print(f"memory: {at_start / 1e6:.0f} MB at the start, {process.memory_info().rss / 1e6:.0f} MB with every cog used")


def through_terminal(home: Path, guild: Guild, members: list[User], texts: Iterator[str], scratch: Path) -> None:
    """Print each command's time as a whole process, for one text and for BULK of them."""

    def seconds(*arguments: object, lines: int = 0) -> str:
        command = [sys.executable, "-m", "alison", *map(str, (*arguments, "--home", home, "--guild", guild.id))]
        given = "".join(f"{text}\n" for text in itertools.islice(texts, lines))
        began = time.perf_counter()
        subprocess.run(command, input=given.encode(), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        return f"{time.perf_counter() - began:8.2f}"

    print(f"{'Terminal, in s':28}{'one':>8}{BULK:8,}")
    print(f"{'imitate':28}{seconds('imitate')}{seconds('imitate', '-n', BULK)}")
    for name in TEXT_COMMANDS:
        print(f"{name:28}{seconds(name, lines=1)}{seconds(name, lines=BULK)}", flush=True)
    for arguments in (
        ["--help"],
        ["stats"],
        ["export"],
        ["conlang", "new", scratch / "language"],
        ["backup", scratch / "backup.db"],
        ["forget", members[-1].id, "--yes"],
    ):
        print(f"{arguments[0]:28}{seconds(*arguments)}", flush=True)


async def measure(data: Path, count: int | None, repeats: int) -> None:
    """Build the guild, and time everything on it."""
    rows, texts = corpus(data)[:count], prompts(data)
    with tempfile.TemporaryDirectory() as scratch:
        home = home_folder(Path(scratch, "home"))
        async with Discord() as discord:
            guild, talk = discord.add_guild(), Counter(row["author"] for row in rows)
            members = {name: discord.add_member(guild, name) for name, _ in talk.most_common()}
            await fill(home, guild, rows, members, count or len(rows))
            print(f"{count or len(rows):,} messages")
            async with Bot(discord, home, ALISON_COOLDOWN_COMMANDS="1000") as bot:
                await through_discord(bot, guild, list(members.values()), texts, repeats)
            await start_up(discord, home)
        through_terminal(home, guild, list(members.values()), texts, Path(scratch))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds chat/ and dialogue/")
    parser.add_argument("--messages", type=int, help="the guild's size; by default, the corpus once")
    parser.add_argument("--repeats", type=int, default=5, help="how often to repeat each Discord command")
    arguments = parser.parse_args()
    asyncio.run(measure(arguments.data, arguments.messages, arguments.repeats))


if __name__ == "__main__":
    main()
