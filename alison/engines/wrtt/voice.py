"""A voice: the messages of one speaker, held so that any context can be looked up, added to and forgotten."""

import sys
import time
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from alison.engines.wrtt.index import POSITION, UNKNOWN, Index, Span
from alison.engines.wrtt.words import EDGE, bare, fingerprint, spaced

_CHUNK = 256
_FEW = 8  # up to this many messages are cut out of the index at once; more are swept out a word at a time
_GONE = -1
_LARGE_VOCABULARY = 10_000


class _Numbers(dict[str, int]):
    """Gives each new word the next number."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.text_bytes = 0

    def __missing__(self, word: str) -> int:
        self[word] = number = len(self.words)
        self.words.append(word)
        self.text_bytes += word.__sizeof__()
        return number


class Voice:
    """Messages as one flat array of word numbers, with an edge (0) between them.

    The earliest live copy of each line is indexed in `originals` and later copies in `echoes`, so that a walk can count
    a spammer's line once, or every time. A removed message is overwritten with edges.
    """

    def __init__(self, messages: Iterable[tuple[int, str]] = ()) -> None:
        """Learn (id, text) pairs, in increasing order of id."""
        self.numbers = _Numbers()
        self.words = self.numbers.words
        self.tokens = array("i", [self.numbers[EDGE]])
        self._bare = array("q")
        # One slot a message: its id, the position of its opening edge, and its fingerprint.
        self._ids, self._starts, self._prints = array("q"), array("i"), array("q")
        self._append(messages)

        known, firsts = np.unique(np.frombuffer(self._prints, np.int64), return_index=True)
        self._known = array("q", known.tobytes())
        self._known_since: dict[int, bool] = {}
        echo = np.ones(len(self._ids), np.bool_)
        echo[firsts] = False
        self._echo_slots: dict[int, array[int]] = {}
        for slot in np.flatnonzero(echo).data:
            self._echo_slots.setdefault(self._prints[slot], array("i")).append(slot)
        echoed = echo.repeat(np.diff(np.append(self._starts, len(self.tokens) - 1)).astype(np.intp))
        self.originals = Index(self.tokens, ~echoed, len(self.words))
        self.echoes = Index(self.tokens, echoed, len(self.words))

        self.distinct = len(known)
        self._live = self._built = len(self._ids)
        self._changes = 0
        if len(self.words) > _LARGE_VOCABULARY:
            self._catch_up_bare()

    def __len__(self) -> int:
        return self._live

    @property
    def worn(self) -> bool:
        """Whether so much has changed that a fresh build would be markedly smaller."""
        return self._changes > 500 + self._built // 4

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held."""
        vocabulary = sys.getsizeof(self.numbers) + self.numbers.text_bytes + 52 * len(self.words)
        messages = 24 * len(self._ids) + 8 * len(self._known) + 170 * len(self._echo_slots)
        indexes = self.originals.nbytes + self.echoes.nbytes + 80 * len(self._known_since)
        return 2000 + 4 * len(self.tokens) + vocabulary + messages + indexes

    def add(self, messages: Iterable[tuple[int, str]]) -> None:
        """Learn more messages, whose ids are larger than all before."""
        before = len(self._ids)
        self._append(messages)
        for slot in range(before, len(self._ids)):
            mark, start = self._prints[slot], self._starts[slot]
            if self.wrote(mark):
                self._echo_slots.setdefault(mark, array("i")).append(slot)
                index = self.echoes
            else:
                self._known_since[mark] = True
                self.distinct += 1
                index = self.originals
            index.add(start, self.tokens.index(0, start + 1))
        self._live += len(self._ids) - before
        self._changes += len(self._ids) - before

    def remove(self, ids: Iterable[int]) -> None:
        """Forget messages, as if they had never been learned. Unknown ids are ignored."""
        # Newest first, so that no echo is promoted only to be removed.
        newest_first = sorted(ids, reverse=True)
        bulk = len(newest_first) > _FEW
        for message_id in newest_first:
            slot = bisect_left(self._ids, message_id)
            if slot == len(self._ids) or self._ids[slot] != message_id or self._starts[slot] == _GONE:
                continue
            mark = self._prints[slot]
            echoes = self._echo_slots.get(mark)
            if echoes is None:
                self._blank(slot, self.originals, bulk)
                self._known_since[mark] = False
                self.distinct -= 1
            else:
                if slot < echoes[0]:
                    self._blank(slot, self.originals, bulk)
                    self._promote(echoes.pop(0), bulk)
                else:
                    self._blank(slot, self.echoes, bulk)
                    del echoes[bisect_left(echoes, slot)]
                if not echoes:
                    del self._echo_slots[mark]
            self._live -= 1
            self._changes += 1

    def wrote(self, mark: int) -> bool:
        """Whether a live message has this fingerprint."""
        if mark in self._known_since:
            return self._known_since[mark]
        at = bisect_left(self._known, mark)
        return at < len(self._known) and self._known[at] == mark

    def find(self, context: Sequence[str], index: Index) -> Span:
        """The entries for every place where these words begin."""
        number = self.numbers.get
        span = index.find(number(context[0], UNKNOWN), number(context[1], UNKNOWN) if len(context) > 1 else -1)
        if len(context) <= 2:
            return span
        entries, low, high = span
        wanted = array("i", [number(word, UNKNOWN) for word in context])
        places = (entry & POSITION for entry in entries[low:high])
        matches = [place for place in places if self.tokens[place : place + len(wanted)] == wanted]
        return matches, 0, len(matches)

    def mentions(self, phrase: Sequence[str], index: Index) -> NDArray[np.int64]:
        """Every position where these words begin, whatever their case and attached punctuation."""
        self._catch_up_bare()
        marks = np.frombuffer(self._bare, np.int64)
        wanted = [hash(bare(word)) for word in phrase]
        spans = map(index.find, np.flatnonzero(marks == wanted[0]).tolist())
        found = [np.asarray(entries[low:high], np.int64) for entries, low, high in spans]
        positions: NDArray[np.int64] = np.concatenate([np.empty(0, np.int64), *found]) & POSITION
        for offset, mark in enumerate(wanted[1:], 1):
            positions = positions[marks[np.frombuffer(self.tokens, np.intc)[positions + offset]] == mark]
        return positions

    def read(self, start: int, end: int) -> list[str]:
        """The words in a range of positions."""
        if end - start > 1:
            return [*itemgetter(*self.tokens[start:end])(self.words)]
        return [self.words[number] for number in self.tokens[start:end]]

    def opening(self, position: int, reach: int) -> int:
        """Where the message around a position begins, looking back `reach` words at most."""
        before = self.tokens[max(position - reach, 0) : position][::-1]
        return position - (before.index(0) if 0 in before else len(before))

    def _append(self, messages: Iterable[tuple[int, str]]) -> None:
        # Small chunks let other threads run between the calls that hold the interpreter's lock.
        remaining = iter(messages)
        while chunk := list(islice(remaining, _CHUNK)):
            kept = {message_id: line for message_id, text in chunk if (line := spaced(text).strip())}
            if not kept:
                continue
            words = f" {EDGE} ".join([*kept.values(), ""]).split()
            numbers = np.fromiter(map(self.numbers.__getitem__, words), np.intc, len(words))
            edges = np.flatnonzero(numbers == 0) + len(self.tokens)
            self._starts.extend([len(self.tokens) - 1, *edges[:-1].tolist()])
            self.tokens.frombytes(numbers.tobytes())
            self._ids.extend(kept)
            self._prints.extend(map(fingerprint, kept.values()))
            if len(chunk) == _CHUNK:
                # NumPy lets go of the lock too briefly for a waiting thread to take it, yet restarts its wait.
                time.sleep(0)

    def _catch_up_bare(self) -> None:
        self._bare.extend(map(hash, map(bare, self.words[len(self._bare) :])))

    def _blank(self, slot: int, index: Index, bulk: bool) -> "array[int]":
        """Overwrite a message, and return what it was with its closing edge."""
        start = self._starts[slot] + 1
        end = self.tokens.index(0, start) + 1
        numbers = self.tokens[start:end]
        if bulk:
            index.expire(numbers)
        else:
            index.discard(start - 1, end - 1)
        self.tokens[start:end] = array("i", [0]) * len(numbers)
        self._starts[slot] = _GONE
        return numbers

    def _promote(self, slot: int, bulk: bool) -> None:
        numbers = self._blank(slot, self.echoes, bulk)
        self._starts[slot] = len(self.tokens) - 1
        self.tokens.extend(numbers)
        self.originals.add(self._starts[slot], len(self.tokens) - 1)
