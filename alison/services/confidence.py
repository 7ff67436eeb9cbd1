"""Confidence scores, with the ratings that a guild has folded in."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from alison.engines.confidence import NEUTRAL, Crowd, Entry, Rated, Scorer, is_word, split
from alison.engines.language import is_english
from alison.services.app import Scope, Service
from alison.services.models import Models
from alison.services.ratings import Rating, Ratings
from alison.text import clean

NAME = "confidence"
EMPTY, FOREIGN = "no words", "not English"
FOLDED = "folded.json"
"""All that a guild's model holds: the time up to which its ratings count. What they change is worked out from those
that still exist and may be used in the scope, so removing one takes effect in the next answer."""

_CHUNK = 5000


class Assessment(NamedTuple):
    """A text's score."""

    score: float
    words: list[tuple[str, float]]
    """Each word with its score in the dictionary."""
    unscored: str | None = None
    """Why the score is only a placeholder: EMPTY or FOREIGN."""


class Explanation(NamedTuple):
    """A text's score, and the reasons for it."""

    assessment: Assessment
    effects: dict[str, float]
    """How far each word or mark raised the score."""
    entry: Entry | None
    """For a single word, its place in the dictionary."""


class Confidence(Service):
    """How sure of themselves a writer sounds, from 1.0 to 5.0."""

    async def scores(self, scope: Scope, texts: Sequence[str]) -> list[float | None]:
        """The scores of stored texts, in bulk. Text that is not English has None."""
        scorer, crowd = await self._model(scope)
        scores: list[float | None] = []
        for start in range(0, len(texts), _CHUNK):
            scores += await asyncio.to_thread(_score, scorer, crowd, texts[start : start + _CHUNK])
        return scores

    async def assess(self, scope: Scope, texts: Sequence[str], *, classic: bool = False) -> list[Assessment]:
        """The score and the words of each text. Links, code blocks, spoilers and quoted lines do not count."""
        scorer, crowd = await self._model(scope)
        return await asyncio.to_thread(_assess, scorer, crowd, texts, classic)

    async def explain(self, scope: Scope, text: str) -> Explanation:
        """One text's score, with the words that raised and lowered it."""
        scorer, crowd = await self._model(scope)

        def work() -> Explanation:
            (assessment,) = _assess(scorer, crowd, [text], False)
            tokens = [] if assessment.unscored else split(clean(text))
            words = [*filter(is_word, tokens)]
            entry = scorer.entry(words[0], crowd) if len(words) == 1 else None
            return Explanation(assessment, scorer.effects(tokens, crowd), entry)

        return await asyncio.to_thread(work)

    async def scorer(self) -> Scorer:
        """The model that every guild starts from."""
        models = self.app[Models]
        return await models.load(NAME, models.base(NAME), Scorer)

    async def _model(self, scope: Scope) -> tuple[Scorer, Crowd]:
        scorer, models = await self.scorer(), self.app[Models]
        if (own := await models.own(NAME, scope)) is None:
            return scorer, Crowd()
        until = await models.load(NAME, own, _read_time)
        folded = tuple(rating for rating in await self.app[Ratings].given(scope) if rating.time <= until)
        return scorer, await asyncio.to_thread(crowd_of, scorer, folded)


def _read_time(folder: Path) -> int:
    return int(json.loads((folder / FOLDED).read_bytes())["until"])


@lru_cache(maxsize=16)
def crowd_of(scorer: Scorer, ratings: tuple[Rating, ...]) -> Crowd:
    """What these ratings change."""
    by_sentence: defaultdict[tuple[str, ...], dict[int, int]] = defaultdict(dict)
    for rating in ratings:
        by_sentence[tuple(split(rating.text))][rating.member_id] = rating.value
    before = scorer.scores(list(by_sentence))
    rated = zip(by_sentence.items(), before, strict=True)
    return Crowd(Rated(tokens, [*values.values()], score) for (tokens, values), score in rated)


def _score(scorer: Scorer, crowd: Crowd, texts: Sequence[str]) -> list[float | None]:
    english = [text for text in dict.fromkeys(texts) if is_english(text)]
    scores = dict(zip(english, scorer.scores([split(text) for text in english], crowd), strict=True))
    return [scores.get(text) for text in texts]


def _assess(scorer: Scorer, crowd: Crowd, texts: Sequence[str], classic: bool) -> list[Assessment]:
    prose = [clean(text) for text in texts]
    english = [is_english(text) for text in prose]
    tokens = [split(text) if fits else [] for text, fits in zip(prose, english, strict=True)]
    scores = [scorer.classic(each, crowd) for each in tokens] if classic else scorer.scores(tokens, crowd)
    return [
        Assessment(score, scorer.words(each, crowd)) if each else Assessment(NEUTRAL, [], EMPTY if fits else FOREIGN)
        for each, score, fits in zip(tokens, scores, english, strict=True)
    ]
