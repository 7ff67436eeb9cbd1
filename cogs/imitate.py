"""/imitate speaks like a member, a blend of two, a persona or the whole server. /conversation lets two of them talk."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

import discord
from discord import app_commands
from discord.ext import commands

from alison.bot import (
    Alison,
    Cog,
    Context,
    Interaction,
    button,
    choices,
    escape,
    hybrid,
    row,
    scope_of,
    send,
    user_menu,
)
from alison.bot.again import again, mark, named, owners, speakers_of, take_down
from alison.bot.converters import Someone
from alison.bot.webhooks import Webhooks
from alison.engines.quote.conversation import Line
from alison.errors import AlisonError
from alison.services.imitation import Imitation
from alison.services.quote import Quotes
from alison.services.settings import Setting
from alison.text import shorten

WEBHOOK = Setting(
    "webhook", False, "Post imitations with the member's avatar and a marked name. Needs Manage Webhooks."
)


class Request(commands.FlagConverter, case_insensitive=True):
    member: Annotated[Any, Someone] = commands.flag(default=None, positional=True, description="Whom to imitate.")
    other: Annotated[Any, Someone] = commands.flag(name="with", default=None, description="A second voice to blend in.")
    persona: str | None = commands.flag(default=None, description="A persona or an imported name.")
    about: str | None = commands.flag(default=None, description="A word to work in.")


class Imitate(Cog):
    """Imitations of members and personas."""

    settings = (WEBHOOK,)

    def __init__(self, bot: Alison) -> None:
        super().__init__(bot)
        self.imitation = self.app[Imitation]
        self.webhooks = Webhooks(bot)

    @hybrid(usage="[@member] [with: @member] [persona: name] [about: word]")
    async def imitate(self, ctx: Context, *, request: Request) -> None:
        """Speak like a member, a persona or the whole server."""
        chosen = [each for each in (request.member, request.other, request.persona) if each]
        if request.other and len(chosen) == 1:
            chosen.insert(0, ctx.author)
        await self._imitate(ctx, ctx.author, chosen, request.about)

    @user_menu("Imitate", private=False)
    async def imitate_user(self, interaction: Interaction, member: discord.User) -> None:
        """Speak like the member who was picked."""
        await self._imitate(interaction, interaction.user, [member], None)

    @app_commands.command()
    @app_commands.rename(other="with", other_persona="with_persona")
    @app_commands.describe(
        member="Who speaks first.",
        other="Who answers.",
        persona="A persona or an imported name, instead of a member.",
        other_persona="A persona to answer.",
        about="A word to start from.",
    )
    async def conversation(
        self,
        interaction: Interaction,
        member: discord.User | None = None,
        other: discord.User | None = None,
        persona: str | None = None,
        other_persona: str | None = None,
        about: str | None = None,
    ) -> None:
        """Let two voices talk. Name just one, and it talks to you."""
        chosen: list[Any] = [each for each in (member, persona, other, other_persona) if each]
        if len(chosen) > 2:
            raise AlisonError("A conversation takes two voices; leave the others out.")
        if len(chosen) == 1:
            chosen.insert(1 if member or persona else 0, interaction.user)
        await self._converse(interaction, chosen or ["grandma", "goblin"], about)

    @imitate.autocomplete("persona")
    @conversation.autocomplete("persona")
    @conversation.autocomplete("other_persona")
    async def _personas(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return choices(interaction, await self.imitation.personas(scope_of(interaction), typed))

    @button
    async def delete(self, interaction: Interaction, allowed: str, posted: str) -> None:
        """Take an imitation down."""
        await take_down(interaction, allowed)
        if posted:
            await self.webhooks.delete(interaction.channel, int(posted))

    async def _imitate(
        self, target: Context | Interaction, asker: discord.abc.User, chosen: Sequence[Any], about: str | None
    ) -> None:
        scope, speakers = scope_of(target), await speakers_of(self, target, chosen)
        (text,) = await self.imitation.imitate(scope, speakers, about=about)
        whom = named(*speakers) or ("the whole server" if target.guild else "the demo personas")
        content = f"{shorten(escape(text), 1650)}\n{mark(f'Generated imitation of {whom}', asker)}"
        posted = None
        if len(chosen) == 1 and not isinstance(chosen[0], str) and self.app.settings.get(scope.guild_id, WEBHOOK):
            posted = await self.webhooks.post_as(chosen[0], target.channel, content)
        view = row(
            again(self, lambda press: self._imitate(press, press.user, chosen, about)),
            self.button(self.delete, owners(asker, speakers), posted or "", label="Delete"),
        )
        await send(target, "-# That was an imitation." if posted else content, view=view)

    async def _converse(self, interaction: Interaction, chosen: Sequence[Any], about: str | None) -> None:
        first, second = await speakers_of(self, interaction, chosen)
        lines = await self.app[Quotes].conversation(scope_of(interaction), first, second, about=about)
        script = "\n".join(f"**{named(speaker)}:** {_underlined(line)}" for speaker, line in lines)
        view = row(
            again(self, lambda press: self._converse(press, chosen, about)),
            self.button(self.delete, owners(interaction.user, [first, second]), "", label="Delete"),
        )
        small_print = mark(f"Generated imitations of {named(first, second)}", interaction.user)
        await send(interaction, f"{shorten(script, 1650)}\n{small_print}", view=view)


def _underlined(line: Line) -> str:
    """The line, showing which word it picked up."""
    text = line.text.replace("\n", " ")
    found = line.link and re.search(rf"(?<!\S){re.escape(line.link)}(?!\w)", text, re.IGNORECASE)
    if not found:
        return escape(text)
    return f"{escape(text[: found.start()])}__{escape(found[0])}__{escape(text[found.end() :])}"


setup = Imitate.setup
