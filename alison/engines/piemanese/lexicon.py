"""What is known about English words, and the search for those that a spelling may stand for."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import cdist

from alison.engines.piemanese.ngrams import Floats, Ids, Ngrams
from alison.engines.piemanese.sounds import broad, letters, pronounce, skeleton, squeeze
from alison.engines.piemanese.tokens import DIGITS, NUMBER, UNKNOWN

FACTS = ("frequency", "count", "capitalised", "spelled", "pronounced", "foreign")
"""The columns of `facts`, each from 0 to 1."""
SCALE = 100
"""Word vectors are stored as whole numbers, times this."""

_COMMON = 3500
_BATCH = 128
_REACH = 17


class Form(NamedTuple):
    """A spelling in the shapes by which it is compared."""

    spelling: str
    broad: str
    skeleton: str
    sound: str

    @classmethod
    def of(cls, text: str, sound: str | None = None) -> "Form":
        """The forms of a text, which is read by rule unless its sound is given."""
        sound = sound or pronounce(letters(text))
        wide = broad(sound)
        return cls(squeeze(letters(text)), wide, skeleton(wide), sound)


class Reading(NamedTuple):
    """A word or phrase that a token may stand for."""

    form: Form
    first: int
    last: int
    facts: tuple[float, ...]


def pack(texts: Sequence[str]) -> NDArray[np.uint8]:
    """Lines of text as an array."""
    return np.frombuffer("\n".join(texts).encode(), np.uint8)


def unpack(array: NDArray[np.uint8]) -> list[str]:
    """The lines that `pack` was given."""
    return array.tobytes().decode().split("\n")


class Lexicon:
    """Words, commonest first. The language model has the first of them; the rest are only known to exist."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.ngrams = Ngrams(arrays)
        self.words = unpack(arrays["words"])
        self.rows = {word: row for row, word in enumerate(self.words)}
        self.size = len(self.ngrams.unigrams)
        self.facts = arrays["facts"]
        self.costs: NDArray[np.float32] = arrays["costs"]
        self.targets = unpack(arrays["targets"])
        """What the search can find: words, and common pairs of them."""
        self.forms = [unpack(arrays[name]) for name in Form._fields]
        self._places = {target: place for place, target in enumerate(self.targets)}
        self._rarity = arrays["rarity"]
        self._before, self._after = arrays["before"], arrays["after"]
        self._meanings = arrays["meanings"]
        self.reading = lru_cache(maxsize=20_000)(self._reading)

    def id(self, word: str) -> int:
        """The word's number in the language model."""
        row = self.rows.get(DIGITS.get(word, word), self.size)
        return row if row < self.size else self.rows[NUMBER if word[:1].isdigit() else UNKNOWN]

    def has(self, word: str) -> bool:
        """Whether this is a word of clean English."""
        return self.rows.get(word, self.size) < self.size

    def is_rare_word(self, word: str) -> bool:
        """Whether this is rightly spelled, but too rare for the language model."""
        row = self.rows.get(word, 0)
        return row >= self.size and bool(self.facts[row, FACTS.index("spelled")])

    def affinity(self, first: Ids, second: Ids) -> Floats:
        """How readily words like the first are followed by words like the second, seen together or not."""
        return np.asarray((self._before[first].astype(np.float32) * self._after[second]).sum(axis=1) / SCALE**2)

    def meanings(self, rows: Ids) -> Floats:
        """Unit vectors for the words in these rows, or zeros for a word that has none."""
        vectors = self._meanings[rows].astype(np.float32)
        return np.asarray(vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-6)[:, None])

    def form(self, text: str) -> Form:
        """The forms of a word or phrase, with the dictionary's pronunciation where there is one."""
        if (place := self._places.get(text)) is not None:
            spellings, broads, skeletons, sounds = self.forms
            return Form(spellings[place], broads[place], skeletons[place], sounds[place])
        return Form.of(text, "".join(self.form(word).sound for word in text.split()) if " " in text else None)

    def _reading(self, text: str) -> Reading:
        words = text.lower().split()
        ids = [self.id(word) for word in words]
        rows = [self.rows.get(word) for word in words]
        facts = min([0.0] * len(FACTS) if row is None else (self.facts[row] / 255).tolist() for row in rows)
        if len(words) > 1:
            together = float(self.ngrams.count(np.array(ids[:-1]), np.array(ids[1:])).min())
            facts[1] = math.log1p(together) / 15
            facts[0] = min(facts[0], (math.log10(together + 0.3) + 2.2) / 8)
        return Reading(self.form(text.lower()), ids[0], ids[-1], (*facts, len(words) > 1))

    def search(self, forms: Sequence[Form], most: int, *, common: bool) -> list[list[str]]:
        """For each form, the targets that look and sound most like it, or only those among the `common` ones."""
        size = _COMMON if common else len(self.targets)
        spellings, broads, skeletons = (column[:size] for column in self.forms[:3])
        found = []
        for start in range(0, len(forms), _BATCH):
            batch = forms[start : start + _BATCH]
            rough = cdist([form.spelling for form in batch], spellings, scorer=Indel.distance, dtype=np.uint8)
            rough += cdist([form.skeleton for form in batch], skeletons, scorer=Indel.distance, dtype=np.uint8)
            rough *= 2
            rough += self._rarity[:size]
            for form, scores in zip(batch, rough, strict=True):
                near = np.flatnonzero(scores <= scores.min() + (9 if common else 11))
                near = near[scores[near].argsort(kind="stable")[: 5 * most]]
                heard = [
                    2 * Levenshtein.distance(form.broad, broads[place]) + score
                    for place, score in zip(near.tolist(), scores[near].tolist(), strict=True)
                ]
                best = sorted(zip(heard, near.tolist(), strict=True))[:most]
                reach = _REACH + (0 if common else 6 + len(form.spelling))
                found.append([self.targets[place] for score, place in best if score <= reach])
        return found
