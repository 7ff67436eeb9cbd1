"""What a path holds: single files, and data packages that are made of many."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from alison.importers.files import File, files_in
from alison.importers.formats import recognise
from alison.importers.package import CHANNEL_FOLDER, packages_in
from alison.importers.records import BrokenError, Document, RefusedError


class Source(NamedTuple):
    """Something that gets one line in the summary."""

    path: PurePath
    files: Sequence[File]
    open: Callable[[], Document]

    @property
    def size(self) -> int:
        """Its bytes."""
        return sum(file.size for file in self.files)

    @property
    def done(self) -> int:
        """How many of them have been read."""
        return sum(file.done for file in self.files)


@contextmanager
def sources_in(path: Path) -> Iterator[list[Source]]:
    """The sources in a file, a folder or a zip."""
    # Only the file beside it says whether a package's messages are direct ones.
    in_package = path.is_file() and path.absolute().with_name("channel.json").is_file()
    if in_package and CHANNEL_FOLDER.fullmatch(path.absolute().parent.name) and path.stem.lower() == "messages":
        path = path.absolute().parent
    with files_in(path.resolve() if path.name in ("", "..") else path) as files:
        packages = packages_in(files)
        sources = []
        for package in packages:
            name = package.folder.parent if package.folder.parent.is_relative_to(path) else path
            sources.append(Source(name, package.files, functools.partial(package.open, name.stem or "package")))
        roots = {package.folder.parent for package in packages}
        read = {file.path.parent for package in packages for file in package.files}
        for file in files:
            # The rest of a package is no chat, though its README would pass for one.
            if file.path.parent not in read and (roots.isdisjoint(file.path.parents) or _is_export(file)):
                sources.append(Source(file.path, [file], functools.partial(recognise, file)))
        yield sources


def _is_export(file: File) -> bool:
    with suppress(RefusedError, BrokenError):
        return recognise(file).format.startswith("dce-")
    return False
