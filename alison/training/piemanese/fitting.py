"""Fits a scorer so that the right reading wins among each word's candidates."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from alison.engines.piemanese import network
from alison.engines.piemanese.ngrams import Floats, Ids

_HIDDEN, _NARROW, _EDIT_WIDTH = 96, 32, 4
_BATCH = 256
_JITTER = 0.08


class Groups(NamedTuple):
    """Rows of candidates, in groups that compete."""

    sizes: Ids
    features: Floats
    wins: Floats
    """How much weight says that each row is the right one."""
    prior: Floats
    edits: NDArray[Any] | None = None


def fit(groups: Groups, epochs: int, rng: np.random.Generator) -> dict[str, Floats]:
    """Weights for `network.score`."""
    weights = {name: torch.tensor(value, requires_grad=True) for name, value in _initial(groups, rng).items()}
    starts = network.starts_of(groups.sizes)
    useful = np.flatnonzero((np.add.reduceat(groups.wins, starts) > 0) & (groups.sizes > 1))
    batches = -(-len(useful) // _BATCH)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.008, total_steps=epochs * batches + 1, pct_start=0.1)
    for _ in range(epochs):
        for batch in np.array_split(rng.permutation(useful), batches):
            sizes = groups.sizes[batch]
            rows = network.spans(starts[batch], sizes)
            edits = None
            if groups.edits is not None:
                # Dropping edits at random keeps one word's spelling from being learned by heart.
                edits = torch.from_numpy(
                    groups.edits[rows] * (rng.random(groups.edits[rows].shape, np.float32) > 0.15)
                ).long()
            scores = network.score(weights, _jittered(torch.from_numpy(groups.features[rows])), edits)
            present = torch.from_numpy(np.arange(sizes.max()) < sizes[:, None])
            table = torch.full(present.shape, -1e4).masked_scatter(
                present, scores + torch.from_numpy(groups.prior[rows])
            )
            loss = -(table.log_softmax(1)[present] * torch.from_numpy(groups.wins[rows])).sum() / len(batch)
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(weights.values(), 2.0)
            optimiser.step()
            schedule.step()
    return {name: value.detach().numpy() for name, value in weights.items()}


def averaged(scorers: Sequence[dict[str, Floats]]) -> dict[str, Floats]:
    """One wider scorer whose score is the mean of these, which must have no edits."""
    parts = {name: [each[name] for each in scorers] for name in scorers[0]}
    joined = {name: np.hstack(each) for name, each in parts.items()}
    return joined | {
        "second": torch.block_diag(*map(torch.from_numpy, parts["second"])).numpy(),  # type: ignore[no-untyped-call]
        "last": joined["last"] / len(scorers),
        "direct": np.mean(parts["direct"], axis=0),
    }


def _jittered(features: torch.Tensor) -> torch.Tensor:
    """Exact frequencies would let the network tell single words apart, and learn their labels by heart."""
    return features + _JITTER * (torch.rand_like(features) - 0.5)


def _initial(groups: Groups, rng: np.random.Generator) -> dict[str, Floats]:
    width = groups.features.shape[1]
    weights = {
        "first": rng.normal(0, width**-0.5, (width, _HIDDEN)),
        "first_bias": np.zeros(_HIDDEN),
        "second": rng.normal(0, _HIDDEN**-0.5, (_HIDDEN, _NARROW)),
        "second_bias": np.zeros(_NARROW),
        "last": rng.normal(0, 0.1, _NARROW),
        "direct": np.zeros(width),
    }
    if groups.edits is not None:
        weights["edits"] = np.zeros((groups.edits.max() + 1, _EDIT_WIDTH))
        weights["edit_mix"] = rng.normal(0, 0.2, (_EDIT_WIDTH, _HIDDEN))
    return {name: value.astype(np.float32) for name, value in weights.items()}
