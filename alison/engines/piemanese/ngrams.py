"""The language model: counts of word pairs and triples."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Floats = NDArray[np.float32]

_BITS = 16
MOST_WORDS = 1 << _BITS


def _key(*words: Ids) -> Ids:
    key = words[0]
    for word in words[1:]:
        key = key << _BITS | word
    return key


class Ngrams:
    """Counts over word ids. Every method takes arrays of ids, and answers for each place in them."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.unigrams: Floats = arrays["unigrams"].astype(np.float32)
        self.total = float(self.unigrams.sum())
        self._keys = {order: _unpacked(arrays[f"keys{order}"]).cumsum() for order in (2, 3)}
        self._counts = {order: _unpacked(arrays[f"counts{order}"]).astype(np.float32) for order in (2, 3)}

    def count(self, *words: Ids) -> Floats:
        """How often each pair or triple was seen."""
        keys, wanted = self._keys[len(words)], _key(*words)
        places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        return np.asarray(self._counts[len(words)][places] * (keys[places] == wanted))

    def laplace(self, first: Ids, second: Ids, word: Ids) -> Floats:
        """The add-one probability of a word after two others."""
        return (self.count(first, second, word) + 1) / (self.count(first, second) + len(self.unigrams))


def count(stream: Ids, words: int, least_triples: int = 1) -> dict[str, NDArray[Any]]:
    """The arrays that make a model, in a form that compresses well. Rarer triples are left out."""
    arrays: dict[str, NDArray[Any]] = {"unigrams": np.bincount(stream, minlength=words).astype(np.int32)}
    for order, least in ((2, 1), (3, least_triples)):
        shifted = (stream[start : len(stream) - order + 1 + start] for start in range(order))
        keys, counts = np.unique(_key(*shifted), return_counts=True)
        arrays[f"keys{order}"] = _packed(np.diff(keys[counts >= least], prepend=0))
        arrays[f"counts{order}"] = _packed(counts[counts >= least])
    return arrays


def _packed(numbers: Ids) -> NDArray[np.uint8]:
    """All the lowest bytes, then all the next."""
    return np.ascontiguousarray(
        numbers.astype("<i8").view(np.uint8).reshape(-1, 8).T[: -(-int(numbers.max()).bit_length() // 8)]
    )


def _unpacked(planes: NDArray[np.uint8]) -> Ids:
    numbers = np.zeros((planes.shape[1], 8), np.uint8)
    numbers[:, : len(planes)] = planes.T
    return numbers.view("<i8").ravel()
