"""Checking an install, without the network."""

import importlib.util
import platform
import shutil
from collections.abc import Callable
from typing import TYPE_CHECKING

import typer

from alison.cli import common
from alison.cli.setup import invite_link
from alison.errors import AlisonError

if TYPE_CHECKING:
    from alison.services.app import App

commands = typer.Typer()

_LEAST_FREE = 50 * 2**20


@commands.command()
def doctor() -> None:
    """Check the install, without the network.

    It reads the config, opens the database, loads every cog and makes an imitation. It can tell whether a token is
    well formed, but only `alison run` finds out whether Discord accepts it. The exit status is 1 if a check fails.
    """
    from importlib.metadata import version

    _check("version", lambda: f"ALISON {version('alison')} on Python {platform.python_version()}")
    if not (_check("home", _home) and _check("config", _config)):
        raise typer.Exit(1)
    passed = [_check("token", _token), _check("database", lambda: common.call(_database))]
    if passed[-1]:
        passed += [_check("imitation", lambda: common.call(_imitation)), _check("cogs", lambda: common.call(_cogs))]
    _check("training", _training)
    if not all(passed):
        raise typer.Exit(1)


def _check(name: str, finding: Callable[[], str]) -> bool:
    try:
        passed, detail = True, finding()
    except (AlisonError, ImportError, OSError) as error:
        passed, detail = False, str(error)
    common.say(f"{'ok' if passed else 'FAIL':<6}{name:<11}{detail}")
    return passed


def _home() -> str:
    from alison.config import home_folder

    return str(home_folder(common.session.options.home))


def _config() -> str:
    home = common.config().home
    path = common.session.options.config or home / "config.toml"
    return str(path) if path.exists() else "no file, so the defaults apply"


def _token() -> str:
    if not (token := common.config().token):
        return "none, so only the terminal works; `alison setup` adds one"
    return f"well formed; invite the bot with {invite_link(token.get_secret_value())}"


async def _database(app: "App") -> str:
    from alison.services.archive import Archive

    await app[Archive].totals(common.guild())
    if (path := app.store.path) is None:
        return app.store.name
    size, free = path.stat().st_size, shutil.disk_usage(path.parent).free
    # Forgetting rewrites the whole file, through a log of the same size.
    if free < 2 * size + _LEAST_FREE:
        raise AlisonError(f"Only {free / 1e6:,.0f} MB is free beside {path}; make room.")
    return f"{path} ({size / 1e6:,.1f} MB)"


async def _imitation(app: "App") -> str:
    from alison.services.imitation import DEMOS, Demo, Imitation

    return (await app[Imitation].imitate(common.scope(), [Demo.named(name) for name in DEMOS]))[0]


async def _cogs(app: "App") -> str:
    from alison.bot.client import Alison

    async with Alison(app) as bot:
        await bot.load_cogs()
        if bot.failed_cogs:
            raise AlisonError(f"{', '.join(bot.failed_cogs)} did not load, for the reason above; correct or remove it.")
        return ", ".join(sorted(bot.features))


def _training() -> str:
    if importlib.util.find_spec("torch"):
        return "torch is installed"
    return "torch is not installed; only training networks needs it"
