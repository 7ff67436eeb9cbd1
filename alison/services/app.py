"""The object that front ends and cogs reach every service through."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, Self, TypeVar, cast

from alison.config import Config
from alison.errors import describe
from alison.services.settings import OPT_IN, Settings
from alison.services.writer import Writer
from alison.store import Store, guilds
from alison.store.records import PERSONAS, Selection

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scope:
    """Where an answer will be read: a guild, and the channels whose text may shape it. None is the terminal."""

    guild_id: int
    channels: frozenset[int] | None


class Service:
    """Base of the services. `app[SomeService]` builds one on first use."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self.store = app.store


S = TypeVar("S", bound=Service)


class App:
    """One home folder, open. Use it with `async with`."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.store = Store(config.home, config.database_url.get_secret_value() if config.database_url else None)
        self.writer = Writer(self.store)
        self.settings = Settings(self.store)
        self._services: dict[type[Service], Service] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    def __getitem__(self, kind: type[S]) -> S:
        if kind not in self._services:
            self._services[kind] = kind(self)
        return cast(S, self._services[kind])

    async def __aenter__(self) -> Self:
        await self.store.open()
        await self.settings.load()
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        try:
            await self.writer.close()
        finally:
            await self.store.close()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Run something in the background. A failure is logged, and closing the app cancels it."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed\n%s", describe(error))

    async def select(self, scope: Scope, *, personas: bool = True) -> Selection:
        """What an answer in this scope may draw on. Every read of members' text starts here."""
        await self.writer.settle(scope.guild_id)
        visible = None
        if scope.channels is not None:
            async with self.store.read() as db:
                known = await guilds.channels_of(db, scope.guild_id)
            visible = frozenset(each.id for each in known if each.shared or each.id in scope.channels)
            visible = visible | {PERSONAS} if personas else visible - {PERSONAS}
        return Selection(scope.guild_id, visible, opted_in_only=self.settings.get(scope.guild_id, OPT_IN))
