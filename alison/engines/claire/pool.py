"""The pairs of prompt and reply that answers are made from."""

import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alison.engines.claire.index import Index
from alison.engines.wrtt.words import fingerprint

ANYONE = 0
"""The author of a seeded reply, who is nobody's share."""

_BATCH = 20_000
_SAMPLE = 50_000
_MOST_TRIMMED = 4
# Whoever was answered then is not who asks now.
_ADDRESSEE = re.compile(r"^(?:@\S+|[^\s:]{2,32}:) +(?=\S)")
_NONE = 0  # in place of a `seq`


class Heard(NamedTuple):
    """A message, and the one that it replies to. A plain tuple in this order serves as well."""

    seq: int
    id: int
    author: int
    text: str
    reply_to: int | None = None
    prompt_seq: int | None = None
    """None while the prompt is missing or has the same author."""
    prompt: str | None = None
    seeded: bool = False


class Hits(NamedTuple):
    """Replies whose prompts were found, closest first."""

    texts: list[str]
    ids: NDArray[np.int64]
    authors: NDArray[np.int64]
    closeness: NDArray[np.float32]


def _view(column: "array[int]") -> NDArray[np.int64]:
    return np.frombuffer(column, np.int64)


class Pool:
    """Every reply has a slot, which is indexed by its prompt's words while both messages exist.

    Calls on one pool must not overlap.
    """

    def __init__(self, rows: Iterable[Any] = ()) -> None:
        self.index = Index()
        self._texts: list[str] = []
        self._columns = [array("q") for _ in range(7)]
        self._seqs, self._ids, self._writers, self._prompt_ids, self._prompt_seqs = self._columns[:5]
        self._authors, self._marks = self._columns[5:]
        self._characters = self._unused = 0
        self._append(row for row in rows if row[4] is not None)

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "Pool":
        """A pool seeded with pairs of prompt and reply."""
        return cls((at, at, ANYONE, reply, -at, -at, prompt, True) for at, (prompt, reply) in enumerate(pairs, 1))

    def __len__(self) -> int:
        return int(np.count_nonzero(_view(self._prompt_seqs)))

    @property
    def nbytes(self) -> int:
        """The memory held."""
        return self.index.nbytes + self._characters + 120 * len(self._texts)

    @property
    def worn(self) -> bool:
        """Whether so much was removed that a fresh build would serve better."""
        return self._unused > 100 + len(self._texts) // 4

    def add(self, rows: Iterable[Any]) -> None:
        """Take in newer messages: replies, and prompts that arrived late or were edited."""
        heard = {row[1]: Heard(*row) for row in rows}
        wanted = _view(self._prompt_ids)
        near = np.flatnonzero((wanted >= min(heard, default=1)) & (wanted <= max(heard, default=0)))
        slots = near[np.isin(wanted[near], list(heard))]
        del wanted  # An array cannot grow while it is viewed.
        renewed = {}
        for slot in slots.tolist():
            prompt, seq, writer = heard[self._prompt_ids[slot]], self._seqs[slot], self._writers[slot]
            if seq and prompt.author != writer and prompt.seq > self._prompt_seqs[slot]:
                reply = seq, self._ids[slot], writer, self._texts[slot]
                renewed[slot] = Heard(*reply, prompt.id, prompt.seq, prompt.text, self._authors[slot] == ANYONE)
        self._empty(np.array(list(renewed), np.intp))
        self._append([*renewed.values(), *(each for each in heard.values() if each.reply_to is not None)])

    def remove(self, seqs: Iterable[int]) -> None:
        """Drop the pairs that these messages are either side of. A reply waits for its prompt to come back."""
        gone = np.fromiter(seqs, np.int64)
        self._unpair(np.flatnonzero(np.isin(_view(self._prompt_seqs), gone)))
        self._empty(np.flatnonzero(np.isin(_view(self._seqs), gone)))

    def holds(self, text: str) -> bool:
        """Whether this is one of the replies, whatever the case and punctuation."""
        return bool((_view(self._marks) == fingerprint(text)).any())

    def replies(self, query: Iterable[str], most: int) -> list[str]:
        """The latest replies to prompts that hold any of these stems."""
        return [self._texts[slot] for slot in self.index.holding(query)[-most:].tolist()]

    def search(self, weights: Mapping[str, float], most: int) -> Hits:
        """The different replies to the closest prompts. An author fills a third of the places at most."""
        scores, authors = self.index.scores(weights), _view(self._authors)
        slots = _best(scores, most)
        for _ in range(_MOST_TRIMMED):
            members, shares = np.unique(authors[slots], return_counts=True)
            shares[members == ANYONE] = 0
            if shares.max(initial=0) <= most // 3:
                break
            theirs = authors == members[shares.argmax()]
            theirs[slots[theirs[slots]][: most // 3]] = False
            scores[theirs] = 0
            slots = _best(scores, most)
        slots = slots[np.sort(np.unique(_view(self._marks)[slots], return_index=True)[1])]
        texts = list(map(self._texts.__getitem__, slots.tolist()))
        return Hits(texts, _view(self._ids)[slots], authors[slots], scores[slots])

    def _append(self, replies: Iterable[Any]) -> None:
        def prompts(rows: Iterator[Any]) -> Iterator[Sequence[str]]:
            while batch := list(islice(rows, _BATCH)):
                seqs, ids, writers, texts, prompt_ids, prompt_seqs, asked, seeded = zip(*batch, strict=True)
                authors = [ANYONE if anyone else writer for writer, anyone in zip(writers, seeded, strict=True)]
                paired = [seq or _NONE for seq in prompt_seqs]
                texts = tuple(_ADDRESSEE.sub("", text) if ":" in text or "@" in text else text for text in texts)
                values = seqs, ids, writers, prompt_ids, paired, authors, map(fingerprint, texts)
                for column, each in zip(self._columns, values, strict=True):
                    column.extend(each)
                self._texts += texts
                self._characters += sum(map(len, texts))
                yield [text or "" for text in asked]

        self.index.add(prompts(iter(replies)))

    def _unpair(self, slots: NDArray[np.intp]) -> None:
        _view(self._prompt_seqs)[slots] = _NONE
        self.index.discard(slots)
        self._unused += len(slots)

    def _empty(self, slots: NDArray[np.intp]) -> None:
        self._unpair(slots)
        _view(self._seqs)[slots] = _view(self._marks)[slots] = _NONE
        for slot in slots.tolist():
            self._characters -= len(self._texts[slot])
            self._texts[slot] = ""


def _best(scores: NDArray[np.float32], most: int) -> NDArray[np.intp]:
    """Where the highest scores above 0 are, in order. Of equals, the latest comes first."""
    # The best of a sample are a floor for the best of all. np.partition would crawl over so many zeros.
    sample = np.sort(scores[:: 1 + len(scores) // _SAMPLE])
    floor = sample[-most] if len(sample) > most else 0
    slots = np.flatnonzero(scores >= floor if floor else scores)[::-1]
    return slots[np.argsort(-scores[slots], kind="stable")[:most]]
