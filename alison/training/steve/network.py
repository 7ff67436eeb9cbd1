"""The Talking Sandwich Network: recurrent bread around a feed-forward middle."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from alison.engines.steve.words import LONGEST_WORD
from alison.training.steve.layers import NEVER, Attention, Recurrent, evened, feed_forward, mask_of
from alison.training.steve.settings import Settings

GAIN = 2
"""From a row of the table to a word vector."""
_MIXED = 8


class Speller(nn.Module):
    """The outer slices: a word's bytes to its spelling vector, and back."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.bytes = nn.Embedding(256, 48)
        self.encoder = Recurrent(48, width)
        self.decoder = Recurrent(48, width)
        self.choice = nn.Linear(width, 256)

    def encode(self, letters: Tensor) -> Tensor:
        """Read from the last byte to the first, so that what is needed first is freshest."""
        return cast(Tensor, self.encoder(self.bytes(letters), (letters > 0).sum(1), reverse=True)[:, 0])

    def loss(self, spellings: Tensor, letters: Tensor) -> Tensor:
        """How badly each vector spells its word, summed."""
        lengths = (letters > 0).sum(1) + 1
        states = self.decoder(self.bytes(F.pad(letters[:, :-1], (1, 0))), lengths, spellings)
        real = mask_of(lengths, letters.shape[1])
        scores = self.choice(evened(states.flatten(0, 1), real.flatten().nonzero()[:, 0]))
        return F.cross_entropy(scores[: int(lengths.sum())], letters[real], reduction="sum")

    def step(self, byte: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The likeliest next byte, and the state."""
        state = self.decoder.step(self.bytes(byte), state)
        return self.choice(state).argmax(-1), state

    def decode(self, state: Tensor) -> Tensor:
        """The bytes that each spelling vector stands for."""
        letters = [state.new_zeros(len(state), dtype=torch.long)]
        for _ in range(LONGEST_WORD):
            byte, state = self.step(letters[-1], state)
            letters.append(byte)
        return torch.stack(letters[1:], 1)


class SentenceEncoder(nn.Module):
    """Word vectors to a meaning vector, reading in both directions."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.onward = Recurrent(width, width)
        self.backward = Recurrent(width, width)
        self.norm = nn.LayerNorm(2 * width)

    def meaning(self, last: Tensor, first: Tensor, mean: Tensor) -> Tensor:
        """From each direction's final state and the mean of all states."""
        return cast(Tensor, self.norm(torch.cat([last, first], -1) + 2 * mean))

    def forward(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Each sentence's meaning, and the states at its words."""
        onward, backward = self.onward(vectors, lengths), self.backward(vectors, lengths, reverse=True)
        states = torch.cat([onward, backward], -1)
        last = onward[torch.arange(len(lengths)), lengths - 1]
        return self.meaning(last, backward[:, 0], states.sum(1) / lengths[:, None]), states


class Middle(nn.Module):
    """The meat: from a prompt's meaning to one or, in a mixture, several meanings for the answer."""

    def __init__(self, width: int, kind: str) -> None:
        super().__init__()
        self.layers = feed_forward(2 * width, 3 * width, 2 * width * (_MIXED if kind == "mixture" else 1))
        self.judging = feed_forward(2 * width, 2 * width, 2 * width) if kind == "contrastive" else None

    def as_answer(self, meaning: Tensor) -> Tensor:
        """What the guesses are compared with. A sentence is one thing as a prompt, and another as an answer."""
        return meaning + self.judging(meaning) if self.judging else meaning

    def forward(self, meaning: Tensor) -> Tensor:
        """Shaped (prompts, guesses, meaning)."""
        return cast(Tensor, meaning[:, None] + self.layers(meaning).reshape(meaning.shape[0], -1, meaning.shape[1]))


class SentenceDecoder(nn.Module):
    """A meaning vector to word vectors."""

    def __init__(self, width: int, spoken: int, attention: bool) -> None:
        super().__init__()
        self.width = width
        self.start = nn.Linear(2 * width, 3 * width)
        self.recurrent = Recurrent(width, 2 * width)
        self.attention = Attention(width) if attention else None
        self.layers = feed_forward(2 * width, 4 * width, 2 * width)
        self.norm = nn.LayerNorm(2 * width)
        self.vector = nn.Linear(2 * width, width)
        self.spelling = nn.Linear(2 * width, width)
        self.bias = nn.Parameter(torch.zeros(spoken))

    def begin(self, meaning: Tensor) -> tuple[Tensor, Tensor]:
        """The first state, and a reminder that is added to every input."""
        state, reminder = self.start(meaning).split([2 * self.width, self.width], -1)
        return torch.tanh(state), reminder

    def remember(self, vectors: Tensor, states: Tensor) -> Tensor:
        """What attention keeps of a prompt."""
        return self.attention.memory(torch.cat([vectors.to(states.dtype), states], -1)) if self.attention else states

    def attend(self, states: Tensor, memory: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """The states after a look at the prompt, and log-chances: first of a new word, then of each of the prompt's."""
        if self.attention is None:
            pointed = states[..., :1] * 0 + hidden[:, None] + NEVER
        else:
            keys, values, targets = torch.split(memory, [self.width, self.width, self.width // 2], -1)
            states = states + self.attention.look(states, keys, values, hidden)
            pointed = self.attention.point(states, targets, hidden)
        return states, F.log_softmax(F.pad(pointed.float(), (1, 0)), -1)

    def think(self, states: Tensor) -> Tensor:
        """The states from which word vectors are emitted."""
        return cast(Tensor, self.norm(states + self.layers(states)))

    def emit(self, states: Tensor) -> Tensor:
        """A word vector from each state."""
        return cast(Tensor, self.vector(states) * 0.5)


def merged(scores: Tensor, pointed: Tensor, prompts: Tensor, spare: int) -> Tensor:
    """The chance of each word, whether chosen or pointed at, with spare columns for those of the prompt alone."""
    ways = pointed.exp()
    chances = F.pad(F.softmax(scores, -1) * ways[:, :1], (0, spare))
    return chances.scatter_add(1, prompts.expand_as(ways[:, 1:]), ways[:, 1:])


class Sandwich(nn.Module):
    """All five layers, and the table of the most frequent words."""

    def __init__(self, settings: Settings, words: Sequence[str]) -> None:
        super().__init__()
        self.settings, self.words = settings, list(words)
        self.spoken, width = min(settings.spoken, len(words)), settings.width
        self.speller = Speller(width)
        self.table = nn.Embedding(len(words), width)
        self.guess = feed_forward(width, width, width)
        self.encoder = SentenceEncoder(width)
        self.middle = Middle(width, settings.middle)
        self.decoder = SentenceDecoder(width, self.spoken, settings.attention)
        nn.init.normal_(self.table.weight, std=0.25)
        self.pupil = nn.Linear(2 * width, width)

    def listed(self, rows: Tensor) -> Tensor:
        """The vectors of words that have a row in the table."""
        return cast(Tensor, GAIN * self.table(rows))

    def guessed(self, spellings: Tensor) -> Tensor:
        """The vectors of words that have none."""
        return cast(Tensor, GAIN * self.guess(spellings))

    def scores(self, states: Tensor) -> Tensor:
        """Score the word vector that each state emits against those of the words that can be said."""
        return F.linear(self.decoder.emit(states), self.table.weight[: self.spoken], self.decoder.bias)
