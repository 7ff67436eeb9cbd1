"""Retraining models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alison.cli import common
from alison.errors import AlisonError

if TYPE_CHECKING:
    from alison.services.app import App
    from alison.services.retraining import Retraining

commands = typer.Typer()


@commands.command()
def train(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="wrtt, claire, steve, sentiment, confidence or piemanese.")
    ],
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Rebuild the shipped model from this data.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="With --data: write here instead of installing.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="With --data: the same seed gives the same model.")] = 0,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="With --data: one of the model's own options."),
    ] = None,
    shipped: Annotated[
        bool, typer.Option("--shipped", help="Delete the retrained model, and use the shipped one.")
    ] = False,
) -> None:
    """Retrain a model.

    Without --data it is refitted on what the guild has, for that guild alone. With --data it is rebuilt for
    every guild of this home.
    """
    from alison.services.retraining import Retraining

    async def service(app: "App") -> "Retraining":
        return app[Retraining]

    if ((out or settings) and not data) or (shipped and data):
        raise AlisonError("--out and --set go with --data, and --shipped goes alone.")
    if any("=" not in each for each in settings or ()):
        raise AlisonError("Write each --set as NAME=VALUE.")
    retraining = common.call(service)
    if shipped:
        common.say(retraining.revert(model, [common.guild()] if common.guild() else [0, None]))
        return
    with common.stages() as progress:
        if data:
            options = dict(each.split("=", 1) for each in settings or ())
            report = retraining.rebuild(model, data.expanduser(), out, seed, options, progress)
        else:
            report = common.call(lambda _: retraining.retrain(model, common.scope(), progress))
    common.say(*report.splitlines())
