"""What the cogs that post generated text share: whose voice it is, its mark, and its Again and Delete buttons."""

from collections.abc import Sequence
from typing import Any

import discord

from alison.bot.audience import scope_of
from alison.bot.buttons import Press
from alison.bot.cog import Cog, Interaction
from alison.bot.messages import author_of
from alison.bot.sending import Target, escape, take_over
from alison.errors import AlisonError
from alison.services.imitation import Imitation
from alison.store.records import Author
from alison.text import shorten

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


async def speakers_of(cog: Cog, target: Target, chosen: Sequence[discord.User | discord.Member | str]) -> list[Author]:
    """The members who were picked and the names that were typed, as voices that the answer's scope may use."""
    if any(getattr(each, "bot", False) for each in chosen):
        raise AlisonError("I do not learn from bots; choose a person.")
    imitation, scope = cog.app[Imitation], scope_of(target)
    return [await imitation.speaker(scope, each) if isinstance(each, str) else author_of(each) for each in chosen]


def named(*speakers: Author) -> str:
    """The speakers' names, fit to post."""
    return " and ".join(escape(shorten(speaker.name, 40)) for speaker in speakers)


def mark(what: str, asker: discord.abc.User) -> str:
    """The small print that says what was generated, and who asked for it."""
    return f"-# {what} · asked for by @{escape(asker.name)}"


def owners(asker: discord.abc.User, speakers: Sequence[Author]) -> str:
    """Who may delete an imitation, as an argument for a button."""
    return ",".join(str(each) for each in sorted({asker.id, *(speaker.id for speaker in speakers)}) if each > 0)


async def take_down(
    press: Interaction, allowed: str, who: str = "Only the imitated member, the asker or a moderator"
) -> None:
    """Delete the message whose button was pressed, for one of its `owners` or a moderator."""
    if str(press.user.id) not in allowed.split(",") and not press.permissions.manage_messages:
        raise AlisonError(f"{who} can delete this.")
    await take_over(press)
    if not press.response.is_done():
        await press.response.defer()
    await press.delete_original_response()
