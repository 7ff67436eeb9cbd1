"""What taught pairs say about one speaker."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from rapidfuzz.distance import Indel

from alison.engines.piemanese import lists
from alison.engines.piemanese.edits import edits, unstretch
from alison.engines.piemanese.sounds import broad, letters, pronounce, squeeze
from alison.engines.piemanese.tokens import Kind, Pair, scan, words_of

_MOST_WORDS = 5
_DROPPED = 0.9
_EXTRA_WORD = 0.3
_HEAVY = 0.3


@lru_cache(maxsize=4096)
def align(source: str, english: str) -> list[Pair]:
    """Each word of the source with the English that it stands for, which may be several words or none."""
    sources = words_of(source)
    if len(sources) == 1 and len(source.split()) == 1 and source.lower() == sources[0]:
        return [(sources[0], " ".join(english.split()))]
    units = [unit for unit in scan(english) if unit.kind != Kind.MARK]
    targets = [english[unit.start : unit.end] if unit.kind == Kind.NAME else unit.key for unit in units]
    extra = len(targets) - len(sources)
    paths: dict[int, tuple[float, tuple[str, ...]]] = {0: (0.0, ())}
    for place, word in enumerate(sources, 1):
        following: dict[int, tuple[float, tuple[str, ...]]] = {}
        for done, (cost, path) in paths.items():
            ends = range(done, done + _MOST_WORDS + 1) if place < len(sources) else [len(targets)]
            for end in ends:
                if (end <= len(targets) and min(extra, 0) - 1 <= end - place <= max(extra, 0) + 1) or place == len(
                    sources
                ):
                    reading = " ".join(targets[done:end])
                    step = (cost + _cost(word, reading.lower()), (*path, reading))
                    following[end] = min(step, following.get(end, step))
        paths = dict(sorted(following.items(), key=lambda path: path[1][0])[:12])
    return list(zip(sources, paths[len(targets)][1], strict=True)) if sources else []


@lru_cache(maxsize=4096)
def _shapes(text: str) -> tuple[str, str]:
    return squeeze(letters(text)), broad(pronounce(letters(text)))


def _cost(word: str, reading: str) -> float:
    if word == reading or reading in lists.dictionary().get(word, ()):
        return 0.0
    if not reading:
        return _DROPPED
    parts = reading.split()
    if len(parts) > 1 and word == "".join(part[0] for part in parts):
        return 0.1
    distance = sum(map(Indel.normalized_distance, _shapes(word), _shapes(reading))) / 2
    return distance + _EXTRA_WORD * (len(parts) - 1)


class Dialect:
    """A speaker's words and habits, over those `shared` by everyone. Of two pairs with one source, the later counts."""

    def __init__(self, own: Iterable[Pair] = (), shared: Iterable[Pair] = (), lean: float = 0.0) -> None:
        self.lean = lean
        """Added to the score of every change."""
        mine = _phrases(own)
        self.phrases = _phrases(shared) | mine
        self.vocabulary = Counter(reading for readings in self.phrases.values() for reading in readings)
        self.readings: dict[str, Counter[str]] = {}
        for words, readings in self.phrases.items():
            for word, reading in _sure_links(words, readings):
                unchanged = reading.lower() == word and len(words) > 1
                self.readings.setdefault(word, Counter())[word if unchanged else reading] += 1
        self.respellings = [word for word, counts in self.readings.items() if counts.keys() != {word}]
        self.habits = Counter(
            edit
            for word in self.respellings
            for reading in self.readings[word]
            for edit in edits(reading.lower(), unstretch(word))
        )
        sentences = [zip(*phrase, strict=True) for phrase in mine.items() if len(phrase[0]) > 1]
        changed = [word != reading.lower() for links in sentences for word, reading in links]
        self.heavy = sum(changed) > _HEAVY * (len(changed) + 20)
        """Whether the speaker's sentences show heavy webspeak."""
        self._sizes = sorted({len(words) for words in self.phrases if len(words) > 1}, reverse=True)
        self._openings = {words[:2] for words in self.phrases}

    def certain(self, keys: Sequence[str]) -> dict[int, str]:
        """The readings that the speaker settled for these words, by place: as a phrase, or as a word on its own."""
        found: dict[int, str] = {}
        place = 0
        while self.phrases and place < len(keys):
            sizes = self._sizes if tuple(keys[place : place + 2]) in self._openings else ()
            phrases = (self.phrases.get(tuple(keys[place : place + size])) for size in sizes)
            readings = next(filter(None, phrases), None)
            # A word that was also taught otherwise in a sentence is left to its context.
            if not readings and (len(self.readings.get(keys[place], ())) <= 1 or len(keys) == 1):
                readings = self.phrases.get((keys[place],))
            found.update(enumerate(readings or (), place))
            place += len(readings or " ")
        return found


def _sure_links(words: Sequence[str], readings: Sequence[str]) -> Iterator[Pair]:
    """Next to a word without a reading, it is unclear which of the two the English belongs to."""
    for place, (word, reading) in enumerate(zip(words, readings, strict=True)):
        if reading and (all(readings[max(0, place - 1) : place + 2]) or _cost(word, reading.lower()) == 0):
            yield word, reading


def _phrases(pairs: Iterable[Pair]) -> dict[tuple[str, ...], tuple[str, ...]]:
    return {
        tuple(word for word, _ in links): tuple(
            english if lists.is_decent(word, english) else word for word, english in links
        )
        for links in itertools.starmap(align, pairs)
        if links
    }


UNTAUGHT = Dialect()
