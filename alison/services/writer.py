"""Batches the writes that come from Discord's events, in order, and retries until they are stored."""

import asyncio
import itertools
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from alison.errors import AlisonError, BusyError, describe
from alison.store import Connection, Store

log = logging.getLogger(__name__)

Apply = Callable[[Connection, list[Any]], Awaitable[object]]

DELAY = 0.2
MOST_WAITING = 200_000
_BATCH = 2000
_PATIENCE = 20.0
_MOMENT = 1.0


class _Write(NamedTuple):
    guild_id: int
    apply: Apply
    item: Any
    removes: bool


class Writer:
    """A queue of writes. Neighbours with the same `apply` are handed to it together."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.trouble: str | None = None
        self.dropped = 0
        self._queue: list[_Write] = []
        self._queued = 0
        self._wanted = 0
        self._written = 0
        self._last: Counter[int] = Counter()
        self._last_removal: Counter[int] = Counter()
        self._progress = asyncio.Condition()
        self._timer: asyncio.TimerHandle | None = None
        self._task: asyncio.Task[None] | None = None

    def __len__(self) -> int:
        return len(self._queue)

    def put(self, guild_id: int, apply: Apply, item: Any, *, removes: bool = False) -> None:
        """Queue a write. A removal is always taken, and the guild gets no answer from its text until it is stored."""
        if len(self._queue) >= MOST_WAITING and not removes:
            self.dropped += 1
            return
        self._queue.append(_Write(guild_id, apply, item, removes))
        self._queued += 1
        self._last[guild_id] = self._queued
        if removes:
            self._last_removal[guild_id] = self._queued
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(DELAY, self._start)

    async def settle(self, guild_id: int) -> None:
        """Store what the guild has queued. New messages are waited for briefly; removals, for as long as it takes."""
        last = self._last[guild_id]
        await self.settle_removals(guild_id)
        await self.hurry(last)

    async def hurry(self, position: int | None = None) -> None:
        """Give what is queued a moment to be stored. If that is too little, `trouble` says so until it is."""
        if not self.trouble:
            try:
                await self._reach(self._queued if position is None else position, _MOMENT)
            except BusyError as error:
                self.trouble = str(error)

    async def settle_removals(self, guild_id: int) -> None:
        """Store the removals that the guild has queued."""
        await self._reach(self._last_removal[guild_id], _PATIENCE)

    async def flush(self) -> None:
        """Store all that is queued."""
        await self._reach(self._queued, _PATIENCE)

    async def close(self) -> None:
        """Flush, and stop."""
        try:
            await self.flush()
        except BusyError as error:
            raise AlisonError(
                f"{len(self)} writes could not be stored ({self.trouble}); a backfill recovers them."
            ) from error
        finally:
            if self._timer:
                self._timer.cancel()
            if self._task:
                self._task.cancel()
                await asyncio.wait([self._task])

    async def _reach(self, position: int, seconds: float) -> None:
        if self._written >= position:
            return
        self._start()
        try:
            async with asyncio.timeout(seconds), self._progress:
                await self._progress.wait_for(lambda: self._written >= position)
        except TimeoutError:
            raise BusyError(self.trouble or "The database is busy; try again shortly.") from None

    def _start(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        self._wanted = self._queued
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        pause, size = 0.1, _BATCH
        while self._written < self._wanted:
            batch = self._queue[:size]
            try:
                async with self.store.write() as db:
                    for apply, writes in itertools.groupby(batch, key=lambda write: write.apply):
                        await apply(db, [write.item for write in writes])
            except BusyError as error:
                if self.trouble is None:
                    log.warning("Holding %d writes: %s", len(self), error)
                self.trouble = str(error)
                await asyncio.sleep(pause)
                pause = min(2 * pause, 2.0)
                continue
            except Exception as error:
                # Close in on the one write that can never succeed, so that it holds up no other.
                if len(batch) > 1:
                    size = len(batch) // 2
                    continue
                log.error("A write for guild %d cannot be stored\n%s", batch[0].guild_id, describe(error))
                self.dropped += 1
            self.trouble = None
            size = min(2 * size, _BATCH)
            del self._queue[: len(batch)]
            self._written += len(batch)
            async with self._progress:
                self._progress.notify_all()
