"""Trains the bot's learners on a language, and grades them exactly."""

import random
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from alison.engines.conlang.grading import SentenceGrade, grade_sentences, share
from alison.engines.conlang.plot import CHANCE, Lines, plot
from alison.errors import AlisonError
from alison.progress import Progress, quietly
from alison.services.conlang.folders import Language
from alison.services.conlang.learners import TRAINERS

LARGEST_CORPUS = 1_000_000


class Row(NamedTuple):
    """One learner, trained on one corpus."""

    learner: str
    size: int
    answered: float
    recall: float | None
    grade: SentenceGrade

    def figures(self) -> dict[str, str | float | None]:
        """The row by column."""
        return {
            "learner": self.learner,
            "size": self.size,
            "answered": self.answered,
            "precision": self.grade.precision,
            "new_precision": self.grade.new_precision,
            "recall": self.recall,
            "novelty": self.grade.novelty,
            "chance": self.grade.chance,
        }


def evaluate(
    language: Language,
    learners: Sequence[str],
    sizes: Sequence[int],
    *,
    tries: int,
    seed: int,
    lengths: range | None = None,
    progress: Progress = quietly,
) -> list[Row]:
    """Each corpus is the start of the next larger one. The held-out sentences are in none of them."""
    if not sizes or not 1 <= min(sizes) <= max(sizes) <= LARGEST_CORPUS:
        raise AlisonError(f"--sizes takes numbers of sentences up to {LARGEST_CORPUS:,}, such as 100,1000.")
    source, draws = language.corpus(lengths), np.random.default_rng(seed % 2**64)
    corpus, fresh = ("".join(source.text(count, draws)).splitlines() for count in (max(sizes), 4 * tries))
    seen = set(corpus)
    held_out = [text for text in dict.fromkeys(fresh) if text not in seen][:tries]
    runs = [(name, size) for name in learners for size in sizes]
    rows = []
    for done, (name, size) in enumerate(runs):
        progress("Grading", done, len(runs))
        rng = random.Random(seed)
        learner = TRAINERS[name](corpus[:size], rng)
        said = learner.speak(tries)
        recall = share(sum(learner.can_say(held_out)), len(held_out))
        grade = grade_sentences(language.grammar, said, set(corpus[:size]), rng)
        rows.append(Row(name, size, len(said) / tries, recall, grade))
    return rows


def save_plot(rows: Sequence[Row], path: Path) -> None:
    """Write the rows as a PNG. The chance line is the median of the learners'."""
    sizes = list(dict.fromkeys(row.size for row in rows))
    learners = {name: [row for row in rows if row.learner == name] for name in (row.learner for row in rows)}
    chance: dict[str, list[float | None]] = {
        CHANCE: [median(row.grade.chance or 0 for row in rows if row.size == size) for size in sizes]
    }
    panels: dict[str, Lines] = {
        "Precision": {name: [row.grade.precision for row in own] for name, own in learners.items()} | chance,
        "Precision of new sentences": {
            name: [row.grade.new_precision for row in own] for name, own in learners.items()
        },
        "Recall of held-out sentences": {name: [row.recall for row in own] for name, own in learners.items()},
        "Novelty": {name: [row.grade.novelty for row in own] for name, own in learners.items()},
    }
    try:
        path.write_bytes(plot(sizes, panels))
    except OSError as error:
        raise AlisonError(f"Cannot write {path} ({error.strerror}); choose another file with --plot.") from error
