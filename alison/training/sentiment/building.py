"""The whole build, from corpora to a model folder."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import f1_score

from alison.engines import oat
from alison.engines.oat import lexicon, network
from alison.engines.oat.reading import Reader
from alison.progress import Progress
from alison.training.sentiment import fitting, teaching
from alison.training.sentiment.examples import Writer
from alison.training.sentiment.knowledge import Knowledge
from alison.training.sentiment.lexicon import Floats
from alison.training.sentiment.network import Network, export
from alison.training.sentiment.sources import SHARES

Corpus = Sequence[tuple[str, str]]

_TEACHER_SHAPE, _STUDENT_SHAPE = (64, 64), (40, 32)
_TEACHER_EPOCHS = 3
_GOLD_SHARE = 0.25
_TEMPLATE_WEIGHT = 0.6


@dataclass(frozen=True)
class Recipe:
    """The sizes that `--set` can change."""

    words: int = 80_000
    teachers: int = 3
    examples: int = 80_000
    remixes: int = 160_000
    epochs: int = 4


def split(corpora: Sequence[Corpus], seed: int) -> tuple[list[Corpus], list[Corpus]]:
    """Each corpus's part to train on, and its twentieth to judge by."""
    shuffled = [random.Random(seed).sample(corpus, len(corpus)) for corpus in corpora]
    return [each[len(each) // 20 :] for each in shuffled], [each[: len(each) // 20] for each in shuffled]


def _targets(corpus: Corpus) -> Floats:
    """Where one sign is over twice as common as the other, they are weighted to count alike."""
    targets = np.array([SHARES[label] for label, _ in corpus], np.float32)
    signed = targets.sum(0)[::2]
    if signed.max() > 2 * signed.min() > 0:
        targets[:, ::2] *= signed.mean() / signed
    return targets


class Trainer:
    """Trains teachers on the labels, and the network that ships on the teachers' opinions."""

    def __init__(
        self, corpora: Sequence[Corpus], known: Knowledge, recipe: Recipe, seed: int, progress: Progress
    ) -> None:
        self.known, self.recipe, self.seed, self.progress = known, recipe, seed, progress
        self._reader = Reader(known.vocabulary, {})
        self.texts = [text for corpus in corpora for _, text in corpus]
        self.gold = np.vstack([_targets(corpus) for corpus in corpora])
        rng = random.Random(seed)
        self.remixes = [
            text
            for corpus in corpora
            for text in teaching.remixed([text for _, text in corpus], recipe.remixes // len(corpora), rng)
        ]

    def opinions(self) -> Floats:
        """The teachers' chances for the labelled texts, and then the remixes."""
        asked = self._coded(self.texts + self.remixes)
        texts, targets = self._with_examples(self.texts, self.gold, self.recipe.examples // 4)
        networks = [
            fitting.predict(self._fit(f"teacher {number}", _TEACHER_SHAPE, texts, targets, _TEACHER_EPOCHS), asked)
            for number in range(1, self.recipe.teachers + 1)
        ]
        return teaching.consensus(teaching.linear_opinion(texts, targets, asked), networks)

    def student(self, opinions: Floats) -> Network:
        """The network that ships."""
        targets = opinions.copy()
        targets[: len(self.gold)] += _GOLD_SHARE * (self.gold - opinions[: len(self.gold)])
        texts, targets = self._with_examples(self.texts + self.remixes, targets, self.recipe.examples)
        return self._fit("the network", _STUDENT_SHAPE, texts, targets, self.recipe.epochs, dropout=0.03)

    def _coded(self, texts: Sequence[str]) -> fitting.Texts:
        return fitting.Texts(*self._reader.codes(texts))

    def _with_examples(self, texts: list[str], targets: Floats, count: int) -> tuple[fitting.Texts, Floats]:
        writer = Writer(self.known.entries, self.known.toneless, random.Random(self.seed))
        examples = [writer.example() for _ in range(count)]
        shares = np.array([shares for _, shares in examples], np.float32).reshape(-1, 3)
        return self._coded(texts + [text for text, _ in examples]), np.vstack([targets, _TEMPLATE_WEIGHT * shares])

    def _fit(
        self,
        name: str,
        shape: tuple[int, int],
        texts: fitting.Texts,
        targets: Floats,
        epochs: int,
        dropout: float = 0.15,
    ) -> Network:
        rng = np.random.default_rng([self.seed, *name.encode()])
        torch.manual_seed(rng.integers(2**32))
        made = Network(torch.from_numpy(self.known.features), *shape, dropout)
        tell = partial(self.progress, f"Training {name}")
        fitting.fit(made, texts, targets, self.known.stand_ins, epochs, rng, tell)
        return made


def write(trained: Network, known: Knowledge, out: Path) -> None:
    """Write the files that `oat.Model` reads."""
    export(trained, out / network.FILE)
    known.vocabulary.save(out)
    for name, entries in ((lexicon.POSITIVE_FILE, known.positives), (lexicon.NEGATIVE_FILE, known.negatives)):
        (out / name).write_text("".join(f"{entry}\n" for entry in entries), encoding="utf-8")


def macro_f1(analyser: oat.Analyser, corpus: Corpus) -> float:
    """Three-class macro-F1, out of 100."""
    said = [oat.label_of(score or 0) for score in analyser.scores([text for _, text in corpus])]
    return 100 * float(f1_score([label for label, _ in corpus], said, average="macro"))
