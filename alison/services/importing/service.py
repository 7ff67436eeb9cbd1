"""The pipeline from paths to stored messages."""

import asyncio
import gc
import itertools
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from alison.errors import AlisonError
from alison.importers import BrokenError, File, Place, RefusedError, files_in, recognise
from alison.services.app import App, Service
from alison.services.importing import notes
from alison.services.importing.converting import BATCH, Batch, Converter
from alison.services.importing.report import Options, Report, counted
from alison.services.learning import Learning
from alison.store import Connection, changes, guilds, imports
from alison.store.records import NO_GUILD, PERSONAS, PLAYGROUND, Channel

Progress = Callable[[int, int], None]
"""Told how many bytes have been read, and of how many."""


class Importing(Service):
    """Learns from files. Every batch is a transaction of its own, so an import that stops can simply be repeated."""

    async def run(
        self, guild_id: int, paths: Sequence[Path], options: Options, progress: Progress = lambda done, total: None
    ) -> list[Report]:
        """Import files, folders and zips. One that is refused or breaks does not stop the others."""
        if guild_id == NO_GUILD:
            raise AlisonError("I keep nothing from direct messages; do this in a server.")
        if options.persona is not None and not options.persona.strip():
            raise AlisonError("A persona needs a name; give one.")
        await self.app.writer.flush()
        reports: list[Report] = []
        runs: list[_FileImport] = []
        with ExitStack() as opened:
            # A batch is many small objects and no cycles; looking for them every 700 costs a tenth of the time.
            opened.callback(gc.set_threshold, *gc.get_threshold())
            gc.set_threshold(10 * BATCH)
            groups = []
            for path in paths:
                try:
                    groups.append(await asyncio.to_thread(opened.enter_context, files_in(path)))
                except RefusedError as error:
                    reports.append(Report(str(path), error=f"{path} {error}"))
            total, done = sum(file.size for group in groups for file in group), 0
            for group in groups:
                for file in group:
                    runs.append(_FileImport(self.app, guild_id, file, options))
                    await runs[-1].run(lambda part, done=done: progress(done + part, total))  # type: ignore[misc]
                    done += file.size
                if any(run.report.format for run in runs[-len(group) :]):
                    for run in runs[-len(group) :]:
                        run.report.stray = run.report.format is None
        # Last, because a reply's parent may be in a later file.
        for run in runs:
            await run.count()
        return reports + [run.report for run in runs]


class _FileImport:
    def __init__(self, app: App, guild_id: int, file: File, options: Options) -> None:
        self.report = Report(str(file.path))
        self._store = app.store
        self._learning = app[Learning]
        self._guild_id = guild_id
        self._file = file
        self._options = options
        self._places: dict[Place, Channel] = {}
        self._unused: dict[int, str] = {}
        self._spans: list[imports.Span] = []
        self._notes = 0

    async def run(self, progress: Callable[[int], None]) -> None:
        try:
            self.report.format, items = await asyncio.to_thread(recognise, self._file)
        except (RefusedError, BrokenError) as error:
            self.report.error = f"{self.report.file} {error}"
            return
        converter = Converter(items, self._guild_id, self._file.title, self._options.persona, self._learning.learnable)
        with closing(converter):
            while batch := await asyncio.to_thread(converter.next_batch):
                async with self._store.write() as db:
                    await self._save(db, batch)
                progress(self._file.done)
            links = converter.late_links()
            while some := await asyncio.to_thread(list, itertools.islice(links, BATCH)):
                async with self._store.write() as db:
                    if await imports.link(db, self._guild_id, some):
                        await changes.reset(db, self._guild_id)
        if converter.error:
            self.report.error = f"{self.report.file} {converter.error}"
        self.report.notices = self._notices(converter)

    async def count(self) -> None:
        authors: set[int] = set()
        async with self._store.read() as db:
            for span in self._spans:
                self.report.pairs += await imports.pairs_in(db, self._guild_id, span)
                authors |= await imports.authors_in(db, self._guild_id, span)
        self.report.authors = len(authors)

    async def _save(self, db: Connection, batch: Batch) -> None:
        report = self.report
        await self._save_channels(db, batch)
        start = (await changes.state(db, self._guild_id)).version
        tally = await self._learning.learn_history(db, self._guild_id, batch.messages, batch.names)
        if tally["learned"]:
            if self._spans and self._spans[-1][1] == start:
                start = self._spans.pop()[0]
            self._spans.append((start, (await changes.state(db, self._guild_id)).version))
        report.learned += tally.pop("learned", 0)
        report.duplicates += tally.pop("duplicate", 0)
        report.skipped += tally + batch.skipped
        self._notes += len(batch.notes)
        if batch.notes and self._options.terminal:
            report.notes += await notes.restore(db, self._guild_id, batch.notes)

    async def _save_channels(self, db: Connection, batch: Batch) -> None:
        new = {place: each for place, each in batch.channels.items() if place not in self._places}
        self._places |= new
        new = {place: each for place, each in new.items() if each.id != PERSONAS}
        if not new:
            return
        await guilds.save_channels(db, self._guild_id, list(new.values()))
        known = {each.id: each for each in await guilds.channels_of(db, self._guild_id)}
        for place, channel in new.items():
            here = known[channel.id]
            if here.shared or (here.enabled if self._options.terminal else here.id in (self._options.channels or ())):
                continue
            if self._options.share:
                await guilds.save_channels(db, self._guild_id, [here._replace(shared=True)], ["shared"])
            elif not self._options.terminal or here.id < 0 or place.guild_id not in (None, self._guild_id):
                self._unused[here.id] = here.name

    def _notices(self, converter: Converter) -> list[str]:
        terminal, notices = self._options.terminal, []
        others = sorted({place.guild_id for place in self._places if place.guild_id} - {self._guild_id})
        if others and terminal:
            target = "the terminal's playground" if self._guild_id == PLAYGROUND else f"guild {self._guild_id}"
            notices.append(
                f"The file is from guild {_listed([str(each) for each in others])}, but went to {target}. "
                f"For the bot to use it there, import it with --guild {others[0]}."
            )
        elif others:
            notices.append("The file is from another server than this one.")
        if self._unused and self._guild_id != PLAYGROUND:
            names = _listed([f"#{name}" for name in self._unused.values()])
            notices.append(
                f"Text from {names} is unused until it is shared, since it belongs to no channel of this server. "
                f"To let it shape answers everywhere, import again with {'--share' if terminal else '`share: True`'}."
            )
        if converter.spoke_as_persona and self.report.learned:
            notices.append(f"Text without an author is now the persona {converter.persona.name}.")
        elif self._options.persona and not converter.spoke_as_persona and self._places:
            notices.append("The file names its authors, so they keep their messages and no persona was made.")
        if converter.first_unreadable:
            notices.append(f"The first line that could not be read is line {converter.first_unreadable:,}.")
        if left := self._notes - self.report.notes:
            why = "already here, or ruled out by an opt-out, a purge or another guild's id"
            notices.append(
                f"Left out {counted(left, 'note')}: {why if terminal else 'only the terminal restores them'}."
            )
        return notices


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
