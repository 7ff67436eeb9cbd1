"""Every word's score, and how it came by it."""

from collections.abc import Mapping
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

NEUTRAL = 3.0
FILE = "dictionary.npz"

_STEPS = 50
"""Scores are stored in fiftieths, which fit a byte."""


class Source(IntEnum):
    """How a word was scored."""

    UNKNOWN = 0
    STOP_WORD = 1
    SENTENCES = 2
    SYNONYM = 3
    DEFINITION = 4
    NEIGHBOUR = 5


class Entry(NamedTuple):
    """A word's score."""

    score: float = NEUTRAL
    source: Source = Source.UNKNOWN
    number: int = 0
    """How many sentences or related words were averaged; for a neighbour, its level."""
    origin: str = ""
    """The word that the score first spread from."""
    ratings: int = 0
    """How many of a guild's ratings are folded in."""


class Dictionary:
    """The table that ships. A word's row is also its code in the network; row 0 is every unknown word."""

    def __init__(self, folder: Path) -> None:
        with np.load(folder / FILE) as arrays:
            self.words: list[str] = arrays["words"].tobytes().decode().split("\n")
            self._scores: bytes = arrays["scores"].tobytes()
            self._sources, self._numbers, self._origins = arrays["sources"], arrays["numbers"], arrays["origins"]
        self.rows = dict(zip(self.words, range(len(self.words)), strict=True))

    @classmethod
    def create(cls, folder: Path, entries: Mapping[str, Entry]) -> Self:
        """Write the entries to the folder, and open them."""
        ordered = dict(sorted({**entries, "": Entry()}.items()))
        rows = {word: row for row, word in enumerate(ordered)}
        columns = [(round(each.score * _STEPS), each.source, each.number) for each in ordered.values()]
        scores, sources, numbers = np.array(columns, np.uint16).T.copy()
        np.savez_compressed(
            folder / FILE,
            words=np.frombuffer("\n".join(ordered).encode(), np.uint8),
            scores=scores.astype(np.uint8),
            sources=sources.astype(np.uint8),
            numbers=numbers,
            origins=np.array([rows[each.origin] for each in ordered.values()], np.uint32),
        )
        return cls(folder)

    def score(self, word: str) -> float:
        """A word's score, which is neutral if it is unknown."""
        return self._scores[self.rows.get(word, 0)] / _STEPS

    def entry(self, word: str) -> Entry:
        """A word's score, with how it came by it."""
        row = self.rows.get(word, 0)
        origin = self.words[self._origins[row]]
        return Entry(self.score(word), Source(self._sources[row]), int(self._numbers[row]), origin)
