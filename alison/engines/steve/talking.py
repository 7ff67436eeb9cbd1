"""Choose one of the decoder's answers."""

import random
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from alison.engines.steve.decoding import Decoding
from alison.engines.steve.network import Array, Network, fit
from alison.engines.steve.words import LONGEST_PROMPT, join, split

_ROUNDS = 3
_COMMON = 200


class Taste(NamedTuple):
    """How answers are drawn and ranked."""

    draws: int = 64
    heat: float = 0.7
    finalists: int = 24
    fit: float = 1
    """The weight of the middle's opinion, against 1 for the log of the answer's chance."""
    banality: float = 0.3
    """The weight, against an answer, of the log of its chance with no prompt at all."""
    length: float = 0.5
    """What each word earns back."""
    parroting: float = 2
    """What each uncommon word of the prompt costs. Repeating one looks apt, whether it makes sense or not."""


def heard(text: str) -> list[str]:
    """The words that the network reads: the last ones of a long text."""
    return split(text[-40 * LONGEST_PROMPT :])[-LONGEST_PROMPT:]


def answer(
    network: Network,
    text: str,
    rng: random.Random,
    accept: Callable[[str], bool] = lambda _: True,
    taste: Taste | None = None,
) -> str | None:
    """An answer that `accept` lets through, if the network finds one."""
    prompt, taste = heard(text), taste or Taste()
    decoding, generator = Decoding(network, prompt), np.random.default_rng(rng.getrandbits(64))
    uncommon = {word for word in prompt if network.rows.get(word, _COMMON) >= _COMMON}
    for attempt in range(_ROUNDS):
        drawn = decoding.sample(taste.draws, taste.heat + 0.4 * attempt, generator)
        sound = [each for each in drawn if _is_sound(each, prompt)]
        sound.sort(key=lambda each: -drawn[each] / (len(each) + 2))
        if not (finalists := sound[: taste.finalists]):
            continue
        merit = taste.fit * fit(decoding.guesses, network.read(finalists).meanings)
        merit -= taste.banality * Decoding(network, ()).likelihood(finalists)
        merit += [
            drawn[each] + taste.length * len(each) - taste.parroting * len(uncommon & {*each}) for each in finalists
        ]
        for place in np.argsort(-merit):
            if accept(typed := join(finalists[place], network.capitals)):
                return typed
    return None


def aptness(network: Network, text: str, replies: Sequence[str]) -> Array:
    """How much likelier each reply is after this text than after any other, as the middle and the decoder see it."""
    decoding, words = Decoding(network, heard(text)), [heard(each) for each in replies]
    gain: Array = decoding.likelihood(words) - Decoding(network, ()).likelihood(words)
    return gain / 2 + fit(decoding.guesses, network.read(words).meanings)


def _is_sound(reply: Sequence[str], prompt: Sequence[str]) -> bool:
    """It says something, does not go round in circles, and is not the prompt again."""
    words, asked = ([word for word in each if word[0].isalnum()] for each in (reply, prompt))
    shared = len({*words} & {*asked})
    echoes = shared >= 0.75 * len({*words}) or shared >= max(3, 0.75 * len({*asked}))
    long = [word for word in words if len(word) > 4]
    loops = len({*pairwise(words)}) < len(words) - 1 or len({*long}) < len(long)
    return not (echoes or loops or any(one == other for one, other in pairwise(reply)))
