"""The matcher's network, and its export."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from alison.training.graphs import save_graph


class Tower(nn.Module):
    """Turns the sum of a text's n-gram vectors into a unit vector, as a prompt or as a reply."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))
        self.direct = nn.Linear(width, width, bias=False)
        nn.init.eye_(self.direct.weight)

    def forward(self, sums: Tensor) -> Tensor:
        level = functional.normalize(sums) * self.direct.in_features**0.5
        return functional.normalize(self.direct(level) + self.hidden(level))


class Network(nn.Module):
    """One table of n-gram vectors under two towers."""

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(rows, width, mode="sum")
        nn.init.normal_(self.table.weight, std=0.005)
        self.prompt, self.reply = Tower(width), Tower(width)

    def forward(self, rows: Tensor, starts: Tensor) -> Tensor:
        """Every prompt's score for every reply, given the bags of the prompts and then of as many replies."""
        prompts, replies = self.table(rows, starts).chunk(2)
        scores: Tensor = self.prompt(prompts) @ self.reply(replies).T
        return scores


class _Shipped(nn.Module):
    """The same with a table of bytes, giving the vectors of padded bags: a prompt's, then some replies'."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        weights = network.table.weight.detach()
        # The towers ignore scale, so none is kept.
        self.table = nn.Buffer((weights * 127 / weights.abs().max()).round().to(torch.int8))
        self.table[0] = 0
        self.prompt, self.reply = network.prompt, network.reply

    def forward(self, bags: Tensor) -> Tensor:
        sums = self.table[bags].float().sum(1)
        return torch.cat([self.prompt(sums[:1]), self.reply(sums)[1:]])


def export(network: Network, path: Path) -> None:
    """Write the ONNX file that the bot runs."""
    axes = {"bags": {0: "texts", 1: "grams"}, "vectors": {0: "texts"}}
    save_graph(_Shipped(network), torch.zeros(3, 2, dtype=torch.long), axes, path)
