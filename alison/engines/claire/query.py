"""A prompt, weighed: what to search for, and what to make of an answer to it."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from alison.engines.claire.index import Index
from alison.engines.claire.matcher import Matcher
from alison.engines.claire.words import QUESTION, stems, terms

_LONGEST = 6000
_TYPED = re.compile(r"\w{2,30}")

# Rarities, as `Index.rarity` gives them: "you" has about 1, "movie" 3, "pizza" 6, and a word never seen 13.
_COMMON, _PLAIN, _RARE, _RAREST = 2.5, 4.75, 7.0, 10.0
_TELLING = 12
"""The total rarity beyond _COMMON from which a prompt says enough for the replies to its like to suit it."""

_SHORT_WORDS = 3
_CONTEXT_TERMS = 3
_CONTEXT_WEIGHT, _CONTEXT_FIT = 0.8, 0.3
_ECHO_SHARE = 0.75


def keywords(prompt: str, matcher: Matcher | None, most: int) -> list[str]:
    """The words of a prompt that are likely to say most, as they were typed, for a search without an index."""
    general = matcher.commonness if matcher else {}
    words = [word for word in dict.fromkeys(_TYPED.findall(prompt[-_LONGEST:])) if stems(word)]
    return sorted(words, key=lambda word: (general.get(stems(word)[0], 0), -len(word)))[:most]


class Query:
    """A prompt that is too short to stand alone borrows the subject of the previous turn."""

    def __init__(self, prompt: str, previous: str, index: Index, matcher: Matcher | None) -> None:
        self._prompt, self._index, self._matcher = prompt[-_LONGEST:], index, matcher
        self._general = matcher.commonness if matcher else {}
        self.weights = self._weigh(self._prompt)
        self._own = self.weights.keys() - {QUESTION}
        self.words = len(self._own)
        self._previous = ""
        plain = matcher is None or max(self.weights.values(), default=0) < _RARE
        if previous and plain and self.words <= _SHORT_WORDS:
            self._previous = previous[-_LONGEST:]
            context = sorted(self._weigh(self._previous).items(), key=lambda item: -item[1])[:_CONTEXT_TERMS]
            self.weights = {term: _CONTEXT_WEIGHT * weight for term, weight in context} | self.weights

    def _weigh(self, text: str) -> dict[str, float]:
        return {
            term: self._index.rarity(term, self._general) for term in self._index.respelt(terms(text), self._general)
        }

    def trust(self, closeness: NDArray[np.float32]) -> NDArray[np.float32]:
        """From 0 to 1, how surely a reply to a prompt this close suits ours, whatever the matcher makes of it."""
        told = sum(max(weight - _COMMON, 0) for weight in self.weights.values())
        return closeness**3 * np.float32(min(told / _TELLING, 1))

    @property
    def jargon(self) -> float:
        """The share of the prompt that means something in the pool and nothing to the matcher."""
        own = (weight for term, weight in self.weights.items() if term in self._index and term not in self._general)
        return sum(own) / sum(self.weights.values())

    def fit(self, replies: Sequence[str]) -> NDArray[np.float32]:
        """The matcher's score for each reply, or 0 if there is no matcher."""
        if self._matcher is None:
            return np.zeros(len(replies), np.float32)
        scores = self._matcher.scores(self._prompt, replies)
        if self._previous:
            scores += _CONTEXT_FIT * (self._matcher.scores(self._previous, replies) - scores)
        return scores

    def strays(self, reply: str) -> float:
        """How much a reply brings in that is particular and was not asked about, which is how most fail."""
        if self._matcher is None:
            return 0
        rarities = (self._index.rarity(term, self._general) for term in terms(reply) if term not in self.weights)
        return sum(min(rarity, _RAREST) - _PLAIN for rarity in rarities if rarity > _PLAIN)

    def echoed_by(self, reply: str) -> bool:
        """Whether the reply adds too little to the prompt, or repeats most of it."""
        said = set(terms(reply)) - {QUESTION}
        shared = len(said & self._own)
        return shared >= _ECHO_SHARE * len(said) > 0 or shared >= max(3, _ECHO_SHARE * self.words)
