"""Counts linkages by the size of a gap. It is the parser's recursion, over every sentence at once, as matrices."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from alison.engines.conlang.grammar import Grammar
from alison.engines.conlang.settings import LONGEST
from alison.engines.conlang.sides import EMPTY, Facing, Sides
from alison.errors import AlisonError

Numbers = NDArray[np.intp]
Reals = NDArray[np.float64]

MOST_CELLS = 25_000_000


class Chart:
    """`counts[n, right, left]` weighs the ways for n words to use up the two sides that face them.

    A linkage weighs the product of its classes' weights. The last side of each kind is a dead end, which counts 0.
    """

    def __init__(self, grammar: Grammar, weights: Mapping[str, float], longest: int) -> None:
        if longest > LONGEST:
            raise AlisonError(f"Sentences can have {LONGEST} tokens at most; ask for shorter ones.")
        self.facing = facing = Facing(grammar)
        shape = len(facing.rights.sides) + 1, len(facing.lefts.sides) + 1
        self.cells = (longest + 1) * max(shape) * shape[1]
        if self.cells > MOST_CELLS:
            raise AlisonError(f"The grammar is too large for sentences of {longest} tokens; use fewer disjuncts.")
        self.wall = np.array([facing.rights.number[side] for side in grammar.wall], np.intp)
        entries = [
            (number, facing.lefts.number[left], facing.rights.number[right])
            for number, disjuncts in enumerate(grammar.classes.values())
            for left, right in disjuncts
        ]
        # An entry is one disjunct of one class.
        self.classes, self.lefts, self.rights = np.array(entries, np.intp).reshape(-1, 3).T.copy()
        self.weights: Reals = np.array([weights[name] for name in grammar.classes], float)[self.classes]
        self.match = np.zeros(shape, bool)
        for right, partners in enumerate(facing.partners):
            self.match[right, list(partners)] = True
        self.after = [(rights, lefts) for rights in _after(facing.rights) for lefts in _after(facing.lefts)]
        self.beyond = np.zeros((longest, shape[1], shape[1]))
        """For a word's left side, the weight of that word and of n more that use up the next left side."""
        with np.errstate(over="ignore", invalid="ignore"):
            self.counts = self._count(longest, shape)
        if not np.isfinite(self.counts[-1]).all():
            raise AlisonError(f"There are too many linkages of {longest} tokens to count; ask for shorter sentences.")

    def total(self, length: int) -> float:
        """The weight of all the linkages of a length."""
        return float(self.counts[length, self.wall, EMPTY].sum())

    def _count(self, longest: int, shape: tuple[int, int]) -> Reals:
        words = np.zeros(shape[::-1])
        np.add.at(words, (self.lefts, self.rights), self.weights)
        counts = np.zeros((longest + 1, *shape))
        counts[0, EMPTY, EMPTY] = 1
        # A side links only to those that match it, so the product is taken a block for each connector.
        rows = [np.array(numbers) for numbers in self.facing.rights.by_farthest.values()]
        blocks = [(each, np.flatnonzero(self.match[each[0]])) for each in rows]
        before: list[list[Reals]] = [[] for _ in blocks]
        beyond, beyond_linked = self.beyond, np.zeros_like(self.beyond)
        for size in range(longest):
            linked = self.match * sum(counts[size][np.ix_(rights, lefts)] for rights, lefts in self.after)
            beyond_linked[size] = words @ linked
            beyond[size] = beyond_linked[size] + words @ counts[size]
            for (rights, lefts), earlier in zip(blocks, before, strict=True):
                earlier.append(linked[rights[:, None], lefts])
                counts[size + 1, rights] = np.hstack(earlier[::-1]) @ beyond[: size + 1, lefts].reshape(-1, shape[1])
            counts[size + 1, EMPTY] = counts[size::-1, EMPTY].ravel() @ beyond_linked[: size + 1].reshape(-1, shape[1])
        return counts


def _after(sides: Sides) -> list[Numbers]:
    """What remains of each side after a link and, if any connector repeats, what else can."""
    dead = len(sides.sides)
    return [
        np.array([after[way] if way < len(after) else dead for after in (*sides.after, ())])
        for way in range(max(1, *map(len, sides.after)))
    ]
