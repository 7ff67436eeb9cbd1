"""Choose one of the decoder's answers."""

import random
from collections import ChainMap
from collections.abc import Callable, Sequence
from itertools import islice, pairwise

import numpy as np

from alison.engines.steve.decoding import Decoding
from alison.engines.steve.network import Array, Network, agreement, fit
from alison.engines.steve.words import LONGEST_PROMPT, join, names_in, split

_ROUNDS = 3
_CLOSE = 6
_COMMON = 200
_COLD = 0.05
_TAIL = 40 * LONGEST_PROMPT

_DRAWS, _HEAT, _FINALISTS = 64, 0.55, 24
_CHANCE = 0.4
"""The weight of the log of an answer's chance, against 1 for the middle's opinion."""
_PLAINNESS = 0.2
"""The weight of the log of its chance with no prompt at all. More makes him safer, and duller."""
_AGREEMENT = 2.5
"""The weight of how close its meaning is to that of the other finalists."""
_PARROTING = 0.5
"""What each uncommon word of the prompt costs. Repeating one looks apt, whether it makes sense or not."""


def heard(text: str) -> list[str]:
    """The words that the network reads: the last ones of a long text."""
    return split(text[-_TAIL:])[-LONGEST_PROMPT:]


def answer(
    network: Network,
    text: str,
    rng: random.Random,
    accept: Callable[[str], bool] = lambda _: True,
    stale: Callable[[str], bool] = lambda _: False,
) -> str | None:
    """An answer that `accept` lets through, if the network finds one. A `stale` one gives way to a close runner-up."""
    prompt = heard(text)
    decoding, generator = Decoding(network, prompt), np.random.default_rng(rng.getrandbits(64))
    uncommon = {word for word in prompt if network.rows.get(word, _COMMON) >= _COMMON}
    strangers = {word: form for word, form in names_in(text[-_TAIL:]).items() if word not in network.rows}
    for attempt in range(_ROUNDS):
        drawn = decoding.sample(_DRAWS, _HEAT + 0.4 * attempt, generator)
        sound = [each for each in drawn if _is_sound(each, prompt)]
        sound.sort(key=lambda each: -drawn[each] / (len(each) + 2))
        if not (finalists := sound[:_FINALISTS]):
            continue
        reading = network.read(finalists)
        merit = fit(decoding.guesses, reading.as_answers) + _AGREEMENT * agreement(reading.meanings)
        merit += _PLAINNESS * Decoding(network, ()).likelihood(finalists)
        merit += [_CHANCE * drawn[each] - _PARROTING * len(uncommon & {*each}) for each in finalists]
        ranked = (join(finalists[place], ChainMap(network.capitals, strangers)) for place in np.argsort(-merit))
        if best := list(islice(filter(accept, ranked), _CLOSE)):
            return min(best, key=stale)
    return None


def aptness(network: Network, text: str, replies: Sequence[str]) -> Array:
    """How much likelier each reply is after this text than after any other, as the middle and the decoder see it."""
    decoding, words = Decoding(network, heard(text)), [heard(each) for each in replies]
    gain: Array = decoding.likelihood(words) - Decoding(network, ()).likelihood(words)
    return gain / 2 + fit(decoding.guesses, network.read(words).as_answers)


def say_back(network: Network, text: str) -> list[str]:
    """The words that come out when the middle is left out: the sandwich as an autoencoder."""
    said = Decoding(network, heard(text), middle=False).sample(1, _COLD, np.random.default_rng(0))
    return [*next(iter(said), ())]


def _is_sound(reply: Sequence[str], prompt: Sequence[str]) -> bool:
    """It says something, does not go round in circles, and is not the prompt again."""
    words, asked = ([word for word in each if word[0].isalnum()] for each in (reply, prompt))
    shared = len({*words} & {*asked})
    echoes = shared >= 0.75 * len({*words}) or shared >= max(3, 0.75 * len({*asked}))
    long = [word for word in words if len(word) > 4]
    loops = len({*pairwise(words)}) < len(words) - 1 or len({*long}) < len(long)
    return not (echoes or loops or any(one == other for one, other in pairwise(reply)))
