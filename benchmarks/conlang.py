"""Artificial languages beside link-grammar's parser and generator: python -m benchmarks.conlang [PART...]"""

import argparse
import gzip
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from itertools import product
from pathlib import Path

from alison.engines.conlang.invention import invent
from alison.engines.conlang.listing import every_sentence
from alison.engines.conlang.parsing import Parser
from alison.engines.conlang.settings import settle
from alison.services.conlang import evaluation
from alison.services.conlang.folders import Language, create
from alison.services.conlang.learners import TRAINERS
from tests import conlang_oracle as oracle

SENTENCES = 200_000


def agreement(scratch: Path) -> None:
    """link-parser's verdict on what we generate, check and list."""
    rng = random.Random(50)
    rejected = differing = accepted = 0
    for number in range(50):
        create(scratch / str(number), oracle.random_settings(rng))
        wrong, disputed, grammatical = oracle.compare(Language(scratch / str(number)), 1000, rng)
        rejected, differing, accepted = rejected + len(wrong), differing + len(disputed), accepted + grammatical
    print(f"50 dictionaries: link-parser rejects {rejected} of 50,000 generated sentences")
    print(f"It differs from check on {differing} of those and 50,000 other strings, of which it accepts {accepted:,}")
    listed = unequal = 0
    for seed in range(10):
        folder = scratch / f"small-{seed}"
        grammar = create(folder, {"seed": seed, "classes": 4, "vocabulary": 5, "enders": "", "cycles": 0.3})[1].grammar
        strings = [" ".join(words) for length in range(1, 6) for words in product(grammar.words, repeat=length)]
        expected = [text for text, ok in zip(strings, oracle.verdicts(folder, strings), strict=True) if ok]
        found = [text for length in range(1, 6) for text in every_sentence(grammar, length)]
        listed, unequal = listed + len(found), unequal + (sorted(found) != sorted(expected))
    print(f"--all differs from brute force with link-parser in {unequal} of 10 small languages ({listed:,} sentences)")


def tightness(_scratch: Path) -> None:
    """How many random strings of seven words and an ender the default language accepts."""
    rng, shares = random.Random(0), []
    for seed in range(30):
        grammar = invent(settle({"seed": seed})).grammar
        parser, words = Parser(grammar), [word for word in grammar.words if word != "."]
        shares.append(statistics.fmean(parser.accepts([*rng.choices(words, k=7), "."]) for _ in range(3000)))
    print(f"Random strings accepted, 30 default languages: mean {statistics.fmean(shares):.2%}, most {max(shares):.2%}")


def measure(command: list[str], scratch: Path) -> tuple[int, float, float]:
    """A whole process's distinct sentences, CPU seconds and peak megabytes, by GNU time."""
    output, usage = scratch / "output", scratch / "usage"
    with output.open("wb") as file:
        timed = ["time", "-f", "%U %S %M", "-o", str(usage), *command]
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        subprocess.run(timed, stdout=file, stderr=subprocess.DEVNULL, check=True, env=environment)
    user, system, kilobytes = map(float, usage.read_text().split())
    distinct = {line for line in output.read_bytes().splitlines() if line and not line.startswith(b"#")}
    return len(distinct), user + system, kilobytes / 1000


def speed(scratch: Path) -> None:
    """Both generators, on the same dictionaries."""
    for name in ("classic", "default"):
        folder, count = str(scratch / name), str(SENTENCES)
        create(scratch / name, {"seed": 11}, classic=name == "classic")
        for length in ("8", "12"):
            ours = [sys.executable, "-m", "alison", "conlang", "corpus", folder, "--length", length, "-n", count]
            peer = ["link-generator", "-l", folder, "-s", length, "-c", count, "-k", count]
            (made, seconds, memory), (theirs, their_seconds, their_memory) = (
                measure(command, scratch) for command in ([*ours, "--seed", "1"], peer)
            )
            print(
                f"{name}, length {length}: {made:,} distinct in {seconds:.2f} s against {theirs:,} in "
                f"{their_seconds:.2f} s, {made / seconds / theirs * their_seconds:.1f}x; "
                f"{memory:.0f} MB against {their_memory:,.0f} MB, 1/{their_memory / memory:.0f}"
            )


def learners(scratch: Path) -> None:
    """Every learner's mean grades over three default languages; STEVE, which is slow to train, gets the first only."""
    figures = defaultdict(list)
    for seed in range(3):
        create(scratch / f"graded-{seed}", {"seed": seed})
        language = Language(scratch / f"graded-{seed}")
        names = [name for name in TRAINERS if name != "steve" or seed == 0]
        for row in evaluation.evaluate(language, names, [100, 1000, 10_000], tries=1000, seed=0):
            figures[row.learner, row.size].append(row.figures())
    for (name, size), rows in figures.items():
        means = {key: statistics.fmean(row[key] or 0 for row in rows) for key in list(rows[0])[2:]}
        print(f"{name}, {size:,} sentences:", ", ".join(f"{key} {mean:.1%}" for key, mean in means.items()))


def variety(data: Path) -> None:
    """What the strictest WRTT costs on real chat: the share of 40 imitations that differ, for 50-message voices."""
    by_author = defaultdict(list)
    with gzip.open(data / "chat/ubuntu-irc.jsonl.gz", "rt", encoding="utf-8") as file:
        for message in map(json.loads, file):
            by_author[message["author"]].append(message["text"])
    voices = [texts[:50] for name, texts in by_author.items() if len(texts) >= 50 and not name.endswith("_bot")]
    for name in ("wrtt", "wrtt-context-3", "wrtt-no-backoff"):
        rng = random.Random(0)
        different = statistics.fmean(len(set(TRAINERS[name](texts, rng).speak(40))) / 40 for texts in voices[:200])
        print(f"{name} on chat: {different:.1%} of imitations differ")


def main() -> None:
    """Run the parts that are named, or all."""
    parts = {part.__name__: part for part in (agreement, tightness, speed, learners)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}")
    parser.add_argument("--data", type=Path, help="the folder that holds chat/ubuntu-irc.jsonl.gz, for WRTT on chat")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or parts:
            parts[name](Path(scratch))
    if arguments.data:
        variety(arguments.data)


if __name__ == "__main__":
    main()
