"""Draws a whole batch of class sentences at once, filling every gap of one size together, the largest first."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from alison.engines.conlang.chart import Chart, Numbers, Reals
from alison.engines.conlang.grammar import Grammar
from alison.engines.conlang.sides import EMPTY

_GUIDES = 8  # cells of the guide table an option
_PREPARED = 2_000_000  # gaps times entries, up to which a size is worked out before the first draw
_MOST_OPTIONS = 4_000_000
_AT_ONCE = 4_000_000


class Urns:
    """Many weighted choices, drawn from together. A guide table finds most options without a search."""

    def __init__(self) -> None:
        self._starts, self._widths, self._ends = np.zeros(0), np.zeros(0), np.zeros(0)
        self._guide = np.zeros(0, np.int32)

    def __len__(self) -> int:
        return len(self._starts)

    def add(self, urns: Numbers, weights: Reals) -> None:
        """Append options, sorted by their new urn, which counts from 0. No urn may be empty."""
        sizes, first = np.bincount(urns), len(self._guide)
        widths = sizes * float(_GUIDES)
        edges = first + widths.cumsum()
        ends = first + (weights / np.bincount(urns, weights)[urns] * widths[urns]).cumsum()
        # Rounding must not let a draw stray into the next urn.
        ends = np.clip(ends, (edges - widths)[urns], edges[urns])
        ends[sizes.cumsum() - 1] = edges
        cells = np.diff(np.ceil(ends), prepend=first).astype(np.intp)
        guide = np.arange(len(self._ends), len(self._ends) + len(ends), dtype=np.int32).repeat(cells)
        self._guide, self._ends = np.append(self._guide, guide), np.append(self._ends, ends)
        self._starts, self._widths = np.append(self._starts, edges - widths), np.append(self._widths, widths - 1e-6)

    def draw(self, urns: Numbers, rng: np.random.Generator) -> Numbers:
        """An option from each of these urns, by its number among all the options."""
        points = rng.random(len(urns))
        points *= self._widths.take(urns)
        points += self._starts.take(urns)
        options = self._guide.take(points.astype(np.intp)).astype(np.intp)
        unsure = np.flatnonzero(self._ends.take(options) <= points)
        options[unsure] = self._ends.searchsorted(points[unsure], "right")
        return options


class Batch(NamedTuple):
    """Sentences end to end, each after a place for its wall."""

    walls: Numbers
    classes: Numbers
    """The class at each place; the wall's is one past the grammar's."""
    links: list[Numbers]
    """Blocks of four rows: the left place, the right place, the left word's side and the right word's."""


class _Fillings:
    """The ways to put one word into gaps of one size. A gap is a number made of the two sides that face it."""

    def __init__(self, chart: Chart, size: int) -> None:
        self.chart, self.size = chart, size
        self.clear()

    def clear(self) -> None:
        self.urns = Urns()
        self.urn_of = np.full(self.chart.match.size, -1, np.int32)
        # Words before it, the gap before it, the gap after it, its entry, whether it links to the gap's far end.
        self.options = np.zeros((5, 0), np.int32)

    def draw(self, gaps: Numbers, rng: np.random.Generator) -> Numbers:
        urns = self.urn_of.take(gaps)
        if urns.min() < 0:
            if self.options.shape[1] * len(self.chart.counts) > _MOST_OPTIONS:
                self.clear()
            new = _distinct(gaps[self.urn_of.take(gaps) < 0])
            step = max(_AT_ONCE // (len(self.chart.classes) * self.size), 1)
            for start in range(0, len(new), step):
                self.learn(new[start : start + step])
            urns = self.urn_of.take(gaps)
        return self.options.take(self.urns.draw(urns.astype(np.intp), rng), axis=1).astype(np.intp)

    def learn(self, gaps: Numbers) -> None:
        chart, width = self.chart, self.chart.match.shape[1]
        rights, lefts = np.divmod(gaps, width)
        # The word takes the right side's farthest link or, if that side is empty, the left side's.
        fits = chart.match[rights].take(chart.lefts, axis=1)
        fits[rights == EMPTY] = chart.match[:, lefts[rights == EMPTY]][chart.rights].T
        urns, entries = np.nonzero(fits)
        right, left, own_left, own_right = rights[urns], lefts[urns], chart.lefts[entries], chart.rights[entries]
        dead, loose = chart.match.size - 1, right == EMPTY
        befores = [np.where(loose, dead, a[right] * width + b[own_left]) for a, b in chart.after]
        befores[0][loose] = own_left[loose]
        afters = [np.where(loose, dead, own_right * width + left)]
        afters += [np.where(chart.match[own_right, left], a[own_right] * width + b[left], dead) for a, b in chart.after]
        counts = chart.counts[: self.size].reshape(self.size, -1)
        found, weights = [], []
        for before in befores:
            ahead = counts.take(before, axis=1) * chart.weights[entries]
            for way, after in enumerate(afters):
                weight = ahead * counts.take(after, axis=1)[::-1]
                skipped, at = np.nonzero(weight)
                found.append([urns[at], skipped, before[at], after[at], entries[at], np.full(len(at), way > 0)])
                weights.append(weight[skipped, at])
        options = np.concatenate(found, axis=1)
        order = options[0].argsort(kind="stable")
        self.urn_of[gaps] = len(self.urns) + np.arange(len(gaps))
        self.urns.add(options[0, order], np.concatenate(weights)[order])
        self.options = np.append(self.options, options[1:].take(order, axis=1).astype(np.int32), axis=1)


class Sampler:
    """Draws linkages exactly in proportion to the product of their classes' weights, cycles included."""

    def __init__(self, grammar: Grammar, weights: Mapping[str, float], lengths: range) -> None:
        self.chart = chart = Chart(grammar, weights, lengths[-1])
        self.lengths = np.array([length for length in lengths if chart.total(length)], np.intp)
        """Those of the lengths that have sentences."""
        self._wall_class = len(grammar.classes)
        self._fillings = {size: _Fillings(chart, size) for size in range(lengths[-1], 0, -1)}
        openings = chart.counts[self.lengths[:, None], chart.wall, EMPTY]
        urns, sides = np.nonzero(openings)
        self._openings, self._first_gaps = Urns(), chart.wall[sides] * chart.match.shape[1]
        if len(urns):
            self._openings.add(urns, openings[urns, sides])
            self._prepare(self.lengths[urns], self._first_gaps)

    def draw(self, count: int, rng: np.random.Generator, *, links: bool = False) -> Batch:
        """Sentences of each length in equal numbers, shuffled."""
        chart = self.chart
        kinds = rng.permutation(np.resize(rng.permutation(len(self.lengths)), count))
        lengths = self.lengths[kinds]
        walls = (lengths + 1).cumsum() - lengths - 1
        classes = np.full(walls[-1] + lengths[-1] + 1, self._wall_class)
        # Each gap is kept at the place of the word before it.
        sizes, gaps = np.zeros(len(classes), np.uint8), np.zeros(len(classes), np.intp)
        sizes[walls], gaps[walls] = lengths, self._first_gaps[self._openings.draw(kinds, rng)]
        made = []
        for size, fillings in self._fillings.items():
            starts = np.flatnonzero(sizes == size)
            if not len(starts):
                continue
            filled = gaps.take(starts)
            skipped, before, after, entries, linked = fillings.draw(filled, rng)
            places = starts + skipped + 1
            classes[places] = chart.classes.take(entries)
            if size > 1:
                sizes[starts], gaps[starts] = skipped.astype(np.uint8), before
                sizes[places], gaps[places] = (size - 1 - skipped).astype(np.uint8), after
            if links:
                right, left = np.divmod(filled, chart.match.shape[1])
                made.append(np.stack([starts, places, right, chart.lefts[entries]])[:, right != EMPTY])
                made.append(np.stack([places, starts + size + 1, chart.rights[entries], left])[:, linked > 0])
        return Batch(walls, classes, made)

    def _prepare(self, sizes: Numbers, gaps: Numbers) -> None:
        """Work out every gap that can arise, while that is cheaper than meeting them a few at a time."""
        wanted = np.zeros((len(self.chart.counts), self.chart.match.size), bool)
        wanted[sizes, gaps] = True
        for size, fillings in self._fillings.items():
            new = np.flatnonzero(wanted[size])
            if len(new) * len(self.chart.classes) * size > _PREPARED:
                return
            if len(new):
                fillings.learn(new)
                skipped, before, after = fillings.options[:3]
                wanted[skipped, before] = wanted[size - 1 - skipped, after] = True


def _distinct(numbers: Numbers) -> Numbers:
    return np.flatnonzero(np.bincount(numbers))
