"""Statistics, quotes and games through the real process: python -m benchmarks.stats --data FOLDER [--copies 10]"""

import argparse
import asyncio
import gzip
import json
import statistics
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any

import psutil

from alison.config import Config
from alison.services.app import App
from alison.services.game import Games
from alison.services.learning import Learning
from alison.services.stats import Board
from alison.store import authors, messages
from alison.store.records import Author, Message
from benchmarks.sockets import cpu_seconds
from tests.loopback import Bot, Discord, Guild, User

JOINED = 50


async def fill(home: Path, guild: Guild, rows: list[dict[str, Any]], members: dict[str, User], copies: int) -> None:
    """Store the corpus so many times over, and have the most talkative join the board and the game."""
    # Negative ids mark messages as imported, so the bot does not look for them in the channel.
    times = [int(datetime.fromisoformat(row["time"]).timestamp() * 1000) for row in rows]
    async with App(Config(home=home)) as app:
        await app[Learning].enable(guild.id, guild.general.id, "general", True)
        async with app.store.write() as db:
            named = {(guild.id, user.id): Author(user.id, name, name) for name, user in members.items()}
            await authors.save(db, named, rename=False)
            for copy in range(copies):
                first, later = (copy - copies) * len(rows) - 1, copy * 86_400_000
                batch = [
                    Message(
                        guild.id,
                        number,
                        guild.general.id,
                        None,
                        members[row["author"]].id,
                        at + later,
                        row["text"],
                        None,
                    )
                    for number, (row, at) in enumerate(zip(rows, times, strict=True), first)
                ]
                await messages.add(db, batch)
        for user in list(members.values())[:JOINED]:
            await app[Board].join(guild.id, user.id)
            await app[Games].join(guild.id, user.id)


async def measure(rows: list[dict[str, Any]], copies: int, repeats: int) -> None:
    """Print each command's times, the first time after a start and later."""
    with tempfile.TemporaryDirectory() as home:
        async with Discord() as discord:
            guild, talk = discord.add_guild(), Counter(row["author"] for row in rows)
            members = {name: discord.add_member(guild, name) for name, _ in talk.most_common()}
            await fill(Path(home), guild, rows, members, copies)
            first, second, third, *_ = members.values()
            requests: list[tuple[str, dict[str, Any]]] = [
                ("stats me", {}),
                ("stats server", {}),
                ("stats server", {"channel": guild.general}),
                *(("stats word", {"word": word}) for word in ("printer", "the", "привет")),
                ("stats board", {}),
                ("quote", {}),
                ("nickname", {}),
                ("conversation", {"member": second, "with": third}),
                ("game who", {}),
                ("game real", {}),
            ]
            print(f"{copies * len(rows):,} messages, {max(talk.values()) * copies:,} of them the asker's; in ms")
            print(f"{'':24}{'acknowledged':>13}{'first':>7}{'its CPU':>9}{'later':>7}{'its CPU':>9}")
            async with Bot(discord, Path(home), ALISON_COOLDOWN_COMMANDS="1000") as bot:
                process = psutil.Process(bot.process.pid)
                idle = process.memory_info().rss
                for path, options in requests:
                    waits, walls, cpus = [], [], []
                    for _ in range(1 + repeats):
                        # A channel holds one round of a game at a time.
                        channel = discord.add_channel(guild, f"play-{time.monotonic_ns()}")
                        await discord.settle()
                        before = cpu_seconds(bot)
                        answer = await discord.slash(path, at=channel, by=first, **options)
                        assert path == "stats me" or not answer.ephemeral, answer.text
                        waits.append(1000 * (answer.acknowledged_in or 0))
                        walls.append(1000 * (answer.answered_in or 0))
                        cpus.append(1000 * (cpu_seconds(bot) - before))
                    label = f"/{path} {options.get('word', 'channel' if 'channel' in options else '')}"
                    print(
                        f"{label:24}{max(waits):13.0f}{walls[0]:7.0f}{cpus[0]:9.0f}"
                        f"{statistics.median(walls[1:]):7.0f}{statistics.median(cpus[1:]):9.0f}",
                        flush=True,
                    )
                print(f"memory: {idle / 1e6:.0f} MB at the start, {process.memory_info().rss / 1e6:.0f} MB at the end")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds chat/ubuntu-irc.jsonl.gz")
    parser.add_argument("--copies", type=int, default=1, help="store the corpus this many times")
    parser.add_argument("--repeats", type=int, default=3, help="how often to repeat each command")
    arguments = parser.parse_args()
    with gzip.open(arguments.data / "chat/ubuntu-irc.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    asyncio.run(measure(rows, arguments.copies, arguments.repeats))


if __name__ == "__main__":
    main()
