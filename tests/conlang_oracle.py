"""link-parser as the judge of our dictionaries, and the random settings and strings that it is asked about."""

import shutil
import subprocess

import numpy as np

from alison.engines.conlang.corpus import mutate
from alison.engines.conlang.parsing import Parser

INSTALLED = shutil.which("link-parser") is not None
OPTIONS = ["-null=0", "-spell=0", "-panic=0", "-graphics=0", "-short=254", "-limit=1", "-batch", "-echo"]


def verdicts(folder, sentences):
    """Whether link-parser accepts each sentence."""
    # The space keeps a leading ! or * from being read as a command.
    lines = "".join(f" {sentence}\n" for sentence in sentences)
    run = subprocess.run(
        ["link-parser", folder, *OPTIONS], input=lines, capture_output=True, encoding="utf-8", check=True, timeout=300
    )
    found = []
    for line in run.stdout.splitlines():
        if line.startswith(" "):
            found.append(True)
        elif line.startswith("+++++ error"):
            found[-1] = False
    assert len(found) == len(sentences), run.stderr
    return found


def random_settings(rng):
    """Settings that differ in every way that bears on grammar."""
    parts = rng.randint(4, 16)
    return {
        "seed": rng.randrange(10**6),
        "link_types": rng.randint(1 + parts // 4, parts),
        "link_exponent": rng.uniform(0, 1.5),
        "arity": rng.randint(2, 5),
        "arity_exponent": rng.uniform(-0.5, 1),
        "disjuncts": rng.randint(4, 12),
        "cycles": rng.choice([0, 0.1, 0.3]),
        "parts_of_speech": parts,
        "classes": parts,
        "class_parts": rng.randint(2, 4),
        "wall_links": rng.randint(1, 3),
        "root_classes": rng.randint(1, 3),
        "enders": rng.choice([".", ". ! ?", ""]),
        "sense_share": rng.uniform(0, 0.6),
        "synonyms": rng.randint(1, 6),
        "readable": rng.random() < 0.3,
        "longest": rng.randint(8, 12),
    }


def compare(language, count, rng):
    """Ask about `count` generated sentences, and as many strings of which half are mutations and half random.

    Returns the generated sentences that link-parser rejects, the strings on which `check` differs from it, and how
    many strings it accepts.
    """
    grammar = language.grammar
    made = "".join(language.corpus().text(count, np.random.default_rng(rng.getrandbits(32)))).splitlines()
    vocabulary, parser = list(grammar.words), Parser(grammar)
    strings = [mutate(text.split(), vocabulary, rng)[1] for text in made[: count // 2]]
    while len(strings) < count:
        strings.append(rng.choices(vocabulary, k=rng.randint(1, 9)) + grammar.enders[:1])
    judged = verdicts(language.folder, made + [" ".join(words) for words in strings])
    rejected = [text for text, ok in zip(made, judged, strict=False) if not ok]
    asked = zip([*map(str.split, made), *strings], judged, strict=True)
    return rejected, [words for words, ok in asked if parser.accepts(words) != ok], sum(judged[count:])
