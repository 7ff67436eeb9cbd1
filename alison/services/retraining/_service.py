"""Runs a model's trainer, and puts what it made into service if that is safe and no worse."""

import asyncio
import importlib
import pkgutil
import tempfile
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alison.config import nearest
from alison.errors import AlisonError
from alison.progress import Progress
from alison.services.app import App, Scope, Service
from alison.services.consent import Consents
from alison.services.jobs import Job, Jobs
from alison.services.models import Models, Sources
from alison.services.retraining._task import Build, Outcome, Task
from alison.store import removal
from alison.store.records import now


def model_names() -> list[str]:
    """The models that can be trained."""
    return [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]) if found.name[0] != "_"]


def _known(name: str) -> str:
    if name.lower() not in model_names():
        raise AlisonError(f"There is no such model; did you mean {nearest(name, model_names())}?")
    return name.lower()


@contextmanager
def _trainer(name: str) -> Iterator[Any]:
    try:
        yield importlib.import_module(f"{__package__}.{name}")
    except ModuleNotFoundError as error:
        raise AlisonError(
            f'Training {name} needs {error.name}; in ALISON\'s folder, the operator can run `pip install ".[train]"`.'
        ) from error


async def _refit(app: App, progress: Progress, name: str, scope: Scope, out: Path) -> Outcome:
    with _trainer(name) as trainer:
        outcome: Outcome = await trainer.retrain(Task(app, scope, out, progress))
    return outcome


class Retraining(Service):
    """`/admin retrain` and `alison train`."""

    def start(self, name: str, scope: Scope) -> Job:
        """Refit a guild's model as a job, in another process."""
        name, jobs = _known(name), self.app[Jobs]

        async def work(job: Job) -> str:
            return await self._retrain(name, scope, lambda out: jobs.apart(job, _refit, name, scope, out))

        return jobs.start(scope.guild_id, f"Retraining {name}", work)

    async def retrain(self, name: str, scope: Scope, progress: Progress) -> str:
        """Refit a guild's model in this process, and report."""
        name = _known(name)
        return await self._retrain(name, scope, lambda out: _refit(self.app, progress, name, scope, out))

    def rebuild(
        self, name: str, data: Path, out: Path | None, seed: int, settings: Mapping[str, str], progress: Progress
    ) -> str:
        """Build a shipped model again, into `out` or else for every guild of this home, and report. It blocks."""
        name = _known(name)
        if not data.exists():
            raise AlisonError(f"There is nothing at {data}; check the path.")
        with _trainer(name) as trainer, tempfile.TemporaryDirectory() as scratch:
            if not hasattr(trainer, "rebuild"):
                raise AlisonError(f"{name} has no shipped model; `alison import` is how it learns from files.")
            folder = out or Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            report: str = trainer.rebuild(Build(data, folder, seed, settings, progress))
            if out is None:
                self.app[Models].install(name, None, folder, Sources())
        return report

    def revert(self, name: str, guild_ids: Sequence[int | None]) -> str:
        """Go back to the shipped model in these guilds, where None is the whole home, and report."""
        name = _known(name)
        if sum(self.app[Models].revert(name, each) for each in guild_ids):
            return f"The retrained {name} model is deleted, and the shipped one serves again."
        return f"There is no retrained {name} model here."

    async def _retrain(self, name: str, scope: Scope, refit: Callable[[Path], Awaitable[Outcome]]) -> str:
        started = now()
        # Outside the home, which must hold nothing of a member who is forgotten meanwhile.
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch)
            report, sources, scores = await refit(out)
            if scores:
                report += f"\n{scores.measure} on a held-out tenth: {scores.old:.3g} before, {scores.new:.3g} after."
                if (scores.new < scores.old) if scores.higher_is_better else (scores.new > scores.old):
                    return f"{report}\nThat is worse, so the old model stays."
            if not await asyncio.to_thread(lambda: any(out.iterdir())):
                return report
            await self.app.writer.flush()
            # Inside a transaction, so that no forgetting comes between the check and the rename.
            async with self.store.write() as db:
                purged = any(made >= started for _, made in await removal.past_purges(db, scope.guild_id))
                if purged or await self.app[Consents].refusing(scope.guild_id, sources.members, strict=False):
                    raise AlisonError("Text was withdrawn while I trained, so I discarded the result; retrain again.")
                await asyncio.to_thread(self.app[Models].install, name, scope.guild_id, out, sources)
        return f"{report}\nThe new model is serving."
