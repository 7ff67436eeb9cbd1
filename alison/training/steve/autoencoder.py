"""The bread alone: a sandwich that learns to say sentences back, and to make up more like them."""

from collections.abc import Sequence

import torch

from alison.engines.steve.words import END, MARKERS, RARE, letters, spelt
from alison.progress import Progress, quietly
from alison.training.steve.batches import Sentence, batch_of
from alison.training.steve.fresh import fresh
from alison.training.steve.layers import NEVER, mask_of
from alison.training.steve.losses import Pass
from alison.training.steve.network import Sandwich, merged
from alison.training.steve.settings import Settings
from alison.training.steve.trainer import BREAD, Stage, Trainer

_AT_ONCE = 256


class Autoencoder:
    """A trained sandwich, used without its middle. Sentences are words with spaces between."""

    def __init__(self, net: Sandwich, longest: int) -> None:
        self.net, self.longest = net.cpu().eval(), longest

    def reconstruct(self, sentences: Sequence[str]) -> list[str]:
        """Each sentence after encoding and decoding."""
        return self._decode([each.split() for each in sentences], None)

    def sample(self, count: int, seed: int = 0) -> list[str]:
        """Sentences drawn from the decoder when it is given nothing to say back."""
        return self._decode([()] * count, torch.Generator().manual_seed(seed))

    def _decode(self, sentences: Sequence[Sentence], dice: torch.Generator | None) -> list[str]:
        starts = range(0, len(sentences), _AT_ONCE)
        return [each for start in starts for each in self._batch(sentences[start : start + _AT_ONCE], dice)]

    @torch.no_grad()
    def _batch(self, sentences: Sequence[Sentence], dice: torch.Generator | None) -> list[str]:
        net, decoder, table = self.net, self.net.decoder, {word: row for row, word in enumerate(self.net.words)}
        batch = batch_of([(each, ()) for each in sentences], table, torch.device("cpu"))
        run, prompts = Pass(net, batch), batch.prompts
        own = torch.where(
            batch.rare | (batch.rows >= net.spoken), net.spoken + torch.arange(len(batch.rows)), batch.rows
        )
        words = net.words[: net.spoken] + spelt(net.speller.decode(net.speller.encode(batch.letters)))
        memory = decoder.remember(run.prompt_vectors, run.prompt_states)
        hidden = ~mask_of(prompts.lengths, prompts.words.shape[1]) * NEVER
        state, reminder = decoder.begin(run.prompt)
        said: list[list[str]] = [[MARKERS[END]] * len(sentences)]
        ended = torch.zeros(len(sentences), dtype=torch.bool)
        while not ended.all() and len(said) <= self.longest:
            rows = torch.tensor([table.get(word, RARE) for word in said[-1]])
            guessed = net.guessed(net.speller.encode(torch.from_numpy(letters(said[-1]))))
            vectors = torch.where((rows == RARE)[:, None], guessed, net.listed(rows))
            state = decoder.recurrent.step(vectors + reminder, state)
            attended, pointed = decoder.attend(state[:, None], memory, hidden)
            thought = decoder.think(attended[:, 0])
            chances = merged(net.scores(thought), pointed[:, 0], own[prompts.words], len(own))
            picks = torch.multinomial(chances**1.5, 1, generator=dice)[:, 0] if dice else chances.argmax(1)
            ended |= picks == END
            picks[ended] = END
            said.append([words[pick] or MARKERS[RARE] for pick in picks.tolist()])
            if len(new := (picks == RARE).nonzero()[:, 0]):
                for row, word in zip(
                    new, spelt(net.speller.decode(decoder.spelling(thought[new]).tanh())), strict=True
                ):
                    said[-1][row] = word or MARKERS[RARE]
        return [" ".join(word for word in each if word != MARKERS[END]) for each in zip(*said, strict=True)]


def autoencode(sentences: Sequence[str], seed: int = 0, steps: int = 400, progress: Progress = quietly) -> Autoencoder:
    """Train a tiny sandwich on these sentences, with no attention: all must pass through the meaning vector."""
    pairs = [(words, words) for each in sentences if (words := each.split())]
    settings = Settings(seed=seed, steps=steps, width=32, batch=64, rate=0.01, dropout=0, attention=False)
    trainer = Trainer(fresh(settings, pairs), progress)
    trainer.run(Stage("sentences", 1, ("speller", *BREAD), blank=0.4), pairs)
    return Autoencoder(trainer.net, 2 * max(len(words) for words, _ in pairs))
