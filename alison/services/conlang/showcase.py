"""A small language to show in a chat."""

from typing import NamedTuple

import numpy as np

from alison.engines.conlang.corpus import Corpus, Gold
from alison.engines.conlang.diagram import diagram
from alison.engines.conlang.grammar import Grammar
from alison.engines.conlang.invention import invent
from alison.engines.conlang.settings import settle
from alison.text import Blocklist

_LENGTHS = range(4, 9)
_DIAGRAM_TOKENS = 6  # what fits a phone's screen
_DRAWN, _SHOWN = 200, 4


class Showcase(NamedTuple):
    """A language at a glance."""

    name: str
    grammar: Grammar
    dictionary: str
    sentences: list[str]
    diagram: str


def showcase(seed: int, words: int, readable: bool, blocked: Blocklist) -> Showcase:
    """The language that `alison conlang new` makes from the same settings, unless it has a blocked word."""
    language = invent(settle({"seed": seed, "vocabulary": words, "readable": readable}), blocked)
    drawn = list(Corpus(language.grammar, language.frequencies, _LENGTHS).gold(_DRAWN, np.random.default_rng(seed)))
    drawn.sort(key=lambda sentence: len(sentence.words) - len(set(sentence.words)))
    example = max(drawn, key=_interest)
    by_opening = {sentence.words[0]: sentence for sentence in reversed(drawn) if sentence.words != example.words}
    varied = sorted(by_opening.values(), key=drawn.index) + drawn
    sentences = list(dict.fromkeys(" ".join(sentence.words) for sentence in varied))[:_SHOWN]
    notes = [sense.removeprefix("class-") if sense != "ender" else "" for sense in example.senses]
    name = f"Language {seed}" if readable else max(example.words, key=len).capitalize()
    return Showcase(
        name,
        language.grammar,
        language.dictionary,
        sorted(sentences, key=len),
        diagram(example.words, example.links, notes),
    )


def _interest(sentence: Gold) -> tuple[int, int, int]:
    """A sentence of the right size, without repeats, and with a cycle if there is one."""
    return -abs(len(sentence.words) - _DIAGRAM_TOKENS), len(set(sentence.words)), len(sentence.links)
