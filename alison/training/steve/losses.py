"""What each stage of training minimises."""

from typing import cast

import torch
from torch import Tensor
from torch.nn import functional as F

from alison.engines.steve.network import SHARPNESS
from alison.engines.steve.words import RARE
from alison.training.steve.batches import Batch, Side
from alison.training.steve.layers import NEVER, evened, mask_of
from alison.training.steve.network import Sandwich

_MEANING_WEIGHT, _LESSON_WEIGHT = 0.25, 2.5
_SURE_ROWS = 500


class Pass:
    """One batch on its way through the network."""

    def __init__(self, net: Sandwich, batch: Batch) -> None:
        self.net, self.batch = net, batch
        self.vectors = net.listed(batch.rows)
        rare = batch.rare
        if net.training:
            # Now and then a word loses its row, so that the characters learn to stand in for one.
            rare = rare | (batch.rows > _SURE_ROWS) & (torch.rand_like(self.vectors[:, 0]) < net.settings.dropout / 3)
        if rare.any():
            guessed = net.guessed(net.speller.encode(batch.letters[rare]))
            self.vectors = self.vectors.index_put((rare,), guessed.float())
        if torch.is_autocast_enabled(self.vectors.device.type):
            self.vectors = self.vectors.bfloat16()
        self.prompt_vectors = self._embed(batch.prompts.words)
        self.prompt, self.prompt_states = net.encoder(self.prompt_vectors, batch.prompts.lengths)

    def _drop(self, values: Tensor) -> Tensor:
        """Dropout with one mask for a whole sentence, which costs far less."""
        if not self.net.training:
            return values
        return values * F.dropout(torch.ones_like(values[:, :1]), self.net.settings.dropout)

    def _embed(self, words: Tensor) -> Tensor:
        return self._drop(F.embedding(words, self.vectors))

    def meaning(self, side: Side) -> Tensor:
        """The meaning vectors of these sentences."""
        meanings: Tensor = self.net.encoder(self._embed(side.words), side.lengths)[0]
        return meanings

    def surprise(self, meaning: Tensor) -> Tensor:
        """For each word of the replies, minus the log of its chance when decoding from these meanings."""
        net, decoder, (prompts, replies, rows, _, letters) = self.net, self.net.decoder, self.batch
        state, reminder = decoder.begin(meaning)
        inputs = self._embed(F.pad(replies.words[:, :-1], (1, 0))) + reminder[:, None]
        states = self._drop(decoder.recurrent(inputs, replies.lengths, state))
        hidden = ~mask_of(prompts.lengths, prompts.words.shape[1]) * NEVER
        memory = decoder.remember(self.prompt_vectors, self.prompt_states)
        states, pointed = decoder.attend(states, memory, hidden)

        real = mask_of(replies.lengths, replies.words.shape[1])
        places, words = real.flatten().nonzero()[:, 0], replies.words[real]
        states = decoder.think(evened(states.flatten(0, 1), places))
        repeats = (replies.words[:, :, None] == prompts.words[:, None])[real] & (decoder.attention is not None)
        listed = (rows[words] < net.spoken) & (rows[words] != RARE)
        spelt = ~listed & ~repeats.any(1)
        picks = F.pad(torch.where(listed, rows[words], RARE), (0, len(states) - len(words)))
        chosen = F.log_softmax(net.scores(states), 1).gather(1, picks[:, None])[: len(words)]
        ways = pointed[real] + F.pad(chosen, (0, repeats.shape[1]))
        surprise = -ways.masked_fill(~torch.cat([(listed | spelt)[:, None], repeats], 1), NEVER).logsumexp(1)
        self.spelling = surprise.new_zeros(())
        if net.training and spelt.any():
            emitted = torch.tanh(decoder.spelling(states[: len(words)][spelt]))
            self.spelling = net.speller.loss(emitted, letters[words[spelt]])
        return surprise

    def output_loss(self, meaning: Tensor, spelling: float) -> Tensor:
        """The loss on the words that come out and, at this weight, on the characters of those that must be spelt."""
        surprise = self.surprise(meaning)
        return (surprise.sum() + spelling * self.spelling) / len(surprise)


def odds(net: Sandwich, guesses: Tensor, replies: Tensor) -> Tensor:
    """The log-odds that each reply answers each prompt, from the cosine to the prompt's nearest guess."""
    guesses, replies = (F.normalize(each.float(), dim=-1) for each in (guesses, net.middle.as_answer(replies)))
    return SHARPNESS * (guesses @ replies.T).amax(1).float()


def word_loss(net: Sandwich, letters: Tensor) -> Tensor:
    """The word autoencoder."""
    return net.speller.loss(net.speller.encode(letters), letters) / (letters > 0).sum()


def sentence_loss(net: Sandwich, batch: Batch) -> Tensor:
    """The sentence autoencoder, on a batch whose replies are its prompts."""
    run = Pass(net, batch)
    return run.output_loss(run.prompt, spelling=1)


def answer_loss(net: Sandwich, batch: Batch, copies: int = 0, lessons: Tensor | None = None) -> Tensor:
    """The middle, by its meaning vector, by the words decoded from that, or by both.

    The first `copies` pairs skip the middle, and are said back. `lessons` are a teacher's vectors for both sides.
    """
    run, settings = Pass(net, batch), net.settings
    guesses, target = net.middle(run.prompt), run.meaning(batch.replies)
    # Only the nearest guess of a mixture learns, so each is free to settle on one kind of answer.
    distances = (guesses - target.detach()[:, None]).square().mean(-1)
    nearest = guesses[torch.arange(len(guesses)), distances.argmin(1)]
    loss: Tensor = distances.new_zeros(())
    if settings.loss != "meaning":
        loss = run.output_loss(torch.cat([run.prompt[:copies], nearest[copies:]]), spelling=0.1)
    asked = batch.prompts.lengths > 1
    asked[:copies] = False
    if lessons is not None:
        recited = net.pupil(torch.stack([run.prompt, target], 1)).float()
        loss = loss + 2 * _LESSON_WEIGHT * (asked[:, None] * (1 - F.cosine_similarity(recited, lessons, -1))).mean()
    if settings.loss == "output":
        return loss
    if settings.middle != "contrastive":
        return cast(Tensor, loss + distances[copies:].amin(1).mean())
    found = odds(net, guesses, target)[asked][:, asked]
    truth = torch.arange(len(found), device=found.device)
    return loss + _MEANING_WEIGHT * (F.cross_entropy(found, truth) + F.cross_entropy(found.T, truth)).nan_to_num()
