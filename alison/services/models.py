"""Which model files serve a guild: its own retrained ones, else the operator's, else those that ship."""

import asyncio
import json
import logging
import shutil
import time
from collections import OrderedDict
from collections.abc import Callable, Collection
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from alison.errors import AlisonError, describe
from alison.services.app import App, Scope, Service
from alison.store import authors

log = logging.getLogger(__name__)

T = TypeVar("T")

_SOURCES = "sources.json"
_EVERY_GUILD = "all"
_MOST_LOADED = 24


class Sources(NamedTuple):
    """The members and channels whose text went into a guild's model."""

    members: Collection[int] = ()
    channels: Collection[int] = ()


class Models(Service):
    """A retrained model is a folder, models/GUILD/NAME/TIME in the home, that appears whole by one rename."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._root = app.config.home / "models"
        self._damaged: dict[Path, str] = {}
        self._loaded: OrderedDict[tuple[Callable[[Path], Any], Path], asyncio.Future[Any]] = OrderedDict()

    def base(self, name: str) -> Path:
        """The folder of the model that serves guilds which have none of their own."""
        return self._newest(None, name) or Path(str(files("alison.models"))) / name

    async def own(self, name: str, scope: Scope) -> Path | None:
        """The folder of the guild's own model, if it has one and all that went into it may be used in the scope."""
        if self._newest(scope.guild_id, name) is None:
            return None
        visible = (await self.app.select(scope)).channels
        if (folder := self._newest(scope.guild_id, name)) is None:
            return None
        sources = await self.load(name, folder, _read_sources)
        async with self.store.read() as db:
            withdrawn = await authors.opted_out_since(db, scope.guild_id, int(folder.name) // 1_000_000)
        if not withdrawn.isdisjoint(sources.members):
            # They asked through a process with another home folder.
            self.withdraw(scope.guild_id, withdrawn)
            return None
        return folder if visible is None or visible.issuperset(sources.channels) else None

    async def load(self, name: str, folder: Path, loader: Callable[[Path], T]) -> T:
        """`loader(folder)`, run once and in a thread. The loader must be the same object each time."""
        key = (loader, folder)
        if key not in self._loaded:
            self._loaded[key] = asyncio.ensure_future(asyncio.to_thread(loader, folder))
            if len(self._loaded) > _MOST_LOADED:
                self._loaded.popitem(last=False)
        self._loaded.move_to_end(key)
        try:
            return cast(T, await asyncio.shield(self._loaded[key]))
        except Exception as error:
            if isinstance(error, AlisonError):
                self._loaded.pop(key, None)
                raise
            if folder not in self._damaged:
                self._damaged[folder] = name
                log.info("Cannot load the model in %s\n%s", folder, describe(error))
            retrained = folder.is_relative_to(self._root)
            remedy = (
                "retrain it, or go back to the shipped one" if retrained else "the operator should reinstall ALISON"
            )
            raise AlisonError(f"The {name} model's files are missing or damaged; {remedy}.") from error

    def damaged(self, guild_id: int) -> list[str]:
        """The names of the guild's models that could not be loaded. Each stays off until it is replaced."""
        serving = ((name, (self.base(name), self._newest(guild_id, name))) for name in set(self._damaged.values()))
        return sorted(name for name, folders in serving if not self._damaged.keys().isdisjoint(folders))

    def install(self, name: str, guild_id: int | None, built: Path, sources: Sources) -> None:
        """Put a copy of a finished folder into service for one guild, or with None for all."""
        place = self._place(guild_id) / name
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
        older = list(place.iterdir())
        stamp = max([time.time_ns(), *(int(each.name) + 1 for each in older if each.name.isdigit())])
        staged = Path(shutil.copytree(built, place / f".{stamp}"))
        (staged / _SOURCES).write_text(json.dumps([list(ids) for ids in sources]), encoding="utf-8")
        staged.rename(place / str(stamp))
        for each in older:
            shutil.rmtree(each, ignore_errors=True)

    def revert(self, name: str, guild_id: int | None) -> bool:
        """Delete a retrained model, and say whether there was one."""
        found = self._newest(guild_id, name) is not None
        if (place := self._place(guild_id) / name).exists():
            shutil.rmtree(place)
        return found

    def retrained(self, guild_id: int) -> list[str]:
        """The names of the guild's own models."""
        return sorted(each.name for each in self._place(guild_id).glob("*") if self._newest(guild_id, each.name))

    def withdraw(self, guild_id: int, members: Collection[int] | None = None, channel_id: int | None = None) -> None:
        """Delete the guild's models that learned from these members or this channel or, given neither, all of them."""
        for folder in list(self._place(guild_id).glob("*/*")):
            try:
                sources = _read_sources(folder)
            except (OSError, ValueError):
                sources = None
            everything = sources is None or (members is None and channel_id is None)
            if everything or (sources and (channel_id in sources.channels or {*(members or ())} & {*sources.members})):
                shutil.rmtree(folder)

    def _place(self, guild_id: int | None) -> Path:
        return self._root / (_EVERY_GUILD if guild_id is None else str(guild_id))

    def _newest(self, guild_id: int | None, name: str) -> Path | None:
        return max((self._place(guild_id) / name).glob("[0-9]*"), default=None)


def _read_sources(folder: Path) -> Sources:
    return Sources(*map(frozenset, json.loads((folder / _SOURCES).read_text(encoding="utf-8"))))
