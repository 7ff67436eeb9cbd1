"""Backing up, restoring, and moving to another database."""

import os
from pathlib import Path
from typing import Annotated

import typer

from alison.cli import common
from alison.cli.setup import save_key
from alison.wording import counted

commands = typer.Typer()

File = Annotated[Path, typer.Argument(metavar="FILE", help="Outside the home folder.", readable=False)]


@commands.command()
def backup(file: File) -> None:
    """Write the database to one file.

    It covers every guild, and is consistent while the bot runs. The config and retrained models are not in it.
    """
    from alison.services.backups import Backups

    with common.stages() as progress:
        count = common.call(lambda app: app[Backups].backup(file.expanduser(), progress))
    common.say(f"Backed up {counted(count, 'message')} to {file}")


@commands.command()
def restore(file: File, yes: common.Yes = False) -> None:
    """Go back to a backup.

    Opt-outs, forgets, purges, edits and deletions since the backup stay in force. If messages stored since would be
    deleted, it asks first.
    """
    from alison.services.backups import Backups, WouldLoseError

    def attempt(lose: bool) -> int:
        with common.stages() as progress:
            return common.call(lambda app: app[Backups].restore(file.expanduser(), progress, lose=lose))

    try:
        count = attempt(yes)
    except WouldLoseError as error:
        common.confirm(f"{error} Restore it?")
        count = attempt(True)
    common.say(f"Restored: {counted(count, 'message')} stored. If the bot is running, restart it.")


@commands.command()
def move(
    url: Annotated[str, typer.Argument(metavar="URL", help="An empty database: postgresql://user:password@host/name")],
    yes: common.Yes = False,
) -> None:
    """Move everything to another database.

    Stop the bot first. Once the copy is complete, the config names the new database and the SQLite file is deleted,
    since it would keep what members later ask to erase.
    """
    from alison.services.app import App
    from alison.services.backups import Backups

    async def copy(app: App) -> tuple[int, Path | None]:
        return await app[Backups].move(url, progress), app.store.path

    common.confirm("Copy everything to that database, switch to it, and delete the SQLite file?", yes)
    with common.stages() as progress:
        count, old = common.call(copy)
    config = common.session.options.config or common.config().home / "config.toml"
    common.session.close()
    save_key(config, "database_url", url)
    if old:
        old.unlink()
    common.say(f"Moved {counted(count, 'message')}. {config} now names the new database.")
    if os.environ.get("ALISON_DATABASE_URL", url) != url:
        common.tell("ALISON_DATABASE_URL still names the old one, and outranks the file; unset it.")
