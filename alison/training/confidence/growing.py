"""Grow the dictionary: from rated sentences to synonyms and definitions, and on to neighbours in meaning."""

import random
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

import numpy as np
import torch
from numpy.typing import NDArray

from alison.engines.confidence import NEUTRAL, Entry, Source, is_word, split
from alison.engines.confidence.words import STOP_WORDS
from alison.training.confidence.sentences import Sentence

FEWEST_SENTENCES = 3
NUDGE = 0.2
LEVELS = 3

Senses = Callable[[str], Iterable[tuple[Sequence[str], str]]]
"""For a word, each meaning's synonyms and definition."""

_NEIGHBOURS = 8
_COMMON = 40_000
_BLOCK = 512


class Growth:
    """A dictionary being built. Every word keeps a running sum and count, and its score is their mean so far."""

    def __init__(self, sentences: Iterable[Sentence], rng: random.Random) -> None:
        self._rng = rng
        self._sums: defaultdict[str, float] = defaultdict(float)
        self._counts: Counter[str] = Counter()
        self._found: dict[str, Entry] = {}
        for rating, text in sentences:
            for word in dict.fromkeys(filter(is_word, split(text))):
                self._vote(word, rating)
        # A rarer word keeps its sentences' ratings, but waits for a related word to join them.
        for word, count in self._counts.items():
            if count >= FEWEST_SENTENCES:
                self._found[word] = Entry(source=Source.SENTENCES)
        self._found |= dict.fromkeys(sorted(STOP_WORDS), Entry(source=Source.STOP_WORD))

    def __len__(self) -> int:
        return len(self._found)

    def __contains__(self, word: str) -> bool:
        return word in self._found

    def score(self, word: str) -> float:
        """A word's score so far. Stop words and unknown words are neutral."""
        known = word in self._found and word not in STOP_WORDS
        return self._sums[word] / self._counts[word] if known else NEUTRAL

    def entries(self) -> dict[str, Entry]:
        """The dictionary as it stands."""
        return {
            word: entry._replace(score=self.score(word), number=entry.number or self._counts[word])
            for word, entry in self._found.items()
        }

    def spread(self, senses: Senses, allowed: Callable[[str], bool]) -> None:
        """Pass scores to synonyms, nudged toward their definition's score, and to that definition's unknown words."""
        queue = deque(word for word in self._found if word not in STOP_WORDS)
        # A definition is the weaker evidence, so it scores only the words that no synonym has reached.
        defining: list[tuple[str, float, str]] = []
        while queue:
            word = queue.popleft()
            score = self.score(word)
            for synonyms, definition in senses(word):
                terms = [term for term in split(definition) if term.isalpha()]
                lean = fmean(map(self.score, terms or [word])) - score
                for synonym in synonyms:
                    if synonym != word and allowed(synonym):
                        nudge = self._rng.uniform(0, NUDGE) * ((lean > 0) - (lean < 0))
                        queue += self._reach(synonym, score + nudge, Entry(source=Source.SYNONYM, origin=word))
                defining += [(term, score, word) for term in terms if term not in self._found and allowed(term)]
            if not queue:
                for term, near, origin in [each for each in defining if each[0] not in self._found]:
                    noisy = near + self._rng.uniform(-NUDGE, NUDGE)
                    queue += self._reach(term, noisy, Entry(source=Source.DEFINITION, origin=origin))
                defining.clear()

    def fill(self, vectors: Mapping[str, NDArray[np.float32]], size: int) -> None:
        """Score the commonest words still unknown from their nearest neighbours, until there are `size` words.

        `vectors` runs from common to rare. A word with no scored neighbour waits for the next level.
        """
        common = [word for word in vectors if word not in STOP_WORDS][:_COMMON]
        unknown = [word for word in vectors if word not in self._found]
        # A few words have no scored neighbour at any level, so more are tried than are needed.
        waiting = _nearest(unknown[: max(0, size - len(self)) * 21 // 20], common, vectors)
        for level in range(1, LEVELS + 1):
            scored = {word: [each for each in near if each in self._found] for word, near in waiting.items()}
            for word, near in scored.items():
                if near:
                    self._vote(word, fmean(map(self.score, near)))
                    self._found[word] = Entry(source=Source.NEIGHBOUR, number=level, origin=near[0])
                    del waiting[word]

    def _vote(self, word: str, score: float) -> None:
        self._sums[word] += min(max(score, 1.0), 5.0)
        self._counts[word] += 1

    def _reach(self, word: str, score: float, how: Entry) -> list[str]:
        """Add a score to a word that does not stand alone, and return the word if it is new."""
        new = word not in self._found
        if self._found.setdefault(word, how).source not in (Source.SENTENCES, Source.STOP_WORD):
            self._vote(word, score)
        return [word] if new else []


def _nearest(
    words: Sequence[str], among: Sequence[str], vectors: Mapping[str, NDArray[np.float32]]
) -> dict[str, list[str]]:
    def directions(some: Sequence[str]) -> torch.Tensor:
        return torch.from_numpy(np.stack([vectors[word] for word in some]))

    targets, nearest = directions(among).T, {}
    for start in range(0, len(words), _BLOCK):
        block = words[start : start + _BLOCK]
        best = (directions(block) @ targets).topk(min(_NEIGHBOURS + 1, len(among))).indices.tolist()
        for word, rows in zip(block, best, strict=True):
            nearest[word] = [among[row] for row in rows if among[row] != word][:_NEIGHBOURS]
    return nearest
