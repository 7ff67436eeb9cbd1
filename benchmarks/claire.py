"""CLAIRE beside its peers: python -m benchmarks.claire --data FOLDER [--chatterbot PYTHON] [--judge SCRIPT]"""

import argparse
import asyncio
import gzip
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from alison.config import Config
from alison.engines.claire import Pool
from alison.engines.claire.words import terms
from alison.services.app import App, Scope
from alison.services.claire import Claire, Conversation
from alison.services.steve import NoAnswerError

Pairs = list[tuple[str, str]]
Speaker = Callable[[str], Awaitable[str]]

PROMPTS, SMALL_POOL = 1000, 20_000
COBE_MS = 25
"""cobe searches for as long as it is told to; its default is 500."""


def read(path: Path) -> Pairs:
    """The pairs in a gzipped file of prompt<TAB>reply."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [line.rstrip("\n").partition("\t")[::2] for line in file]


def write(path: Path, pairs: Pairs) -> Path:
    """Save pairs in the same form, unzipped."""
    path.write_text("".join(f"{prompt}\t{' '.join(reply.split())}\n" for prompt, reply in pairs), encoding="utf-8")
    return path


def split_chat(path: Path, kept: Path) -> tuple[Pairs, list[str]]:
    """Save the first nine tenths of a chat. Give their pairs, and prompts that were answered in the last tenth."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        chat = [message for message in map(json.loads, file) if not message["author"].endswith("_bot")]
    by_id, cut = {message["id"]: message for message in chat}, len(chat) * 9 // 10
    kept.write_text("".join(f"{json.dumps(message)}\n" for message in chat[:cut]), encoding="utf-8")

    def pairs(part: list[dict]) -> Pairs:
        linked = ((by_id.get(reply.get("reply_to")), reply) for reply in part)
        return [(first["text"], then["text"]) for first, then in linked if first and first["author"] != then["author"]]

    return pairs(chat[:cut]), random.Random(0).sample(sorted(dict(pairs(chat[cut:]))), PROMPTS)


async def record(out: Path, prompts: list[str], speak: Speaker) -> None:
    """Save a speaker's answers, and print their CPU times."""
    answers, times = [], []
    for prompt in prompts:
        start = time.process_time()
        try:
            answers.append(await speak(prompt))
        except NoAnswerError:
            answers.append("")
        times.append(1000 * (time.process_time() - start))
    write(out, list(zip(prompts, answers, strict=True)))
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{out.stem}: median {median:.2f} ms, p95 {p95:.2f} ms, longest {max(times):,.0f} ms", flush=True)


async def ours(out: Path, source: Path, prompts: list[str], *, classic: bool = False) -> None:
    """The whole service over an imported file, with STEVE off."""
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "alison", "--home", home, "import", source]
        await asyncio.to_thread(subprocess.run, command, check=True, capture_output=True)
        async with App(Config(home=Path(home))) as app:
            claire, scope, conversation, rng = app[Claire], Scope(0, None), Conversation(), random.Random(0)

            async def speak(prompt: str) -> str:
                return (await claire.answer(scope, prompt, conversation, steve=False, patient=True, rng=rng)).text

            start = time.process_time()
            await claire.answer(scope, prompts[-1], steve=False, rng=rng)
            print(f"{out.stem}: {time.process_time() - start:.2f} s for the first answer, loading the matcher")
            await record(out, prompts, speak)
            if classic:
                await record(out.with_stem("classic"), prompts[:100], lambda prompt: claire.classic(scope, prompt))


def bm25(pairs: Pairs) -> Speaker:
    """The reply to the closest prompt, whole."""
    pool = Pool.of(pairs)

    async def speak(prompt: str) -> str:
        return "".join(pool.search({term: pool.index.rarity(term, {}) for term in terms(prompt)}, 1).texts)

    return speak


def cobe(pairs: Pairs, folder: str) -> Speaker:
    """cobe, having learned both sides of the pairs."""
    from cobe.brain import Brain

    brain = Brain(f"{folder}/cobe.db")
    brain.start_batch_learning()
    for pair in pairs:
        for text in pair:
            brain.learn(text)
    brain.stop_batch_learning()

    async def speak(prompt: str) -> str:
        return str(brain.reply(prompt, loop_ms=COBE_MS))

    return speak


async def run(data: Path, out: Path, chatterbot: Path | None, parts: list[str]) -> None:
    """Write each speaker's answers into the folder."""
    train = read(data / "dialogue/train.tsv.gz")
    dev = random.Random(0).sample(read(data / "dialogue/dev.tsv.gz"), PROMPTS)
    prompts, small = [prompt for prompt, _ in dev], train[:SMALL_POOL]
    people = write(out / "people.tsv", dev)
    with tempfile.TemporaryDirectory() as scratch:
        pool = write(Path(scratch, "pool.tsv"), small)
        if "small" in parts:
            await ours(out / "claire.tsv", pool, prompts, classic=True)
            await record(out / "bm25.tsv", prompts, bm25(small))
        if "peers" in parts:
            if chatterbot:
                peer = Path(__file__).with_name("claire_chatterbot.py")
                command = [chatterbot, "-P", peer, pool, people, out / "chatterbot.tsv"]
                await asyncio.to_thread(subprocess.run, command, check=True)
            await record(out / "cobe.tsv", prompts, cobe(small, scratch))
        if "large" in parts:
            await ours(out / "claire-all.tsv", data / "dialogue/train.tsv.gz", prompts)
            await record(out / "bm25-all.tsv", prompts, bm25(train))
        if "chat" in parts:
            linked, asked = split_chat(data / "chat/ubuntu-irc.jsonl.gz", kept := Path(scratch, "chat.jsonl"))
            await ours(out / "claire-chat.tsv", kept, asked)
            await record(out / "bm25-chat.tsv", asked, bm25(linked))


def main() -> None:
    """Measure the times, and have the answers scored."""
    parts = ["small", "peers", "large", "chat"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds dialogue/ and chat/")
    parser.add_argument("--chatterbot", type=Path, help="the Python of an environment with ChatterBot")
    parser.add_argument("--judge", type=Path, help="a script that scores files of prompt<TAB>reply")
    parser.add_argument("--out", type=Path, help="where to keep the answers; a new temporary folder if left out")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    out = options.out or Path(tempfile.mkdtemp())
    out.mkdir(parents=True, exist_ok=True)
    asyncio.run(run(options.data, out, options.chatterbot, options.only))
    print(f"The answers are in {out}", flush=True)
    if options.judge:
        subprocess.run([sys.executable, options.judge, *sorted(out.glob("*.tsv"))], check=True)


if __name__ == "__main__":
    main()
