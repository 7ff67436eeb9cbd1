"""Where each word occurs in a flat array of word numbers, sorted by the word that follows it."""

from array import array
from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

# An entry is the following word's number in the high half, and the position in the low half.
POSITION = 0xFFFFFFFF
Span = tuple[Sequence[int], int, int]
UNKNOWN = 2**30 - 1  # the number of no word
NOWHERE: Span = ((), 0, 0)

_PASS_TOKENS = 500_000
_MAX_PASSES = 32


class Index:
    """One sorted array for all words, and a private copy for each word that has changed since it was built."""

    def __init__(self, tokens: "array[int]", chosen: NDArray[np.bool_], vocabulary: int) -> None:
        """Index the `chosen` positions, a range of words at a time, to keep the working memory small."""
        self._tokens = tokens
        self._entries = array("q")
        self._changed: dict[int, array[int]] = {}
        self._stale: set[int] = set()
        self._copied = 0
        view = np.frombuffer(tokens, np.intc)
        words = view[:-1]
        first = np.zeros(vocabulary + 1, np.int64)
        for at in range(0, len(words), _PASS_TOKENS):
            part = slice(at, at + _PASS_TOKENS)
            first[1:] += np.bincount(words[part][chosen[part]], minlength=vocabulary)
        first = first.cumsum()
        self._first = array("I", first.astype(np.uintc).tobytes())
        self._vocabulary = vocabulary
        step = max(_PASS_TOKENS, first[-1] // _MAX_PASSES)
        for low, high in pairwise([*first.searchsorted(range(0, first[-1], step)).tolist(), vocabulary]):
            positions = np.flatnonzero((words >= low) & (words < high) & chosen)
            # Two plain sorts are several times faster than one lexsort.
            entries = np.sort(view[positions + 1].astype(np.int64) << 32 | positions)
            order = np.sort(view[entries & POSITION].astype(np.int64) << 32 | np.arange(len(entries)))
            self._entries.frombytes(entries[order & POSITION].view(np.uint8).data)

    @property
    def nbytes(self) -> int:
        """The memory held, apart from the tokens."""
        copies = 8 * self._copied + 160 * len(self._changed) + 70 * len(self._stale)
        return 8 * len(self._entries) + 4 * len(self._first) + copies

    def find(self, word: int, following: int = -1) -> Span:
        """The entries of a word, or of a pair of words, as an array and a range in it."""
        if word in self._stale:
            self._sweep(word)
        if word in self._changed:
            entries = self._changed[word]
            low, high = 0, len(entries)
        elif word < self._vocabulary:
            entries, low, high = self._entries, self._first[word], self._first[word + 1]
        else:
            return NOWHERE
        if following < 0:
            return entries, low, high
        if high - low == 1:
            return entries, low, high if entries[low] >> 32 == following else low
        key = following << 32
        low = bisect_left(entries, key, low, high)
        key += POSITION
        if high - low > 1 and entries[low + 1] < key:
            return entries, low, bisect_left(entries, key, low + 2, high)
        return entries, low, low + (low < high and entries[low] < key)

    def add(self, start: int, end: int) -> None:
        """Index a range of positions."""
        for position in range(start, end):
            insort(self._own(self._tokens[position]), self._tokens[position + 1] << 32 | position)
        self._copied += end - start

    def discard(self, start: int, end: int) -> None:
        """Take a range of positions out of the index, before they are blanked."""
        for position in range(start, end):
            entries = self._own(self._tokens[position])
            del entries[bisect_left(entries, self._tokens[position + 1] << 32 | position)]
        self._copied -= end - start

    def expire(self, words: Iterable[int]) -> None:
        """Note words that have been blanked somewhere. Their entries are swept before they are next read."""
        self._stale.update(words)

    def _own(self, word: int) -> "array[int]":
        if word not in self._changed:
            known = word < self._vocabulary
            self._changed[word] = self._entries[self._first[word] : self._first[word + 1]] if known else array("q")
            self._copied += len(self._changed[word])
        return self._changed[word]

    def _sweep(self, word: int) -> None:
        entries = np.frombuffer(self._own(word), np.int64)
        # The edge is word 0 like a blank, so a message's opening edge lives as long as its first word.
        live = entries[np.frombuffer(self._tokens, np.intc).take((entries & POSITION) + (word == 0)) != 0]
        self._changed[word] = array("q", live.tobytes())
        self._copied -= len(entries) - len(live)
        self._stale.remove(word)
