"""The recurrent layers and the attention that the sandwich is made of."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

HEADS = 4
NEVER = -1e4


def mask_of(lengths: Tensor, size: int) -> Tensor:
    """True at the places that are not padding."""
    return torch.arange(size, device=lengths.device) < lengths[:, None]


def evened(rows: Tensor, places: Tensor) -> Tensor:
    """The rows at these places, and some spare ones, so that few different shapes arise."""
    return rows.index_select(0, F.pad(places, (0, -len(places) % (128 if len(places) > 512 else 16))))


def feed_forward(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """Two layers."""
    return nn.Sequential(nn.LayerNorm(inputs), nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class Recurrent(nn.Module):
    """A GRU. On a CPU it trains much faster than torch's own, and it can be exported a step at a time."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.size = size
        self.incoming = nn.Linear(inputs, 3 * size)
        self.looping = nn.Linear(size, 3 * size, bias=False)
        with torch.no_grad():
            self.incoming.bias[size : 2 * size] += 1

    def advance(self, incoming: Tensor, state: Tensor) -> Tensor:
        """The next state, given an input that has been through `incoming`."""
        reset, keep, new = torch.split(incoming, self.size, -1)
        old_reset, old_keep, old = self.looping(state).split(self.size, -1)
        new = torch.tanh(new + torch.sigmoid(reset + old_reset) * old)
        return new + torch.sigmoid(keep + old_keep) * (state - new)

    def step(self, inputs: Tensor, state: Tensor) -> Tensor:
        """The state after one more input."""
        return self.advance(self.incoming(inputs), state)

    def forward(self, inputs: Tensor, lengths: Tensor, state: Tensor | None = None, reverse: bool = False) -> Tensor:
        """The state at every place of every row, and zeros at the padding."""
        count, size = inputs.shape[:2]
        order = lengths.argsort(descending=True)
        times = torch.arange(size, device=inputs.device)[:, None]
        real = times < lengths[order]
        places = order * size + torch.where(real, lengths[order] - 1 - times if reverse else times, times)
        # Finished rows drop out sixteen at a time: every new shape costs a compilation.
        running = ((real.sum(1) + 15) // 16 * 16).clamp(max=count)
        kept = mask_of(running, count)
        incoming = self.incoming(evened(inputs.flatten(0, 1), places[kept]))
        state = incoming.new_zeros(count, self.size) if state is None else state[order].to(incoming.dtype)
        states, sizes = [], running[running > 0].tolist()
        for each in incoming.split([*sizes, len(incoming) - sum(sizes)])[:-1]:
            state = self.advance(each, state[: len(each)])
            states.append(state)
        padded = incoming.new_zeros(count * size, self.size)
        return cast(
            Tensor, padded.index_copy_(0, places[kept], torch.cat(states) * real[kept][:, None]).view(count, size, -1)
        )


class Attention(nn.Module):
    """Lets the sentence decoder look at the prompt's words, and point at one to say it again."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.memory = nn.Linear(3 * width, 2 * width + width // 2)
        self.query = nn.Linear(2 * width, width)
        self.result = nn.Linear(width, 2 * width)
        self.pointer = nn.Linear(2 * width, width // 2)

    def look(self, states: Tensor, keys: Tensor, values: Tensor, hidden: Tensor) -> Tensor:
        """What each state finds in its prompt. `hidden` is NEVER at padding and 0 elsewhere."""

        def heads(vectors: Tensor) -> Tensor:
            return vectors.reshape(vectors.shape[0], -1, HEADS, self.width // HEADS).transpose(1, 2)

        scores = heads(self.query(states)) @ heads(keys).transpose(2, 3) * (HEADS / self.width) ** 0.5
        found = F.softmax(scores + hidden[:, None, None], -1).to(values.dtype) @ heads(values)
        return cast(Tensor, self.result(found.transpose(1, 2).flatten(2)))

    def point(self, states: Tensor, targets: Tensor, hidden: Tensor) -> Tensor:
        """The log-odds of saying each of the prompt's words, against choosing from the table."""
        return cast(
            Tensor, self.pointer(states) @ targets.transpose(1, 2) * (2 / self.width) ** 0.5 + hidden[:, None] - 4
        )
