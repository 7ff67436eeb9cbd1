"""What a model's trainer is given, and what it gives back."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from alison.progress import Progress, quietly
from alison.services.app import App, Scope
from alison.services.models import Sources

T = TypeVar("T")


@dataclass(frozen=True)
class Task:
    """Refit one guild's model. It runs in a process of its own, so it may block."""

    app: App
    scope: Scope
    """The guild, and the channels that its ordinary members can see."""
    out: Path
    """An empty folder for the new model's files. Left empty, nothing is replaced."""
    progress: Progress = quietly


class Scores(NamedTuple):
    """How the serving model and the new one do on the held-out tenth."""

    measure: str
    old: float
    new: float
    higher_is_better: bool = True


class Outcome(NamedTuple):
    """What changed, or that there was nothing to learn from. The report is plain text."""

    report: str
    sources: Sources = Sources()
    scores: Scores | None = None


@dataclass(frozen=True)
class Build:
    """Rebuild a model that ships."""

    data: Path
    out: Path
    seed: int = 0
    settings: Mapping[str, str] = field(default_factory=dict)
    """The model's own options, from `--set NAME=VALUE`. A trainer refuses one that it does not know."""
    progress: Progress = quietly


def held_out(items: Sequence[T]) -> tuple[list[T], list[T]]:
    """Nine tenths to fit on, and a tenth to judge by: the same each time for the same items."""
    shuffled = random.Random(0).sample(items, len(items))
    tenth = -(-len(items) // 10)
    return shuffled[tenth:], shuffled[:tenth]
