"""Fits the matcher to pick each prompt's own reply out of a batch."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import PositiveInt
from torch.nn import functional

from alison.engines.claire.matcher import NETWORK, VOCABULARY, Numbering, rows_of
from alison.engines.claire.words import tokens
from alison.progress import Progress, quietly
from alison.training.claire.network import Network, export

Pairs = Sequence[tuple[str, str]]

_BATCH = 1024
_SHARPNESS = 12
_DROPPED = 0.35
_TURNS = 3
_CHUNK = 50_000
_WORD_WORTH = 4  # a word earns a row with a quarter of the count that a longer run needs


@dataclass(frozen=True)
class Plan:
    """The size of the network, and how long it trains."""

    rows: PositiveInt = 42_000
    width: PositiveInt = 160
    epochs: PositiveInt = 8


class _Bags:
    """The table rows of each text."""

    def __init__(self, texts: Sequence[str], most: int) -> None:
        counts = Counter(token for text in texts for token in dict.fromkeys(tokens(text)))
        self.words = [word for word, count in counts.most_common(min(most, 60_000)) if count >= 3]
        self.shares = np.array([counts[word] / len(texts) for word in self.words], np.float32)
        numbering = Numbering(self.words)
        chunks = {at: numbering.grams(texts[at : at + _CHUNK]) for at in range(0, len(texts), _CHUNK)}
        keys = np.concatenate([keys for keys, _ in chunks.values()])
        owners = np.concatenate([at + owners for at, (_, owners) in chunks.items()])
        distinct, places, seen = np.unique(keys, return_inverse=True, return_counts=True)
        worth = np.where(distinct <= len(self.words) + 1, _WORD_WORTH * seen, seen)
        self.keys = np.sort(distinct[np.argsort(-worth, kind="stable")[:most]])
        rows = rows_of(self.keys, distinct)[places]
        self._rows = rows[rows > 0]
        self._starts = owners[rows > 0].searchsorted(np.arange(len(texts) + 1))

    def draw(self, texts: NDArray[np.intp], rng: np.random.Generator) -> tuple[torch.Tensor, torch.Tensor]:
        """The rows of these texts, with some dropped at random, and where each text's begin."""
        sizes = self._starts[texts + 1] - self._starts[texts]
        starts = sizes.cumsum() - sizes
        places = np.arange(sizes.sum()) + np.repeat(self._starts[texts] - starts, sizes)
        kept = np.flatnonzero(rng.random(len(places)) > _DROPPED)
        return torch.from_numpy(self._rows[places[kept]]), torch.from_numpy(kept.searchsorted(starts))


def _stretches(pairs: Pairs) -> list[list[int]]:
    """Pairs that follow one another in a conversation.

    In one batch they are each other's wrong answers on the right subject, so the subject alone does not win.
    """
    prompts = Counter(prompt for prompt, _ in pairs)
    waiting = dict(enumerate(pairs))
    by_prompt = {prompt: at for at, (prompt, _) in enumerate(pairs) if prompts[prompt] == 1}
    stretches = []
    while waiting:
        at, (_, reply) = waiting.popitem()
        stretch = [at]
        while len(stretch) < _TURNS and (at := by_prompt.get(reply, -1)) in waiting:
            _, reply = waiting.pop(at)
            stretch.append(at)
        stretches.append(stretch)
    return stretches


def fit(pairs: Pairs, out: Path, plan: Plan, seed: int = 0, progress: Progress = quietly) -> None:
    """Train a matcher, and write its files into a folder."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    progress("Counting words", 0, 0)
    bags = _Bags([text for pair in pairs for text in pair], plan.rows)
    stretches = _stretches(pairs)
    network = Network(len(bags.keys) + 1, plan.width)
    towers = [*network.prompt.parameters(), *network.reply.parameters()]
    # Strong decay keeps the rows of rare n-grams from memorising their few pairs.
    groups: list[dict[str, Any]] = [{"params": [network.table.weight], "weight_decay": 2.5}, {"params": towers}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    batches = -(-len(pairs) // _BATCH)
    steps = plan.epochs * batches
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [0.003, 0.002], steps + 1, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    quick = torch.cpu.get_capabilities().get("avx512_bf16", False)
    for _ in range(plan.epochs):
        order = np.array([at for each in rng.permutation(len(stretches)).tolist() for at in stretches[each]])
        for batch in np.array_split(order, batches):
            with torch.autocast("cpu", torch.bfloat16, enabled=quick):
                scores = network(*bags.draw(np.concatenate([2 * batch, 2 * batch + 1]), rng))
            logits = _SHARPNESS * scores.float()
            loss = functional.cross_entropy(logits, torch.arange(len(batch)))
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
            progress("Training the matcher", schedule.last_epoch, steps)
    export(network, out / NETWORK)
    words = np.frombuffer("\n".join(bags.words).encode(), np.uint8)
    np.savez_compressed(out / VOCABULARY, words=words, shares=bags.shares, keys=bags.keys)
