"""Things derived from a guild's messages, kept exactly in step with the store and within a memory budget."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from alison.services.app import App, Service
from alison.store import Connection, changes, messages
from alison.store.messages import PAGE, Row
from alison.store.records import Selection

_INLINE_ROWS = 64
_OVERHEAD = 4096


class Derived(Protocol):
    """Built from rows that start with a message's `seq`."""

    def add(self, rows: Iterable[Any], /) -> None:
        """Take in newer rows, cheaply."""

    def remove(self, seqs: Iterable[int], /) -> None:
        """Stop using these messages at once. Unknown ones are ignored."""

    @property
    def worn(self) -> bool:
        """Whether a fresh build would now serve better."""

    @property
    def nbytes(self) -> int:
        """The memory held."""


D = TypeVar("D", bound=Derived)


@dataclass(frozen=True)
class Recipe(Generic[D]):
    """How to build something, and how to read a page of its rows with after < seq <= upto."""

    build: Callable[[Iterable[Any]], D]
    fetch: Callable[[Connection, Selection, int, int], Awaitable[list[Row]]] = messages.page
    newest: int | None = None
    """Build from only this many of the newest selected messages, which bounds the time and the memory."""


@dataclass
class _Entry:
    value: Any = None
    version: int = -1
    nbytes: int = 0
    renewing: bool = False
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Cache(Service):
    """Holds what was used most recently. It reads the change log before each use, so any process may write."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.nbytes = 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()

    @asynccontextmanager
    async def use(self, recipe: Recipe[D], selection: Selection) -> AsyncIterator[D]:
        """The up-to-date value, for the caller alone until the block ends."""
        key = (recipe, selection)
        entry = self._entries.setdefault(key, _Entry())
        self._entries.move_to_end(key)
        async with entry.lock:
            try:
                await self._catch_up(entry, recipe, selection)
            except BaseException:
                entry.value, entry.version = None, -1
                raise
            if entry.value.worn and not entry.renewing:
                entry.renewing = True
                self.app.spawn(self._renew(entry, recipe, selection))
            try:
                yield entry.value
            finally:
                self._account(key, entry)

    def ready(self, recipe: Recipe[D], selection: Selection) -> bool:
        """Whether the value has been built."""
        entry = self._entries.get((recipe, selection))
        return entry is not None and entry.value is not None

    def drop(self, guild_id: int) -> None:
        """Let go of all that was derived from a guild."""
        for key in [key for key in self._entries if key[1].guild_id == guild_id]:  # type: ignore[index]
            self.nbytes -= self._entries.pop(key).nbytes

    def _account(self, key: Hashable, entry: _Entry) -> None:
        if self._entries.get(key) is entry:
            size = entry.value.nbytes + _OVERHEAD
            self.nbytes += size - entry.nbytes
            entry.nbytes = size
        while self.nbytes > self.app.config.cache_megabytes * 2**20 and len(self._entries) > 1:
            self.nbytes -= self._entries.popitem(last=False)[1].nbytes

    async def _catch_up(self, entry: _Entry, recipe: Recipe[D], selection: Selection) -> None:
        while True:
            async with self.store.read() as db:
                state = await changes.state(db, selection.guild_id)
                if state.version == entry.version:
                    return
                if state.floor <= entry.version < state.version:
                    after = entry.version
                    while rows := await recipe.fetch(db, selection, after, state.version):
                        await _call(entry.value.add, rows)
                        if len(rows) < PAGE:
                            break
                        after = rows[-1][0]
                    if removed := await changes.removed_since(db, selection.guild_id, entry.version):
                        await _call(entry.value.remove, removed)
                    entry.version = state.version
                    return
            # The loop then applies whatever was removed during the build.
            entry.value = None
            entry.value, entry.version = await self._build(recipe, selection, state.version), state.version
            await self.app.writer.settle_removals(selection.guild_id)

    async def _renew(self, entry: _Entry, recipe: Recipe[D], selection: Selection) -> None:
        try:
            fresh = _Entry(version=entry.version)
            fresh.value = await self._build(recipe, selection, fresh.version)
            await self._catch_up(fresh, recipe, selection)
            async with entry.lock:
                entry.value, entry.version = fresh.value, fresh.version
        finally:
            entry.renewing = False

    async def _build(self, recipe: Recipe[D], selection: Selection, version: int) -> D:
        async def page(after: int) -> list[Row]:
            async with self.store.read() as db:
                return await recipe.fetch(db, selection, after, version)

        def stream(rows: list[Row]) -> Iterator[Row]:
            yield from rows
            while len(rows) == PAGE:
                rows = asyncio.run_coroutine_threadsafe(page(rows[-1][0]), loop).result()
                yield from rows

        loop = asyncio.get_running_loop()
        start = 0
        if recipe.newest and version > recipe.newest:
            async with self.store.read() as db:
                start = await messages.before_newest(db, selection, recipe.newest)
        return await asyncio.to_thread(recipe.build, stream(await page(start)))


async def _call(change: Callable[[list[Any]], None], rows: list[Any]) -> None:
    if len(rows) <= _INLINE_ROWS:
        change(rows)
    else:
        await asyncio.to_thread(change, rows)
