"""WRTT has no weights: its voices are derived from the stored messages."""

from alison.services.archive import Archive
from alison.services.retraining import Outcome, Task
from alison.store import changes
from alison.wording import counted


async def retrain(task: Task) -> Outcome:
    """Have every voice built afresh."""
    totals = await task.app[Archive].totals(task.scope.guild_id)
    if not totals.messages:
        return Outcome("There was nothing to learn from: no message is stored here yet.")
    async with task.app.store.write() as db:
        await changes.reset(db, task.scope.guild_id)
    return Outcome(
        f"The voices start afresh from {counted(totals.messages, 'message')} by {counted(totals.authors, 'author')}."
    )
