"""Draws a random grammar in which every disjunct is usable by construction.

Each link type joins a head to a dependent on one fixed side, and has a disjunct that is that dependent and nothing
more. Every other disjunct hangs from a link that is already in use, so a sentence for it is always at hand.
"""

import random
from collections.abc import Iterator
from itertools import accumulate, count, pairwise, product
from typing import NamedTuple

from alison.engines.conlang.grammar import Disjunct
from alison.engines.conlang.settings import Settings

_LINK_LETTERS = "ABCDEFGHJKLMNOPQRSTUVYZ"  # W is for the wall, X for the ender, and ID is reserved
_TRIES = 50


class DeadEndError(Exception):
    """This draw cannot meet the settings, though another might."""


class Syntax(NamedTuple):
    """A grammar before it has words."""

    walls: list[str]
    parts: dict[str, list[Disjunct]]
    classes: list[list[str]]
    has_cycles: bool


class _Frame(NamedTuple):
    head: str
    dependents: list[str]
    words: int
    """The length of a sentence that uses it."""


def names(total: int, letters: str = "abcdefghijklmnopqrstuvwxyz") -> list[str]:
    """a, b, c, and after z, aa."""
    endless = ("".join(each) for size in count(1) for each in product(letters, repeat=size))
    return [next(endless) for _ in range(total)]


def zipf(rng: random.Random, most: int, exponent: float, draws: int, least: int = 1) -> list[int]:
    """Numbers from `least` to `most`, each weighted by its own power of -exponent."""
    numbers = range(least, most + 1)
    return rng.choices(numbers, cum_weights=list(accumulate(n**-exponent for n in numbers)), k=draws)


def fit_total(sizes: list[int], total: int, most: int, rng: random.Random) -> None:
    """Grow or shrink sizes from 1 to `most`, in proportion, until they add up to `total`."""
    while missing := total - sum(sizes):
        step = 1 if missing > 0 else -1
        free = [at for at, size in enumerate(sizes) if 1 <= size + step <= most]
        for at in rng.choices(free, [sizes[at] for at in free], k=abs(missing)):
            sizes[at] = min(max(sizes[at] + step, 1), most)


def draw_syntax(settings: Settings, rng: random.Random) -> Syntax:
    """Parts of speech, and classes made of them."""
    growth = _Growth(settings, rng)
    walls = [f"W{name}" for name in names(settings.wall_links, _LINK_LETTERS)]
    sizes = zipf(rng, settings.disjuncts, settings.disjunct_exponent, settings.parts_of_speech)
    fit_total(sizes, max(sum(sizes), settings.link_types), settings.disjuncts, rng)
    roots, disjuncts = growth.grow(walls, sum(sizes))
    rng.shuffle(disjuncts)
    spans = zip(names(len(sizes)), pairwise(accumulate(sizes, initial=0)), strict=True)
    parts = {f"<pos-{name}>": list(dict.fromkeys(disjuncts[start:end])) for name, (start, end) in spans}
    classes = _classes(parts, settings, rng)
    for wall, each in roots.items():
        name = f"<root-{wall[1:].lower()}>"
        parts[name] = list(dict.fromkeys(each))
        for members in rng.sample(classes, settings.root_classes):
            members.append(name)
    return Syntax(walls, parts, classes, growth.has_cycles)


def _classes(parts: dict[str, list[Disjunct]], settings: Settings, rng: random.Random) -> list[list[str]]:
    """Classes that use every part of speech between them, and that all link differently."""
    every, most = list(parts), min(settings.class_parts, len(parts))
    sizes = zipf(rng, most, settings.class_part_exponent, settings.classes)
    fit_total(sizes, max(sum(sizes), len(every)), most, rng)
    classes: list[list[str]] = [[] for _ in sizes]
    seats = [at for seat in range(most) for at, size in enumerate(sizes) if size > seat]
    for at, part in zip(seats, every, strict=False):
        classes[at].append(part)
    seen = set()
    for members, size in zip(classes, sizes, strict=True):
        others = [part for part in every if part not in members]
        for attempt in range(_TRIES):
            chosen = members + rng.sample(others, min(size + attempt // 10, most) - len(members))
            links = frozenset(disjunct for part in chosen for disjunct in parts[part])
            if links not in seen:
                break
        else:
            raise DeadEndError("the classes cannot all link differently; lower classes, or raise link_types")
        seen.add(links)
        members[:] = sorted(chosen, key=every.index)
    return classes


class _Growth:
    def __init__(self, settings: Settings, rng: random.Random) -> None:
        self.settings, self.rng = settings, rng
        self.types = names(settings.link_types, _LINK_LETTERS)
        self.weight = {name: rank**-settings.link_exponent for rank, name in enumerate(self.types, 1)}
        self.rightward = {name: rng.random() < 0.5 for name in self.types}
        self.around: dict[str, int] = {}
        """For each link in use, the words around its dependent in some sentence."""
        self.frames: list[_Frame] = []
        self.has_cycles = False

    def grow(self, walls: list[str], total: int) -> tuple[dict[str, list[Disjunct]], list[Disjunct]]:
        """The roots' disjuncts for each wall link, and `total` others."""
        s, rng = self.settings, self.rng
        most = min(s.arity, s.room)
        arities = zipf(rng, most, s.arity_exponent, total)
        leaves = max(arities.count(1), s.link_types)
        branches = rng.sample([arity for arity in arities if arity > 1], total - leaves)
        roots = []
        for wall, size in zip(walls, zipf(rng, s.disjuncts, s.disjunct_exponent, len(walls)), strict=True):
            self.rightward[wall] = True
            roots += [(wall, arity) for arity in zipf(rng, most, s.arity_exponent, size, 2)]
        fewest = max(s.shortest - bool(s.enders), 1)
        if all(arity > fewest for _, arity in roots):
            roots.insert(0, (walls[0], fewest))
        closing = min(max(round(total * s.cycles), s.cycles > 0), len(branches) // 2) if most > 2 else 0
        plan = [*roots, *(("", arity) for arity in branches[closing:])]
        # Spare leaves give way until every link type can have a head.
        plan += [("", 2)] * min(s.link_types - sum(arity - 1 for _, arity in plan), leaves - s.link_types)
        wanted = self.links(sum(arity - 1 for _, arity in plan))
        rooted: dict[str, list[Disjunct]] = {wall: [] for wall in walls}
        others: list[Disjunct] = []
        for wall, arity in plan:
            rooted.get(wall, others).append(self.branch(wall, [wanted.pop() for _ in range(arity - 1)]))
        if len(self.around) < s.link_types:
            raise DeadEndError("some link types stay unused; lower link_types, or raise disjuncts, arity or longest")
        closers = list(dict.fromkeys(self.closers()))
        self.has_cycles = bool(closers and closing)
        others += rng.choices(closers, k=closing) if closers else []
        return rooted, others + [self.disjunct(name, []) for name in self.links(total - len(others))]

    def links(self, total: int) -> list[str]:
        """Link types by their frequency, with each one at least once if there is room."""
        drawn = self.types + self.rng.choices(self.types, list(self.weight.values()), k=total)
        return self.rng.sample(drawn[:total], total)

    def branch(self, wall: str, dependents: list[str]) -> Disjunct:
        """A disjunct with these dependents, or as many as fit, under the wall or a link that is in use."""
        head, around = wall, 0
        if not wall:
            dependents = dependents[: self.settings.room - 1 - min(self.around.values())]
            heads = [name for name, words in self.around.items() if words + 1 + len(dependents) <= self.settings.room]
            (head,) = self.rng.choices(heads, [self.weight[name] for name in heads])
            around = self.around[head]
        words = around + 1 + len(dependents)
        for name in dependents:
            self.around[name] = min(self.around.get(name, words), words - 1)
        self.frames.append(_Frame(head, dependents, words))
        return self.disjunct(head, dependents)

    def disjunct(self, head: str, dependents: list[str]) -> Disjunct:
        left, right = self.side(dependents, False), self.side(dependents, True)
        return Disjunct((*left, head), right) if self.rightward[head] else Disjunct(left, (*right, head))

    def side(self, dependents: list[str], rightward: bool) -> tuple[str, ...]:
        return tuple(name for name in dependents if self.rightward[name] == rightward)

    def closers(self) -> Iterator[Disjunct]:
        """Disjuncts with two heads: a word, and the dependent next to them of that word. The three make a triangle."""
        under: dict[str, list[_Frame]] = {}
        for frame in self.frames:
            under.setdefault(frame.head, []).append(frame)
        for frame, rightward in product(self.frames, (False, True)):
            for near, far in pairwise(self.side(frame.dependents, rightward)):
                for sibling, outward in ((near, True), (far, False)):
                    for other in under.get(sibling, ())[:_TRIES]:
                        facing = self.side(other.dependents, rightward == outward)
                        if facing and frame.words + len(other.dependents) - 1 <= self.settings.room:
                            inner, outer = ((facing[-1], far), ()) if outward else ((near,), facing[-1:])
                            yield Disjunct(inner, outer) if rightward else Disjunct(outer, inner)
