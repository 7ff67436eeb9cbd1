"""`alison import`, as a whole process, beside cobe's batch learning: python -m benchmarks.importing --data FOLDER"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    """One import into a fresh home."""

    messages: int
    cpu: float
    wall: float
    megabytes: float


def ours(path: Path) -> Run:
    """Import a file. Needs a POSIX system, for the child's own figures."""
    with tempfile.TemporaryDirectory() as home:
        command = [str(Path(sys.executable).with_name("alison")), "import", str(path), "--json", "--home", home]
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
    assert status == 0, output
    read = sum(json.loads(line)["read"] for line in output.splitlines())
    return Run(read, usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def peer(texts: list[str]) -> float:
    """The CPU time of cobe's batch learning."""
    from cobe.brain import Brain

    with tempfile.TemporaryDirectory() as folder:
        began = time.process_time()
        brain = Brain(f"{folder}/brain")
        brain.start_batch_learning()
        for text in texts:
            brain.learn(text)
        brain.stop_batch_learning()
        return time.process_time() - began


def main() -> None:
    """Print the figures."""
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--data", type=Path, required=True)
    arguments.add_argument("--peer-messages", type=int, default=30_000, help="cobe slows as it grows")
    options = arguments.parse_args()
    corpus = options.data / "chat" / "ubuntu-irc.jsonl.gz"
    run = ours(corpus)
    with gzip.open(corpus) as lines:
        texts = [json.loads(line)["text"] for line in lines][: options.peer_messages]
    rate, theirs = run.messages / run.cpu, len(texts) / peer(texts)
    print(f"ALISON: {rate:,.0f} messages a CPU-second ({run.wall:.1f} s on the clock, {run.megabytes:.0f} MB)")
    print(f"cobe: {theirs:,.0f}; ratio {rate / theirs:.1f}x")


if __name__ == "__main__":
    main()
