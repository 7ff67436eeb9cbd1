"""The terminal front end.

A module here adds commands by defining `commands = typer.Typer()`; `typer.Typer(name="conlang")` makes them a group.
Every module is imported at each start, so it imports services and other heavy code inside its functions.
"""

import io
import os
import sys
from contextlib import closing
from typing import NoReturn

from alison.cli import common
from alison.cli.parser import dispatch


def main() -> NoReturn:
    """Run the command line, and exit with its status."""
    os.umask(0o077)
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.exit(dispatch(None, closing(common.session)))
