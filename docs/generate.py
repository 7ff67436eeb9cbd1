"""Writes docs/commands.md from the real parser and the real command tree. `make docs` runs it."""

import asyncio
import inspect
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from discord import AppCommandType, app_commands
from typer.core import TyperGroup

from alison.bot.client import Alison
from alison.cli import parser
from alison.config import Config
from alison.services.app import App

PAGE = Path(__file__).with_name("commands.md")

TOP = """\
# Commands

<!-- `make docs` writes this page from the code. -->

## On Discord

Required options are in bold.
"""
TERMINAL = """\
## In the terminal

With no command, `alison` connects to Discord if a token is configured, and otherwise opens the chat. Results go to
standard output; progress and errors go to standard error. The exit status is 0 on success, 1 after a failure, 2 for a
mistyped command and 130 after Ctrl-C. Input and output are UTF-8.

These options work before or after any command:
"""


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """A Markdown table, or nothing if it has no rows."""
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (headings, *rows)]
    rule = "|" + "---|" * len(list(headings))
    return "\n".join([lines[0], rule, *lines[1:]]) + "\n" if lines[1:] else ""


def _spelling(param: Any) -> str:
    if param.param_type_name == "argument":
        return (param.metavar or param.name.upper()).strip("[].")
    return ", ".join(param.opts) + ("" if param.is_flag else f" {param.metavar or param.name.upper()}")


def _usage(argument: Any) -> str:
    name = _spelling(argument) + ("..." if argument.nargs == -1 else "")
    return name if argument.required else f"[{name}]"


def _parameters(params: Iterable[Any]) -> str:
    def meaning(param: Any) -> str:
        default = f" Default: {param.default}." if param.default and not callable(param.default) else ""
        return " ".join((param.help or "").split()) + default

    return table(["Argument", "Meaning"], ([f"`{_spelling(each)}`", meaning(each)] for each in params))


def terminal() -> Iterator[str]:
    """The sections on the `alison` command."""
    yield TERMINAL
    yield _parameters(each for each in parser.root().params if each.name in parser.SHARED)
    for words, command in parser.walk(parser.root()):
        if isinstance(command, TyperGroup) or command.hidden:
            continue
        params = [each for each in command.params if each.name not in parser.SHARED and not each.hidden]
        arguments = [each for each in params if each.param_type_name == "argument"]
        usage = [_usage(each) for each in arguments]
        yield f"### `{' '.join(['alison', words, *usage])}`\n"
        yield inspect.cleandoc(command.help or "") + "\n"
        yield _parameters(params)


def _audience(command: Any) -> str:
    needed = (command.root_parent or command).default_permissions
    return "Manage Server" if needed and needed.manage_guild else "Members"


def _options(command: Any) -> str:
    return "<br>".join(
        f"{f'**`{each.display_name}`**' if each.required else f'`{each.display_name}`'}: {each.description}"
        for each in command.parameters
    )


async def slash() -> list[str]:
    """The sections on Discord. Nothing connects."""
    with tempfile.TemporaryDirectory() as home:
        config = Config.model_construct(home=Path(home))
        async with App(config) as app, Alison(app) as bot:
            await bot.load_cogs()
            commands = [each for each in bot.tree.walk_commands() if isinstance(each, app_commands.Command)]
            commands.sort(key=lambda each: (_audience(each) != "Members", each.qualified_name))
            menus = sorted(f"**{each.name}**" for each in bot.tree.get_commands(type=AppCommandType.message))
            typed = sorted(f"`{config.prefix}{each.name}`" for each in bot.commands)
            settings = [each for _, each in sorted(app.settings.declared.items()) if each.description]
    return [
        table(
            ["Command", "Does", "Options", "Who"],
            ([f"`/{each.qualified_name}`", each.description, _options(each), _audience(each)] for each in commands),
        ),
        f"These also work with the prefix: {', '.join(typed)}.\n",
        f"A message's Apps menu has {', '.join(menus)}.\n" if menus else "",
        "### Server settings\n\n`/admin settings` shows and changes these.\n",
        table(
            ["Setting", "Meaning", "Default"],
            ([f"`{each.name}`", each.description, _default(each.default)] for each in settings),
        ),
    ]


def _default(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return " ".join((", ".join(value) if isinstance(value, tuple) else str(value)).split()) or "none"


async def page() -> str:
    """The whole page."""
    return "\n".join(filter(None, [TOP, *await slash(), *terminal()]))


if __name__ == "__main__":
    PAGE.write_text(asyncio.run(page()), encoding="utf-8", newline="\n")
