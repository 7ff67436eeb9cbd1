"""Makes new sentences by walking the tree of what follows what in some old ones."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import chain, pairwise, permutations
from typing import NamedTuple

from alison.engines.wrtt.words import EDGE, bare, join, split

_MOST_WORDS = 30
_QUOTE_WORDS = 8
_QUOTE_SHARE = 0.8
_MOST_CROSSINGS = 40
_QUOTE_CHARACTERS = 60  # for scripts in which a space ends a sentence, and not a word
_WORD = re.compile(r"[\w'’]+")
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[DdJjMmSs]r)(?<!\b[Mm]rs)(?<!\b[Ss]t)(?<!\bvs)(?<!\.\w)[.!?…。！？؟।]+$")
_AFTERTHOUGHTS = frozenset(["but", "because", "although", "especially", "which"])
_DEPENDENT = frozenset(["if", "when", "just", "only", "not", "its", "it's", "is", "was", "that's", "thats"])


class Way(Enum):
    """How a walk went."""

    WHOLE = auto()
    OPENING = auto()
    """It stopped where a sentence or a main clause ended."""
    ENDING = auto()
    """It started at a later sentence."""
    CROSSING = auto()
    CLIPPED = auto()
    """It broke off, as a last resort."""


class Draft(NamedTuple):
    """A walk, and which sentences it went through."""

    text: str
    way: Way
    sources: tuple[int, ...]


def is_long(text: str) -> bool:
    """Whether a message is too much its author's own to be said whole."""
    return len(text) > _QUOTE_CHARACTERS or max(len(split(text)), len(_WORD.findall(text))) >= _QUOTE_WORDS


class Tree:
    """The sentences as paths, which meet wherever they share two words in a row."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._paths = [split(sentence) for sentence in sentences]
        self._bare = [list(map(bare, path[:_MOST_WORDS])) for path in self._paths]
        self._room = [
            min(int(_QUOTE_SHARE * len(path)), _MOST_WORDS) if is_long(sentence) else len(path)
            for sentence, path in zip(sentences, self._paths, strict=True)
        ]
        """How many words a walk may take from each."""

    def pieces(self) -> Iterator[Draft]:
        """The walks that stay within one sentence."""
        for source, (path, room) in enumerate(zip(self._paths, self._room, strict=True)):
            if room == len(path) > 0:
                yield Draft(join(path), Way.WHOLE, (source,))
                continue
            words = self._bare[source]
            for cut in range(1, len(words)):
                if _ends_sentence(path[cut - 1]) or path[cut] != path[cut].lstrip("\2"):
                    if cut <= room:
                        yield Draft(join(path[:cut]), Way.OPENING, (source,))
                    if len(path) - cut <= room:
                        yield Draft(join(path[cut:]), Way.ENDING, (source,))
                elif 2 < cut <= room and words[cut] in _AFTERTHOUGHTS and _stands_alone(words[:cut], path[cut - 1]):
                    yield Draft(join(path[:cut]).rstrip(",;"), Way.OPENING, (source,))
            if room:
                yield Draft(join(path[:room]).rstrip(",;:.") + "…", Way.CLIPPED, (source,))

    def crossings(self, rng: random.Random) -> list[Draft]:
        """Some of the walks that start in one sentence and end in another."""
        forks = defaultdict(list)
        for source, words in enumerate(self._bare):
            for cut, context in enumerate(pairwise(words[:-1]), 2):
                if not _ends_sentence(self._paths[source][cut - 1]):
                    forks[context].append((source, cut))
        ways = [way for branches in forks.values() if branches[1:] for way in permutations(branches[:8], 2)]
        rng.shuffle(ways)
        drafts: dict[str, Draft] = {}
        for (first, cut), (second, resume) in ways:
            head, tail = self._paths[first][: cut - 2], self._paths[second][resume - 2 :]
            if first == second or cut > self._room[first] or len(tail) > self._room[second]:
                continue
            words = self._bare[first][:cut] + self._bare[second][resume:]
            steps = list(pairwise(words))
            if len(head) + len(tail) <= _MOST_WORDS and words not in self._bare and len(set(steps)) == len(steps):
                text = join([*head, self._paths[first][cut - 2], *tail[1:]])
                drafts[text] = Draft(text, Way.CROSSING, (first, second))
                if len(drafts) == _MOST_CROSSINGS:
                    break
        return list(drafts.values())


def _ends_sentence(word: str) -> bool:
    return not word[-1].isalnum() and _SENTENCE_END.search(word) is not None


def _stands_alone(clause: Sequence[str], last: str) -> bool:
    if clause[-1] in _DEPENDENT or not {"if", "when"}.isdisjoint(clause):
        return False
    return last.endswith(",") or len(clause) > 3


def blend(sentences: Sequence[str], rng: random.Random) -> list[str]:
    """The default's blending step: up to 40 new sentences, each of which crosses from one of these into another."""
    return [draft.text for draft in Tree(sentences).crossings(rng)]


def wptt(sentences: Sequence[str]) -> str:
    """Weighted Predictable Tree Traversal: always the most frequent next word, until the end or the start of a loop."""
    steps = Counter(pairwise(chain([EDGE], *([*split(sentence), EDGE] for sentence in sentences if sentence))))
    following: dict[str, str] = {}
    for (word, after), _ in steps.most_common():
        following.setdefault(word, after)
    walk = {EDGE: None}
    word = EDGE
    while (word := following.get(word, EDGE)) not in walk:
        walk[word] = None
    return join(list(walk)[1:])
