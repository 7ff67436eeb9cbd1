"""From exchanges to a folder that the engine can answer from."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from alison.progress import Progress, quietly
from alison.training.steve import pairs as texts
from alison.training.steve.export import export, restore
from alison.training.steve.fresh import fresh
from alison.training.steve.settings import Settings
from alison.training.steve.trainer import SCHEMES, TUNING, Trainer
from alison.training.steve.tuning import adopt, apt, perplexity

if TYPE_CHECKING:
    from alison.training.vectors import WordVectors

Exchanges = Sequence[tuple[str, str]]

_EVERYDAY_SHARE = 0.3
_TUNING_BATCH, _TUNING_ROUNDS, _MOST_TUNING_STEPS = 64, 3, 1500


def build(
    exchanges: Exchanges,
    settings: Settings,
    out: Path,
    vectors: "WordVectors | None" = None,
    checkpoint: Path | None = None,
    progress: Progress = quietly,
) -> int:
    """Train a sandwich from nothing, and return the number of steps taken."""
    pairs = texts.prepared(exchanges)
    net = fresh(settings, pairs, vectors)
    trainer = Trainer(net, progress, checkpoint)
    for stage in SCHEMES[settings.scheme]:
        trainer.run(stage, pairs)
    if settings.polish:
        progress("Choosing the aptest pairs", 0, 0)
        chosen = apt(net, pairs)
        everyday = texts.everyday(int(_EVERYDAY_SHARE * len(chosen)) + 2, random.Random(settings.seed))
        adopt(net, everyday, least=1)
        trainer.run(TUNING._replace(share=settings.polish), chosen + everyday)
    progress("Exporting", 0, 0)
    replies = [reply for _, reply in [*exchanges, *texts.everyday_exchanges()]]
    export(net, texts.capitals(replies, net.words), out)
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
    steps = None if "minutes" in changes else min(_TUNING_ROUNDS * len(pairs) // _TUNING_BATCH + 1, _MOST_TUNING_STEPS)
    net, capitals = restore(base, **{"steps": steps, "batch": _TUNING_BATCH, "rate": 0.0015} | changes)
    trainer = Trainer(net, progress, checkpoint)
    adopt(net, pairs)
    trainer.run(TUNING, pairs + texts.everyday(int(_EVERYDAY_SHARE * len(pairs)), random.Random(net.settings.seed)))
    export(net, texts.capitals((reply for _, reply in exchanges), net.words) | capitals, out)
    return trainer.steps


def hesitation(folder: Path, learned: Exchanges, tested: Exchanges) -> float:
    """A model's perplexity on `tested`. It first adopts the words of `learned`, so that two models are comparable."""
    net, _ = restore(folder)
    adopt(net, texts.prepared(learned))
    return perplexity(net, texts.prepared(tested))
