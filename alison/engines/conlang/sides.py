"""Numbers what is left of a word's side as its links are made, from the farthest to the nearest."""

from collections.abc import Iterable

from alison.engines.conlang.grammar import Grammar, Side, capitals, label, repeats

EMPTY = 0


class Sides:
    """The sides that face one way, with all that can remain of them."""

    def __init__(self, sides: Iterable[Side]) -> None:
        self.sides = list(dict.fromkeys([(), *(side[:end] for side in sides for end in range(1, len(side) + 1))]))
        self.number = {side: number for number, side in enumerate(self.sides)}
        self.after: list[tuple[int, ...]] = [()]
        """What can remain once the farthest connector has taken a link."""
        self.by_farthest: dict[str, list[int]] = {}
        for number, side in enumerate(self.sides[1:], 1):
            rest = self.number[side[:-1]]
            self.after.append((rest, number) if repeats(side[-1]) else (rest,))
            self.by_farthest.setdefault(side[-1], []).append(number)


class Facing:
    """A grammar's right sides and left sides, and which of them can link."""

    def __init__(self, grammar: Grammar) -> None:
        disjuncts = [disjunct for each in (*grammar.classes.values(), grammar.unknown) for disjunct in each]
        self.rights = Sides([*grammar.wall, *(disjunct.right for disjunct in disjuncts)])
        self.lefts = Sides(disjunct.left for disjunct in disjuncts)
        self.partners: list[frozenset[int]] = [frozenset()] * len(self.rights.sides)
        """For each right side, the left sides whose farthest connector matches its own."""
        alike: dict[str, list[str]] = {}
        for other in self.lefts.by_farthest:
            alike.setdefault(capitals(other), []).append(other)
        for connector, numbers in self.rights.by_farthest.items():
            matching = (other for other in alike.get(capitals(connector), ()) if label(connector, other))
            partners = frozenset(left for other in matching for left in self.lefts.by_farthest[other])
            for number in numbers:
                self.partners[number] = partners
