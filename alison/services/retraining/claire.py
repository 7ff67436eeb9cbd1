"""CLAIRE's index is derived from the stored messages. Its matcher is trained only on files."""

from dataclasses import fields
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from alison.errors import AlisonError
from alison.importers import BrokenError, Record, RefusedError, sources_in
from alison.services.archive import Archive
from alison.services.retraining import Build, Outcome, Task
from alison.store import changes
from alison.wording import counted

_FEWEST_PAIRS = 100


async def retrain(task: Task) -> Outcome:
    """Have the index built afresh."""
    totals = await task.app[Archive].totals(task.scope.guild_id)
    if not totals.pairs:
        return Outcome("There was nothing to learn from: no reply from one member to another is stored here yet.")
    async with task.app.store.write() as db:
        await changes.reset(db, task.scope.guild_id)
    return Outcome(f"The index starts afresh from {counted(totals.pairs, 'reply pair')}.")


def rebuild(build: Build) -> str:
    """Train the matcher on a file of pairs, or on the train.tsv in a folder."""
    from alison.training.claire import Plan, fit

    names = [each.name for each in fields(Plan)]
    try:
        plan = TypeAdapter(Plan).validate_python(dict(build.settings), extra="forbid")
    except ValidationError:
        raise AlisonError(f"The settings of claire are {', '.join(names)}; give each a whole number above 0.") from None
    pairs = read_pairs(build.data)
    fit(pairs, build.out, plan, build.seed, build.progress)
    return f"Trained the matcher on {counted(len(pairs), 'pair')}, for {counted(plan.epochs, 'epoch')}."


def read_pairs(data: Path) -> list[tuple[str, str]]:
    """The pairs in a file, or in the train.tsv of a folder or of its dialogue folder."""
    path = data if data.is_file() else min([*data.glob("train.tsv*"), *data.glob("dialogue/train.tsv*")], default=None)
    if path is None:
        raise AlisonError(f"There is no train.tsv or train.tsv.gz in {data}; name the file of pairs itself.")
    try:
        with sources_in(path) as sources:
            documents = (document for source in sources if (document := source.open()).format == "pairs")
            records = (item for document in documents for item in document.items if isinstance(item, Record))
            pairs = [(record.context, record.text) for record in records if record.reply_label is not None]
    except (RefusedError, BrokenError) as error:
        raise AlisonError(f"Cannot read all of {path} as lines of prompt<TAB>reply; check the file.") from error
    if len(pairs) < _FEWEST_PAIRS:
        raise AlisonError(f"{path} has under {_FEWEST_PAIRS} lines of prompt<TAB>reply; give a file with more.")
    return pairs
