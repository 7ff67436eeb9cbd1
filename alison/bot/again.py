"""The "Again" button under generated text."""

from typing import Any

import discord

from alison.bot.buttons import Press
from alison.bot.cog import Cog, Interaction

LABEL = "Again"
EMOJI = "🔁"
SECONDS = 6 * 3600


def again(cog: Cog, rerun: Press) -> discord.ui.Button[Any]:
    """A button that calls `rerun` with the press, under the presser's cooldown and the cog's switch.

    `rerun` takes its scope and its asker from the press. What it holds, such as a prompt, is kept in memory only,
    so the button says that it has expired after SECONDS or a restart.
    """

    async def pressed(press: Interaction) -> None:
        cog.bot.admit(cog, press.guild_id, press.user.id)
        await rerun(press)

    return cog.bot.buttons.passing(pressed, label=LABEL, emoji=EMOJI, seconds=SECONDS)
