"""Connecting to Discord."""

import typer

from alison.cli import common
from alison.errors import AlisonError

commands = typer.Typer()


@commands.command()
def run() -> None:
    """Connect to Discord, and serve until stopped.

    The log goes to standard error. Ctrl-C or SIGTERM stores everything and exits.
    """
    config = common.config()
    if config.token is None:
        raise AlisonError("No Discord token is configured; run `alison setup`, or set DISCORD_TOKEN.")

    import asyncio

    from alison.bot import runner

    asyncio.run(runner.run(config))
