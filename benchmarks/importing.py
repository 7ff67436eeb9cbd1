"""`alison import`, as a whole process: beside cobe, format by format, and at scale beside a running bot.

python -m benchmarks.importing --data FOLDER [--only peer|formats|scale]
"""

import argparse
import asyncio
import functools
import gzip
import itertools
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from tests.importers import exports
from tests.importers.exports import Row
from tests.loopback import Bot, Discord
from tests.samples import chatter

FORMATS = {
    "JSON Lines": exports.jsonl,
    "Exporter JSON, 4 kB a message": functools.partial(exports.dce_json, roles=exports.ROLES),
    "Exporter CSV": exports.dce_csv,
    "Exporter CSV, old dates": functools.partial(exports.dce_csv, date="%d-%b-%y %I:%M %p"),
    "Exporter TXT": exports.dce_txt,
    "Exporter HTML": exports.dce_html,
    "Data package JSON": exports.package_json,
    "Data package CSV": exports.package_csv,
    "markov-discord": exports.markov,
    "Plain text": exports.text,
    "Prompts and replies": exports.pairs,
}
# A child's peak memory counts its parent's at the fork, so a small process stands between.
_MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); print([used.ru_utime + used.ru_stime, used.ru_maxrss])"
)


class Run(NamedTuple):
    """One import."""

    messages: int
    cpu: float
    wall: float
    megabytes: float

    @property
    def rate(self) -> float:
        return self.messages / self.cpu

    def __str__(self) -> str:
        return (
            f"{self.messages:,} messages, {self.rate:,.0f} a CPU-second "
            f"({self.cpu:.1f} CPU-s, {self.wall:.1f} s on the clock, {self.megabytes:.0f} MB)"
        )


def ours(path: Path, home: Path | None = None, guild_id: int = 0) -> Run:
    """Import a file, by default into a fresh home. The figures are Linux's."""
    with tempfile.TemporaryDirectory() as fresh:
        alison = Path(sys.executable).with_name("alison")
        command = [alison, "import", path, "--json", "--home", home or fresh, "--guild", guild_id]
        began = time.perf_counter()
        done = subprocess.run([sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True, check=True)
        wall = time.perf_counter() - began
    report, (cpu, kilobytes) = map(json.loads, done.stdout.splitlines())
    return Run(report["read"], cpu, wall, kilobytes / 1024)


def conversation(corpus: Path, count: int, *, snowflakes: bool = False) -> Iterator[Row]:
    """The corpus's messages, over and over, one every 70 seconds so that no two share a time."""
    start, authors = datetime.fromisoformat("2019-01-01T00:00Z"), {}

    def entries() -> Iterator[dict]:
        while True:
            with gzip.open(corpus) as lines:
                yield from map(json.loads, lines)

    def id_of(number: int) -> int:
        return exports.snowflake(start + timedelta(seconds=70 * number)) if snowflakes else number

    for number, entry in enumerate(itertools.islice(entries(), count), 1):
        parent = entry["reply_to"] and id_of(number - entry["id"] + entry["reply_to"])
        author_id = authors.setdefault(entry["author"], 10**17 + len(authors))
        yield Row(
            id_of(number), entry["author"], author_id, start + timedelta(seconds=70 * number), entry["text"], parent
        )


def write(path: Path, parts: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(parts)
    return path


def peer(corpus: Path, count: int) -> None:
    """cobe slows as it grows, so timing it on a part favours it."""
    from cobe.brain import Brain

    run, texts = ours(corpus), [row.text for row in conversation(corpus, count)]
    with tempfile.TemporaryDirectory() as folder:
        began = time.process_time()
        brain = Brain(f"{folder}/brain")
        brain.start_batch_learning()
        for text in texts:
            brain.learn(text)
        brain.stop_batch_learning()
        theirs = count / (time.process_time() - began)
    print(f"ALISON: {run}\ncobe: {theirs:,.0f} a CPU-second; ratio {run.rate / theirs:.1f}x")


def formats(corpus: Path, count: int, folder: Path) -> None:
    """The same messages in each format."""
    first = None
    for name, writer in FORMATS.items():
        run = ours(write(folder / "chat", writer(conversation(corpus, count, snowflakes=first is not None))))
        first = first or run
        print(f"{name}: {run}; {run.rate / first.rate:.2f} of JSON Lines", flush=True)


async def beside_a_bot(path: Path, home: Path) -> Run:
    """Import into a guild whose members go on talking and asking for imitations."""
    async with Discord() as discord, Bot(discord, home):
        guild = discord.add_guild()
        newt, lines, asked = discord.add_member(guild, "newt"), itertools.cycle(chatter("soup")), []
        await discord.slash("admin learn", channel=guild.general, enabled=True)
        # As in any real guild, something has been deleted, so each message must be checked against that.
        discord.delete(discord.say(guild.general, newt, "never mind"))
        importing = asyncio.ensure_future(asyncio.to_thread(ours, path, home, guild.id))
        while not (await asyncio.wait([importing], timeout=0.25))[0]:
            discord.say(guild.general, newt, next(lines))
            asked.append(
                asyncio.ensure_future(discord.slash("imitate", by=discord.add_member(guild, "a"), member=newt))
            )
        answers = await asyncio.gather(*asked)
    slowest = [1000 * max(getattr(each, key) for each in answers) for key in ("acknowledged_in", "answered_in")]
    print(f"  {len(answers)} commands: slowest acknowledgement {slowest[0]:.0f} ms, slowest answer {slowest[1]:.0f} ms")
    return importing.result()


def scale(corpus: Path, count: int, folder: Path) -> None:
    """A file, and one of ten times its size."""
    runs = []
    for size in (count // 10, count):
        path = write(folder / "chat", exports.jsonl(conversation(corpus, size)))
        runs.append(asyncio.run(beside_a_bot(path, folder / f"home-{size}")))
        print(runs[-1], flush=True)
    print(f"Ten times the messages take {runs[1].cpu / runs[0].cpu / 10:.2f} of ten times the CPU time.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds chat/ubuntu-irc.jsonl.gz")
    parser.add_argument("--only", choices=["peer", "formats", "scale"])
    parser.add_argument("--messages", type=int, help="instead of 30,000 for cobe, 100,000 a format and 3 million")
    arguments = parser.parse_args()
    corpus = arguments.data / "chat/ubuntu-irc.jsonl.gz"
    with tempfile.TemporaryDirectory() as folder:
        if arguments.only in (None, "peer"):
            peer(corpus, arguments.messages or 30_000)
        if arguments.only in (None, "formats"):
            formats(corpus, arguments.messages or 100_000, Path(folder))
        if arguments.only in (None, "scale"):
            scale(corpus, arguments.messages or 3_000_000, Path(folder))


if __name__ == "__main__":
    main()
