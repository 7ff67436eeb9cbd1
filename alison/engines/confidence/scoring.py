"""Score texts: by the mean of their words, or with the network."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from alison.engines.confidence.crowd import Crowd
from alison.engines.confidence.dictionary import NEUTRAL, Dictionary, Entry
from alison.engines.confidence.words import ENDS, STOP_WORDS, is_word, spelled_out
from alison.engines.graphs import open_graph

NETWORK = "network.onnx"
NO_CROWD = Crowd()

Tokens = Sequence[str]

_WINDOW = 48
_BATCH = 64


def _passages(tokens: Tokens) -> Iterator[Tokens]:
    """A short text whole, and a long one a sentence at a time."""
    if len(tokens) <= _WINDOW:
        yield from [tokens] if tokens else []
        return
    start = 0
    for end, token in enumerate(tokens, 1):
        if (token in ENDS and end - start > 3) or end - start == _WINDOW or end == len(tokens):
            yield tokens[start:end]
            start = end


class Scorer:
    """The dictionary and the network in a model's folder. Texts are given as `split` cuts them."""

    def __init__(self, folder: Path) -> None:
        self.dictionary = Dictionary(folder)
        self._model = (folder / NETWORK).read_bytes()
        self._codes = lru_cache(20_000)(self._look_up)

    def entry(self, word: str, crowd: Crowd = NO_CROWD) -> Entry:
        """A word's entry, with the guild's ratings."""
        return crowd.fold(word, self.dictionary.entry(word))

    def words(self, tokens: Tokens, crowd: Crowd = NO_CROWD) -> list[tuple[str, float]]:
        """Each word with its score in the dictionary."""
        return [
            (word, self.entry(word, crowd).score if word in crowd.counts else self.dictionary.score(word))
            for word in filter(is_word, tokens)
        ]

    def classic(self, tokens: Tokens, crowd: Crowd = NO_CROWD) -> float:
        """The mean of the words' scores."""
        return fmean([score for _, score in self.words(tokens, crowd)] or [NEUTRAL])

    def scores(self, texts: Sequence[Tokens], crowd: Crowd = NO_CROWD) -> list[float]:
        """The network's scores, shifted by the guild's ratings. A long text scores the mean of its sentences."""
        passages = [(index, each) for index, tokens in enumerate(texts) for each in _passages(tokens)]
        read = self._read([[*chain.from_iterable(map(self._codes, each))] for _, each in passages])
        scores = [NEUTRAL + sum(crowd.shifts(tokens).values()) for tokens in texts]
        for (index, passage), score in zip(passages, read, strict=True):
            scores[index] += (score - NEUTRAL) * len(passage) / len(texts[index])
        return [min(max(score, 1.0), 5.0) for score in scores]

    def effects(self, tokens: Tokens, crowd: Crowd = NO_CROWD) -> dict[str, float]:
        """How far each token but the stop words raises the score: the difference that hiding it makes."""
        effects = defaultdict(float, crowd.shifts(tokens))
        for passage in _passages(tokens):
            distinct = [token for token in dict.fromkeys(passage) if token not in STOP_WORDS]
            whole, *without = self._read(
                [
                    [0 if token == hidden else code for token in passage for code in self._codes(token)]
                    for hidden in ("", *distinct)
                ]
            )
            for token, score in zip(distinct, without, strict=True):
                effects[token] += (whole - score) * len(passage) / len(tokens)
        return dict(effects)

    def _look_up(self, token: str) -> tuple[int, ...]:
        rows = self.dictionary.rows
        return tuple(rows.get(part, 0) for part in spelled_out(token, rows))

    @cached_property
    def _network(self) -> Any:
        return open_graph(self._model)

    def _read(self, passages: Sequence[list[int]]) -> list[float]:
        # Passages of one length are run together, so none is padded.
        by_length = defaultdict(list)
        for index, codes in enumerate(passages):
            by_length[len(codes)].append(index)
        scores = np.empty(len(passages))
        for group in by_length.values():
            for start in range(0, len(group), _BATCH):
                batch = group[start : start + _BATCH]
                (scores[batch],) = self._network.run(None, {"codes": np.array([passages[each] for each in batch])})
        return [*scores.tolist()]
