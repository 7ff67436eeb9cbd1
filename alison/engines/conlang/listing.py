"""Lists every sentence of a length once, by reading from left to right with a stack of unfinished words."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, product

import numpy as np
from numpy.typing import NDArray

from alison.engines.conlang.chart import Chart
from alison.engines.conlang.grammar import Disjunct, Grammar, Side, label, repeats
from alison.engines.conlang.sides import EMPTY
from alison.errors import AlisonError

MOST_STEPS = 2_000_000
"""The work allowed between one sentence and the next: readings tried, times the length."""
_REMEMBERED = 20_000

# For each word that still has links to make: its connectors, and whether it is connected to the word below it.
Stack = tuple[tuple[Side, bool], ...]
Flags = NDArray[np.bool_]


def every_sentence(grammar: Grammar, length: int) -> Iterator[str]:
    """The sentences of one length. A prefix stands for all of its readings at once, so none can come twice."""
    chart = Chart(grammar, dict.fromkeys(grammar.classes, 1), length)
    groups = [(grammar.disjuncts(senses), words) for senses, words in grammar.synonyms.items()]
    everything = grammar.disjuncts(tuple(grammar.classes))
    outlook, steps = _Outlook(chart), 0

    @lru_cache(_REMEMBERED // 10)
    def onward(stacks: frozenset[Stack], room: int) -> list[tuple[list[str], frozenset[Stack]]]:
        nonlocal steps
        steps += len(stacks) * len(everything) * length
        if steps > MOST_STEPS:
            raise AlisonError(f"This language is too ambiguous to list at length {length}; draw from it with -n.")
        moves = {
            disjunct: [after for stack in stacks for after in _read(stack, disjunct) if outlook.allows(after, room - 1)]
            for disjunct in everything
        }
        choices = ((words, frozenset(after for each in ways for after in moves[each])) for ways, words in groups)
        # The least ambiguous come first, so that a list too long to finish still starts at once.
        return sorted(((words, after) for words, after in choices if after), key=lambda choice: len(choice[1]))

    def sentences(prefix: list[list[str]], stacks: frozenset[Stack]) -> Iterator[Iterator[str]]:
        nonlocal steps
        if len(prefix) == length:
            steps = 0
            yield map(" ".join, product(*prefix))
            return
        steps += 1
        for words, after in onward(stacks, length - len(prefix)):
            yield from sentences([*prefix, words], after)

    walls = frozenset(((side, False),) for side in grammar.wall if side and chart.total(length))
    return chain.from_iterable(sentences([], walls))


class _Outlook:
    """Rules out most stacks that cannot be finished, and none that can: it ignores connectedness and double links."""

    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._beyond = chart.beyond > 0
        self._flags = lru_cache(_REMEMBERED)(self._work_out)

    def allows(self, stack: Stack, room: int) -> bool:
        if not stack or not room:
            return not stack and not room
        return bool(self._flags(tuple(name for side, _ in reversed(stack) for name in side))[room, EMPTY])

    def _work_out(self, connectors: Side) -> Flags:
        """For each number of words and each left side after them, whether the two can use up these connectors."""
        if not connectors:
            return self._chart.counts[:, EMPTY] > 0
        flags = self._link(self._flags(connectors[:-1]), connectors[-1])
        for _ in range(len(flags) if repeats(connectors[-1]) else 0):
            flags |= self._link(flags, connectors[-1])
        return flags

    def _link(self, flags: Flags, connector: str) -> Flags:
        chart = self._chart
        linked: Flags = np.any([flags[:, lefts] for _, lefts in chart.after], axis=0)
        linked &= chart.match[chart.facing.rights.by_farthest[connector][0]]
        further = linked.copy()
        for size, left in np.argwhere(linked[:-1]):
            further[size + 1 :] |= self._beyond[: len(flags) - size - 1, left]
        return further


def _read(stack: Stack, disjunct: Disjunct, joined: bool = False) -> Iterator[Stack]:
    """The stacks that one more word can leave. `joined` says that it is already connected to the top of this one."""
    left, right = disjunct
    if not left:
        if right:
            yield (*stack, (right, joined))
        elif joined or not stack:
            yield stack
        return
    if not stack or not label(stack[-1][0][0], left[0]):
        return
    side, below = stack[-1]
    for rest in (side[1:], side) if repeats(side[0]) else (side[1:],):
        for wanted in (left[1:], left) if repeats(left[0]) else (left[1:],):
            if not rest:
                yield from _read(stack[:-1], Disjunct(wanted, right), below)
            elif not wanted:
                yield from _read((*stack[:-1], (rest, below)), Disjunct((), right), True)
