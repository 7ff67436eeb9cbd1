"""Fit the network to rated sentences."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from alison.engines.confidence import NEUTRAL, Dictionary
from alison.engines.confidence.scoring import NETWORK
from alison.progress import Progress
from alison.training.confidence.network import CUES, WIDTH, Reader, export
from alison.training.confidence.polarity import kindred, polarity_of
from alison.training.confidence.resources import Vectors
from alison.training.confidence.sentences import Traits
from alison.training.confidence.varying import Example, Variations

_READERS = 3
_BATCH = 32
_OWN_FEATURES_FROM = 4
"""A word seen this often, or that has no vector, learns features of its own."""
_HIDING = 0.02
_TOPICAL = slice(300, 40_000)


class _Features(nn.Module):
    """What the readers see of a word: its vector projected, its own features, its score and its polarity."""

    def __init__(self, table: Tensor, fixed: Tensor, frequent: Sequence[int]) -> None:
        super().__init__()
        self.table, self.fixed = table, fixed
        self.places = torch.zeros(len(table), dtype=torch.long)
        self.places[list(frequent)] = torch.arange(1, len(frequent) + 1)
        self.project = nn.Sequential(nn.Dropout(0.2), nn.Linear(table.shape[1], WIDTH, bias=False))
        self.own = nn.Embedding(len(frequent) + 1, WIDTH, padding_idx=0)
        nn.init.zeros_(self.own.weight)

    def forward(self, codes: Tensor) -> Tensor:
        learned, fixed = self.project(self.table[codes]) + self.own(self.places[codes]), self.fixed[codes]
        if self.training:
            # The dictionary has seen these very sentences, so it is less telling in use than it looks here.
            fixed = fixed + torch.randn_like(fixed) * torch.tensor([0.5, 0.15])
            # Now and then a loaded word is known by its polarity alone, as an unfamiliar one will be.
            learned = learned * (torch.rand(codes.shape) > 0.15 * self.fixed[codes][..., 1].abs())[..., None]
        return torch.cat([learned, fixed], -1)


def _batches(examples: Sequence[Example], rows: Mapping[str, int], rng: random.Random) -> Iterator[list[Tensor]]:
    """Codes, ratings and weights, in batches of one length, which need no padding."""
    by_length = defaultdict(list)
    for example in rng.sample(examples, len(examples)):
        by_length[len(example.words)].append(example)
    batches = [group[start : start + _BATCH] for group in by_length.values() for start in range(0, len(group), _BATCH)]
    for batch in rng.sample(batches, len(batches)):
        texts, ratings, weights = zip(*batch, strict=True)
        codes = torch.tensor([[rows.get(word, 0) for word in words] for words in texts])
        yield [codes * (torch.rand(codes.shape) > _HIDING), torch.tensor(ratings), torch.tensor(weights)]


def fit(
    examples: Sequence[Example],
    dictionary: Dictionary,
    vectors: Vectors,
    polarities: Mapping[str, float],
    traits: Traits,
    *,
    out: Path,
    epochs: int,
    seed: int,
    progress: Progress,
) -> None:
    """Train the network, and write it to the folder."""
    torch.manual_seed(seed)
    rng, rows = random.Random(seed), dictionary.rows
    nothing = np.zeros_like(next(iter(vectors.values())))
    table = torch.from_numpy(np.stack([vectors.get(word, nothing) for word in rows])) * len(nothing) ** 0.5
    signs = {word: float(sign) for (sign, _), words in traits.items() for word in words}
    polarity = polarity_of(table, rows, {**polarities, **signs}, list(vectors))
    fixed = torch.stack([torch.tensor([dictionary.score(word) - NEUTRAL for word in rows]), 2 * polarity], 1)
    cues = torch.zeros(len(rows), dtype=torch.long)
    for kind, cue in enumerate(CUES, 1):
        cues[[rows[word] for word in cue.split() if word in rows]] = kind
    counts = Counter(rows[word] for example in examples for word in example.words if word in rows)
    frequent = [row for row, count in counts.items() if count >= _OWN_FEATURES_FROM or not table[row].any()]
    features = _Features(table, fixed, frequent)
    readers = nn.ModuleList(Reader() for _ in range(_READERS))
    loads = polarity.tolist()
    topical = [word for word in list(vectors)[_TOPICAL] if word in rows and not cues[rows[word]]]
    topical = [word for word in topical if abs(loads[rows[word]]) < 0.2 and counts[rows[word]] < 12]
    variations = Variations(
        traits, kindred(traits, table, rows, polarity), lambda word: loads[rows.get(word, 0)], topical, rng
    )
    optimiser = torch.optim.AdamW([*features.parameters(), *readers.parameters()], weight_decay=0.05, fused=True)
    for epoch in range(epochs):
        progress("Training the network", epoch, epochs)
        optimiser.param_groups[0]["lr"] = 5e-3 * min(1, 1.6 * (1 - (epoch + 0.5) / epochs))
        for codes, ratings, weights in _batches(variations.of(examples), rows, rng):
            optimiser.zero_grad()
            seen = features(codes)
            scores = torch.stack([reader(seen, cues[codes]) for reader in readers])
            ((scores - ratings).square() * weights).sum().div(_BATCH).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], 3, foreach=True)
            optimiser.step()
    with torch.no_grad():
        export(readers, features.eval()(torch.arange(len(rows))), cues, out / NETWORK)
