"""Turn texts into the rows that the network takes, with a server's slang."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from alison.engines.oat import words
from alison.engines.oat.vocabulary import LEVELS, Vocabulary, is_named, stand_in

T = TypeVar("T")

_MOST_REMEMBERED = 50_000
_LONGEST_REMEMBERED = 64
_CODE_BYTES = 4


class _Memo(dict[str, T]):
    """A bounded cache whose hits cost one dict look-up."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self.compute = compute

    def __missing__(self, chunk: str) -> T:
        value = self.compute(chunk)
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if len(chunk) <= _LONGEST_REMEMBERED:
            self[chunk] = value
        return value


def _is_punctuated(chunk: str) -> bool:
    return chunk[-1] in ".,!?" and chunk.isascii() and chunk[:-1].isalpha()


class Reader:
    """A word's code is its row times `words.STYLES`, plus its style."""

    def __init__(self, vocabulary: Vocabulary, slang: Mapping[str, float]) -> None:
        self.vocabulary, self.slang = vocabulary, slang
        self._slang_keys = {entry.replace(" ", "_"): entry for entry in slang}
        phrases = sorted((re.escape(entry) for entry in slang if " " in entry), key=len, reverse=True)
        either = "|".join(phrases).replace(r"\ ", r"\s+").replace("'", "['’]")
        self._phrases = re.compile(rf"\b(?:{either})\b", re.IGNORECASE) if phrases else None
        self._find = self._with_slang if slang else vocabulary.find
        self._codes = _Memo(self._packed)
        self._spellings = _Memo(self._spelled)
        self._plain = vocabulary.plain

    def chunks(self, text: str) -> list[str]:
        """The text between spaces. A slang phrase is one chunk."""
        if self._phrases:
            text = self._phrases.sub(lambda phrase: "_".join(phrase[0].split()), text)
        return text.split()

    def spellings(self, text: str) -> list[str]:
        """The text's words as a lexicon lists them."""
        return "".join(map(self._spellings.__getitem__, self.chunks(text))).splitlines()

    def codes(self, texts: Sequence[str]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        """The codes of all the texts in a row, and how many each has."""
        lookup, split = self._codes.__getitem__, self.chunks if self._phrases else str.split
        packed = [b"".join(map(lookup, split(text))) for text in texts]
        lengths = np.fromiter(map(len, packed), np.intp, len(packed)) // _CODE_BYTES
        return np.frombuffer(b"".join(packed), "<i4"), lengths

    def _packed(self, chunk: str) -> bytes:
        if chunk in self._plain and chunk not in self._slang_keys:
            return (self.vocabulary.rows[chunk] * words.STYLES).to_bytes(_CODE_BYTES, "little")
        if _is_punctuated(chunk):
            return self._codes[chunk[:-1]] + self._codes[chunk[-1]]
        packed = b""
        for key, style, typed in words.pieces(chunk):
            packed += (self._find(key, style, typed)[1] * words.STYLES + style).to_bytes(_CODE_BYTES, "little")
        return packed

    def _spelled(self, chunk: str) -> str:
        """The spellings, each ending in a line break: strings, unlike lists, cost the garbage collector nothing."""
        if (lower := chunk.lower()) in self._plain and lower not in self._slang_keys:
            return f"{lower}\n"
        if _is_punctuated(chunk):
            return self._spellings[chunk[:-1]] + self._spellings[chunk[-1]]
        return "".join([f"{self._find(*piece)[0]}\n" for piece in words.pieces(chunk)])

    def _with_slang(self, key: str, style: int, typed: str) -> tuple[str, int]:
        others = words.unstretched(key) if style >= words.STRETCHED else [key[1:-1]] if is_named(key) else []
        for each in (key, *others):
            if entry := self._slang_keys.get(each):
                emote = is_named(key) or not key[0].isalnum()
                return entry, self.vocabulary.rows[stand_in(round(self.slang[entry] * LEVELS), emote)]
        return self.vocabulary.find(key, style, typed)
