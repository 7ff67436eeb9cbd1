"""Makes a corpus in two steps: sentences of classes, and then a word for each class."""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from alison.engines.conlang.chart import Numbers
from alison.engines.conlang.grammar import Grammar, Link, label
from alison.engines.conlang.parsing import Parser
from alison.engines.conlang.sampling import Batch, Sampler, Urns
from alison.errors import AlisonError

Frequencies = Mapping[str, Mapping[str, float]]
"""The weight of each word in each of its classes."""

_TRIES = 50
_BATCH_TOKENS = 50_000
_MARKUP = ("<p>", "<br>", "&nbsp;", "[1]", "##", "--")


class Gold(NamedTuple):
    """A sentence, and the analysis that it was made from."""

    words: list[str]
    senses: list[str]
    links: list[Link]


class Corpus:
    """Draws sentences. One is as likely as the product of its words' weights, summed over its linkages."""

    def __init__(self, grammar: Grammar, frequencies: Frequencies, lengths: range) -> None:
        weights = {name: _weights(words, frequencies.get(name, {})) for name, words in grammar.members.items()}
        self._sampler = Sampler(grammar, {name: sum(each) for name, each in weights.items()}, lengths)
        if not len(self._sampler.lengths):
            span = f"{lengths[0]} to {lengths[-1]}" if len(lengths) > 1 else lengths[0]
            raise AlisonError(f"This language has no sentence of length {span}; try another length.")
        self._names = [name.strip("<>") or name for name in grammar.classes]
        self._words = [*(word for words in grammar.members.values() for word in words), "\n"]
        sizes = [*map(len, weights.values()), 1]
        self._urns = Urns()
        # A class of no weight is never drawn, but its urn must hold something.
        flat = [weight if any(each) else 1 for each in weights.values() for weight in each]
        self._urns.add(np.arange(len(sizes)).repeat(sizes), np.array([*flat, 1.0]))

    @property
    def lengths(self) -> list[int]:
        """Those of the lengths that have sentences."""
        return [int(length) for length in self._sampler.lengths]

    def text(self, count: int, rng: np.random.Generator) -> Iterator[str]:
        """Sentences, a line each, in large pieces."""
        spellings = np.array([f" {word}".encode() for word in self._words[:-1]] + [b"\n"])
        table = spellings.view(np.uint8).reshape(len(spellings), -1)
        for batch, words in self._batches(count, rng, links=False):
            letters = table.take(words, axis=0)
            letters[batch.walls + 1, 0] = 0
            yield letters[1:].tobytes().translate(None, b"\0").decode() + "\n"

    def gold(self, count: int, rng: np.random.Generator) -> Iterator[Gold]:
        """The sentences that `text` gives for the same generator, each with its analysis."""
        facing = self._sampler.chart.facing
        rights, lefts = facing.rights.sides, facing.lefts.sides
        for batch, numbers in self._batches(count, rng, links=True):
            words = [self._words[number] for number in numbers.tolist()]
            senses = np.array([*self._names, ""], object)[batch.classes].tolist()
            rows = np.concatenate(batch.links, axis=1)
            rows = rows[:, np.lexsort(rows[1::-1])]
            firsts = [*rows[0].searchsorted(batch.walls).tolist(), rows.shape[1]]
            rows[:2] -= batch.walls.repeat(np.diff(firsts))
            links = [Link(a, b, label(rights[c][-1], lefts[d][-1])) for a, b, c, d in zip(*rows.tolist(), strict=True)]
            spans = pairwise([*batch.walls.tolist(), len(words)])
            for (wall, end), (first, last) in zip(spans, pairwise(firsts), strict=True):
                yield Gold(words[wall + 1 : end], senses[wall + 1 : end], links[first:last])

    def _batches(self, count: int, rng: np.random.Generator, *, links: bool) -> Iterator[tuple[Batch, Numbers]]:
        lengths = self._sampler.lengths
        size = _BATCH_TOKENS // int(lengths.sum()) * len(lengths)
        for done in range(0, count, size):
            batch = self._sampler.draw(min(size, count - done), rng, links=links)
            yield batch, self._urns.draw(batch.classes, rng)


def _weights(words: Sequence[str], known: Mapping[str, float]) -> list[float]:
    """A word that was added by hand gets the mean weight of its class."""
    usual = sum(known.values()) / len(known) if known else 1 / len(words)
    return [known.get(word, usual) for word in words]


def spoil(words: Sequence[str], vocabulary: Sequence[str], parser: Parser, rng: random.Random) -> tuple[str, list[str]]:
    """A slip that makes the sentence ungrammatical, by name, and the words after it."""
    for _ in range(_TRIES):
        kind, changed = mutate(words, vocabulary, rng)
        if not parser.accepts(changed):
            break
    return kind, changed


def mutate(words: Sequence[str], vocabulary: Sequence[str], rng: random.Random) -> tuple[str, list[str]]:
    """One random slip, by name, and the words after it."""
    at, before = rng.randrange(len(words)), list(words)
    kind = rng.choice(("replace", "insert", "markup", "drop", "swap")[: 5 if len(words) > 1 else 3])
    if kind == "swap":
        at = min(at, len(words) - 2)
        return kind, [*before[:at], words[at + 1], words[at], *before[at + 2 :]]
    added = [] if kind == "drop" else [rng.choice(_MARKUP if kind == "markup" else vocabulary)]
    return kind, before[:at] + added + before[at + (kind in ("replace", "drop")) :]
