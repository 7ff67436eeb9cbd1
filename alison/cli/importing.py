"""Learning from files."""

from pathlib import Path
from typing import Annotated

import typer

from alison.cli import common

commands = typer.Typer()


@commands.command("import")
def import_files(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zips.", readable=False)],
    persona: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="The persona for text that has no author.")
    ] = None,
    share: Annotated[
        bool, typer.Option("--share", help="Let text from channels that the guild lacks shape answers everywhere.")
    ] = False,
    as_json: common.Json = False,
) -> None:
    """Learn from chat exports and text files."""
    from alison.services.importing import Importing, Options

    with common.progress() as bars:
        bar = bars.add_task("Importing")
        reports = common.call(
            lambda app: app[Importing].run(
                common.guild(),
                [path.expanduser() for path in paths],
                Options(persona, share),
                lambda done, total: bars.update(bar, completed=done, total=total or None),
            )
        )
    for report in reports:
        if report.format:
            common.say(report.as_json() if as_json else report.summary())
        for remark in filter(None, [*report.notices, report.error]):
            common.tell(remark)
    if any(report.error and not report.stray for report in reports):
        raise typer.Exit(1)
