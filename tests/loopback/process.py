"""Real processes, each started through the launcher so that none can reach Discord."""

import asyncio
import json
import os
import signal
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.loopback.server import PATIENCE, Discord, until

ALISON = "alison.cli:main"
BARE = "tests.loopback.bare:main"
ROOT = Path(__file__).parents[2]


async def _spawn(discord, home, entry, arguments, env, **streams):
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(("ALISON_", "DISCORD_"))}
    ours = {"ALISON_HOME": str(home), "DISCORD_TOKEN": discord.token, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    # -P keeps the launcher's folder, whose modules have common names, off the import path.
    command = [sys.executable, "-P", Path(__file__).with_name("launch.py"), discord.url, entry, *arguments]
    return await asyncio.create_subprocess_exec(
        *map(str, command), env=inherited | ours | env, stdin=asyncio.subprocess.DEVNULL, **streams
    )


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self) -> list[dict]:
        return [json.loads(line) for line in self.out.splitlines()]


async def alison(discord: Discord, home: Path, *arguments, check=True, **env: str) -> Result:
    """Run a terminal command to its end. Keywords are environment variables."""
    pipe = asyncio.subprocess.PIPE
    process = await _spawn(discord, home, ALISON, arguments, env, stdout=pipe, stderr=pipe)
    try:
        out, err = await asyncio.wait_for(process.communicate(), 10 * PATIENCE if check else PATIENCE)
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    assert not (check and process.returncode), err.decode()
    return Result(process.returncode, out.decode(), err.decode())


class Bot:
    """`alison run`, connected within `async with`; it can be stopped and started again. Keywords are its environment.

    `shards` is the number of gateway connections to wait for, by default as many as the stand-in recommends.
    """

    def __init__(self, discord: Discord, home: Path, *arguments, entry=ALISON, shards: int | None = None, **env: str):
        self.discord, self.home, self.entry, self.shards, self.env = discord, home, entry, shards, env
        self.arguments = arguments or ("run",)
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")

    async def __aenter__(self):
        try:
            return await self.start()
        except BaseException:
            await self.__aexit__()
            raise

    async def __aexit__(self, *_):
        await self.kill()
        # pytest shows this when a test fails.
        print(self.log, end="", file=sys.stderr)
        self._folder.cleanup()

    @property
    def log(self) -> str:
        """All that every run has written to standard output and standard error."""
        return self._log.read_text(encoding="utf-8")

    async def start(self):
        """Start the process, and wait until it has connected, has commands and has read its guilds."""
        gateway = self.discord.gateway
        others = set(gateway.sessions.values())
        with self._log.open("ab") as log:
            self.process = await _spawn(
                self.discord, self.home, self.entry, self.arguments, self.env, stdout=log, stderr=log
            )

        def connected():
            assert self.process.returncode is None, self.log
            return self.discord.commands and len(set(gateway.connected) - others) >= (self.shards or gateway.shards)

        await until(connected)
        await self.discord.settle()
        return self

    async def stop(self, how=signal.SIGTERM) -> int:
        """Signal the process and return its exit code."""
        if self.process.returncode is None:
            self.process.send_signal(how)
        return await asyncio.wait_for(self.process.wait(), PATIENCE)

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()

    async def cli(self, *arguments, check=True) -> Result:
        """Run a terminal command on the same home."""
        return await alison(self.discord, self.home, *arguments, check=check, **self.env)

    def files_holding(self, text: str) -> list[str]:
        """The files of the home folder whose bytes contain the text, in any case."""
        needle = text.encode().lower()
        return [path.name for path in self.home.rglob("*") if path.is_file() and needle in path.read_bytes().lower()]
