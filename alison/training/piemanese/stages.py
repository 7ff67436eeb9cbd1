"""Fits the two stages of scoring: each word alone, then in its context."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson

from alison.engines.piemanese import network
from alison.engines.piemanese.channel import Candidates, Channel
from alison.engines.piemanese.context import Lattice
from alison.engines.piemanese.lexicon import Lexicon, pack
from alison.engines.piemanese.ngrams import Floats
from alison.engines.piemanese.translator import MEMORY, WEIGHTS, Translator, open_places, options_for
from alison.progress import Progress, quietly
from alison.training.piemanese import corpus, examples
from alison.training.piemanese.examples import Lesson
from alison.training.piemanese.fitting import Groups, averaged, fit

_LEAST_EDITS = 12
_SCORERS = 3


class _Prepared(NamedTuple):
    lesson: Lesson
    certain: list[dict[int, str]]
    tokens: list[str]
    candidates: Candidates
    wins: Floats


def train(
    text: corpus.Corpus, lexicon: Lexicon, out: Path, seed: int, speakers: int, progress: Progress = quietly
) -> str:
    """Fit both stages over a lexicon, write their files, and report."""
    rng = np.random.default_rng(seed)
    prepared: list[_Prepared] = []
    for lesson in examples.lessons(text, lexicon, random.Random(seed), speakers):
        progress("Finding candidates", len(prepared), 10 + speakers * 2 // 3)
        prepared.append(_prepare(lesson, lexicon))
    progress("Fitting the translation model", 0, 0)
    channel, edit_names = _fit_channel(prepared, lexicon, rng)
    # A channel is too often right about the tweets that it was fitted to, so the next stage would trust it too much.
    channels: dict[int | None, Channel] = {None: channel}
    for half in (0, 1):
        channels[half], _ = _fit_channel([each for each in prepared if each.lesson.half != half], lexicon, rng)
    progress("Fitting the context model", 0, 0)
    context, words = _fit_context(prepared, channels, rng)
    arrays: dict[str, Any] = {f"channel.{name}": value for name, value in channel.weights.items()}
    arrays |= {f"context.{name}": value for name, value in context.items()}
    np.savez_compressed(out / WEIGHTS, edit_names=pack(edit_names), **arrays)
    (out / MEMORY).write_bytes(orjson.dumps(corpus.memorise(text.tweets)))
    return (
        f"Fitted {len(edit_names):,} edits and the context of {words:,} words, "
        f"from {len(text.tweets):,} tweets and synthetic noise."
    )


def _prepare(lesson: Lesson, lexicon: Lexicon) -> _Prepared:
    translator = Translator(Channel(lexicon, lesson.memory, {}, ()), {})
    certain = [translator.certain(line.units, lesson.dialect) for line in lesson.lines]
    gold: dict[str, Counter[str | None]] = defaultdict(Counter)
    for line, settled in zip(lesson.lines, certain, strict=True):
        for place, token in open_places(line.units, settled).items():
            gold[token][line.gold.get(place)] += 1
    candidates = translator.channel.candidates([*gold], lesson.dialect, lesson.bold)
    owners = chain.from_iterable([counts] * size for counts, size in zip(gold.values(), candidates.sizes, strict=True))
    # Common words would otherwise drown out the rare spellings that need the model most.
    wins = [
        counts[english] / counts.total() ** 0.5 for counts, english in zip(owners, candidates.readings, strict=True)
    ]
    # This stage could learn the few real labels by heart.
    weight = min(lesson.weight, 4.0)
    return _Prepared(lesson, certain, [*gold], candidates, np.array(wins, np.float32) * weight)


def _fit_channel(
    prepared: Sequence[_Prepared], lexicon: Lexicon, rng: np.random.Generator
) -> tuple[Channel, list[str]]:
    all_edits = [edits for each in prepared for edits in each.candidates.edits]
    wins = np.concatenate([each.wins for each in prepared])
    seen = Counter(chain.from_iterable(all_edits))
    right = Counter(chain.from_iterable(all_edits[row] for row in np.flatnonzero(wins).tolist()))
    names = [edit for edit, count in seen.most_common() if count / 10 + 3 * right[edit] >= _LEAST_EDITS]
    channel = Channel(lexicon, {}, {}, names)
    sizes = np.concatenate([each.candidates.sizes for each in prepared])
    features = np.concatenate([each.candidates.features for each in prepared])
    channel.weights = fit(Groups(sizes, features, wins, np.zeros_like(wins), channel.edit_ids(all_edits)), 4, rng)
    return channel, names


def _fit_context(
    prepared: Sequence[_Prepared], channels: Mapping[int | None, Channel], rng: np.random.Generator
) -> tuple[dict[str, Floats], int]:
    lattices, wins = [], []
    for lesson, certain, tokens, candidates, _ in prepared:
        channel = channels[lesson.half]
        known = dict(zip(tokens, channel.shortlist(candidates), strict=True))
        lines = [line.units for line in lesson.lines]
        choices = [
            options_for(*each, known, lesson.dialect, channel.lexicon) for each in zip(lines, certain, strict=True)
        ]
        lattice = Lattice(channel.lexicon, lines, choices, certain)
        if lattice.choices:
            lattices.append(lattice)
        for number, place, options in lattice.choices:
            gold = lesson.lines[number].gold.get(place)
            wins += [lesson.weight * (english == gold) for english in options.readings]
    sizes, prior = np.concatenate([each.sizes for each in lattices]), np.concatenate([each.prior for each in lattices])

    def groups() -> Groups:
        return Groups(sizes, np.concatenate([each.features() for each in lattices]), np.array(wins, np.float32), prior)

    draft = fit(groups(), 1, rng)
    # The final scorers see the neighbours that a draft chose, as the second pass of decoding will.
    for lattice in lattices:
        lattice.guess(lattice.prior + network.score(draft, lattice.features()))
    final = groups()
    return averaged([fit(final, 3, rng) for _ in range(_SCORERS)]), len(sizes)
