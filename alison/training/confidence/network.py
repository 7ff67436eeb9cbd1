"""The network: small recurrent readers over one table of word features."""

from pathlib import Path

import torch
from torch import Tensor, nn

from alison.engines.confidence import NEUTRAL
from alison.training.graphs import save_graph

WIDTH = 20
"""Learned features a word. The dictionary's score and the word's polarity follow them."""
CUES = (
    # hedges
    """maybe perhaps possibly possible might may could probably likely unlikely guess guessing suppose think reckon seem
    seems seemed appear appears apparently presumably supposedly allegedly reportedly somewhat roughly approximately
    unsure uncertain unclear doubt doubtful hope hopefully wonder wondering assume suspect suggest suggests suggested
    potentially potential tentatively vaguely believe believed recall um umm uh uhh er erm hmm conceivably seemingly""",
    # boosters
    """definitely certainly absolutely surely clearly obviously undoubtedly unquestionably indisputably undeniably
    certain sure positive guarantee guaranteed always totally completely utterly exactly precisely indeed fact
    confident confidently promise swear proven confirm confirmed assuredly decidedly""",
    # negation
    "not no never nothing nobody none neither nor nowhere without hardly barely rarely seldom scarcely zero lack",
    # oneself
    "i me my mine myself",
    # others
    "you your he his she her they their it",
    # questions
    "? who what when where why how which",
)

_HIDDEN = 48
_CUE_WIDTH = 6
_REACH = 2.2


class Reader(nn.Module):
    """Reads a passage both ways, and gives it a score."""

    def __init__(self) -> None:
        super().__init__()
        self.cues = nn.Embedding(len(CUES) + 1, _CUE_WIDTH, padding_idx=0)
        self.lstm = nn.LSTM(WIDTH + 2 + _CUE_WIDTH, _HIDDEN, bidirectional=True, batch_first=True)
        self.head = nn.Sequential(nn.Dropout(0.2), nn.Linear(4 * _HIDDEN, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, 1))

    def forward(self, features: Tensor, cues: Tensor) -> Tensor:
        states, _ = self.lstm(torch.cat([features, self.cues(cues)], 2))
        return NEUTRAL + _REACH * torch.tanh(self.head(torch.cat([states.mean(1), states.amax(1)], 1))[:, 0])


class _Shipped(nn.Module):
    """The readers' mean, over a table of bytes whose last column is the cue."""

    def __init__(self, readers: nn.ModuleList, features: Tensor, cues: Tensor) -> None:
        super().__init__()
        self.readers = readers
        self.steps = features.abs().amax(0).clamp(min=1e-6) / 127
        self.table = torch.cat([(features / self.steps).round(), cues[:, None]], 1).to(torch.int8)

    def forward(self, codes: Tensor) -> Tensor:
        rows = self.table[codes].float()
        features, cues = rows[:, :, :-1] * self.steps, rows[:, :, -1].long()
        return torch.stack([reader(features, cues) for reader in self.readers]).mean(0)


def export(readers: nn.ModuleList, features: Tensor, cues: Tensor, path: Path) -> None:
    """Write the ONNX file that the bot runs."""
    axes = {"codes": {0: "passages", 1: "words"}, "scores": {0: "passages"}}
    save_graph(_Shipped(readers, features, cues), torch.zeros(2, 3, dtype=torch.long), axes, path)
