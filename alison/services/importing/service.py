"""The pipeline from paths to stored messages."""

import asyncio
import gc
import itertools
import re
import tempfile
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from alison.errors import AlisonError
from alison.importers import BrokenError, RefusedError, Source, sources_in
from alison.progress import Progress, quietly
from alison.services.app import App, Service
from alison.services.importing import notes
from alison.services.importing.converting import BATCH, Batch, Converter
from alison.services.importing.places import Places
from alison.services.importing.report import Options, Report, digest
from alison.services.jobs import Job, Jobs
from alison.services.learning import Learning
from alison.store import Connection, changes, guilds, imports
from alison.store.records import NO_GUILD
from alison.wording import counted


class Importing(Service):
    """Learns from files. Every batch is a transaction of its own, so an import that stops can simply be repeated."""

    async def run(
        self, guild_id: int, paths: Sequence[Path], options: Options, progress: Progress = quietly
    ) -> list[Report]:
        """Import files, folders and zips in this process. One that is refused or breaks does not stop the others."""
        _check(guild_id, options)
        await self.app.writer.flush()
        reports: list[Report] = []
        groups: list[list[_SourceImport]] = []
        with ExitStack() as opened:
            # A batch is many small objects and no cycles; looking for them every 700 costs a tenth of the time.
            opened.callback(gc.set_threshold, *gc.get_threshold())
            gc.set_threshold(10 * BATCH)
            for path in paths:
                try:
                    sources = await asyncio.to_thread(opened.enter_context, sources_in(path))
                except RefusedError as error:
                    reports.append(Report(str(path), error=f"{path} {error}"))
                    continue
                groups.append([_SourceImport(self.app, guild_id, source, options) for source in sources])
            runs = list(itertools.chain.from_iterable(groups))
            total, done = sum(run.source.size for run in runs), 0

            def advance(part: int) -> None:
                progress("Importing", done + part, total)

            for run in runs:
                await run.run(advance)
                done += run.source.size
        for group in groups:
            some_chat = any(run.report.format for run in group)
            for run in group:
                run.report.stray = some_chat and run.report.format is None
                # Last, because a reply's parent may be in a later file.
                await run.count()
        return reports + [run.report for run in runs]

    def start(self, guild_id: int, name: str, fetch: Callable[[], Awaitable[bytes]], options: Options) -> Job:
        """Import an upload as a job, in another process."""
        _check(guild_id, options)
        jobs = self.app[Jobs]

        async def work(job: Job) -> str:
            # Outside the home, which must hold nothing of a member who is forgotten meanwhile.
            with tempfile.TemporaryDirectory(prefix="alison-") as folder:
                path = Path(folder, re.sub(r"[^\w .,()\[\]'-]", "_", name)[-80:].strip(". ") or "upload")
                job.progress("Downloading", 0, 0)
                await asyncio.to_thread(path.write_bytes, await fetch())
                reports = await jobs.apart(job, _import_apart, guild_id, path, options)
                return digest(reports).replace(str(path), name)

        return jobs.start(guild_id, f"Importing {name}", work)


async def _import_apart(app: App, progress: Progress, guild_id: int, path: Path, options: Options) -> list[Report]:
    return await app[Importing].run(guild_id, [path], options, progress)


def _check(guild_id: int, options: Options) -> None:
    if guild_id == NO_GUILD:
        raise AlisonError("I keep nothing from direct messages; do this in a server.")
    if options.persona is not None and not options.persona.strip():
        raise AlisonError("A persona needs a name; give one.")


class _SourceImport:
    def __init__(self, app: App, guild_id: int, source: Source, options: Options) -> None:
        self.source = source
        self.report = Report(str(source.path))
        self._store = app.store
        self._learning = app[Learning]
        self._guild_id = guild_id
        self._options = options
        self._spans: list[imports.Span] = []
        self._notes = 0

    async def run(self, advance: Callable[[int], None]) -> None:
        report, guild_id, options = self.report, self._guild_id, self._options
        try:
            document = await asyncio.to_thread(self.source.open)
        except (RefusedError, BrokenError) as error:
            report.error = f"{report.file} {error}"
            return
        report.format = document.format
        async with self._store.read() as db:
            enabled = {each.id for each in await guilds.channels_of(db, guild_id) if each.enabled}
            attached, served = await imports.attachments(db, guild_id), await imports.served_guilds(db)
        places = Places(guild_id, options, document, options.channels or enabled)
        converter = Converter(document, guild_id, options.persona, attached, places.exclusion, self._learning.learnable)
        with closing(converter):
            while batch := await asyncio.to_thread(converter.next_batch):
                async with self._store.write() as db:
                    await places.save(db, batch.channels)
                    await self._save(db, batch)
                advance(self.source.done)
            links = converter.late_links()
            while some := await asyncio.to_thread(list, itertools.islice(links, BATCH)):
                async with self._store.write() as db:
                    if await imports.link(db, guild_id, some):
                        await changes.reset(db, guild_id)
        if converter.error:
            report.error = f"{report.file} {converter.error}"
        report.notices = [*converter.remarks, *self._notices(converter), *places.notices(served)]

    async def count(self) -> None:
        authors: set[int] = set()
        async with self._store.read() as db:
            for span in self._spans:
                self.report.pairs += await imports.pairs_in(db, self._guild_id, span)
                authors |= await imports.authors_in(db, self._guild_id, span)
        self.report.authors = len(authors)

    async def _save(self, db: Connection, batch: Batch) -> None:
        report = self.report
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

    def _notices(self, converter: Converter) -> Iterator[str]:
        report = self.report
        if converter.spoke_as_persona and report.learned:
            yield f"Text without an author is now the persona {converter.persona.name}."
        elif self._options.persona and not converter.spoke_as_persona and report.learned + report.duplicates:
            yield "The file names its authors, so they keep their messages and no persona was made."
        if converter.first_unreadable:
            yield f"The first line that could not be read is line {converter.first_unreadable:,}."
        if left := self._notes - report.notes:
            why = "already here, or ruled out by an opt-out, a purge or another guild's id"
            why = why if self._options.terminal else "only the terminal restores them"
            yield f"Left out {counted(left, 'note')}: {why}."
