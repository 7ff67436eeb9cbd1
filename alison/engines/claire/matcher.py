"""The trained judge of how well a reply follows a prompt."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from alison.engines.claire.words import spell, stem
from alison.engines.graphs import open_graph

NETWORK, VOCABULARY = "matcher.onnx", "vocabulary.npz"
EDGE, UNKNOWN = 0, 1
"""The numbers that stand between texts, and for a word outside the vocabulary."""

_BITS = 16
_LONGEST = 30  # words read from the end of a text
# The vectors of recent replies are kept, a byte to each number, under a hash of the text.
_MOST_SEEN = 40_000
_STEPS = 300
# The network is surest of stock phrases, and the best of many unusual replies is often a fluke.
_STOCK = 0.3


class Numbering:
    """Numbers the words of texts, and each run of one to three of them."""

    def __init__(self, words: Sequence[str]) -> None:
        numbers = {word: number for number, word in enumerate(words, UNKNOWN + 1)}

        @lru_cache(maxsize=1 << 14)
        def packed(word: str) -> bytes:
            return np.array([numbers.get(token, UNKNOWN) for token in spell(word)], np.uint16).tobytes()

        self._packed = packed

    def grams(self, texts: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """The key of every run, and the text that it is from, in the order of the texts."""
        edge = bytes(2)
        # Chat seldom ends in a full stop, so one there must not count.
        parts = [b"".join(map(self._packed, text.rstrip(".! ").split()[-_LONGEST:])) for text in texts]
        numbers = np.frombuffer(edge + edge.join(parts) + 2 * edge, np.uint16).astype(np.int64)
        first, second, third = numbers[:-2], numbers[1:-1], numbers[2:]
        pairs = (first + 1) << _BITS | second
        keys = np.stack([first, pairs, np.where(second == EDGE, EDGE, pairs << _BITS | third)], axis=1).ravel()
        owners = np.repeat(np.cumsum(first == EDGE) - 1, 3)
        return keys[keys > UNKNOWN], owners[keys > UNKNOWN]


def rows_of(known: NDArray[np.int64], keys: NDArray[np.int64]) -> NDArray[np.intp]:
    """Each key's row in the network's table, given the sorted keys that have one. Row 0 is blank."""
    places = known.searchsorted(keys).clip(max=len(known) - 1)
    return np.where(known[places] == keys, places + 1, 0)


class Matcher:
    """A bag-of-n-grams dual encoder, for English. It may be used from several threads."""

    def __init__(self, folder: Path) -> None:
        with np.load(folder / VOCABULARY) as arrays:
            words = arrays["words"].tobytes().decode().split("\n")
            shares, self._keys = arrays["shares"].tolist(), arrays["keys"]
        self._numbering = Numbering(words)
        commonness: dict[str, float] = {}
        for word, share in zip(words, shares, strict=True):
            commonness.setdefault(stem(word), share)
        self.commonness: Mapping[str, float] = commonness
        """For each stem that it knows, the share of messages that hold its usual form."""
        self._network = open_graph(folder / NETWORK)
        self._seen: dict[int, bytes] = {}

    def scores(self, prompt: str, replies: Sequence[str]) -> NDArray[np.float32]:
        """How well each reply follows the prompt, from about -1 to 1."""
        if len(self._seen) > _MOST_SEEN:
            self._seen = {}
        seen = self._seen
        new = [reply for reply in replies if hash(reply) not in seen]
        vectors = self._vectors([prompt, *new])
        small = (vectors[1:] * _STEPS).round().clip(-127, 127).astype(np.int8)
        seen.update(zip(map(hash, new), map(np.ndarray.tobytes, small), strict=True))
        known = np.frombuffer(b"".join(map(seen.__getitem__, map(hash, replies))), np.int8)
        scores: NDArray[np.float32] = known.reshape(-1, vectors.shape[1]).astype(np.float32) @ vectors[0] / _STEPS
        return scores

    def _vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        keys, owners = self._numbering.grams(texts)
        rows = rows_of(self._keys, keys)
        usual = np.bincount(owners, rows > 0, len(texts)) / np.bincount(owners, minlength=len(texts)).clip(1)
        rows, owners = rows[rows > 0], owners[rows > 0]
        places = np.arange(len(owners)) - owners.searchsorted(np.arange(len(texts)))[owners]
        bags = np.zeros((len(texts), places.max(initial=0) + 1), np.int64)
        bags[owners, places] = rows
        # One more number: for a reply, the share of its runs that are in the table; for the prompt, the worth of that.
        last = (usual - 0.5) / 3
        last[0] = 3 * _STOCK
        return np.column_stack([self._network.run(None, {"bags": bags})[0], last]).astype(np.float32)
