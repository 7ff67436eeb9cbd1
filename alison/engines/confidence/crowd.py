"""What one guild's ratings change."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from alison.engines.confidence.dictionary import Entry
from alison.engines.confidence.words import STOP_WORDS, is_word

_SHIPPED_VOTES = 2
"""How many ratings a word's shipped score counts for."""
_CAUTION = 0.5
"""How many ratings the network's score of a sentence counts for."""
_SWEEPS = 12


class Rated(NamedTuple):
    """A sentence, with members' ratings and the score that it had before them."""

    tokens: Sequence[str]
    ratings: Sequence[int]
    before: float


def _telling(tokens: Sequence[str]) -> list[str]:
    """The distinct tokens that a rating is put down to. Stop words count only in a text that has nothing else."""
    words = [token for token in dict.fromkeys(tokens) if is_word(token) or not token.isascii()]
    return [word for word in words if word not in STOP_WORDS] or [" ".join(words)]


def _norm(words: Sequence[str]) -> float:
    """Past a sentence's worth of words, shifts are averaged, so that they do not pile up in a long text."""
    return max(math.sqrt(len(words)), len(words) / 5)


class Crowd:
    """Each rated word's running sum and count, and how far it shifts the network's score of a text."""

    def __init__(self, sentences: Iterable[Rated] = ()) -> None:
        self._sums: Counter[str] = Counter()
        self.counts: Counter[str] = Counter()
        self._shifts: defaultdict[str, float] = defaultdict(float)
        rated = [(_telling(each.tokens), each) for each in sentences]
        for words, each in rated:
            for word in set(words) - STOP_WORDS:
                self._sums[word] += sum(each.ratings)
                self.counts[word] += len(each.ratings)
        # Ridge regression of the raters' disagreement with the network, by coordinate descent on its dual.
        pulls = [0.0] * len(rated)
        for _ in range(_SWEEPS):
            for index, (words, each) in enumerate(rated):
                norm, caution = _norm(words), _CAUTION / len(each.ratings)
                now = each.before + sum(self._shifts[word] for word in words) / norm
                step = (sum(each.ratings) / len(each.ratings) - now - caution * pulls[index]) / (1 + caution)
                pulls[index] += step
                for word in words:
                    self._shifts[word] += step / norm

    def fold(self, word: str, entry: Entry) -> Entry:
        """A word's entry with the guild's ratings added."""
        if not (count := self.counts[word]):
            return entry
        votes = _SHIPPED_VOTES if entry.source else 1
        return entry._replace(score=(entry.score * votes + self._sums[word]) / (votes + count), ratings=count)

    def shifts(self, tokens: Sequence[str]) -> dict[str, float]:
        """What each rated word adds to the network's score of a text."""
        if not self._shifts:
            return {}
        words = _telling(tokens)
        norm = _norm(words)
        return {word: self._shifts[word] / norm for word in words if word in self._shifts}
