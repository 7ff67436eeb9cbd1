"""Talking in the terminal."""

import importlib
import os
import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import typer

from alison.cli import common, parser
from alison.errors import AlisonError
from alison.wording import counted

if TYPE_CHECKING:
    from alison.services.app import App

commands = typer.Typer()

# Quotes group words only when they enclose whole ones, so an apostrophe or a Windows path needs no escape.
_ARGUMENT = re.compile(r""""([^"]*)"(?!\S)|'([^']*)'(?!\S)|(\S+)""")


@commands.command()
def chat() -> None:
    """Talk in the terminal. It needs no token.

    A line that starts with a slash runs any other command, as in `/imitate captain`; `/help` lists them and `/quit`
    leaves. Any other line gets an answer. What you type is not stored.
    """
    if common.session.chatting:
        raise AlisonError("We are chatting already; type something, or /quit.")
    common.tell(*common.call(_greeting))
    interactive = sys.stdin.isatty() and sys.stdout.isatty()
    if interactive:
        # Importing it gives input() editing and a history, which is never saved. Windows has both built in.
        with suppress(ImportError):
            importlib.import_module("readline")
    common.session.chatting = True
    try:
        while common.session.chatting:
            line = input("> " if interactive else "").removeprefix("\ufeff").strip()
            if line:
                if _respond(line) == parser.INTERRUPTED and not interactive:
                    raise typer.Exit(parser.INTERRUPTED)
            elif not interactive:
                common.say("")
    except (EOFError, KeyboardInterrupt):
        if interactive:
            common.say("")
    finally:
        common.session.chatting = False


def split(line: str) -> list[str]:
    """The arguments in a typed line."""
    words = ("".join(groups) for groups in _ARGUMENT.findall(line))
    return [os.path.expanduser(word) if word.startswith("~/") else word for word in words]  # noqa: PTH111


def _respond(line: str) -> int:
    if not re.match(r"/[^\W\d]", line):
        return parser.dispatch(["reply", "--", line])
    name, *args = split(line[1:])
    name = name.lower()
    if name in ("quit", "exit"):
        common.session.chatting = False
        return 0
    if name != "help":
        return parser.dispatch([name, *args])
    if args:
        return parser.dispatch([args[0].removeprefix("/"), *args[1:], "--help"])
    listed = {name: each.get_short_help_str(66) for name, each in parser.root().commands.items() if name != "chat"}
    listed |= {"help": "Explain a command, as in /help imitate.", "quit": "Leave."}
    common.say(*(f"/{name:<11}{summary}" for name, summary in listed.items()))
    return 0


async def _greeting(app: "App") -> list[str]:
    from alison.services.archive import Archive

    stored = (await app[Archive].totals(common.guild())).messages
    tries = {
        "/imitate captain": "a demo persona; the others are goblin and grandma",
        "/imitate goblin grandma": "two voices at once",
        "/imitate --about tea": "everyone, on a subject",
        "/import FILE --as NAME": "learn a voice from a text file",
    }
    known = f" I know {counted(stored, 'message')}." if stored else ""
    return [
        f"Hello, I am ALISON.{known} Say anything, or try:",
        *(f"  {line:<26}{meaning}" for line, meaning in tries.items()),
        "/help lists the commands, and /quit leaves.",
        *([] if app.config.token else ["To connect to Discord, type /setup, or set DISCORD_TOKEN."]),
    ]
