"""The bot's learners, each behind the two questions that the grader asks."""

import random
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from alison.engines import wrtt
from alison.engines.claire import blend
from alison.errors import AlisonError

STEVE_STEPS = 400
_RETRIEVED = 15  # sentences that CLAIRE blends at a time
_SEARCHED = 200  # sentences looked at for each word of a prompt


class Learner(NamedTuple):
    """A learner after training."""

    speak: Callable[[int], list[str]]
    """What it says in so many tries."""
    can_say: Callable[[Sequence[str]], list[bool]]


Trainer = Callable[[Sequence[str], random.Random], Learner]


class _Splices:
    """Which sentences are the start of one that is known and the end of another."""

    def __init__(self, corpus: Sequence[str]) -> None:
        self._forwards = sorted(text.split() for text in corpus)
        self._backwards = sorted(words[::-1] for words in self._forwards)

    def cover(self, texts: Sequence[str], shared: int) -> list[bool]:
        """For each text, whether the two parts can overlap by this many words."""
        return [
            _reach(self._forwards, words) + _reach(self._backwards, words[::-1]) >= len(words) + shared
            for words in map(str.split, texts)
        ]


def _reach(known: list[list[str]], words: list[str]) -> int:
    """The longest opening that the words share with a known sentence, which is one of their neighbours in order."""
    at = bisect(known, words)
    return max(
        next((place for place, (a, b) in enumerate(zip([*other, ""], [*words, None], strict=False)) if a != b))
        for other in known[max(at - 1, 0) : at + 1]
    )


def _wrtt(style: wrtt.Style, corpus: Sequence[str], rng: random.Random) -> Learner:
    voices = [wrtt.Voice(enumerate(corpus, 1))]

    def speak(tries: int) -> list[str]:
        said = []
        for _ in range(tries):
            with suppress(wrtt.TooLittleError):
                said.append(wrtt.imitate(voices, rng, style=style))
        return said

    if style.classic or any(len(text.split()) > style.run for text in corpus):
        return Learner(speak, lambda texts: [wrtt.can_say(voices, text, style) for text in texts])
    # Short sentences get one crossing, which reaches far less than a walk that may cross at every word.
    return Learner(speak, partial(_Splices(corpus).cover, shared=style.shortest_context))


def _claire(corpus: Sequence[str], rng: random.Random) -> Learner:
    distinct = list(dict.fromkeys(corpus))
    holding = defaultdict(list)
    for text in distinct:
        for word in dict.fromkeys(text.split()):
            holding[word].append(text)

    def answer() -> list[str]:
        """Blend the sentences that share the most words with a random one."""
        lists = [holding[word] for word in dict.fromkeys(rng.choice(distinct).split())]
        starts = [rng.randrange(max(len(each) - _SEARCHED, 0) + 1) for each in lists]
        near = Counter(
            text for each, start in zip(lists, starts, strict=True) for text in each[start : start + _SEARCHED]
        )
        return blend([text for text, _ in near.most_common(_RETRIEVED)], rng)[:1]

    return Learner(
        lambda tries: [text for _ in range(tries) for text in answer()], partial(_Splices(corpus).cover, shared=2)
    )


def _steve(corpus: Sequence[str], rng: random.Random) -> Learner:
    from alison.training.steve.autoencoder import autoencode

    model = autoencode(corpus, rng.getrandbits(32), STEVE_STEPS)
    return Learner(
        lambda tries: [text for text in model.sample(tries, rng.getrandbits(32)) if text],
        lambda texts: [text == copy for text, copy in zip(texts, model.reconstruct(texts), strict=True)],
    )


TRAINERS: dict[str, Trainer] = {
    "wrtt-classic": partial(_wrtt, wrtt.CLASSIC),
    "wrtt": partial(_wrtt, wrtt.DEFAULT),
    "claire": _claire,
    "steve": _steve,
    "wrtt-context-3": partial(_wrtt, wrtt.Style(context=3)),
    "wrtt-no-backoff": partial(_wrtt, wrtt.Style(shortest_context=2)),
}
_USUAL = ("wrtt-classic", "wrtt", "claire", "steve")


def choose(names: Sequence[str], remark: Callable[[str], None]) -> list[str]:
    """These learners, or the usual ones. Without torch, STEVE is left out with a remark."""
    for name in set(names) - TRAINERS.keys():
        raise AlisonError(f"There is no learner called {name!r}; choose from {', '.join(TRAINERS)}.")
    chosen = list(names or _USUAL)
    if "steve" in chosen and not find_spec("torch"):
        problem = 'Grading STEVE needs torch; in ALISON\'s folder, run `pip install ".[train]"`.'
        if chosen == ["steve"]:
            raise AlisonError(problem)
        remark(problem)
        chosen.remove("steve")
    return chosen
