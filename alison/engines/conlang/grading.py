"""Scores a learner's sentences, links or word classes. A share of nothing is None."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from alison.engines.conlang.grammar import Grammar
from alison.engines.conlang.parsing import LONGEST, Parser

_RANDOM_STRINGS = 4000

Pairs = set[tuple[int, int]]


class SentenceGrade(NamedTuple):
    """How good some output is."""

    sentences: int
    precision: float | None
    """The share that is grammatical."""
    new_precision: float | None
    """The same, among sentences that are not in the training corpus."""
    novelty: float | None
    chance: float | None
    """The precision of the same words, drawn at random into sentences of the same lengths."""


class Agreement(NamedTuple):
    """How well some guessed pairs match the true ones."""

    precision: float | None
    recall: float | None
    f1: float | None
    chance: float | None
    """The F1 of a guess that knows nothing."""


def share(part: float, whole: float) -> float | None:
    """A part of a whole, if there is a whole."""
    return part / whole if whole else None


def grade_sentences(
    grammar: Grammar, output: Sequence[str], training: Collection[str] | None, rng: random.Random
) -> SentenceGrade:
    """Grade sentences whose tokens have single spaces between. One too long to parse counts as wrong."""
    parser, enders = Parser(grammar), set(grammar.enders)

    def right(words: list[str]) -> bool:
        return len(words) <= LONGEST and parser.accepts(words)

    sentences = [text.split() for text in output]
    verdicts = list(map(right, sentences))
    new = [ok for ok, text in zip(verdicts, output, strict=True) if training is not None and text not in training]
    pool = [word for words in sentences for word in words if word not in enders]
    shapes = rng.choices(sentences, k=_RANDOM_STRINGS) if sentences else []
    lucky = sum(right([word if word in enders else rng.choice(pool) for word in words]) for words in shapes)
    return SentenceGrade(
        len(output),
        share(sum(verdicts), len(verdicts)),
        share(sum(new), len(new)),
        None if training is None else share(len(new), len(output)),
        share(lucky, len(shapes)),
    )


def grade_links(grammar: Grammar, sentences: Iterable[tuple[Sequence[str], Pairs, Pairs]]) -> Agreement:
    """Grade words with their true and guessed links, whatever the direction and label, and not the wall's or ender's.

    Chance links each word to the next.
    """
    enders = set(grammar.enders)
    hits = guessed = true = lucky = adjacent = 0
    for words, *both in sentences:
        places = [place for place, word in enumerate(words, 1) if word not in enders]
        gold, guess = ({(min(link), max(link)) for link in links if set(link) <= set(places)} for links in both)
        chain = set(pairwise(places))
        hits, guessed, true = hits + len(gold & guess), guessed + len(guess), true + len(gold)
        lucky, adjacent = lucky + len(gold & chain), adjacent + len(chain)
    return _agreement(hits, guessed, true, share(2 * lucky, adjacent + true))


def grade_classes(grammar: Grammar, guess: Mapping[str, Collection[str]]) -> Agreement:
    """Grade the classes that a learner gave each word, by the pairs of words that share one. Enders are left out.

    Chance joins as many pairs at random.
    """
    words = grammar.words.keys() - set(grammar.enders)
    kinds = Counter((frozenset(grammar.words[word]), frozenset(guess.get(word, ()))) for word in words)
    sizes = list(kinds.values())
    members: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
    for number, kind in enumerate(kinds):
        for side, classes in enumerate(kind):
            for name in classes:
                members[side, name].add(number)
    totals = [0, 0, 0]
    for number, kind in enumerate(kinds):
        gold, found = (set[int]().union(*(members[side, name] for name in kind[side])) for side in (0, 1))
        for at, fellows in enumerate((gold & found, found, gold)):
            totals[at] += sizes[number] * (sum(map(sizes.__getitem__, fellows)) - bool(fellows))
    hits, guessed, true = totals
    return _agreement(hits, guessed, true, share(2 * guessed * true, len(words) * (len(words) - 1) * (guessed + true)))


def _agreement(hits: int, guessed: int, true: int, chance: float | None) -> Agreement:
    return Agreement(share(hits, guessed), share(hits, true), share(2 * hits, guessed + true), chance)
