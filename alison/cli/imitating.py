"""Imitations."""

from typing import TYPE_CHECKING, Annotated

import typer

from alison.cli import common

if TYPE_CHECKING:
    from alison.services.app import App

commands = typer.Typer()

_BATCH = 200


@commands.command()
def imitate(
    who: Annotated[
        list[str] | None,
        typer.Argument(metavar="WHO", help="An author's name or id, or a demo persona. Several are blended."),
    ] = None,
    about: Annotated[str | None, typer.Option(metavar="WORD", help="Use this word somewhere.")] = None,
    count: Annotated[int, typer.Option("-n", "--count", metavar="N", min=1, help="How many to print.")] = 1,
    seed: common.Seed = None,
    classic: common.Classic = False,
) -> None:
    """Speak like someone, or like everyone.

    Prints one imitation a line. With no WHO the voice is everyone's, which in the playground is the demo
    personas' until something is imported.
    """
    import random

    from alison.services.archive import UnknownAuthorError
    from alison.services.imitation import Imitation

    async def speak(app: "App") -> None:
        imitation, scope, rng = app[Imitation], common.scope(), random.Random(seed)
        try:
            speakers = [await imitation.speaker(scope, name) for name in who or ()]
        except UnknownAuthorError as unknown:
            try:
                # A name with a space in it, typed without quotes.
                speakers = [await imitation.speaker(scope, " ".join(who or ()))]
            except UnknownAuthorError:
                raise unknown from None
        for done in range(0, count, _BATCH):
            size = min(_BATCH, count - done)
            common.say(*await imitation.imitate(scope, speakers, about=about, classic=classic, count=size, rng=rng))

    common.call(speak)
