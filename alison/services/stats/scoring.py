"""The sentiment and confidence of sampled messages."""

import asyncio
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar

from alison.services.app import App, Scope
from alison.services.confidence import Confidence
from alison.services.sentiment import Sentiment
from alison.store.stats import Said

T = TypeVar("T")


class Scored(NamedTuple):
    """An English message and its scores."""

    said: Said
    sentiment: float
    confidence: float


def spread(items: Sequence[T], most: int) -> Sequence[T]:
    """At most so many of the items, evenly spaced."""
    return items if len(items) <= most else [items[index * len(items) // most] for index in range(most)]


def average(scores: Iterable[float]) -> float | None:
    """The mean, if there is one."""
    listed = list(scores)
    return fmean(listed) if listed else None


async def score(app: App, scope: Scope, sample: Sequence[Said]) -> list[Scored]:
    """Score the messages, leaving out those that are not English."""
    if not sample:
        return []
    texts = [said.text for said in sample]
    sentiments, confidences = await asyncio.gather(
        app[Sentiment].scores(scope, texts), app[Confidence].scores(scope, texts)
    )
    return [
        Scored(said, sentiment, confidence)
        for said, sentiment, confidence in zip(sample, sentiments, confidences, strict=True)
        if sentiment is not None and confidence is not None
    ]
