"""Measures STEVE: python -m benchmarks.steve --data DIR [shipped | autoencoder | options]

`shipped` and `options` write their answers into --answers, as lines of prompt<TAB>reply, for a judge or a reader.
"""

import argparse
import gzip
import random
import statistics
import tempfile
import time
from collections import Counter
from importlib.resources import files
from pathlib import Path

from alison.engines import steve
from alison.engines.steve.words import split

OPTIONS = {
    "staged regression meaning": ("staged", "regression", "meaning", False),
    "staged mixture meaning": ("staged", "mixture", "meaning", False),
    "staged contrastive meaning": ("staged", "contrastive", "meaning", False),
    "staged regression output": ("staged", "regression", "output", False),
    "joint regression output": ("joint", "regression", "output", False),
    "end-to-end regression output": ("end-to-end", "regression", "output", False),
    "end-to-end contrastive both": ("end-to-end", "contrastive", "both", False),
    "primed contrastive both attention": ("primed", "contrastive", "both", True),
}


def read(data, part):
    with gzip.open(data / "dialogue" / f"{part}.tsv.gz", "rt", encoding="utf-8") as lines:
        return [tuple(line.rstrip("\n").split("\t")) for line in lines]


def short(pairs):
    """The replies of up to ten words, as words and marks."""
    sentences = (split(reply) for _, reply in pairs)
    return [each for each in sentences if 0 < sum(word[0].isalnum() for word in each) <= 10]


def picked(network, pairs):
    """How often the true reply is the aptest of 20."""
    rng, wins = random.Random(0), 0
    for place, (prompt, reply) in enumerate(pairs):
        others = [other for _, other in rng.sample(pairs[:place] + pairs[place + 1 :], 19)]
        wins += steve.aptness(network, prompt, [*others, reply]).argmax() == 19
    return wins / len(pairs)


def answered(network, pairs, path):
    """Answer each prompt into a file, and return the answers and the CPU time of each."""
    rng, answers, times = random.Random(0), [], []
    for prompt, _ in pairs:
        started = time.process_time()
        answers.append(steve.answer(network, prompt, rng) or "")
        times.append(time.process_time() - started)
    lines = (f"{prompt}\t{answer}\n" for (prompt, _), answer in zip(pairs, answers, strict=True))
    path.write_text("".join(lines), encoding="utf-8")
    return answers, times


def shipped(args, train, dev):
    from wordfreq import zipf_frequency

    network = steve.Network(args.model)
    seen = {word for pair in train for side in pair for word in split(side)}
    running = Counter(word for _, reply in dev for word in split(reply))
    back = dict(zip(running, network.spell(network.spellings(list(running))), strict=True))
    print(f"Running words spelt back: {sum(n for w, n in running.items() if back[w] == w) / running.total():.3%}")
    unseen = [back[word] == word for word in running if word not in seen]
    print(f"Unseen words spelt back: {statistics.mean(unseen):.1%} of {len(unseen)}")
    same = [steve.say_back(network, " ".join(each)) == each for each in short(dev)]
    print(f"Sentences said back: {statistics.mean(same):.1%} of {len(same)}")
    pairs = random.Random(0).sample(dev, args.prompts or 1000)
    print(f"True reply picked among 20: {picked(network, pairs):.1%} of {len(pairs)}")
    print(f"The same, over all of dev: {picked(network, dev):.1%} of {len(dev)}")
    answers, times = answered(network, pairs, args.answers / "steve.tsv")
    words = [word for answer in answers for word in split(answer) if word[0].isalpha()]
    print(f"Real words: {statistics.mean(zipf_frequency(word, 'en') >= 2 for word in words):.2%}")
    print(f"An answer: median {1000 * statistics.median(times):.0f} ms, slowest {1000 * max(times):.0f} ms")
    print(f"Size: {sum(each.stat().st_size for each in args.model.iterdir()) / 1e6:.2f} MB")


def autoencoder(args, train, dev):
    from alison.training.steve.autoencoder import Autoencoder
    from alison.training.steve.fresh import fresh
    from alison.training.steve.settings import Settings
    from alison.training.steve.trainer import SCHEMES, Trainer

    pairs, tested = [(each, each) for each in short(train)], [" ".join(each) for each in short(dev)]
    settings = Settings(steps=1, width=192, known=2000, batch=256, rate=0.005, dropout=0, attention=False)
    trainer, started, steps = Trainer(fresh(settings, pairs)), time.process_time(), args.steps or 10_000
    trainer.run(SCHEMES["staged"][0]._replace(share=steps / 8), pairs)
    trainer.run(SCHEMES["joint"][0]._replace(share=steps, blank=0), pairs)
    print(f"Trained in {(time.process_time() - started) / 60:.0f} min")
    back, table = Autoencoder(trainer.net, 20).reconstruct(tested), set(trainer.net.words)
    spelt = [one == other for one, other in zip(back, tested, strict=True) if not table.issuperset(other.split())]
    print(f"Sentences said back: {statistics.mean(map(str.__eq__, back, tested)):.1%} of {len(tested)}")
    print(f"Of those with a word that must be spelt: {statistics.mean(spelt):.1%} of {len(spelt)}")


def options(args, train, dev):
    from alison.training.steve.building import build
    from alison.training.steve.settings import Settings

    train = [pair for pair in train if max(map(len, pair)) <= 50]
    pairs = random.Random(0).sample(dev, args.prompts or 300)
    small = {"steps": args.steps or 600, "width": 64, "known": 3000, "spoken": 2000, "batch": 128, "rate": 0.008}
    for name, (scheme, middle, loss, attention) in OPTIONS.items():
        settings = Settings(scheme=scheme, middle=middle, loss=loss, attention=attention, polish=0, **small)
        started = time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            build(train, settings, Path(folder))
            spent, network = time.process_time() - started, steve.Network(Path(folder))
        answered(network, pairs, args.answers / f"{name.replace(' ', '_')}.tsv")
        print(f"{name}: trained in {spent:.0f} s", flush=True)


def main():
    jobs = {job.__name__: job for job in (shipped, autoencoder, options)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", nargs="?", choices=jobs, default="shipped")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", type=Path, default=Path(str(files("alison.models"))) / "steve")
    parser.add_argument("--answers", type=Path, default=Path(tempfile.gettempdir()))
    parser.add_argument("--prompts", type=int)
    parser.add_argument("--steps", type=int)
    args = parser.parse_args()
    jobs[args.job](args, read(args.data, "train"), read(args.data, "dev"))


if __name__ == "__main__":
    main()
