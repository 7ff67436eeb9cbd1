"""200 guilds, 1,000 messages and 10 commands a second, against the real process.

python -m benchmarks.soak --data FOLDER [--minutes 20]
"""

import argparse
import asyncio
import gc
import itertools
import random
import sqlite3
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import psutil

from alison.text import clean, is_command
from benchmarks.everything import TEXT_COMMANDS, prompts
from benchmarks.sockets import corpus, cpu_seconds
from tests.loopback import Answer, Bot, Discord, Guild, Message

GUILDS, MEMBERS = 200, 20
TICKS_A_SECOND, MESSAGES_A_TICK, TICKS_A_COMMAND = 100, 10, 10
COMMANDS = ("imitate", "imitate", "imitate", *TEXT_COMMANDS, "stats me", "quote")


async def soak(data: Path, minutes: float, home: Path) -> None:
    """Talk and ask on a fixed schedule, which a slow answer does not delay."""
    rng, texts, rows = random.Random(0), prompts(data), corpus(data)
    lines = itertools.cycle([row["text"] for row in rows if clean(row["text"]) and not is_command(row["text"])])
    async with Discord() as discord:
        guilds = [discord.add_guild() for _ in range(GUILDS)]
        people = {guild.id: [discord.add_member(guild, f"member{n}") for n in range(MEMBERS)] for guild in guilds}
        latest: dict[int, Message] = {}
        answers: defaultdict[str, list[asyncio.Future[Answer]]] = defaultdict(list)

        def say(guild: Guild) -> None:
            parent = latest.get(guild.id) if rng.random() < 0.25 else None
            latest[guild.id] = discord.say(guild.general, rng.choice(people[guild.id]), next(lines), reply_to=parent)
            # The stand-in has no need of history here.
            guild.general.messages.clear()
            if parent:
                parent.reply_to = None

        def ask(guild: Guild) -> None:
            name, member = rng.choice(COMMANDS), rng.choice(people[guild.id])
            options = {"text": next(texts)} if name in TEXT_COMMANDS else {}
            if name == "imitate" and rng.random() < 0.5:
                options = {"member": member}
            answers[name].append(asyncio.ensure_future(discord.slash(name, at=guild.general, by=member, **options)))

        async with Bot(discord, home) as bot:
            for guild in guilds:
                await discord.slash("admin learn", channel=guild.general, enabled=True)
            process, ticks, start = (
                psutil.Process(bot.process.pid),
                int(60 * minutes * TICKS_A_SECOND),
                time.perf_counter(),
            )
            for tick in range(1, ticks + 1):
                await asyncio.sleep(start + tick / TICKS_A_SECOND - time.perf_counter())
                for guild in rng.choices(guilds, k=MESSAGES_A_TICK):
                    say(guild)
                if tick % TICKS_A_COMMAND == 0:
                    ask(rng.choice(guilds))
                if tick % (60 * TICKS_A_SECOND) == 0:
                    discord.requests.clear()
                    memory = process.memory_info().rss / 1e6
                    print(
                        f"minute {tick // (60 * TICKS_A_SECOND)}: {memory:.0f} MB, {cpu_seconds(bot):.0f} CPU-s",
                        flush=True,
                    )
            done = {name: await asyncio.gather(*asked) for name, asked in sorted(answers.items())}
            print(f"took {time.perf_counter() - start:.0f} s")
            await discord.settle()
            await bot.stop()
            print(f"errors logged: {bot.log.count(' ERROR ')}")
    with closing(sqlite3.connect(home / "alison.db")) as db:
        print(f"stored {db.execute('SELECT count(*) FROM messages').fetchone()[0]:,} of {ticks * MESSAGES_A_TICK:,}")
    for name, each in [*done.items(), ("all", list(itertools.chain.from_iterable(done.values())))]:
        cuts = statistics.quantiles([1000 * (answer.answered_in or 0) for answer in each], n=100, method="inclusive")
        slowest = 1000 * max(answer.acknowledged_in or 0 for answer in each)
        print(f"{name:11}{len(each):6}: p50 {cuts[49]:4.0f}, p99 {cuts[98]:4.0f}, acknowledged in {slowest:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds chat/ and dialogue/")
    parser.add_argument("--minutes", type=float, default=20)
    arguments = parser.parse_args()
    # The stand-in's own collections would be timed as the bot's delay.
    gc.disable()
    with tempfile.TemporaryDirectory() as home:
        asyncio.run(soak(arguments.data, arguments.minutes, Path(home)))


if __name__ == "__main__":
    main()
