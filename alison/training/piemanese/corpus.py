"""Reads the text that the model learns from."""

import gzip
import html
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from alison.engines.piemanese import lists
from alison.engines.piemanese.edits import unstretch
from alison.engines.piemanese.tokens import Pair
from alison.errors import AlisonError
from alison.text import blocklist

Sentence = list[Pair]
"""Each space-separated token with its English."""

_WORD = re.compile(r"[a-z0-9][a-z0-9'/]*")
_HELD_OUT = {"dialogue": 0.05, "goemotions": 0.3, "tse": 0.1, "tweeteval": 0.0}


class Corpus(NamedTuple):
    """Text for the language model, other text to add noise to, and normalised tweets."""

    counted: list[str]
    spare: list[str]
    tweets: list[Sentence]


def read(data: Path, rng: random.Random) -> Corpus:
    """Read the data folder, or the folder that holds it if it is the normalisation one."""
    root = data if (data / "normalisation").is_dir() else data.resolve().parent
    counted: list[str] = []
    spare: list[str] = []
    for name, share in _HELD_OUT.items():
        path = root / ("dialogue/train.tsv.gz" if name == "dialogue" else f"sentiment/{name}.train.tsv.gz")
        with gzip.open(_present(path), "rt", encoding="utf-8") as rows:
            texts = dict.fromkeys(html.unescape(row.rstrip("\n").rpartition("\t")[2]) for row in rows)
        for text in texts:
            (spare if rng.random() < share else counted).append(text.replace("`", "'"))
    return Corpus(counted, spare, read_norm(_present(root / "normalisation" / "multilexnorm.train.norm")))


def _present(path: Path) -> Path:
    if not path.is_file():
        raise AlisonError(f"There is no {path}; the model card lists the files that --data must hold.")
    return path


def read_norm(path: Path) -> list[Sentence]:
    """A file with a token and its English on each line, and a blank line after each sentence."""
    blocks = path.read_text(encoding="utf-8").split("\n\n")
    rows = ([line.partition("\t") for line in block.split("\n") if line.strip()] for block in blocks)
    return [[(token, english) for token, _, english in block] for block in rows if block]


def is_wanted(token: str, english: str) -> bool:
    """Whether a tweet's label is one to learn: no deletion, no slur, and no initialism or stretch left as it was."""
    left = token == english and (" " in lists.replacements().get(token, "") or unstretch(token) != token)
    return bool(english) and not blocklist().found(english) and not left


def memorise(tweets: Iterable[Sentence]) -> dict[str, dict[str, int]]:
    """How often each word was given each reading."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for tweet in tweets:
        for token, english in tweet:
            if _WORD.fullmatch(token) and is_wanted(token, english) and not blocklist().found(token):
                counts[token][english] += 1
    return {token: dict(readings) for token, readings in sorted(counts.items())}
