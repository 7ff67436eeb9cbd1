"""The real process under load, through real sockets, beside a bare discord.py client.

python -m benchmarks.sockets --data FOLDER
"""

import argparse
import asyncio
import gc
import gzip
import json
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import psutil

from tests.loopback import Answer, Bot, Discord, Message, User
from tests.loopback.process import ALISON, BARE

BURST = 1_000
MESSAGES_A_SECOND = 200
COMMANDS_A_SECOND = 20


class Server:
    """One guild, in which a corpus is spoken."""

    def __init__(self, discord: Discord, rows: list[dict[str, Any]]) -> None:
        self.discord, self.rows, self.guild = discord, rows, discord.add_guild()
        names = dict.fromkeys(row["author"] for row in rows)
        self.members = {name: discord.add_member(self.guild, name) for name in names}
        self.said: dict[int, Message] = {}

    def say(self, row: dict[str, Any]) -> None:
        author, parent = self.members[row["author"]], self.said.get(row["reply_to"])
        self.said[row["id"]] = self.discord.say(self.guild.general, author, row["text"], reply_to=parent)

    def newcomer(self) -> User:
        """Someone whom no cooldown holds back."""
        return self.discord.add_member(self.guild, "newcomer")


def corpus(data: Path) -> list[dict[str, Any]]:
    """The chat corpus's messages."""
    with gzip.open(data / "chat/ubuntu-irc.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def cpu_seconds(bot: Bot) -> float:
    """Every thread's time, in the kernel too."""
    return float(sum(psutil.Process(bot.process.pid).cpu_times()[:2]))


async def idle(bot: Bot, seconds: float) -> None:
    """Wait until the bot has done next to nothing for so long."""
    spent = -1.0
    while cpu_seconds(bot) - spent > 0.02:
        spent = cpu_seconds(bot)
        await asyncio.sleep(seconds)


async def flood(server: Server, bot: Bot) -> float:
    """Send the whole corpus as fast as it is read, and return the CPU time that the bot took over it."""
    start = cpu_seconds(bot)
    for first in range(0, len(server.rows), BURST):
        for row in server.rows[first : first + BURST]:
            server.say(row)
        await server.discord.settle()
    await idle(bot, 1.5)
    return cpu_seconds(bot) - start


async def busy(server: Server, command: Callable[[], Awaitable[Answer]], seconds: int) -> list[Answer]:
    """Talk and send commands on a fixed schedule, which a slow answer does not delay."""
    rng, start, asked = random.Random(0), time.perf_counter(), []
    for tick in range(seconds * MESSAGES_A_SECOND):
        await asyncio.sleep(start + tick / MESSAGES_A_SECOND - time.perf_counter())
        server.say(rng.choice(server.rows))
        if tick % (MESSAGES_A_SECOND // COMMANDS_A_SECOND) == 0:
            asked.append(asyncio.ensure_future(command()))
    return await asyncio.gather(*asked)


def imitations(server: Server) -> Callable[[], Awaitable[Answer]]:
    """Equal shares of the whole server, a member, a blend and a topic. Members are drawn by how much they talk."""
    rng, counts = random.Random(1), Counter(row["author"] for row in server.rows)
    talk = [row for row in server.rows if counts[row["author"]] >= 50 and row["text"].split()]

    def imitate() -> Awaitable[Answer]:
        row, other = rng.sample(talk, 2)
        member, word = server.members[row["author"]], rng.choice(row["text"].split())
        blend = {"member": member, "with": server.members[other["author"]]}
        options = rng.choice([{}, {"member": member}, blend, {"about": word}])
        return server.discord.slash("imitate", by=server.newcomer(), **options)

    return imitate


def report(label: str, answers: list[Answer]) -> None:
    times = [1000 * (answer.answered_in or 0) for answer in answers]
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    refused = sum(answer.ephemeral for answer in answers)
    print(
        f"  {label}: p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, worst {max(times):.0f} ms "
        f"({len(answers)} answers, {refused} of them refusals)"
    )


async def measure(entry: str, rows: list[dict[str, Any]], seconds: int) -> float:
    """Print one client's figures, and return its messages a CPU-second."""
    with tempfile.TemporaryDirectory() as home:
        async with Discord() as discord:
            server = Server(discord, rows)
            async with Bot(discord, Path(home), entry=entry) as bot:
                if entry == ALISON:
                    await discord.slash("admin learn", channel=server.guild.general, enabled=True)
                spent = await flood(server, bot)
                if entry == ALISON:
                    kept = (await bot.cli("--guild", server.guild.id, "stats", "--json")).json[0]["messages"]
                    command = imitations(server)
                else:
                    kept = int((await discord.slash("count")).content)
                    command = lambda: discord.slash("count")  # noqa: E731
                print(f"  {kept:,} of {len(rows):,} messages in {spent:.1f} CPU-s: {kept / spent:,.0f} a CPU-second")
                first = await command() if entry == BARE else await discord.slash("imitate")
                print(f"  first command: {1000 * (first.answered_in or 0):.1f} ms")
                report(f"at {MESSAGES_A_SECOND} messages a second", await busy(server, command, seconds))
                print(f"  memory: {psutil.Process(bot.process.pid).memory_info().rss / 1e6:.0f} MB")
                return float(kept / spent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds chat/ubuntu-irc.jsonl.gz")
    parser.add_argument("--messages", type=int, help="use only this many messages")
    parser.add_argument("--seconds", type=int, default=30, help="how long to time commands for")
    arguments = parser.parse_args()
    rows = corpus(arguments.data)[: arguments.messages]
    # The stand-in holds every message, and its own collections would be timed as the bot's delay.
    gc.disable()
    rates = []
    for name, entry in (("Bare discord.py", BARE), ("ALISON", ALISON)):
        print(name, flush=True)
        rates.append(asyncio.run(measure(entry, rows, arguments.seconds)))
        gc.collect()
    print(f"ALISON stores {rates[1] / rates[0]:.2f} of what the bare client receives in a CPU-second.")


if __name__ == "__main__":
    main()
