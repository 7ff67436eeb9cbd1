"""Chooses among each word's readings by the words on both sides of it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from alison.engines.piemanese import lists, network
from alison.engines.piemanese.channel import Options
from alison.engines.piemanese.lexicon import Lexicon
from alison.engines.piemanese.ngrams import Floats, Ids, Ngrams
from alison.engines.piemanese.tokens import BREAK, NUMBER, UNKNOWN, Kind, Unit

_PASSES = 2
_NUMBER_CAUTION = 1.0
"""Turning a number into a word does more harm than leaving a word as a number."""
_WORD_CAUTION = 3.0
"""In a line without webspeak, a real word is meant if it is rare, or if the line has a capital and punctuation."""
_HEAVY, _HEAVY_LEAN = 1 / 3, 0.5
"""In a line that is more than this share webspeak, an unknown word is seldom meant."""
_FUNCTION_WORDS = 150
_PAD = [Unit(0, 0, BREAK, Kind.MARK)] * 2


class Lattice:
    """Lines of units laid end to end, with a row for each reading of each unit that has a choice."""

    def __init__(
        self,
        lexicon: Lexicon,
        lines: Sequence[Sequence[Unit]],
        options: Sequence[Mapping[int, Options]],
        certain: Sequence[Mapping[int, str]],
    ) -> None:
        self._lexicon = lexicon
        self.choices: list[tuple[int, int, Options]] = []
        """The line, the place in it and the options of each unit that has a choice."""
        keys, kinds, places, taught = [BREAK] * 2, [Kind.MARK] * 2, [], []
        plain = lists.replacements()
        for number, (line, open_units, settled) in enumerate(zip(lines, options, certain, strict=True)):
            start = len(keys)
            for unit in (*line, *_PAD):
                keys.append(unit.key)
                kinds.append(unit.kind)
            for place, english in settled.items():
                if english and english != keys[start + place]:
                    keys[start + place] = english.lower().split()[-1]
                    taught.append(start + place)
            for place, choice in open_units.items():
                if len(choice.readings) > 1:
                    self.choices.append((number, place, choice))
                    places.append(start + place)
        if not places:
            return
        self._kinds, self._places = np.array(kinds), np.array(places)
        self._lines = np.arange(len(lines) + 1).repeat([2, *(len(line) + 2 for line in lines)])
        self._apostrophes = np.array(["'" in key for key in keys])
        units = [*_PAD, *(unit for line in lines for unit in (*line, *_PAD))]
        self._punctuated = np.array([unit.kind == Kind.MARK and unit is not _PAD[0] for unit in units])
        self._strange = np.array([unit.key in plain or not lexicon.has(unit.key) for unit in units])
        self._rare = np.array([unit.key not in plain and lexicon.is_rare_word(unit.key) for unit in units])
        self._first = np.array([lexicon.id(key) for key in keys])
        self._last = self._first.copy()
        self._changed = np.zeros(len(keys), np.float32)
        self._changed[taught] = 1
        self._doubt = np.zeros(len(keys), np.float32)
        self.sizes = np.array([len(choice.readings) for *_, choice in self.choices])
        self._static = np.concatenate([choice.features for *_, choice in self.choices])
        readings = [lexicon.reading(english) for *_, choice in self.choices for english in choice.readings]
        self._ends = np.array([(reading.first, reading.last) for reading in readings])
        self.prior: Floats = self._static[:, 0]
        self.guess(self.prior)

    def guess(self, scores: Floats) -> Ids:
        """Take the best reading of each unit as its neighbours' context, and return which each is."""
        starts, shares = network.starts_of(self.sizes), np.exp(network.log_shares(scores, self.sizes))
        best = network.ranked(scores, self.sizes)[starts]
        self._first[self._places], self._last[self._places] = self._ends[best].T
        self._changed[self._places] = 1 - shares[starts]
        self._doubt[self._places] = 1 - shares[best]
        return best - starts

    def features(self) -> Floats:
        """Each row's features, given the present guesses."""
        at, ngrams = self._places.repeat(self.sizes), self._lexicon.ngrams
        first, last = self._ends.T
        far_left, left, right, far_right = (
            self._last[at - 2],
            self._last[at - 1],
            self._first[at + 1],
            self._first[at + 2],
        )
        with_left, with_right = ngrams.count(left, first), ngrams.count(last, right)
        fits = [
            *_surprise(with_left, _chance(ngrams, left, first)),
            *_surprise(with_right, _chance(ngrams, last, right)),
            *_surprise(
                ngrams.count(far_left, left, first), _through(ngrams, ngrams.count(far_left, left), left, with_left)
            ),
            *_surprise(
                ngrams.count(last, right, far_right),
                _through(ngrams, with_right, right, ngrams.count(right, far_right)),
            ),
            *_surprise(
                ngrams.count(left, first, right) * (first == last), _through(ngrams, with_left, first, with_right)
            ),
            self._lexicon.affinity(left, first),
            self._lexicon.affinity(last, right),
            self._topic(at, first),
        ]
        fit = np.column_stack(fits)
        as_written = fit[network.starts_of(self.sizes)].repeat(self.sizes, axis=0)
        words = self._kinds != Kind.MARK
        others = self._elsewhere(words, at)
        changed = self._elsewhere(self._changed, at)
        vague = [self._lexicon.id(key) for key in (BREAK, UNKNOWN, NUMBER)]
        columns = [
            self.prior / 5,
            self._static[:, 1:],
            fit,
            (fit - as_written)[:, [0, 2, 4, 6, 8, 10, 11, 12]],
            changed / (others + 1) * 2,
            np.log1p(np.maximum(changed, 0)) / 2,
            np.log1p(others) / 3,
            self._elsewhere(self._changed * self._strange, at) / (others + 1) * 2,
            self._elsewhere(self._punctuated, at) > 0,
            self._elsewhere(words & (self._first == vague[1]), at) / (others + 1),
            self._elsewhere(self._apostrophes, at) > 0,
            self._elsewhere(words & (self._kinds != Kind.WORD) & (self._kinds != Kind.OTHER), at) > 0,
            self._kinds[at] == Kind.OPENING,
            self._kinds[at] == Kind.CAPITALS,
            *(values[at + step] for values in (self._doubt, self._changed) for step in (-1, 1)),
            *(side == word for side in (left, right) for word in vague),
        ]
        return np.column_stack(columns).astype(np.float32)

    def _topic(self, at: Ids, words: Ids) -> Floats:
        """How close in meaning each word is to the nearest of the rarer words around it."""
        meant = self._lexicon.meanings(words)
        around = self._lexicon.meanings(self._first) * (self._first > _FUNCTION_WORDS)[:, None]
        closest = np.zeros(len(at), np.float32)
        for step in (-3, -2, -1, 1, 2, 3):
            near = (at + step).clip(0, len(around) - 1)
            alike = np.einsum("ij,ij->i", meant, around[near]) * (self._lines[near] == self._lines[at])
            closest = np.maximum(closest, alike)
        return closest * 2

    def _elsewhere(self, values: Any, at: Ids) -> Any:
        """The sum over the rest of each row's line."""
        return np.bincount(self._lines, values)[self._lines[at]] - values[at]

    def decode(self, weights: Mapping[str, Any], lean: float) -> list[tuple[int, int, str]]:
        """The line, place and best reading of each unit. `lean` favours changing a word."""
        if not self.choices:
            return []
        at = self._places
        numbers = np.array([each.readings[0].isdigit() for *_, each in self.choices])
        misspelled = self._strange & ~self._rare
        quiet = self._elsewhere(self._changed * misspelled, at) < 0.5
        heavy = self._elsewhere(self._changed, at) > _HEAVY * (self._elsewhere(self._kinds != Kind.MARK, at) + 1)
        tidy = (self._elsewhere(self._kinds == Kind.OPENING, at) > 0) & (self._elsewhere(self._punctuated, at) > 0)
        meant = _WORD_CAUTION * (tidy & ~misspelled[at]) + _WORD_CAUTION * self._rare[at]
        caution = _NUMBER_CAUTION * numbers + meant * quiet - _HEAVY_LEAN * (heavy & misspelled[at]) - lean
        for _ in range(_PASSES):
            scores = self.prior + network.score(weights, self.features())
            scores[network.starts_of(self.sizes)] += caution
            best = self.guess(scores).tolist()
        return [(line, place, each.readings[row]) for (line, place, each), row in zip(self.choices, best, strict=True)]


def _chance(ngrams: Ngrams, first: Ids, second: Ids) -> Floats:
    """How often two words would meet by chance."""
    return ngrams.unigrams[first] * ngrams.unigrams[second] / ngrams.total


def _through(ngrams: Ngrams, before: Floats, middle: Ids, after: Floats) -> Floats:
    """How often a triple would be seen if its two pairs were all there was to it."""
    return before * after / (ngrams.unigrams[middle] + 1)


def _surprise(seen: Floats, expected: Floats) -> tuple[Floats, Floats]:
    return np.asarray(np.log((seen + 0.5) / (expected + 0.5)) / 2), np.asarray(np.log1p(seen) / 5)
