"""A language's corpus, as pieces of text to write one after another."""

import json
import random
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from alison.engines.conlang.corpus import Gold, spoil
from alison.engines.conlang.parsing import Parser
from alison.errors import AlisonError
from alison.services.conlang.folders import Language

_LINES = 2000


def sample(
    language: Language, lengths: range | None, count: int | None, seed: int | None, *, gold: bool, noise: float
) -> Iterator[str]:
    """Random sentences. A seed gives the same ones with and without gold, and before noise."""
    corpus = language.corpus(lengths)
    count = language.settings.sentences * len(corpus.lengths) if count is None else count
    rng = np.random.default_rng(None if seed is None else seed % 2**64)
    if not (gold or noise):
        return corpus.text(count, rng)
    slips, parser, vocabulary = random.Random(seed), Parser(language.grammar), list(language.grammar.words)

    def slip(text: str) -> tuple[str | None, str]:
        if slips.random() >= noise:
            return None, text
        kind, words = spoil(text.split(), vocabulary, parser, slips)
        return kind, " ".join(words)

    def record(sentence: Gold) -> str:
        kind, text = slip(" ".join(sentence.words))
        fields: dict[str, Any] = {"text": text, **sentence._asdict()}
        return json.dumps(fields | {"noise": kind} if noise else fields, ensure_ascii=False)

    if gold:
        return _pieces(map(record, corpus.gold(count, rng)))
    return _pieces(slip(line)[1] for piece in corpus.text(count, rng) for line in piece.splitlines())


def everything(language: Language, lengths: range, most: int | None) -> Iterator[str]:
    """Every sentence of these lengths once, or the first `most`."""
    from alison.engines.conlang.listing import every_sentence

    return _pieces(islice(chain(*(every_sentence(language.grammar, length) for length in lengths)), most))


def parse_lengths(text: str) -> range:
    """The lengths that 8, 3-12, 3..12 or 3:12 stands for."""
    first, dash, last = text.replace("..", "-").replace(":", "-").replace("–", "-").partition("-")
    try:
        lengths = range(int(first), int(last if dash else first) + 1)
    except ValueError:
        lengths = range(0)
    if not lengths or lengths[0] < 1:
        raise AlisonError("--length takes a number of tokens, such as 8, or a range, such as 3-12.")
    return lengths


def _pieces(lines: Iterable[str]) -> Iterator[str]:
    remaining = iter(lines)
    while some := list(islice(remaining, _LINES)):
        yield "\n".join(some) + "\n"
