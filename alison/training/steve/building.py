"""From exchanges to a folder that the engine can answer from."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from alison.progress import Progress, quietly
from alison.training.steve import names
from alison.training.steve import pairs as texts
from alison.training.steve.export import export, restore
from alison.training.steve.fresh import fresh
from alison.training.steve.settings import Settings
from alison.training.steve.teaching import Teacher
from alison.training.steve.trainer import POLISH, SCHEMES, TUNING, Trainer
from alison.training.steve.tuning import adopt, apt, perplexity

if TYPE_CHECKING:
    from alison.training.vectors import WordVectors

Exchanges = Sequence[tuple[str, str]]

_EVERYDAY_IN_TRAINING, _EVERYDAY_IN_POLISH, _EVERYDAY_IN_TUNING = 0.03, 0.1, 0.3
_TUNING_BATCH, _TUNING_ROUNDS, _TUNING_RATE = 64, 4, 0.003
_FEWEST_TUNING_STEPS, _MOST_TUNING_STEPS = 30, 1500


def build(
    exchanges: Exchanges,
    settings: Settings,
    out: Path,
    vectors: "WordVectors | None" = None,
    teacher: Teacher | None = None,
    checkpoint: Path | None = None,
    progress: Progress = quietly,
) -> int:
    """Train a sandwich from nothing, and return the number of steps taken."""
    pairs, rng = texts.prepared(exchanges), random.Random(settings.seed)
    mixed = pairs + texts.everyday(int(_EVERYDAY_IN_TRAINING * len(pairs)) if settings.polish else 0, rng)
    net = fresh(settings, mixed, vectors)
    if settings.polish:
        adopt(net, texts.prepared(texts.everyday_exchanges()), least=1)
    trainer = Trainer(net, progress, checkpoint)
    for stage in SCHEMES[settings.scheme]:
        trainer.run(stage, mixed, teacher)
    if settings.polish:
        progress("Choosing the aptest pairs", 0, 0)
        chosen = apt(net, pairs)
        everyday = texts.everyday(int(_EVERYDAY_IN_POLISH * len(chosen)) + 2, rng)
        trainer.run(POLISH._replace(share=settings.polish), chosen + everyday)
    progress("Exporting", 0, 0)
    replies = [reply for _, reply in [*exchanges, *texts.everyday_exchanges()]]
    export(net, names.capitals(replies, net.words), out)
    return trainer.steps


def tune(
    base: Path,
    exchanges: Exchanges,
    out: Path,
    checkpoint: Path | None = None,
    progress: Progress = quietly,
    **changes: Any,
) -> int:
    """Teach an exported sandwich these exchanges too, and return the number of steps taken."""
    pairs = texts.prepared(exchanges)
    steps = min(max(_TUNING_ROUNDS * len(pairs) // _TUNING_BATCH, _FEWEST_TUNING_STEPS), _MOST_TUNING_STEPS)
    defaults = {"steps": None if "minutes" in changes else steps, "batch": _TUNING_BATCH, "rate": _TUNING_RATE}
    net, capitals = restore(base, **defaults | changes)
    trainer = Trainer(net, progress, checkpoint)
    adopt(net, pairs)
    everyday = texts.everyday(int(_EVERYDAY_IN_TUNING * len(pairs)), random.Random(net.settings.seed))
    trainer.run(TUNING, pairs + everyday)
    export(net, names.capitals((reply for _, reply in exchanges), net.words) | capitals, out)
    return trainer.steps


def hesitation(folder: Path, learned: Exchanges, tested: Exchanges) -> float:
    """A model's perplexity on `tested`. It first adopts the words of `learned`, so that two models are comparable."""
    net, _ = restore(folder)
    adopt(net, texts.prepared(learned))
    return perplexity(net, texts.prepared(tested))
