"""Runs an exported sandwich. Each graph is a layer, or one step of a recurrent one."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alison.engines.graphs import open_graph
from alison.engines.steve.words import END, LONGEST_WORD, MARKERS, RARE, letters, spelt

Array = NDArray[Any]

DESCRIPTION, TABLE = "sandwich.json", "table.npz"
GRAPHS = ("read", "spell", "guess", "onward", "backward", "middle", "begin", "step")
SHARPNESS = 16
"""Turns the cosine between two meanings into log-odds."""


class Reading(NamedTuple):
    """What the encoders and the middle make of some sentences."""

    vectors: Array
    states: Array
    meanings: Array
    guesses: Array
    """For each sentence, the meanings that its answer may have."""
    as_answers: Array
    """Each sentence's meaning in the form that such guesses are compared with."""


class Network:
    """The model in a folder. It keeps no state between calls, so threads may share it."""

    def __init__(self, folder: Path) -> None:
        description = json.loads((folder / DESCRIPTION).read_text(encoding="utf-8"))
        self.words: list[str] = description["words"]
        self.capitals: dict[str, str] = description["capitals"]
        self.width: int = description["settings"]["width"]
        self.spoken: int = min(description["settings"]["spoken"], len(self.words))
        self.rows = {word: row for row, word in enumerate(self.words)}
        with np.load(folder / TABLE) as table:
            self._levels, self._scales = table["levels"], table["scales"]
        self._graphs = {name: open_graph(folder / f"{name}.onnx") for name in GRAPHS}

    def run(self, graph: str, *inputs: Array) -> list[Array]:
        """The outputs of one graph."""
        outputs: list[Array] = self._graphs[graph].run(None, {f"in{i}": each for i, each in enumerate(inputs)})
        return outputs

    def _states(self, graph: str, inputs: Array, lengths: Array, reverse: bool = False) -> Array:
        state = np.zeros((len(inputs), self.width), np.float32)
        states = np.zeros((*inputs.shape[:2], self.width), np.float32)
        for place in sorted(range(lengths.max()), reverse=reverse):
            running = lengths > place
            states[running, place] = state[running] = self.run(graph, inputs[running, place], state[running])[0]
        return states

    def spellings(self, words: Sequence[str]) -> Array:
        """The word encoder."""
        rows = letters(words)
        return self._states("read", rows, np.count_nonzero(rows, 1), reverse=True)[:, 0]

    def spell(self, spellings: Array) -> list[str]:
        """The word decoder."""
        rows = np.zeros((len(spellings), LONGEST_WORD + 1), np.int64)
        for place in range(LONGEST_WORD):
            rows[:, place + 1], spellings = self.run("spell", rows[:, place].copy(), spellings)
            if (rows[:, 1 : place + 2] == 0).any(1).all():
                break
        return spelt(rows[:, 1:])

    def vectors(self, words: Sequence[str]) -> Array:
        """From the table or, for a word that is not in it, through its characters."""
        rows = np.array([self.rows.get(word, RARE) for word in words], np.int64)
        vectors: Array = self._levels[rows] * self._scales[rows, None]
        if rare := [word for word in words if word not in self.rows]:
            vectors[[word not in self.rows for word in words]] = self.run("guess", self.spellings(rare))[0]
        return vectors

    def read(self, sentences: Sequence[Sequence[str]]) -> Reading:
        """The sentence encoder and the middle."""
        places = {word: i for i, word in enumerate(dict.fromkeys([MARKERS[END], *(w for s in sentences for w in s)]))}
        lengths = np.array([len(each) + 1 for each in sentences])
        padded = [[places[word] for word in each] + [END] * (lengths.max() - len(each)) for each in sentences]
        vectors = self.vectors(list(places))[np.array(padded)]
        onward, backward = self._states("onward", vectors, lengths), self._states("backward", vectors, lengths, True)
        states = np.concatenate([onward, backward], -1)
        mean = (states.sum(1) / lengths[:, None]).astype(np.float32)
        last = onward[np.arange(len(lengths)), lengths - 1]
        return Reading(vectors, states, *self.run("middle", last, backward[:, 0].copy(), mean))


def fit(guesses: Array, meanings: Array) -> Array:
    """The log-odds that each meaning answers the prompt for which these are the middle's guesses."""
    best: Array = _odds(meanings, guesses).max(1)
    return best


def agreement(meanings: Array) -> Array:
    """How close each meaning is to them all, on the scale of `fit`."""
    mean: Array = _odds(meanings, meanings).mean(1)
    return mean


def _odds(these: Array, those: Array) -> Array:
    these, those = (each / np.linalg.norm(each, axis=-1, keepdims=True) for each in (these, those))
    odds: Array = SHARPNESS * (these[:, None] * those).sum(-1)
    return odds
