"""Fit a network to texts whose labels are shares of negative, neutral and positive."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from alison.engines.oat.network import WINDOW, by_length
from alison.engines.oat.words import STYLES
from alison.training.sentiment.network import Network

_BATCH = 192
_RATE = 5e-3
_SWAPPED = 0.04


class Texts(NamedTuple):
    """Texts as a Reader codes them."""

    codes: NDArray[np.int32]
    lengths: NDArray[np.intp]

    def batches(self, size: int, rng: np.random.Generator) -> Iterator[tuple[NDArray[np.intp], NDArray[np.int32]]]:
        """Which texts each batch holds, and their codes, in a random order. A long text is cut short."""
        starts = self.lengths.cumsum() - self.lengths
        batches = [
            (length, batch)
            for length, group in by_length(np.minimum(self.lengths, WINDOW))
            for batch in np.array_split(rng.permutation(group), -(-len(group) // size))
        ]
        for index in rng.permutation(len(batches)):
            length, batch = batches[index]
            yield batch, self.codes[starts[batch] + np.arange(length)[:, None]]


def fit(
    network: Network,
    texts: Texts,
    targets: NDArray[np.float32],
    stand_ins: NDArray[np.int32],
    epochs: int,
    rng: np.random.Generator,
    tell: Callable[[float, float], None],
) -> None:
    """A target's sum is its text's weight. Some words are swapped for their stand-ins, to train those."""
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.05, fused=True)
    steps = epochs * sum(1 for _ in texts.batches(_BATCH, rng))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _RATE, total_steps=steps, pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    network.train()
    for step, (batch, codes) in enumerate(each for _ in range(epochs) for each in texts.batches(_BATCH, rng)):
        swapped = np.where(
            rng.random(codes.shape) < _SWAPPED, stand_ins[codes // STYLES] * STYLES + codes % STYLES, codes
        )
        logits = _logits(network, swapped)
        loss = -(functional.log_softmax(logits, 1) * torch.from_numpy(targets[batch])).sum() / _BATCH
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
        tell(step + 1, steps)


def predict(network: Network, texts: Texts) -> NDArray[np.float32]:
    """Each text's chances of being negative, neutral and positive."""
    chances = np.tile(np.array([0, 1, 0], np.float32), (len(texts.lengths), 1))
    with torch.no_grad():
        for batch, codes in texts.batches(1024, np.random.default_rng(0)):
            chances[batch] = _logits(network.eval(), codes).softmax(1).numpy()
    return chances


def _logits(network: Network, codes: NDArray[np.int32]) -> Tensor:
    logits: Tensor = network(torch.from_numpy(codes).long())
    return logits
