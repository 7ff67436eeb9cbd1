"""Fold a guild's ratings into its confidence scores, or rebuild the model that ships."""

import json
from statistics import fmean

from alison.engines.confidence import Crowd, split
from alison.errors import AlisonError
from alison.services.confidence import FOLDED, Confidence, crowd_of
from alison.services.models import Sources
from alison.services.ratings import Ratings
from alison.services.retraining import Build, Outcome, Task
from alison.store.records import now
from alison.wording import counted


async def retrain(task: Task) -> Outcome:
    """Let every rating so far count. Ratings are the guild's own verdict, so no held-out test overrules them."""
    until = now()
    ratings = tuple(await task.app[Ratings].given(task.scope))
    if not ratings:
        return Outcome("There was nothing to learn from: nobody has used the buttons under /confidence here yet.")
    scorer = await task.app[Confidence].scorer()
    crowd, texts = crowd_of(scorer, ratings), [tuple(split(rating.text)) for rating in ratings]
    before, after = (
        fmean(abs(score - rating.value) for score, rating in zip(scorer.scores(texts, each), ratings, strict=True))
        for each in (Crowd(), crowd)
    )
    (task.out / FOLDED).write_text(json.dumps({"until": until}), encoding="utf-8")
    raters = {rating.member_id for rating in ratings}
    return Outcome(
        f"{counted(len(ratings), 'rating')} of {counted(len(set(texts)), 'sentence')}, by "
        f"{counted(len(raters), 'member')}, moved {counted(len(crowd.counts), 'word')}.\n"
        f"Scores differ from those ratings by {after:.2f} on average, down from {before:.2f}.",
        Sources(members=raters | {rating.author_id for rating in ratings}),
    )


def rebuild(build: Build) -> str:
    """Build the dictionary and the network. Options: `vectors`, a spaCy pipeline's name or folder, and `epochs`."""
    if unknown := build.settings.keys() - {"vectors", "epochs"}:
        raise AlisonError(f"confidence has no option called {min(unknown)}; it has vectors and epochs.")
    epochs = build.settings.get("epochs", "30")
    if not (epochs.isdecimal() and int(epochs)):
        raise AlisonError("epochs must be a whole number above 0.")
    places = (build.data / "pei.train.tsv", build.data / "confidence" / "pei.train.tsv")
    if (findings := next((place for place in places if place.is_file()), None)) is None:
        raise AlisonError(f"There is no pei.train.tsv in {build.data}; give the folder that holds it.")
    from alison.training.confidence import building

    vectors = build.settings.get("vectors", "en_core_web_lg")
    return building.build(findings, vectors, build.out, epochs=int(epochs), seed=build.seed, progress=build.progress)
