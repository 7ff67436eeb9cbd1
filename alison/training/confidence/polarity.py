"""Carry what is known of a few words' praise and blame to every word that has a vector."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from alison.training.confidence.sentences import Traits

_NEUTRAL_WORDS = 8000
_KIN_A_TRAIT = 3


def polarity_of(table: Tensor, rows: Mapping[str, int], known: Mapping[str, float], common: Sequence[str]) -> Tensor:
    """Every row's polarity, as read from its vector by a probe that learns from the known ones."""
    targets = dict.fromkeys(common[:_NEUTRAL_WORDS], 0.0) | dict(known)
    targets = {word: value for word, value in targets.items() if word in rows and table[rows[word]].any()}
    taught, values = torch.tensor([rows[word] for word in targets]), torch.tensor([*targets.values()]).clamp(-1, 1)
    probe = nn.Sequential(nn.Dropout(0.15), nn.Linear(table.shape[1], 128), nn.ReLU(), nn.Linear(128, 1, bias=False))
    optimiser = torch.optim.AdamW(probe.parameters(), 2e-3, weight_decay=0.1, fused=True)
    for _ in range(10):
        for batch in torch.split(torch.randperm(len(taught)), 128):
            optimiser.zero_grad()
            functional.mse_loss(probe(table[taught[batch]])[:, 0], values[batch]).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
    with torch.no_grad():
        polarity: Tensor = probe.eval()(table)[:, 0].clamp(-1, 1) * table.any(1)
    polarity[taught] = (2 * polarity[taught] + values) / 3
    return polarity


def kindred(traits: Traits, table: Tensor, rows: Mapping[str, int], polarity: Tensor) -> Traits:
    """For each list of traits, the words of its polarity that are most like it and least like its opposite."""
    words, found = list(rows), {}
    centres = {kind: table[[rows[word] for word in some if word in rows]].mean(0) for kind, some in traits.items()}
    for (sign, part), some in traits.items():
        likeness = table @ (centres[sign, part] - 0.3 * centres[-sign, part])
        best = (likeness * (sign * polarity > 0.35)).topk(min(_KIN_A_TRAIT * len(some), len(words))).indices
        found[sign, part] = [words[row] for row in best.tolist()]
    return found
