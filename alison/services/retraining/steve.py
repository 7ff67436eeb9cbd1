"""STEVE is tuned on a guild's reply pairs, or trained on an operator's file of them."""

from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError

from alison.config import nearest
from alison.errors import AlisonError
from alison.services.models import Models, Sources
from alison.services.retraining import Build, Outcome, Scores, Task, held_out
from alison.services.retraining.claire import read_pairs
from alison.services.steve import NAME
from alison.store.steve import exchanges
from alison.training.steve.settings import Settings
from alison.wording import counted

_SHIPPED = Path(str(files("alison.models"))) / NAME
_FEWEST, _MOST = 50, 50_000
_ENOUGH_TO_START_AFRESH = 50_000
_TUNABLE = {"minutes", "steps", "seed", "batch", "rate", "dropout"}
_OWN = ("start", "vectors", "teacher", "checkpoint")


async def retrain(task: Task) -> Outcome:
    """Tune the model that serves everybody on the replies that the guild's ordinary members can see."""
    app, models = task.app, task.app[Models]
    if task.scope.guild_id and not app.config.discord_training_permission:
        raise AlisonError(
            "Discord's Developer Policy forbids training a neural network on messages without its permission; "
            "an operator who has that can set discord_training_permission = true."
        )
    from alison.training.steve import building
    from alison.training.steve.pairs import usable

    selection = await app.select(task.scope)
    async with app.store.read() as db:
        found = [each for each in await exchanges(db, selection, _MOST) if usable(each.prompt, each.reply)]
    if len(found) < _FEWEST:
        return Outcome(f"There was nothing to learn from: STEVE needs {_FEWEST} short replies, and found {len(found)}.")
    learned, tested = held_out([(each.prompt, each.reply) for each in found])
    building.tune(models.base(NAME), learned, task.out, progress=task.progress)
    serving = await models.own(NAME, task.scope) or models.base(NAME)
    old, new = (building.hesitation(folder, learned, tested) for folder in (serving, task.out))
    sources = Sources({a for each in found for a in each.authors}, {c for each in found for c in each.channels})
    report = f"Tuned STEVE on {counted(len(learned), 'reply pair')}."
    return Outcome(report, sources, Scores("Perplexity", old, new, higher_is_better=False))


def rebuild(build: Build) -> str:
    """Train on a file of pairs: from nothing if there are many, and otherwise on top of the shipped model."""
    start, vectors, teacher, saved = (build.settings.get(name) for name in _OWN)
    settings = _settings({"seed": str(build.seed)} | {k: v for k, v in build.settings.items() if k not in _OWN})
    if start not in (None, "shipped", "scratch"):
        raise AlisonError("The setting start is either shipped or scratch.")
    fixed = sorted(settings.model_fields_set - _TUNABLE) + ["vectors"] * bool(vectors) + ["teacher"] * bool(teacher)
    if start == "shipped" and fixed:
        raise AlisonError(f"The shipped model's {fixed[0]} cannot change; leave it out, or set start=scratch.")
    checkpoint = Path(saved).expanduser() if saved else None
    if checkpoint and not checkpoint.parent.is_dir():
        raise AlisonError(f"There is no folder {checkpoint.parent} for the checkpoint; create it.")
    from alison.training.steve import building, teaching
    from alison.training.steve.pairs import usable

    pairs = [pair for pair in read_pairs(build.data) if usable(*pair)]
    if len(pairs) < _FEWEST:
        raise AlisonError(f"STEVE needs {_FEWEST} pairs with a short reply, and found {len(pairs)}; give him more.")
    if start == "shipped" or not (start or fixed or len(pairs) >= _ENOUGH_TO_START_AFRESH):
        changes = settings.model_dump(exclude_unset=True)
        steps = building.tune(_SHIPPED, pairs, build.out, checkpoint, build.progress, **changes)
        return f"Tuned the shipped STEVE on {counted(len(pairs), 'pair')}, in {counted(steps, 'step')}."
    words = None
    if vectors:
        from alison.training.vectors import WordVectors

        words = WordVectors(vectors)
    sentences = teaching.pretrained(teacher) if teacher else None
    steps = building.build(pairs, settings, build.out, words, sentences, checkpoint, build.progress)
    return f"Trained STEVE on {counted(len(pairs), 'pair')}, in {counted(steps, 'step')}."


def _settings(given: dict[str, str]) -> Settings:
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        name, names = str(fault["loc"][0]), [*Settings.model_fields, *_OWN]
        if name not in names:
            raise AlisonError(f"STEVE has no setting {name}; did you mean {nearest(name, names)}?") from None
        raise AlisonError(f"The setting {name} is wrong: {fault['msg'].lower()}.") from None
