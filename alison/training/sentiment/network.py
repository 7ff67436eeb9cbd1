"""The network, and its export."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from alison.engines.oat.words import STYLES
from alison.training.graphs import save_graph

_STOCK = 1 << 23
_OWN_VECTORS = 3000
"""So many of the commonest words also learn a vector of their own."""


class Dropout(nn.Module):
    """torch's own takes a quarter of a step to draw its mask; this cuts one from a stock."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.stock = (torch.rand(_STOCK) >= share) / (1 - share)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        start = int(torch.randint(_STOCK - values.numel(), ()))
        return values * self.stock[start : start + values.numel()].view_as(values)


class Embedder(nn.Module):
    """Makes each word's vector from what is known of it. Only its output ships, so it costs nothing to run."""

    def __init__(self, features: Tensor, width: int, dropout: float) -> None:
        super().__init__()
        self.features = nn.Buffer(features)
        self.own = nn.Embedding(_OWN_VECTORS + 1, width, padding_idx=_OWN_VECTORS)
        nn.init.zeros_(self.own.weight)
        self.direct = nn.Linear(features.shape[1], width)
        self.hidden = nn.Sequential(
            Dropout(dropout), nn.Linear(features.shape[1], 192), nn.ReLU(), Dropout(dropout), nn.Linear(192, width)
        )

    def forward(self, rows: Tensor) -> Tensor:
        features = self.features[rows]
        vectors: Tensor = self.direct(features) + self.hidden(features) + self.own(rows.clamp(max=_OWN_VECTORS))
        return vectors


class Judge(nn.Module):
    """Reads word vectors in both directions, and weighs negative, neutral and positive."""

    def __init__(self, width: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.styles = nn.Embedding(STYLES, width)
        nn.init.zeros_(self.styles.weight)
        self.dropout = Dropout(dropout)
        self.lstm = nn.LSTM(width, hidden, bidirectional=True)
        self.head = nn.Sequential(nn.Linear(4 * hidden, 64), nn.ReLU(), nn.Linear(64, 3))

    def forward(self, vectors: Tensor, styles: Tensor) -> Tensor:
        states, (last, _) = self.lstm(self.dropout(vectors + self.styles(styles)))
        logits: Tensor = self.head(torch.cat([states.amax(0), last[0], last[1]], 1))
        return logits


class Network(nn.Module):
    """Takes codes, a column a text."""

    def __init__(self, features: Tensor, width: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.embedder, self.judge = Embedder(features, width, dropout), Judge(width, hidden, dropout)

    def forward(self, codes: Tensor) -> Tensor:
        rows, places = torch.unique(codes // STYLES, return_inverse=True)
        logits: Tensor = self.judge(functional.embedding(places, self.embedder(rows)), codes % STYLES)
        return logits


class _Shipped(nn.Module):
    """The same with every word's vector worked out and kept in bytes, giving a score."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        vectors = network.embedder(torch.arange(len(network.embedder.features))).detach()
        self.scale = nn.Buffer(vectors.abs().amax(0) / 127)
        self.table = nn.Buffer((vectors / self.scale).round().to(torch.int8))
        self.judge = network.judge

    def forward(self, codes: Tensor) -> Tensor:
        rows = codes.div(STYLES, rounding_mode="trunc")
        vectors = functional.embedding(rows, self.table).float() * self.scale
        negative, neutral, positive = self.judge(vectors, codes - rows * STYLES).unbind(1)
        # The direction times the strength. The difference of the two chances would call too many mixed texts neutral.
        return torch.tanh(2 * (positive - negative)) * torch.sigmoid(torch.maximum(positive, negative) - neutral)


def export(network: Network, path: Path) -> None:
    """Write the ONNX file that the bot runs."""
    axes = {"codes": {0: "words", 1: "texts"}, "scores": {0: "texts"}}
    save_graph(_Shipped(network.eval()), torch.zeros(3, 1, dtype=torch.int32), axes, path)
