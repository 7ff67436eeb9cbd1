"""STEVE."""

from functools import partial
from typing import TYPE_CHECKING

import typer

from alison.cli import common

if TYPE_CHECKING:
    from alison.services.app import App

commands = typer.Typer()


@commands.command()
def steve(text: common.Text = None, seed: common.Seed = None) -> None:
    """Get an answer from STEVE, a small neural network.

    A line of standard input that he cannot answer gets a blank line.
    """
    import random

    from alison.services.steve import NoAnswerError, Steve

    rng = random.Random(seed)

    async def answer_all(app: "App", lines: list[str]) -> None:
        for line in lines:
            try:
                common.say(await app[Steve].answer(common.scope(), line, rng))
            except NoAnswerError as error:
                if text:
                    raise
                common.say("")
                if line.strip():
                    common.tell(str(error))

    for batch in common.batches(text):
        common.call(partial(answer_all, lines=batch))
