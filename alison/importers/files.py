"""Finding the files under a path, and streaming their text. Nothing is unpacked to disk."""

import codecs
import functools
import gzip
import itertools
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, cast

from alison.importers.records import BrokenError, RefusedError

LONGEST_LINE = 4_000_000
MOST_UNPACKED = 250
"""How many times its packed size a file may be, once it is past `_ALWAYS_UNPACKED`."""
_ALWAYS_UNPACKED = 50_000_000
_TOO_PACKED = f"unpacks to over {MOST_UNPACKED} times its size; unpack it yourself."
_BLOCK = 1 << 17
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_CLUTTER = re.compile(r"\..*|__MACOSX|Thumbs\.db|desktop\.ini|.*\.(?:html|json|csv|txt)_Files")


@dataclass
class File:
    """A file on disk or in a zip. `done` of its `size` bytes have been read."""

    path: PurePath
    size: int
    packed_size: int
    open: Callable[[], IO[bytes]]
    done: int = 0

    @property
    def title(self) -> str:
        """The name without its extensions."""
        return PurePath(self.path.name.removesuffix(".gz")).stem.encode(errors="replace").decode()

    def start(self) -> tuple[str, Iterator[str]]:
        """The first chunk that is not blank, by which a format is told, and all the text from there on."""
        rest = self.chunks()
        head = next((chunk for chunk in rest if chunk.strip()), "")
        return head, itertools.chain([head], rest)

    def chunks(self) -> Iterator[str]:
        """The text, in pieces, with every kind of line end as a line feed."""
        decoder = None
        held = ""
        for block in self._blocks():
            # ASCII reads the same in UTF-8 and Windows-1252, so the choice waits for a block that tells them apart.
            if decoder is None and (not block.isascii() or b"\0" in block):
                decoder = _decoder(block)
            text = held + (decoder.decode(block) if decoder else block.decode())
            text, held = (text[:-1], "\r") if text.endswith("\r") else (text, "")
            yield text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        if held:
            yield "\n"

    def _blocks(self) -> Iterator[bytes]:
        with ExitStack() as opened:
            try:
                raw = opened.enter_context(self.open())
            except (*_DAMAGE, RuntimeError) as error:
                cause = "it needs a password" if "password" in str(error) else getattr(error, "strerror", None) or error
                raise RefusedError(f"cannot be opened ({cause}); give a readable copy.") from error
            block, total = b"", 0
            try:
                stream = cast(gzip.GzipFile, raw)
                if stream.peek(2).startswith(b"\x1f\x8b"):
                    stream = opened.enter_context(gzip.GzipFile(fileobj=raw))
                while piece := stream.read1(_BLOCK - len(block)):
                    block += piece
                    total += len(piece)
                    if total > max(_ALWAYS_UNPACKED, MOST_UNPACKED * self.packed_size) and self.packed_size:
                        raise BrokenError(_TOO_PACKED)
                    if len(block) == _BLOCK:
                        self.done = raw.tell() if self.size else 0
                        yield block
                        block = b""
            except _DAMAGE as error:
                yield block
                raise BrokenError(f"is cut short or damaged after {total:,} bytes; get a whole copy.") from error
            self.done = self.size
            yield block


def _decoder(block: bytes) -> codecs.IncrementalDecoder:
    import chardet

    encoding = chardet.detect(block, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise RefusedError("is not text, so it is no chat; give a chat export or a text file.")
    return codecs.getincrementaldecoder(encoding)("replace")


class Lines:
    """Each line with its end. `count` have been given, and `unfinished` says that the last one had no end."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self.count = 0
        self.unfinished = False
        self._chunks = chunks

    def __iter__(self) -> Iterator[str]:
        rows = lines(itertools.chain(self._chunks, ["\ud800"]))  # No decoder gives this character.
        for self.count, row in enumerate(rows, 1):
            if not row.endswith("\ud800"):
                yield row + "\n"
            elif len(row) > 1:
                self.unfinished = True
                yield row[:-1]


def lines(chunks: Iterable[str]) -> Iterator[str]:
    """Each line without its end. A line in which the file breaks off is not yielded."""
    rest, count = "", 0
    for chunk in chunks:
        *whole, rest = (rest + chunk).split("\n")
        if max(len(rest), len(whole[0]) if whole else 0) > LONGEST_LINE:
            raise BrokenError(f"has over {LONGEST_LINE:,} characters in line {count + 1:,}; give one message a line.")
        count += len(whole)
        yield from whole
    if rest:
        yield rest


@contextmanager
def files_in(path: Path) -> Iterator[list[File]]:
    """The file itself, or the files in a folder or a zip, in natural order."""
    with ExitStack() as opened:
        try:
            if not path.is_dir():
                found = _unzipped(path, opened)
            else:
                found = [file for each in _walk(path) for file in _unzipped(each, opened, lenient=True)]
        except FileNotFoundError as error:
            raise RefusedError("does not exist; check the path.") from error
        except OSError as error:
            raise RefusedError(f"cannot be opened ({error.strerror}); give a readable copy.") from error
        if not found:
            raise RefusedError("holds no files; give a chat export or a text file.")
        yield sorted(found, key=_natural)


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _CLUTTER.fullmatch(name)]
        yield from (path for name in names if not _CLUTTER.fullmatch(name) and (path := Path(parent, name)).is_file())


def _unzipped(path: Path, opened: ExitStack, *, lenient: bool = False) -> list[File]:
    size = path.stat().st_size
    itself = [File(path, size, size, lambda: path.open("rb"))]
    try:
        if not path.is_file():
            return itself  # A pipe can be read only once.
        with path.open("rb") as stream:
            if stream.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
                return itself
        archive = opened.enter_context(zipfile.ZipFile(path))
    except (OSError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        if lenient:
            return itself
        if isinstance(error, OSError):
            raise
        raise RefusedError("is a zip that is cut short or damaged; get a whole copy.") from error
    if sum(each.file_size for each in archive.infolist()) > max(_ALWAYS_UNPACKED, MOST_UNPACKED * size):
        if lenient:
            return itself
        raise RefusedError(_TOO_PACKED)
    members = {PurePosixPath(each.filename.replace("\\", "/").lstrip("/")): each for each in archive.infolist()}
    if PurePosixPath("[Content_Types].xml") in members or PurePosixPath("mimetype") in members:
        return itself  # An office document or an e-book.
    return [
        File(path / name, member.file_size, member.compress_size, functools.partial(archive.open, member))
        for name, member in members.items()
        if not member.filename.endswith(("/", "\\")) and not any(map(_CLUTTER.fullmatch, name.parts))
    ]


def _natural(file: File) -> list[str]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in (*file.path.parent.parts, file.title)]
