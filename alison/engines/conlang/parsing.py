"""Says whether a sentence is grammatical, by Sleator and Temperley's recursion over the gap between two words."""

from collections.abc import Sequence

from alison.engines.conlang.grammar import Disjunct, Grammar
from alison.engines.conlang.sides import EMPTY, Facing
from alison.errors import AlisonError

LONGEST = 250

# For a word: its right sides, under each left side that they go with.
Ways = dict[int, list[int]]


class Parser:
    """Checks sentences against one grammar."""

    def __init__(self, grammar: Grammar) -> None:
        self._facing = Facing(grammar)
        self._wall = [self._facing.rights.number[side] for side in grammar.wall]
        self._unknown = self._ways(grammar.unknown)
        self._words: dict[str, Ways] = {}
        for senses, words in grammar.synonyms.items():
            self._words |= dict.fromkeys(words, self._ways(grammar.disjuncts(senses)))

    def accepts(self, words: Sequence[str]) -> bool:
        """Whether the words have a linkage."""
        sentence = [{EMPTY: self._wall}, *(self._words.get(word, self._unknown) for word in words)]
        if len(words) > LONGEST:
            if not all(word in self._words for word in words):
                return False
            raise AlisonError(f"A sentence has over {LONGEST} words; give one sentence a line.")
        if not words:
            return False
        if words[0][0].isupper() and (lowered := self._words.get(words[0][0].lower() + words[0][1:])):
            # As in link-parser, the first word may take a capital.
            own = self._words.get(words[0], {})
            sentence[1] = {left: lowered.get(left, []) + own.get(left, []) for left in lowered | own}
        search = _Search(self._facing, sentence)
        return any(search.fills(0, len(sentence), side, EMPTY) for side in self._wall)

    def _ways(self, disjuncts: Sequence[Disjunct]) -> Ways:
        ways: Ways = {}
        for left, right in disjuncts:
            ways.setdefault(self._facing.lefts.number[left], []).append(self._facing.rights.number[right])
        return ways


class _Search:
    def __init__(self, facing: Facing, sentence: list[Ways]) -> None:
        self.sentence = sentence
        self.partners, self.after_right, self.after_left = facing.partners, facing.rights.after, facing.lefts.after
        self.known: dict[tuple[int, int, int, int], bool] = {}
        self.reached: dict[tuple[int, int], tuple[int, list[tuple[int, int]]]] = {}

    def fills(self, start: int, end: int, right: int, left: int) -> bool:
        """Whether the words between two others can use up the first one's right side and the second one's left."""
        if end == start + 1 or not (right or left):
            return end == start + 1 and not (right or left)
        key = start, end, right, left
        found = self.known.get(key)
        if found is None:
            found = False
            for middle, onward in self.steps(start, end, right):
                if middle >= end:
                    break
                found = (left in self.partners[onward] and self.links(middle, end, onward, left)) or (
                    right != EMPTY and self.fills(middle, end, onward, left)
                )
                if found:
                    break
            self.known[key] = found
        return found

    def links(self, start: int, end: int, right: int, left: int) -> bool:
        """The same, once the two have been linked to each other."""
        for rest in self.after_right[right]:
            for other in self.after_left[left]:
                if self.fills(start, end, rest, other):
                    return True
        return False

    def steps(self, start: int, end: int, right: int) -> list[tuple[int, int]]:
        """The words, up to `end` at least, that can take this side's farthest link, each with its own right side.

        For an empty side, they are the words that take in everything back to `start`.
        """
        done, steps = self.reached.get((start, right)) or (start + 1, [])
        partners = self.partners[right]
        for middle in range(done, end):
            onward: set[int] = set()
            for left, rights in self.sentence[middle].items():
                if right:
                    if left in partners and self.links(start, middle, right, left):
                        onward.update(rights)
                elif self.fills(start, middle, EMPTY, left):
                    onward.update(rights)
            steps += [(middle, side) for side in onward]
            self.reached[start, right] = middle + 1, steps
        return steps
