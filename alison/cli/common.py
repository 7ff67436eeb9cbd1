"""What commands share: their settings, the open App, standard input and safe output.

@commands.command()
def shout(text: common.Text = None) -> None:
    common.answer_lines(text, lambda lines: common.call(lambda app: app[Shouting].shout(common.scope(), lines)))
"""

import codecs
import json
import os
import re
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from alison.errors import AlisonError

if TYPE_CHECKING:
    import asyncio

    from rich.progress import Progress

    from alison.config import Config
    from alison.services.app import App, Scope

T = TypeVar("T")

Text = Annotated[
    list[str] | None, typer.Argument(metavar="TEXT", help="Without it, each line of standard input is answered.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Give the same result each time.")]
Classic = Annotated[bool, typer.Option("--classic", help="Use the classic algorithm.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]

LONGEST_LINE = 10_000_000
_CHUNK = 1 << 16
# JSON allows these unescaped, but a terminal acts on them, and some readers end a line at them.
_UNSAFE_IN_JSON = re.compile(r"[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass
class Options:
    """The options that every command takes."""

    home: Path | None = None
    config: Path | None = None
    guild: int = 0


class Session:
    """What lasts from one command to the next in a chat: the event loop, and each App with its caches."""

    def __init__(self) -> None:
        self.options = Options()
        self.chatting = False
        self._runner: asyncio.Runner | None = None
        self._apps: dict[tuple[Path | None, Path | None], App] = {}
        self._open = AsyncExitStack()

    def call(self, work: Callable[["App"], Awaitable[T]]) -> T:
        """Run `work` with the App that the options name."""
        import asyncio

        from alison.services.app import App

        async def opened() -> T:
            key = (self.options.home, self.options.config)
            if key not in self._apps:
                self._apps[key] = await self._open.enter_async_context(App(config()))
            return await work(self._apps[key])

        self._runner = self._runner or asyncio.Runner()
        return self._runner.run(opened())

    def close(self) -> None:
        """Store what is queued, and close everything."""
        runner, self._runner, self._apps = self._runner, None, {}
        if runner:
            with runner:
                runner.run(self._open.aclose())


session = Session()


def config() -> "Config":
    """The operator's settings."""
    from alison.config import load_config

    return load_config(session.options.home, session.options.config)


def guild() -> int:
    """The guild that --guild names, or the playground."""
    return session.options.guild


def scope() -> "Scope":
    """The terminal's scope, which sees all of the guild."""
    from alison.services.app import Scope

    return Scope(guild(), None)


def call(work: Callable[["App"], Awaitable[T]]) -> T:
    """Await `work(app)`. The App stays open for later calls; Ctrl-C cancels the work, and nothing queued is lost."""
    return session.call(work)


def write(text: str) -> None:
    """Send text that is already safe to standard output, at once."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            session.chatting = False
            raise typer.Exit from None
        raise AlisonError(f"Cannot write the output ({error.strerror}); send it elsewhere.") from error


def say(*results: str | dict[str, Any]) -> None:
    """Print each result as one line: text made safe for a terminal, or a dict as JSON."""
    from alison.text import plain

    lines = (plain(each) if isinstance(each, str) else _json(each) for each in results)
    write("".join(f"{line}\n" for line in lines))


def _json(value: dict[str, Any]) -> str:
    return safe_json(json.dumps(value, ensure_ascii=False))


def safe_json(text: str) -> str:
    """The same JSON, with whatever a terminal would act on escaped."""
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def tell(*lines: str) -> None:
    """Print remarks, which are not results, to standard error."""
    from alison.text import plain

    print(*map(plain, lines), sep="\n", file=sys.stderr, flush=True)


def answer_lines(words: Sequence[str] | None, answer: Callable[[list[str]], Iterable[str | dict[str, Any]]]) -> None:
    """Print one line for TEXT, or for each line of standard input. `answer` takes a batch, blank lines included."""
    for batch in batches(words):
        say(*(result for _, result in zip(batch, answer(batch), strict=True)))


def batches(words: Sequence[str] | None) -> Iterator[list[str]]:
    """TEXT as one line or, without it, the lines of standard input, as many at a time as have arrived."""
    if words:
        yield [" ".join(words)]
        return
    if session.chatting:
        raise AlisonError("Put some text after the command.")
    if sys.stdin.isatty():
        tell(f"Type a line at a time; {'Ctrl-Z, Enter' if os.name == 'nt' else 'Ctrl-D'} ends.")
    pending = bytearray()
    while chunk := sys.stdin.buffer.read1(_CHUNK):  # type: ignore[union-attr]
        whole, newline, rest = chunk.rpartition(b"\n")
        if newline:
            yield _lines(pending + whole)
            pending.clear()
        pending += rest
        if len(pending) > LONGEST_LINE:
            raise AlisonError(f"A line of the input is over {LONGEST_LINE:,} bytes long; give one message a line.")
    if pending.removeprefix(codecs.BOM_UTF8):
        yield _lines(pending)


def _lines(data: bytearray) -> list[str]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise AlisonError("The input is UTF-16; save it as UTF-8.")
    return [line.removeprefix("\ufeff").removesuffix("\r") for line in data.decode(errors="replace").split("\n")]


def confirm(question: str, yes: bool = False) -> None:
    """Return only if `yes` was given or the person agrees."""
    from alison.text import plain

    if yes:
        return
    print(f"{plain(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not (answer and sys.stdin.isatty()):
        tell("")
    if answer.strip().lower() not in ("y", "yes"):
        raise AlisonError("Nothing was changed; answer y, or add --yes, to go ahead.")


@contextmanager
def progress() -> Iterator["Progress"]:
    """Rich's progress bars, on standard error if that is a terminal. Descriptions are not read as markup."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    ) as bars:
        yield bars


@contextmanager
def stages() -> Iterator[Callable[[str, float, float], None]]:
    """One progress bar, and the function that tells it what is being done, how much of that is, and of how much."""
    with progress() as bars:
        bar = bars.add_task("Starting", total=None)
        yield lambda stage, done, total: bars.update(bar, description=stage, completed=done, total=total or None)
