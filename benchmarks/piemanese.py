"""Piemanese translation beside its baselines: python -m benchmarks.piemanese --data DIR"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path

import psutil
from rapidfuzz.distance import Levenshtein
from symspellpy import SymSpell, Verbosity

from alison.engines.language import is_english
from alison.engines.piemanese.dialect import UNTAUGHT, Dialect
from alison.engines.piemanese.tokens import Pair
from alison.engines.piemanese.translator import Translator
from alison.text import blocklist
from alison.training.piemanese.corpus import Sentence, read_norm

System = Callable[[Sequence[str], Sequence[Pair]], list[list[str]]]
"""Given lines and taught pairs, the English for each token of each line."""


def word_by_word(replace: Callable[[str], str]) -> System:
    """A baseline, which also looks up the words of taught pairs that align one to one."""

    def system(lines: Sequence[str], taught: Sequence[Pair]) -> list[list[str]]:
        split = ((source.split(), english.split()) for source, english in taught)
        known = most_frequent([list(zip(*pair, strict=True)) for pair in split if len(pair[0]) == len(pair[1])])
        return [[known.get(token) or replace(token) for token in line.split()] for line in lines]

    return system


def most_frequent(sentences: Sequence[Sentence]) -> dict[str, str]:
    """The commonest English for each token."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for token, english in sentence:
            counts[token][english] += 1
    return {token: readings.most_common(1)[0][0] for token, readings in counts.items()}


def symspell() -> Callable[[str], str]:
    """SymSpell's closest word within two edits."""
    speller = SymSpell()
    speller.load_dictionary(str(files("symspellpy") / "frequency_dictionary_en_82_765.txt"), 0, 1)

    def correct(token: str) -> str:
        found = speller.lookup(token, Verbosity.TOP) if token.isalpha() and token.islower() and len(token) > 1 else []
        return found[0].term if found else token

    return correct


def ours(translator: Translator, **mode: bool) -> System:
    """ALISON in one of its modes."""
    return lambda lines, taught: [
        [english for _, english in each.words]
        for each in translator.translate(lines, Dialect(taught) if taught else UNTAUGHT, **mode)
    ]


def word_error_rate(system: System, pairs: Sequence[Pair], *, teach: bool) -> float:
    """With `teach`, each half is scored after teaching the other."""
    errors = 0
    for half in (0, 1):
        scored = pairs[half::2]
        found = system([source for source, _ in scored], pairs[1 - half :: 2] if teach else ())
        for words, (_, gold) in zip(found, scored, strict=True):
            errors += Levenshtein.distance(" ".join(words).split(), gold.split())
    return 100 * errors / sum(len(gold.split()) for _, gold in pairs)


def error_reduction(system: System, sentences: Sequence[Sentence]) -> float:
    """The share of tokens needing a change that is gained, net. Tokens whose gold is a slur do not count."""
    before = after = 0
    for sentence, words in zip(sentences, system(lines_of(sentences), ()), strict=True):
        for (token, gold), english in zip(sentence, words, strict=True):
            if not blocklist().found(gold):
                before += token != gold
                after += english != gold
    return 100 * (before - after) / before


def changed(system: System, lines: Sequence[str]) -> float:
    """The percentage of tokens that change."""
    english = [word for words in system(lines, ()) for word in words]
    return 100 * sum(a != b for a, b in zip(" ".join(lines).split(), english, strict=True)) / len(english)


def speed(system: System, lines: Sequence[str]) -> float:
    """Words for each second of CPU."""
    start = time.process_time()
    system(lines, ())
    return len(" ".join(lines).split()) / (time.process_time() - start)


def lines_of(sentences: Sequence[Sentence]) -> list[str]:
    """The source side."""
    return [" ".join(token for token, _ in sentence) for sentence in sentences]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", type=Path, default=Path(str(files("alison.models"))) / "piemanese")
    parser.add_argument("--quick", action="store_true", help="leave out SymSpell and classic")
    options = parser.parse_args()
    data = options.data / "normalisation" if (options.data / "normalisation").is_dir() else options.data
    rows = (line.split("\t") for line in (data / "piemanese.dev.tsv").read_text(encoding="utf-8").splitlines())
    pairs = [(source, english) for source, english in rows]
    tweets, reddit = read_norm(data / "multilexnorm.dev.norm"), read_norm(data / "rocs-mt.dev.norm")
    clean = (data / "clean.dev.txt").read_text(encoding="utf-8").splitlines()

    memory, start = psutil.Process().memory_info().rss, time.process_time()
    translator = Translator.load(options.model)
    translator.translate(["helo"])
    is_english("warm up")
    print(f"Loaded in {time.process_time() - start:.2f} s of CPU")
    translator.translate(lines_of(reddit))
    print(f"Memory added, after use: {(psutil.Process().memory_info().rss - memory) / 1e6:.0f} MB\n")

    replacements = most_frequent(read_norm(data / "multilexnorm.train.norm"))
    systems: dict[str, Callable[[], System]] = {
        "Leave as is": lambda: lambda lines, _: [line.split() for line in lines],
        "Most frequent": lambda: word_by_word(lambda token: replacements.get(token, token)),
        "SymSpell": lambda: word_by_word(symspell()),
        "Classic": lambda: ours(Translator.load(options.model), classic=True),
        "Default": lambda: ours(Translator.load(options.model)),
        "Bold": lambda: ours(Translator.load(options.model), bold=True),
    }
    print("| System | Piemanese, taught | Untaught | MultiLexNorm | RoCS-MT | Clean changed | Words/s, heavy | Light |")
    print("|---" * 8 + "|")
    for name, make in systems.items():
        if options.quick and name in ("SymSpell", "Classic"):
            continue
        heavy = speed(make(), [source for source, _ in pairs])
        light = speed(system := make(), lines_of(reddit))
        print(
            f"| {name} | {word_error_rate(system, pairs, teach=True):.1f}% "
            f"| {word_error_rate(system, pairs, teach=False):.1f}% | {error_reduction(system, tweets):.1f} "
            f"| {error_reduction(system, reddit):.1f} | {changed(system, clean):.2f}% | {heavy:,.0f} | {light:,.0f} |"
        )


if __name__ == "__main__":
    main()
