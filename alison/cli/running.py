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
    if not config.token:
        raise AlisonError("No Discord token is configured; run `alison setup`, or set DISCORD_TOKEN.")

    import asyncio
    import signal

    from alison.bot import runner

    common.session.close()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        asyncio.run(runner.run(config))
    finally:
        # A chat goes on afterwards, and needs its Ctrl-C back.
        for number, handler in handlers.items():
            signal.signal(number, handler)
