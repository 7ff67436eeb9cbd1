"""Draw answers from the sentence decoder, and ask it how likely an answer is."""

from collections.abc import Sequence

import numpy as np

from alison.engines.steve.network import Array, Network
from alison.engines.steve.words import END, MARKERS, RARE

LONGEST_ANSWER = 18
CHOICES = 16
"""How many of the likeliest next words the decoder offers."""
_ONE_RARE_WORD = -6
"""The log of the share that one word has of the chance of some rare word."""


class Decoding:
    """The decoder, set to answer one prompt or, without the middle, to say it back.

    Its words are those that it can choose, then the prompt's own.
    """

    def __init__(self, network: Network, prompt: Sequence[str], middle: bool = True) -> None:
        self.network = network
        reading = network.read([prompt])
        self.guesses = reading.guesses[0] if middle else reading.meanings
        self._first, self._reminders, self._memory = network.run("begin", self.guesses, reading.vectors, reading.states)
        extra = [word for word in dict.fromkeys(prompt) if network.rows.get(word, network.spoken) >= network.spoken]
        self._extra = {word: network.spoken + place for place, word in enumerate(extra)}
        self._pointed = np.array([*map(self._index, prompt), END], np.int64)
        self.words = network.words[: network.spoken] + (network.spell(network.spellings(extra)) if extra else [])
        self._vectors = {END: network.vectors([MARKERS[END]])[0]}
        self._unsaid = [RARE, *(index for word, index in self._extra.items() if self.words[index] != word)]

    def _index(self, word: str) -> int:
        row = self.network.rows.get(word, RARE)
        return self._extra.get(word, row if row < self.network.spoken else RARE)

    def _inputs(self, indexes: Array) -> Array:
        if new := list({*indexes.tolist()} - self._vectors.keys()):
            self._vectors.update(zip(new, self.network.vectors([self.words[each] for each in new]), strict=True))
        return np.array([self._vectors[each] for each in indexes.tolist()])

    def _step(self, vectors: Array, guesses: Array, states: Array, wanted: Array) -> list[Array]:
        return self.network.run("step", vectors + self._reminders[guesses], states, self._memory, self._pointed, wanted)

    def sample(self, count: int, heat: float, rng: np.random.Generator) -> dict[tuple[str, ...], float]:
        """Up to `count` different answers, each with the log of its chance.

        Draws that have agreed so far share a row, so the likely openings cost little.
        """
        shares = rng.multinomial(count, np.full(len(self.guesses), 1 / len(self.guesses)))
        guesses = shares.nonzero()[0]
        shares, states, logs = shares[guesses], self._first[guesses], np.zeros(len(guesses))
        said = np.full((len(guesses), 1), END, np.int64)
        answers: dict[tuple[str, ...], float] = {}
        while len(said) and said.shape[1] <= LONGEST_ANSWER + 1:
            last = said[:, -1].copy()
            states, chances, choices, _ = self._step(self._inputs(last), guesses, states, last)
            weights = (chances.astype(float) + 1e-12) ** (1 / heat) * ~np.isin(choices, self._unsaid)
            drawn = rng.multinomial(shares, weights / weights.sum(1, keepdims=True))
            rows, columns = drawn.nonzero()
            logs = logs[rows] + np.log(chances[rows, columns] + 1e-12)
            said = np.column_stack([said[rows], choices[rows, columns]])
            going = said[:, -1] != END
            for indexes, log in zip(said[~going, 1:-1].tolist(), logs[~going].tolist(), strict=True):
                answers[tuple(self.words[each] for each in indexes)] = log
            said, logs, shares = said[going], logs[going], drawn[rows, columns][going]
            states, guesses = states[rows[going]], guesses[rows[going]]
        return answers

    def likelihood(self, answers: Sequence[Sequence[str]]) -> Array:
        """The log of each answer's chance, from the middle's first guess."""
        lengths = np.array([len(each) + 1 for each in answers])
        guesses, logs = np.zeros(len(answers), np.int64), np.zeros(len(answers))
        states, edge = self._first[guesses], MARKERS[END]
        padded = [[edge, *each, edge] for each in answers]
        words = list(dict.fromkeys(word for each in padded for word in each))
        vectors = dict(zip(words, self.network.vectors(words), strict=True))
        for place in range(lengths.max()):
            rows = (lengths > place).nonzero()[0]
            wanted = np.array([self._index(padded[row][place + 1]) for row in rows], np.int64)
            inputs = np.array([vectors[padded[row][place]] for row in rows])
            states[rows], _, _, chances = self._step(inputs, guesses[rows], states[rows], wanted)
            logs[rows] += np.log(chances + 1e-12) + _ONE_RARE_WORD * (wanted == RARE)
        return logs
