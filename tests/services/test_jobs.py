import asyncio
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from alison.errors import AlisonError
from alison.services.app import Scope
from alison.services.jobs import Jobs
from alison.services.learning import Learning
from alison.services.models import Models, Sources
from alison.services.privacy import Privacy
from alison.services.retraining import Outcome, Retraining, Scores, _service, held_out
from alison.store.records import Author, Match
from tests.loopback import until
from tests.services import jobs_for_tests as work

NEWT, TOAD = Author(5, "newt", "newt"), Author(6, "toad", "toad")
PUBLIC = Scope(1, frozenset([2]))


@pytest.mark.skipif(sys.platform == "win32", reason="It asks for the process's niceness")
async def test_heavy_work_runs_apart_one_at_a_time_and_can_be_cancelled(app, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    jobs = app[Jobs]

    def start(function, *arguments):
        return jobs.start(1, function.__name__, lambda job: jobs.apart(job, function, *arguments))

    lingering, greeting, refusing, crashing = (
        start(work.linger),
        start(work.niceness, "hi"),
        start(work.refuse),
        start(work.crash),
    )
    with pytest.raises(AlisonError, match="under way"):
        start(work.linger)
    await until(lambda: lingering.stage.isdigit(), 60)
    assert greeting.stage == "Waiting for another job"
    lingering.task.cancel()
    said, pid, niceness = await greeting.task
    assert (said, greeting.share) == ("hi", 0.5)
    assert pid != os.getpid()
    assert niceness > os.nice(0) or niceness == 19
    with pytest.raises(ProcessLookupError):
        os.kill(int(lingering.stage), 0)
    assert await refusing.task == "No soup."
    assert "stopped unexpectedly" in await crashing.task
    await asyncio.sleep(0)
    assert jobs.of(1) == []


@pytest.fixture
async def retrain(app, monkeypatch):
    """Retrains a model whose one file holds the given text, from newt's words in channel 2."""
    await app[Learning].enable(1, 2, "general", True)

    async def run(text, scores=None, meanwhile=None):
        async def trainer(task):
            (task.out / "weights").write_text(text)
            if meanwhile:
                await meanwhile()
            return Outcome("Fitted.", Sources([NEWT.id], [2]), scores)

        monkeypatch.setattr(
            _service, "importlib", SimpleNamespace(import_module=lambda _: SimpleNamespace(retrain=trainer))
        )
        return await app[Retraining].retrain("wrtt", PUBLIC, lambda *_: None)

    return run


async def serving(app, scope=PUBLIC):
    folder = await app[Models].own("wrtt", scope)
    return folder and (folder / "weights").read_text()


async def test_a_model_is_replaced_only_by_one_that_is_no_worse(app, retrain):
    assert "0.5 before, 0.6 after" in await retrain("first", Scores("Accuracy", 0.5, 0.6))
    assert "old model stays" in await retrain("second", Scores("Error", 1, 2, higher_is_better=False))
    assert await serving(app) == "first"
    await retrain("third", Scores("Accuracy", 0.6, 0.6))
    assert await serving(app) == "third"
    assert len(list(app.config.home.rglob("weights"))) == 1
    app[Retraining].revert("wrtt", [1])
    assert await serving(app) is None


async def test_a_failure_leaves_the_old_model_serving(app, retrain):
    async def fail():
        raise MemoryError

    await retrain("first")
    with pytest.raises(MemoryError):
        await retrain("second", meanwhile=fail)
    assert await serving(app) == "first"


async def test_a_model_stays_in_its_guild_and_audience(app, retrain):
    await retrain("first")
    assert await serving(app, Scope(7, None)) is None
    assert await serving(app, Scope(1, frozenset([3]))) is None


async def test_a_model_is_withdrawn_with_its_sources(app, retrain):
    privacy = app[Privacy]
    await retrain("first")
    await privacy.forget(1, TOAD)
    assert await serving(app) == "first"
    await privacy.purge(1, Match(), "soup")
    assert await serving(app) is None
    await retrain("second")
    with pytest.raises(AlisonError, match="discarded"):
        await retrain("third", meanwhile=lambda: privacy.forget(1, NEWT))
    assert list(app.config.home.rglob("weights")) == []


def test_a_tenth_is_held_out():
    fit, judge = held_out(range(95))
    assert len(judge) == 10
    assert sorted(fit + judge) == list(range(95))
