"""WRTT beside markovify, on the Ubuntu IRC corpus: python -m benchmarks.wrtt --data FOLDER"""

import argparse
import gc
import gzip
import json
import random
import statistics
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import markovify

from alison.engines.wrtt import TooLittleError, Voice, imitate

RNG = random.Random(0)


def ours(texts: list[str]) -> Voice:
    """Our model of some texts."""
    return Voice(enumerate(texts, 1))


def peer(texts: list[str]) -> markovify.Text:
    """markovify's model, with its default settings."""
    return markovify.NewlineText("\n".join(texts))


def say(voice: Voice) -> str | None:
    """An imitation, or None as markovify gives."""
    try:
        return imitate([voice], RNG)
    except TooLittleError:
        return None


def rates(voice: Voice, model: markovify.Text, seconds: float) -> tuple[float, float]:
    """Answers a CPU-second for each side, timed in alternating turns."""
    speakers = [partial(say, voice), model.make_sentence]
    answers, spent = [0, 0], [0.0, 0.0]
    for side in (0, 1) * 4:
        began = time.process_time()
        while time.process_time() - began < seconds / 4:
            answers[side] += sum(speakers[side]() is not None for _ in range(10))
        spent[side] += time.process_time() - began
    return answers[0] / spent[0], answers[1] / spent[1]


def build_seconds(build: Callable[[list[str]], object], texts: list[str]) -> float:
    """The CPU time of one build."""
    gc.collect()
    began = time.process_time()
    _model = build(texts)
    return time.process_time() - began


def megabytes(build: Callable[[list[str]], object], texts: list[str]) -> tuple[float, float]:
    """What a model holds once built, and the peak while building it."""
    gc.collect()
    tracemalloc.start()
    _model = build(texts)
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return held / 1e6, peak / 1e6


def runs(words: list[str], size: int) -> list[tuple[str, ...]]:
    """Every run of `size` adjacent words."""
    return [tuple(words[at : at + size]) for at in range(len(words) - size + 1)]


def quality(voices: list[list[str]], samples: int) -> str:
    """How often voices answer, and how their answers compare with what they wrote, ignoring case for copies."""
    answered, repeats, real, near, lengths, usual = [], [], [], [], [], []
    for texts in voices:
        voice = ours(texts)
        triples = {run for text in texts for run in runs(text.split(), 3)}
        lines = {" ".join(text.casefold().split()) for text in texts}
        written = " " + " \n ".join(lines) + " "
        usual += [len(text.split()) for text in texts]
        for _ in range(samples):
            text = say(voice)
            answered.append(text is not None)
            if text is None:
                continue
            words = text.casefold().split()
            lengths.append(len(words))
            real += [run in triples for run in runs(text.split(), 3)]
            repeats.append(len(words) >= 4 and " ".join(words) in lines)
            if len(words) >= 8:
                near.append(any(f" {' '.join(run)} " in written for run in runs(words, len(words) * 4 // 5 + 1)))
    mean = statistics.fmean
    return (
        f"{len(voices)} voices: answered {mean(answered):.1%}, real triples {mean(real):.1%}, repeats {sum(repeats)}, "
        f"near-copies {mean(near):.1%}, words {mean(lengths):.1f} (written {mean(usual):.1f})"
    )


def main() -> None:
    """Print each measure for both sides."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds chat/ubuntu-irc.jsonl.gz")
    corpus, by_author = [], defaultdict(list)
    with gzip.open(parser.parse_args().data / "chat/ubuntu-irc.jsonl.gz", "rt", encoding="utf-8") as file:
        for message in map(json.loads, file):
            corpus.append(message["text"])
            if not message["author"].endswith("_bot"):
                by_author[message["author"]].append(message["text"])
    random.seed(0)

    def voices(size: int) -> list[list[str]]:
        return [texts[:size] for texts in by_author.values() if len(texts) >= size]

    for size in (50, 200, 500, 1000, 2500):
        found = [rates(ours(texts), peer(texts).compile(inplace=True), 0.1) for texts in voices(size)[:5]]
        us, them = map(statistics.fmean, zip(*found, strict=True))
        print(f"Imitations a second, {size} messages: {us:,.0f} against {them:,.0f}, {us / them:.1f}x")
    us, them = rates(ours(corpus), peer(corpus).compile(inplace=True), 2)
    print(f"Imitations a second, whole corpus: {us:,.0f} against {them:,.1f}, {us / them:,.0f}x")
    us, them = (min(build_seconds(build, corpus) for _ in range(2)) for build in (ours, peer))
    print(f"Building the whole corpus: {us:.2f} s against {them:.2f} s, {them / us:.1f}x")
    (us, peak), (them, _) = megabytes(ours, corpus), megabytes(peer, corpus)
    print(f"Its memory: {us:.0f} MB (peak {peak:.0f}) against {them:.0f} MB, 1/{them / us:.1f}")
    for size, samples in ((10, 2), (50, 10), (500, 300)):
        print(f"Quality at {size} messages, {quality(voices(size), samples)}")


if __name__ == "__main__":
    main()
