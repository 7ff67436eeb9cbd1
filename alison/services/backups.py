"""Backing up, restoring, and moving to another database."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alison.errors import AlisonError, BusyError
from alison.progress import Progress
from alison.services.app import Service
from alison.store import Store, transfer
from alison.wording import counted


class WouldLoseError(AlisonError):
    """Restoring would delete messages that the backup lacks."""


class Backups(Service):
    """A backup is a SQLite file, whatever the database."""

    async def backup(self, file: Path, progress: Progress) -> int:
        """Write everything as it is at this moment, and count the messages."""
        file = _checked_destination(file, self.app.config.home)
        await self.app.writer.flush()
        with _file_errors(f"write {file}"), tempfile.TemporaryDirectory(dir=file.parent) as folder:
            copy = Store(Path(folder))
            if self.store.path:
                await self.store.clone(Path(copy.name))
            async with copy:
                if not self.store.path:
                    await self._copy_to(copy, progress)
                async with copy.read() as db:
                    count = await transfer.count(db)
                await copy.detach()
            shutil.move(copy.name, file)
        return count

    async def restore(self, file: Path, progress: Progress, *, lose: bool = False) -> int:
        """Go back to a backup's messages, but for those withdrawn since, and count what is then stored."""
        await self.app.writer.flush()
        # On a copy, since opening an older backup upgrades it.
        with tempfile.TemporaryDirectory() as folder:
            backup = Store(Path(folder))
            with _file_errors(f"read {file}"):
                shutil.copyfile(file, backup.name)
            if not await backup.is_ours():
                raise AlisonError(f"{file} is not a whole backup; give a file that `alison backup` wrote.")
            async with backup, backup.snapshot() as source, self.store.write() as target:
                if (lost := await transfer.copy(source, target, progress)) and not lose:
                    raise WouldLoseError(f"{counted(lost, 'message')} stored since that backup would be deleted.")
                count = await transfer.count(target)
        await self.store.scrub()
        return count

    async def move(self, url: str, progress: Progress) -> int:
        """Copy everything to an empty database, and count the messages. The caller then switches over."""
        await self.app.writer.flush()
        if self.store.path:
            try:
                await self.store.detach()
            except BusyError:
                raise AlisonError("Another process has the database open; stop the bot, and move it then.") from None
        async with Store(self.app.config.home, url) as target:
            async with target.read() as db:
                if target.name == self.store.name or not await transfer.is_empty(db):
                    raise AlisonError(f"{target.name} already holds ALISON's data; move to an empty database.")
            return await self._copy_to(target, progress)

    async def _copy_to(self, empty: Store, progress: Progress) -> int:
        async with self.store.snapshot() as source, empty.write() as target:
            await transfer.copy(source, target, progress)
            count = await transfer.count(target)
            if count != await transfer.count(source):
                raise AlisonError("The copy came out incomplete, so it was discarded; run `alison doctor`.")
        return count


def _checked_destination(file: Path, home: Path) -> Path:
    file = file.resolve()
    if file.is_relative_to(home.resolve()):
        raise AlisonError("A backup in the home folder would keep what members ask to erase; write it elsewhere.")
    if file.exists():
        raise AlisonError(f"{file} exists already; choose a new name.")
    return file


@contextmanager
def _file_errors(doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AlisonError(f"Cannot {doing} ({error.strerror}); check the path.") from error
