"""Finds texts by their informative words."""

from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from math import log

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from alison.engines.claire.words import stems

_K1, _B, _USUAL_LENGTH = 1.2, 0.75, 10
_MOST_TERMS = 32
_MOST_POSTINGS = 150_000
_MOST_RESPELT = 3
# A small pool cannot tell which words are common, so it borrows this many messages' worth of general English.
_BORROWED = 2000
_RAREST = 1e-5


def _brevity(length: NDArray[np.intp]) -> NDArray[np.float32]:
    """BM25's factor for a word that occurs once in a text of this length."""
    return ((_K1 + 1) / (1 + _K1 * (1 - _B + _B * length / _USUAL_LENGTH))).astype(np.float32)


class Index:
    """BM25 over numbered texts, counting each word once. It only grows; a discarded text scores nothing."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._postings: list[array[int]] = []
        self._brevity = array("f")
        self._entries = 0

    def __contains__(self, term: str) -> bool:
        return term in self._numbers

    @property
    def nbytes(self) -> int:
        """The memory held."""
        return 4 * (self._entries + len(self._brevity)) + 200 * len(self._postings)

    def add(self, batches: Iterable[Sequence[str]]) -> None:
        """Give these texts the next numbers."""

        @cache
        def packed(word: str) -> bytes:
            numbers = [self._numbers.setdefault(term, len(self._numbers)) for term in stems(word)]
            return array("i", numbers).tobytes()

        for texts in batches:
            parts = [b"".join(map(packed, text.split())) for text in texts]
            lengths = np.fromiter(map(len, parts), np.intp, len(parts)) // 4
            owners = np.repeat(np.arange(len(parts)) + len(self._brevity), lengths)
            entries = np.sort(np.frombuffer(b"".join(parts), np.intc).astype(np.int64) << 32 | owners)
            entries = entries[np.diff(entries, prepend=-1) > 0]
            numbers, postings = entries >> 32, entries.astype(np.intc).tobytes()
            starts = np.flatnonzero(np.diff(numbers, prepend=-1))
            self._postings += [array("i") for _ in range(len(self._numbers) - len(self._postings))]
            bounds = [*(4 * starts).tolist(), len(postings)]
            for number, start, end in zip(numbers[starts].tolist(), bounds, bounds[1:], strict=False):
                self._postings[number].frombytes(postings[start:end])
            self._brevity.frombytes(_brevity(lengths).tobytes())
            self._entries += len(entries)

    def discard(self, texts: NDArray[np.intp]) -> None:
        """Never find these texts again."""
        np.frombuffer(self._brevity, np.float32)[texts] = 0

    def rarity(self, term: str, general: Mapping[str, float]) -> float:
        """How much a stem says: its inverse document frequency, here and by the `general` shares of messages."""
        found = len(self._postings[self._numbers[term]]) if term in self._numbers else 0
        return log((len(self._brevity) + _BORROWED + 1) / (found + _BORROWED * general.get(term, _RAREST)))

    def respelt(self, query: Sequence[str], known: Collection[str]) -> list[str]:
        """The stems, with the nearest that is in use put for any that is neither in use nor `known`."""
        strange = [
            term for term in query if len(term) > 3 and term not in self and term not in known and term.isalpha()
        ]
        fixes = {}
        for term in strange[:_MOST_RESPELT]:
            near = process.extractOne(term, self._numbers.keys(), scorer=OSA.distance, score_cutoff=1 + (len(term) > 7))
            fixes[term] = near[0] if near else term
        return [fixes.get(term, term) for term in query]

    def holding(self, query: Iterable[str]) -> NDArray[np.intp]:
        """The texts that hold any of these stems."""
        found = np.zeros(len(self._brevity), np.bool_)
        for term in self._numbers.keys() & query:
            found[np.frombuffer(self._postings[self._numbers[term]], np.intc)] = True
        return np.flatnonzero(found * np.frombuffer(self._brevity, np.float32))

    def scores(self, weights: Mapping[str, float]) -> NDArray[np.float32]:
        """Every text's closeness to the weighted stems: 0 with none of them, and about 1 with just these."""
        scores = np.zeros(len(self._brevity), np.float32)
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_TERMS]
        best = sum(map(weights.__getitem__, heaviest)) * _brevity(np.array(len(heaviest)))
        room = _MOST_POSTINGS
        for term in heaviest:
            if term in self._numbers and room > 0:
                postings = np.frombuffer(self._postings[self._numbers[term]], np.intc)
                np.add.at(scores, postings, np.float32(weights[term] / best))
                room -= len(postings)
        scores *= np.frombuffer(self._brevity, np.float32)
        return scores
