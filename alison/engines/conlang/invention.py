"""Invents a language: a grammar that is neither empty nor loose, then its words and their frequencies."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alison.engines.conlang import dictionary, lexicon
from alison.engines.conlang.chart import Chart, Reals
from alison.engines.conlang.corpus import Frequencies
from alison.engines.conlang.grammar import Grammar
from alison.engines.conlang.sampling import Sampler
from alison.engines.conlang.settings import Settings
from alison.engines.conlang.syntax import DeadEndError, Syntax, draw_syntax, names
from alison.errors import AlisonError
from alison.text import Blocklist, blocklist

TIGHT = 0.01
"""A grammar is drawn again if a random string of PROBE tokens has more linkages than this, on average."""
PROBE = 8
_DRAWS, _ROUNDS = 200, 24
_EFFORT = 4_000_000  # chart cells to spend on choosing a grammar, and again on its frequencies


class Invention(NamedTuple):
    """A new language."""

    dictionary: str
    grammar: Grammar
    frequencies: Frequencies
    shares: list[float]
    """Each class's share of the words in a corpus."""
    missing: list[int]
    """Lengths that were asked for, and have no sentence."""


def invent(settings: Settings, blocked: Blocklist | None = None) -> Invention:
    """The language that these settings and their seed stand for. No word of it is blocked, or a slur."""
    rng = random.Random(settings.seed)
    sizes = lexicon.draw_sizes(settings, rng)
    syntax, missing = _choose(settings, sizes, rng)
    draws = np.random.default_rng(rng.getrandbits(64))
    shares, _ = _shares(_skeleton(syntax, settings), np.ones(settings.classes), settings, draws)
    wanted = None
    if settings.class_frequencies:
        wanted = np.array(settings.class_shares)
        # The classes that the grammar uses most anyway take the highest frequencies.
        order = shares.argsort(kind="stable")[wanted.argsort(kind="stable").argsort()]
        syntax, shares = syntax._replace(classes=[syntax.classes[at] for at in order]), wanted
    ranked = lexicon.rank(lexicon.draw_senses(sizes, syntax, settings, rng), shares.tolist(), settings.word_exponent)
    senses = [each for each, _ in ranked]
    blocked = blocked or blocklist()
    spellings = lexicon.name_by_class(senses) if settings.readable else lexicon.coin(len(senses), blocked, rng)
    masses: list[dict[str, float]] = [{} for _ in syntax.classes]
    for spelling, (each, mass) in zip(spellings, ranked, strict=True):
        for sense in each:
            masses[sense][spelling] = mass / len(each)
    totals = np.array([sum(each.values()) for each in masses])
    weights, shares = _fit(_skeleton(syntax, settings), totals if wanted is None else wanted, settings, draws)
    classes = _class_names(syntax)
    frequencies = {
        name: {word: float(f"{mass * scale:.4g}") for word, mass in each.items()}
        for name, each, scale in zip(classes, masses, weights / totals, strict=True)
    }
    text = _write(syntax, settings, dict(zip(spellings, senses, strict=True)))
    return Invention(text, dictionary.read(text), frequencies, shares.tolist(), missing)


def _choose(settings: Settings, sizes: Sequence[int], rng: random.Random) -> tuple[Syntax, list[int]]:
    """The first grammar that has every length, has cycles and is tight, or else the nearest to that."""
    # The chance that a random word is of each class, its further senses included.
    chances = np.array(sizes) / sum(sizes) + settings.sense_share * settings.senses / 2 / len(sizes)
    best, spent, reason = None, 0, ""
    for _ in range(_DRAWS):
        try:
            syntax = draw_syntax(settings, rng)
        except DeadEndError as error:
            reason, spent = str(error), spent + settings.parts_of_speech * settings.disjuncts * 20
        else:
            grammar = _skeleton(syntax, settings)
            chart = Chart(grammar, _named(grammar, chances), max(settings.longest, PROBE))
            missing = [length for length in settings.lengths if not chart.total(length)]
            acyclic = settings.cycles > 0 and settings.arity > 2 and not syntax.has_cycles
            faults = len(missing), acyclic, max(chart.total(PROBE), TIGHT)
            if len(missing) == len(settings.lengths):
                reason = "no sentence is long enough; lower shortest, or raise disjuncts"
            elif best is None or faults < best[0]:
                best = faults, syntax, missing
            spent += chart.cells + _EFFORT // 100
        if (best and best[0] == (0, False, TIGHT)) or spent > _EFFORT:
            break
    if best is None:
        raise AlisonError(f"No grammar was found for these settings, because {reason}.")
    return best[1:]


def _fit(grammar: Grammar, wanted: Reals, settings: Settings, rng: np.random.Generator) -> tuple[Reals, Reals]:
    """Class weights that bring a corpus near the wanted shares, and the shares that they give."""
    # Unbounded weights would chase shares that the grammar forbids, and starve some disjuncts on the way.
    bound = 5.0 if settings.class_frequencies else 2.0
    logs, spent = np.zeros(len(wanted)), 0
    for done in range(_ROUNDS + 1):
        shares, cells = _shares(grammar, np.exp(logs), settings, rng)
        spent += cells
        if done == _ROUNDS or (done and spent > _EFFORT):
            break
        logs += 0.6 * np.log(wanted / shares).clip(-2, 2)
        logs = (logs - logs.mean()).clip(-bound, bound)
    return np.exp(logs), shares


def _shares(grammar: Grammar, weights: Reals, settings: Settings, rng: np.random.Generator) -> tuple[Reals, int]:
    sampler = Sampler(grammar, _named(grammar, weights), settings.lengths)
    batch = sampler.draw(max(20_000, 100 * len(weights)) * 2 // (settings.shortest + settings.longest), rng)
    counts = np.bincount(batch.classes)[: len(weights)] + 0.5
    return counts / counts.sum(), sampler.chart.cells * settings.longest // 12


def _named(grammar: Grammar, weights: Reals) -> dict[str, float]:
    return dict(zip(grammar.classes, [*weights.tolist(), 1.0], strict=False))


def _class_names(syntax: Syntax) -> list[str]:
    return [f"<class-{name}>" for name in names(len(syntax.classes))]


def _skeleton(syntax: Syntax, settings: Settings) -> Grammar:
    """The grammar with one word a class, its classes in order and the ender's last."""
    grammar = dictionary.read(_write(syntax, settings, {f"w{at}": (at,) for at in range(len(syntax.classes))}))
    return Grammar(grammar.wall, {name: grammar.classes[name] for name in _class_names(syntax)} | grammar.classes, {})


def _write(syntax: Syntax, settings: Settings, words: dict[str, lexicon.Senses]) -> str:
    classes = _class_names(syntax)
    senses = {word: [classes[sense] for sense in each] for word, each in words.items()}
    parts = dict(zip(classes, syntax.classes, strict=True))
    return dictionary.write(syntax.walls, syntax.parts, parts, senses, settings.enders)
