"""Vary the rated sentences in training, so that the network learns their shapes and not their words."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from alison.engines.confidence import NEUTRAL
from alison.engines.confidence.words import ENDS

_ASKING = frozenset("who what when where why how which is are am do does did can could should would will".split())  # noqa: SIM905
_ONESELF = frozenset({"i", "me", "my", "myself"})
_LOADED = 0.35
_SHORT = 11
_EXTREME = 1.1


class Example(NamedTuple):
    """A spelled-out sentence with its rating, and how much it counts."""

    words: list[str]
    rating: float
    weight: float = 1.0


class Variations:
    """Swaps traits for others, turns boasts into self-doubt and back, and varies the punctuation."""

    def __init__(
        self, traits: Mapping[tuple[int, str], Sequence[str]], polarity: Callable[[str], float], rng: random.Random
    ) -> None:
        self._traits, self._polarity, self._rng = traits, polarity, rng
        self._kinds = defaultdict(list)
        for kind, words in traits.items():
            for word in words:
                self._kinds[word].append(kind)

    def of(self, examples: Sequence[Example]) -> list[Example]:
        """One epoch's worth: every example varied, the opposites of some, and a few joined in twos."""
        varied = [self._punctuated(self._swapped(each)) for each in examples]
        opposites = [self._punctuated(opposite) for each in examples if (opposite := self._opposite(each))]
        joined = [self._joined(*self._rng.choices(varied, k=2)) for _ in range(len(varied) // 25)]
        return varied + opposites + joined

    def _swapped(self, example: Example) -> Example:
        if self._rng.random() < 0.5:
            return example
        return example._replace(words=[self._other(word, 1) if word in self._kinds else word for word in example.words])

    def _other(self, word: str, sign: int) -> str:
        own, part = self._kinds[word][0]
        return self._rng.choice(self._traits[own * sign, part])

    def _opposite(self, example: Example) -> Example | None:
        """Where one trait alone makes a short sentence a boast or self-doubt, its opposite makes it the other."""
        words, rating, weight = example
        loaded = [word for word in words if word in self._kinds or abs(self._polarity(word)) > _LOADED]
        personal = len(words) <= _SHORT and abs(rating - NEUTRAL) >= _EXTREME and not _ONESELF.isdisjoint(words)
        if not (personal and len(loaded) == 1 and loaded[0] in self._kinds and "you" not in words):
            return None
        opposite = [self._other(word, -1) if word in loaded else word for word in words]
        return Example(opposite, 2 * NEUTRAL - rating, weight / 2)

    def _punctuated(self, example: Example) -> Example:
        words, chance = example.words, self._rng.random()
        if words[-1] not in ENDS:
            words = [*words, "."] if chance < 0.4 else words
            if chance > 0.95 and abs(example.rating - NEUTRAL) > 0.5:
                return Example([*words, "!"], min(example.rating + 0.2 * (example.rating > NEUTRAL), 5), example.weight)
        elif len(words) > 1 and chance < 0.3 and (words[-1] == "." or (words[-1] == "?" and words[0] in _ASKING)):
            words = words[:-1]
        return example._replace(words=words)

    def _joined(self, first: Example, second: Example) -> Example:
        """The sentence that is further from matter-of-fact sets the tone."""
        pulls = [0.3 + abs(each.rating - 3.5) for each in (first, second)]
        rating = (first.rating * pulls[0] + second.rating * pulls[1]) / sum(pulls)
        return Example([*first.words, *([] if first.words[-1] in ENDS else ["."]), *second.words], rating, 0.5)
