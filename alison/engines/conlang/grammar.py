"""A link grammar: words, their classes, and the ways in which each class can link."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import NamedTuple

Side = tuple[str, ...]
"""The connectors on one side of a word, nearest first, without their + or -."""

CONNECTOR = re.compile(r"@?([hd]?)([A-Z]+)([a-z0-9*]*)")
"""An @ for several links, a head or dependent mark, the capitals, and the subscript."""


class Disjunct(NamedTuple):
    """One way to link a word. All of its connectors must be used."""

    left: Side = ()
    right: Side = ()


class Link(NamedTuple):
    """A link between two places in a sentence. The wall is place 0, and the words follow from 1."""

    left: int
    right: int
    label: str


@dataclass(frozen=True)
class Grammar:
    """All that a dictionary says."""

    wall: tuple[Side, ...]
    classes: dict[str, tuple[Disjunct, ...]]
    words: dict[str, tuple[str, ...]]
    """Each word's senses, which are classes."""
    unknown: tuple[Disjunct, ...] = ()
    """How a word that is not in the dictionary links."""

    @cached_property
    def members(self) -> dict[str, list[str]]:
        """The words of each class."""
        members: dict[str, list[str]] = {name: [] for name in self.classes}
        for word, senses in self.words.items():
            for sense in senses:
                members[sense].append(word)
        return members

    @cached_property
    def synonyms(self) -> dict[tuple[str, ...], list[str]]:
        """The words that have exactly the same senses, and so can always stand for one another."""
        groups: dict[tuple[str, ...], list[str]] = {}
        for word, senses in self.words.items():
            groups.setdefault(tuple(sorted(senses)), []).append(word)
        return groups

    @cached_property
    def enders(self) -> list[str]:
        """The punctuation marks."""
        return [word for word in self.words if not any(map(str.isalnum, word))]

    def disjuncts(self, senses: tuple[str, ...]) -> list[Disjunct]:
        """Every way to link a word that has these senses."""
        return list(dict.fromkeys(disjunct for sense in senses for disjunct in self.classes[sense]))


@lru_cache(maxsize=1 << 16)
def label(first: str, second: str) -> str:
    """The name of the link that two facing connectors make, or "" if they do not match."""
    (mark, name, subscript), (other_mark, other_name, other_subscript) = (
        CONNECTOR.findall(connector)[0] for connector in (first, second)
    )
    pairs = list(zip_longest(subscript, other_subscript, fillvalue="*"))
    if name != other_name or (mark and mark == other_mark) or any(a != b and "*" not in (a, b) for a, b in pairs):
        return ""
    return str(name + "".join(b if a == "*" else a for a, b in pairs))


def capitals(connector: str) -> str:
    """The part of a connector that its partner must share."""
    return "".join(filter(str.isupper, connector))


def repeats(connector: str) -> bool:
    """Whether a connector can take more than one link."""
    return connector[0] == "@"
