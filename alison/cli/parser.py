"""Finds the commands, and runs one."""

import functools
import importlib
import pkgutil
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer.core import TyperArgument, TyperGroup

from alison.cli import common
from alison.errors import AlisonError

INTERRUPTED = 130
SHARED = ("home", "config", "guild")
"""The options that every command takes."""


def _keep(param: typer.CallbackParam, value: Any) -> None:
    if isinstance(value, int) and not 0 <= value < 2**63:
        raise AlisonError("That is not a server's id; turn on Developer Mode in Discord, and use Copy Server ID.")
    if value is not None:
        setattr(common.session.options, param.name, value)


def _shared(metavar: str, explanation: str) -> Any:
    return typer.Option(metavar=metavar, help=explanation, callback=_keep, expose_value=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        common.say(f"alison {version('alison')}")
        raise typer.Exit


def _alison(
    context: typer.Context,
    home: Annotated[Path | None, _shared("FOLDER", "The folder that holds the config and the database.")] = None,
    config: Annotated[Path | None, _shared("FILE", "Read this instead of the home folder's config.toml.")] = None,
    guild: Annotated[int | None, _shared("ID", "Use this Discord server's data, not the playground's.")] = None,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """A Discord bot that learns how a server talks.

    With no command, it connects to Discord if a token is configured, and otherwise opens a chat in the terminal.
    """
    if context.invoked_subcommand is None:
        raise typer.Exit(dispatch(["run" if common.config().token else "chat"]))


@functools.cache
def root() -> TyperGroup:
    """The `alison` command, with those of every module in this package under it."""
    app = typer.Typer(
        add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback(invoke_without_command=True, subcommand_metavar="[COMMAND]")(_alison)
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not module.name.startswith("_"):
            commands = getattr(importlib.import_module(f"{__package__}.{module.name}"), "commands", None)
            if isinstance(commands, typer.Typer):
                app.add_typer(commands)
    group = cast(TyperGroup, typer.main.get_command(app))
    group.commands = dict(sorted(group.commands.items()))
    for _, command in walk(group):
        for param in command.params:
            if isinstance(param, TyperArgument):
                # Typer would show Python's type, such as <list[str]>, in the help.
                param.display_type_rich = lambda ctx: None  # type: ignore[method-assign]
        command.params += [param for param in group.params if param.name in SHARED]
    return group


def walk(group: TyperGroup) -> Iterator[tuple[str, Any]]:
    """Every command and group below this one, with the words that call it."""
    for name, command in group.commands.items():
        yield name, command
        if isinstance(command, TyperGroup):
            yield from ((f"{name} {words}", each) for words, each in walk(command))


def dispatch(args: Sequence[str] | None, within: AbstractContextManager[object] | None = None) -> int:
    """Run these arguments, or the process's, and return the exit status. An expected failure is one sentence."""
    outer = common.session.options
    common.session.options = replace(outer)
    try:
        with within or nullcontext():
            status = root().main(args, prog_name="alison", standalone_mode=False)
        return status if isinstance(status, int) else 0
    except AlisonError as error:
        common.tell(str(error))
        return 1
    except OSError as error:
        if error.filename is None:
            raise
        common.tell(f"Cannot use {error.filename} ({error.strerror}); check the path.")
        return 1
    except typer.TyperException as error:
        common.tell(_explain(error))
        return error.exit_code
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    finally:
        common.session.options = outer


def _explain(error: typer.TyperException) -> str:
    context = getattr(error, "ctx", None)
    words = context.command_path.split()[1:] if context else []
    call = " ".join(["/help", *words] if common.session.chatting else ["alison", *words, "--help"])
    problem = error.format_message()
    return f"{problem}{'' if problem.endswith(('.', '?', '?)')) else '.'} See `{call}`."
