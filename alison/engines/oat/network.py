"""Run the trained network."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from alison.engines.graphs import open_graph

FILE = "network.onnx"
WINDOW = 64
"""The most words that the network reads at once."""

_MOST_WORDS_A_RUN = 1024


def by_length(lengths: NDArray[np.intp]) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each length above zero with the texts that have it, so that no batch needs padding."""
    order = lengths.argsort(kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        if len(group) and lengths[group[0]]:
            yield int(lengths[group[0]]), group


class Network:
    """Scores texts from their codes."""

    def __init__(self, folder: Path) -> None:
        self._session = open_graph(folder / FILE)

    def scores(self, codes: NDArray[np.int32], lengths: NDArray[np.intp]) -> NDArray[np.float64]:
        """Each text's score, from -1 to 1. An empty text scores 0."""
        if lengths.max(initial=0) > WINDOW:
            return self._in_windows(codes, lengths)
        starts, scores = lengths.cumsum() - lengths, np.zeros(len(lengths))
        for length, group in by_length(lengths):
            step = _MOST_WORDS_A_RUN // length
            for first in range(0, len(group), step):
                batch = group[first : first + step]
                scores[batch] = self._session.run(None, {"codes": codes[starts[batch] + np.arange(length)[:, None]]})[0]
        return scores

    def _in_windows(self, codes: NDArray[np.int32], lengths: NDArray[np.intp]) -> NDArray[np.float64]:
        """A long text is cut into equal windows, and scores their mean."""
        counts = np.maximum(-(-lengths // WINDOW), 1)
        owners = np.arange(len(lengths)).repeat(counts)
        places = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
        sizes = (lengths[owners] + places) // counts[owners]
        means: NDArray[np.float64] = np.bincount(owners, self.scores(codes, sizes)) / counts
        return means
