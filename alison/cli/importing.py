"""Learning from files."""

import os
from pathlib import Path
from typing import Annotated

import typer

from alison.cli import common
from alison.wording import counted

commands = typer.Typer()
personas = typer.Typer(
    name="persona", help="List, delete and attach personas and imported names.", no_args_is_help=True
)
commands.add_typer(personas)

Name = Annotated[str, typer.Argument(metavar="NAME", help="A persona, or a name from an imported file.")]


@commands.command("import")
def import_files(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zips.", readable=False)],
    persona: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="The persona for text that has no author.")
    ] = None,
    share: Annotated[
        bool, typer.Option("--share", help="Let text from channels that the guild lacks shape answers everywhere.")
    ] = False,
    direct: Annotated[bool, typer.Option("--dms", help="Include direct messages.")] = False,
    all_guilds: Annotated[
        bool, typer.Option("--all-guilds", help="Include every server's messages from a Discord data package.")
    ] = False,
    as_json: common.Json = False,
) -> None:
    """Learn from chat exports and text files."""
    from alison.services.importing import Importing, Options, total

    options = Options(persona, share, direct=direct, all_guilds=all_guilds)
    # A shell expands ~, but the chat does not. Path.expanduser would fail on a file that is called ~name.
    wanted = [Path(os.path.expanduser(path)) for path in paths]  # noqa: PTH111
    with common.stages() as progress:
        reports = common.call(lambda app: app[Importing].run(common.guild(), wanted, options, progress))
    told = set()
    for report in reports:
        if report.format:
            common.say(report.as_json() if as_json else report.summary())
        for remark in filter(None, [*report.notices, report.error]):
            if remark not in told:
                told.add(remark)
                common.tell(remark)
    if not as_json and sum(report.format is not None for report in reports) > 1:
        common.say(total(reports))
    if any(report.error and not report.stray for report in reports):
        raise typer.Exit(1)


@personas.command("list")
def list_personas(as_json: common.Json = False) -> None:
    """List personas, and imported names without a member."""
    from alison.services.personas import Personas

    voices = common.call(lambda app: app[Personas].listing(common.guild()))
    rows = [(each.author.username, each.messages, "persona" if each.persona else "imported name") for each in voices]
    if as_json:
        common.say(*({"name": name, "messages": count, "kind": kind} for name, count, kind in rows))
    else:
        common.say(*(f"{name}: {kind}, {counted(count, 'message')}" for name, count, kind in rows))
    if not voices:
        common.tell("There are none; `alison import FILE --as NAME` makes one.")


@personas.command()
def delete(name: Name, yes: common.Yes = False) -> None:
    """Erase a persona or an imported name. It can be imported again."""
    from alison.services.personas import Personas

    voice = common.call(lambda app: app[Personas].find(common.guild(), name))
    common.confirm(f"Erase {voice.author.name}'s {counted(voice.messages, 'message')}?", yes)
    count = common.call(lambda app: app[Personas].delete(common.guild(), voice.author))
    common.say(f"Deleted {voice.author.name}, with {counted(count, 'message')}.")


@personas.command()
def attach(
    name: Name,
    member: Annotated[str, typer.Argument(metavar="MEMBER", help="A Discord user id, or a stored member's name.")],
    yes: common.Yes = False,
) -> None:
    """Make an imported name's messages a member's own."""
    from alison.services.archive import Archive
    from alison.services.personas import Personas
    from alison.store.records import Author

    voice = common.call(lambda app: app[Personas].find(common.guild(), name))
    if member.isascii() and member.isdigit() and len(member) < 20 and int(member) < 2**63:
        owner, shown = Author(int(member), voice.author.name, voice.author.username), f"member {member}"
    else:
        owner = common.call(lambda app: app[Archive].author(common.guild(), member))
        shown = owner.name
    common.confirm(f"Give {voice.author.name}'s {counted(voice.messages, 'message')} to {shown}, for good?", yes)
    count = common.call(lambda app: app[Personas].attach(common.guild(), voice.author, owner))
    common.say(f"Gave {counted(count, 'message')} to {shown}.")
