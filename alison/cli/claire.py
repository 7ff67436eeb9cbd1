"""Replies."""

from functools import partial
from typing import TYPE_CHECKING

import typer

from alison.cli import common

if TYPE_CHECKING:
    from alison.services.app import App

commands = typer.Typer()


@commands.command()
def reply(text: common.Text = None, seed: common.Seed = None, classic: common.Classic = False) -> None:
    """Answer in the voice of the stored replies.

    Where they hold nothing apt, STEVE answers. A line of standard input that nobody can answer gets a blank line.
    """
    import random

    from alison.services.claire import Claire, Conversation
    from alison.services.steve import NoAnswerError

    rng, alone = random.Random(seed), Conversation()
    chatting = common.session.chatting and seed is None
    reasons: set[str] = set()

    async def answer(claire: Claire, line: str) -> str:
        if classic:
            return await claire.classic(common.scope(), line)
        conversation = claire.conversation(common.guild()) if chatting else alone
        previous = conversation.previous() if chatting else ""
        found = await claire.answer(common.scope(), line, conversation, previous=previous, patient=not text, rng=rng)
        return found.text

    async def answer_all(app: "App", lines: list[str]) -> None:
        for line in lines:
            try:
                common.say(await answer(app[Claire], line) if line.strip() else "")
            except NoAnswerError as error:
                if text:
                    raise
                common.say("")
                if str(error) not in reasons:
                    reasons.add(str(error))
                    common.tell(str(error))

    for batch in common.batches(text):
        common.call(partial(answer_all, lines=batch))
