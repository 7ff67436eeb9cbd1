"""Exporting and erasing what is stored."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from alison.cli import common
from alison.wording import counted

if TYPE_CHECKING:
    from alison.services.app import App
    from alison.store.records import Author

commands = typer.Typer()

_WHO = typer.Argument(metavar="WHO", help="An author's name or id.")


@commands.command()
def export(who: Annotated[list[str] | None, _WHO] = None) -> None:
    """Print stored messages as JSON Lines.

    `alison import` reads the result. Without WHO it holds everyone's messages except those of members who opted
    out; name such a member to get theirs.
    """
    from alison.services.archive import Archive

    async def write(app: "App") -> None:
        author = await app[Archive].author(common.guild(), " ".join(who)) if who else None
        async for chunk in app[Archive].export(common.guild(), author):
            common.write(common.safe_json(chunk.decode()))

    common.call(write)


@commands.command()
def forget(who: Annotated[list[str], _WHO], yes: common.Yes = False) -> None:
    """Erase someone's messages, and opt them out.

    No later import or backfill brings the text back. A Discord user id is opted out even if nothing of theirs is
    stored. It acts on one guild, so give --guild for a member of a Discord server.
    """
    from alison.services.privacy import Privacy

    author = common.call(lambda app: _to_forget(app, " ".join(who)))
    common.confirm(f"Erase all that {author.name} wrote in {place()}, for good?", yes)
    count = common.call(lambda app: app[Privacy].forget(common.guild(), author))
    common.say(f"Forgot {author.name} in {place()}: erased {counted(count, 'message')}, and opted them out.")
    if author.id > 0 and not common.guild():
        common.tell("To forget them in a Discord server, run this again with --guild and the server's id.")


async def _to_forget(app: "App", who: str) -> "Author":
    from alison.services.archive import Archive, UnknownAuthorError
    from alison.services.consent import Consents
    from alison.store.records import Author, bare_name_id

    try:
        return await app[Archive].author(common.guild(), who)
    except UnknownAuthorError:
        if re.fullmatch(r"[1-9][0-9]{14,18}", who) and int(who) < 2**63:
            return Author(int(who), who, who)
        # Asking again must finish an erasure that was cut short.
        if await app[Consents].refusing(common.guild(), [bare_name_id(who)], strict=False):
            return Author.named(who)
        raise


def place() -> str:
    """The guild in use, in words."""
    return f"guild {common.guild()}" if common.guild() else "the playground"
