"""Vary the rated sentences in training, so that the network learns their shapes and not their words."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from alison.engines.confidence import NEUTRAL
from alison.engines.confidence.words import ENDS
from alison.training.confidence.sentences import Traits, frames

_ASKING = frozenset("who what when where why how which is are am do does did can could should would will".split())  # noqa: SIM905
_ONESELF = frozenset({"i", "me", "my", "myself"})
_LOADED = 0.35
_SHORT = 11
_EXTREME = 1.1
_ASKED = 2.2
_FLAT = (3.7, 4.3)
_BOOSTERS = ("definitely", "certainly", "absolutely", "clearly", "obviously", "undoubtedly", "surely")
_QUALIFIED = {
    "maybe {}": 2.5,
    "perhaps {}": 2.6,
    "i guess {}": 2.7,
    "i suppose {}": 2.8,
    "i think {}": 3.2,
    "i believe {}": 3.4,
    "apparently {}": 3.1,
    "it seems {}": 3.0,
    "it is possible that {}": 2.8,
    "it is likely that {}": 3.4,
    "i am not sure , but i think {}": 2.5,
    "i am not sure if {}": 2.0,
    "i am pretty sure {}": 3.6,
    "{} , i think": 2.8,
    "{} , but i could be wrong": 2.5,
    "i am sure {}": 4.4,
    "i am certain that {}": 4.6,
    "i know {}": 4.3,
    "without a doubt , {}": 4.7,
    "{} , for sure": 4.5,
}
"""What a flat statement is rated once it is hedged or boosted."""
_FRAMED = {-1: 1.5, 0: 4.1, 1: 4.5}


class Example(NamedTuple):
    """A spelled-out sentence with its rating, and how much it counts."""

    words: list[str]
    rating: float
    weight: float = 1.0


def _is_flat(example: Example) -> bool:
    opening = example.words[0] in ("the", "it", "he", "she", "they", "we", "that", "this", "there", "my", "i")
    return opening and 3 <= len(example.words) <= 16 and _FLAT[0] <= example.rating <= _FLAT[1]


class Variations:
    """Swaps traits and topics, turns boasts into self-doubt and back, adds hedges, and varies the punctuation."""

    def __init__(
        self,
        traits: Traits,
        kindred: Traits,
        polarity: Callable[[str], float],
        topical: Sequence[str],
        rng: random.Random,
    ) -> None:
        """`kindred` words resemble the traits; `topical` ones tell of a sentence's subject, and not of its speaker."""
        self._pools, self._polarity, self._rng = (traits, kindred), polarity, rng
        self._topical, self._is_topical = topical, frozenset(topical)
        self._frames = frames()
        self._kinds = defaultdict(list)
        for kind, words in traits.items():
            for word in words:
                self._kinds[word].append(kind)

    def of(self, examples: Sequence[Example]) -> list[Example]:
        """One epoch's worth: every example varied, some turned, joined or qualified, and filled frames."""
        varied = [self._punctuated(self._swapped(each)) for each in examples]
        opposites = [self._punctuated(opposite) for each in examples if (opposite := self._opposite(each))]
        joined = [self._joined(*self._rng.choices(varied, k=2)) for _ in range(len(varied) // 25)]
        framed = [self._punctuated(self._framed()) for _ in range(len(varied) // 6)]
        flat = [each for each in varied if _is_flat(each)]
        qualified = [self._qualified(each) for each in self._rng.sample(flat, len(flat) // 3)]
        return varied + opposites + joined + framed + qualified

    def _qualified(self, example: Example) -> Example:
        words = example.words[:-1] if example.words[-1] in ENDS else example.words
        if self._rng.random() < 0.35:
            place = self._rng.randint(1, min(3, len(words)))
            booster, rating = (self._rng.choice(_BOOSTERS), 4.5) if self._rng.random() < 0.7 else ("probably", 3.2)
            return self._punctuated(Example([*words[:place], booster, *words[place:]], rating, 0.7))
        frame, rating = self._rng.choice([*_QUALIFIED.items()])
        return self._punctuated(Example(frame.format(" ".join(words)).split(), rating, 0.7))

    def _trait(self, sign: int, part: str) -> str:
        return self._rng.choice(self._rng.choice(self._pools)[sign, part])

    def _framed(self) -> Example:
        (turn, slots), sign = self._rng.choice(self._frames), self._rng.choice((1, -1))
        words = []
        for slot in slots:
            if slot == "{topic}":
                words.append(self._rng.choice(self._topical))
            elif slot == "{opposite}":
                words.append(self._trait(-sign, "adjective"))
            elif slot.startswith("{"):
                words.append(self._trait(sign, slot[1:-1]))
            else:
                words += self._rng.choice(slot.split("|")).split("_")
        return Example(words, _FRAMED[turn * sign], 0.7)

    def _swapped(self, example: Example) -> Example:
        words = []
        for word in example.words:
            chance = self._rng.random()
            if word in self._kinds and chance < 0.5:
                words.append(self._other(word, 1))
            elif word in self._is_topical and chance < 0.3:
                words += self._rng.choices(self._topical, k=1 + (chance < 0.08))
            else:
                words.append(word)
        return example._replace(words=words)

    def _other(self, word: str, sign: int) -> str:
        own, part = self._kinds[word][0]
        return self._trait(own * sign, part)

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
            if 0.9 < chance <= 0.95:
                return Example([*words, "?"], min(example.rating, _ASKED), example.weight)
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
