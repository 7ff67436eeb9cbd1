"""Read the word vectors of spaCy's en_core_web_lg, without spaCy.

The two dozen words that spaCy keys as its own symbols, such as "root" and "number", count as having no vector.
"""

import importlib.util
from collections.abc import Sequence
from pathlib import Path

import msgpack
import numpy as np
from numpy.typing import NDArray

from alison.errors import AlisonError

_PACKAGE = "en_core_web_lg"
_MULTIPLIER, _MASK = 0xC6A4A7935BD1E995, 2**64 - 1


def _key(word: str) -> int:
    """spaCy's key for a string: MurmurHash64A with seed 1, which the murmurhash package offers to Cython alone."""
    data = word.encode()
    whole = len(data) // 8 * 8
    key = 1 ^ len(data) * _MULTIPLIER & _MASK
    for start in range(0, whole, 8):
        block = int.from_bytes(data[start : start + 8], "little") * _MULTIPLIER & _MASK
        key = (key ^ (block ^ block >> 47) * _MULTIPLIER) * _MULTIPLIER & _MASK
    if data[whole:]:
        key = (key ^ int.from_bytes(data[whole:], "little")) * _MULTIPLIER & _MASK
    key = (key ^ key >> 47) * _MULTIPLIER & _MASK
    return key ^ key >> 47


class WordVectors:
    """The vectors under `folder` or, without one, those of the installed package."""

    def __init__(self, folder: str | None = None) -> None:
        spec = None if folder else importlib.util.find_spec(_PACKAGE)
        root = Path(folder).expanduser() if folder else Path(spec.origin).parent if spec and spec.origin else None
        keys = next(root.glob("**/key2row"), None) if root else None
        if keys is None:
            raise AlisonError(f"The word vectors are missing; install {_PACKAGE}, or name it with --set vectors=DIR.")
        self._rows: dict[int, int] = msgpack.unpackb(keys.read_bytes(), strict_map_key=False)
        self._table = np.load(keys.parent / "vectors", mmap_mode="r")

    def row(self, word: str) -> int | None:
        """Where the word's vector is, if it has one."""
        return self._rows.get(_key(word))

    def of(self, words: Sequence[str]) -> NDArray[np.float32]:
        """A row for each word, of zeros for one that has no vector."""
        vectors = np.zeros((len(words), self._table.shape[1]), np.float32)
        for place, word in enumerate(words):
            if (row := self.row(word)) is not None:
                vectors[place] = self._table[row]
        return vectors
