"""The list of running jobs, and the one process that does their heavy parts."""

import asyncio
import logging
import pickle
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import IO, Any, Concatenate, ParamSpec, TypeVar, cast

from alison.errors import AlisonError
from alison.progress import Progress
from alison.services.app import App, Service

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

MOST_A_GUILD = 5
_LOW_PRIORITY = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)


class Job:
    """One piece of work. Its task ends with the report."""

    task: asyncio.Task[str]

    def __init__(self, guild_id: int, title: str) -> None:
        self.guild_id = guild_id
        self.title = title
        self.stage = "Starting"
        self.share: float | None = None
        self._first: tuple[float, float] | None = None

    def progress(self, stage: str, done: float, total: float) -> None:
        """Note where the work stands."""
        self.stage, self.share = stage, min(done / total, 1) if total else None
        if self.share is None:
            self._first = None
        elif self._first is None or self.share < self._first[1]:
            self._first = (time.monotonic(), self.share)

    @property
    def seconds_left(self) -> float | None:
        """An estimate, from the pace so far."""
        if self._first is None or self.share is None or self.share <= self._first[1]:
            return None
        return (time.monotonic() - self._first[0]) * (1 - self.share) / (self.share - self._first[1])


class Jobs(Service):
    """Imports, backfills and retraining."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._running: list[Job] = []
        self._turn = asyncio.Lock()

    def of(self, guild_id: int) -> list[Job]:
        """The guild's unfinished jobs."""
        return [job for job in self._running if job.guild_id == guild_id]

    def start(self, guild_id: int, title: str, work: Callable[[Job], Awaitable[str]]) -> Job:
        """Begin `work`, which returns its report. Cancelling the job's task stops it."""
        running = self.of(guild_id)
        if any(job.title == title for job in running):
            raise AlisonError("That is under way already; `/admin status` shows how far it is.")
        if len(running) >= MOST_A_GUILD:
            raise AlisonError(f"This server has {MOST_A_GUILD} jobs under way; wait for one to end.")
        job = Job(guild_id, title)

        async def reported() -> str:
            try:
                return await work(job)
            except AlisonError as error:
                return str(error)

        job.task = self.app.spawn(reported())
        self._running.append(job)
        job.task.add_done_callback(lambda _: self._running.remove(job))
        return job

    async def apart(
        self,
        job: Job,
        function: Callable[Concatenate[App, Progress, P], Awaitable[T]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Await `function(app, progress, ...)` in a process of lower priority, after any that are before it.

        The function is a module-level one; it, its arguments and its result must pickle.
        """
        job.progress("Waiting for another job", 0, 0)
        async with self._turn:
            job.progress("Starting", 0, 0)
            await self.app.writer.flush()
            request = pickle.dumps((self.app.config, function, args, kwargs))
            worker = await asyncio.to_thread(_launch)
            conversation = asyncio.ensure_future(asyncio.to_thread(_converse, worker, request, job.progress))
            try:
                kind, value = await asyncio.shield(conversation)
            finally:
                # Whatever it was writing is a transaction or a temporary folder, so it may go at any moment.
                worker.kill()
                await asyncio.wait([conversation])
        if kind == "result":
            return cast(T, value)
        if kind == "refusal":
            raise AlisonError(value)
        log.error("A job in guild %d ended with status %s\n%s", job.guild_id, worker.returncode, value)
        raise AlisonError("The job stopped unexpectedly, and that has been logged. Nothing was lost; try again.")


def _launch() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "alison.services.jobs.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        creationflags=_LOW_PRIORITY,
    )


def _converse(worker: "subprocess.Popen[bytes]", request: bytes, progress: Progress) -> tuple[str, Any]:
    requests, replies = cast(IO[bytes], worker.stdin), cast(IO[bytes], worker.stdout)
    with suppress(EOFError, OSError, pickle.UnpicklingError), worker:
        requests.write(request)
        requests.flush()
        while (reply := pickle.load(replies))[0] == "progress":
            progress(*reply[1])
        return cast(tuple[str, Any], reply)
    return "crash", ""
