"""/quote puts an imitation on a card, and /nickname makes a name from someone's own words."""

import asyncio
import io
from typing import Any

import aiohttp
import discord
from discord import app_commands

from alison.bot import Cog, Interaction, button, choices, escape, row, scope_of, send
from alison.bot.again import again, mark, named, owners, speakers_of, take_down
from alison.errors import AlisonError
from alison.services.imitation import Imitation
from alison.services.quote import Quotes
from alison.text import shorten

AVATAR_SECONDS = 0.6
_PERSONA = "A persona or an imported name, instead of a member."


class Quote(Cog):
    """Quote cards and nicknames."""

    @app_commands.command()
    @app_commands.describe(member="Whom to imitate, if not you.", persona=_PERSONA, about="A word to work in.")
    async def quote(
        self,
        interaction: Interaction,
        member: discord.User | None = None,
        persona: str | None = None,
        about: str | None = None,
    ) -> None:
        """Put something that was never said on a quote card."""
        await self._quote(interaction, _one(interaction, member, persona), about)

    @app_commands.command()
    @app_commands.describe(member="Whom to name, if not you.", persona=_PERSONA)
    async def nickname(
        self, interaction: Interaction, member: discord.User | None = None, persona: str | None = None
    ) -> None:
        """Suggest a nickname made from someone's own words."""
        await self._nickname(interaction, _one(interaction, member, persona))

    @quote.autocomplete("persona")
    @nickname.autocomplete("persona")
    async def _personas(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return choices(interaction, await self.app[Imitation].personas(scope_of(interaction), typed))

    @button
    async def delete(self, interaction: Interaction, allowed: str) -> None:
        """Take a card or a nickname down."""
        await take_down(interaction, allowed)

    async def _quote(self, interaction: Interaction, chosen: Any, about: str | None) -> None:
        (speaker,) = await speakers_of(self, interaction, [chosen])
        quote = await self.app[Quotes].quote(
            scope_of(interaction), speaker, about=about, avatar=lambda: _avatar(chosen)
        )
        content, files = mark(f"Generated imitation of {named(speaker)}", interaction.user), []
        if quote.card and interaction.app_permissions.attach_files:
            alt = f"A quote card with a generated imitation of {speaker.name}: {quote.text}"
            files = [discord.File(io.BytesIO(quote.card), "quote.png", description=alt)]
        else:
            content = f"“{shorten(escape(quote.text), 1650)}”\n{content}"
        view = row(
            again(self, lambda press: self._quote(press, chosen, about)),
            self.button(self.delete, owners(interaction.user, [speaker]), label="Delete"),
        )
        await send(interaction, content, files=files, view=view)

    async def _nickname(self, interaction: Interaction, chosen: Any) -> None:
        (speaker,) = await speakers_of(self, interaction, [chosen])
        name = await self.app[Quotes].nickname(scope_of(interaction), speaker)
        view = row(
            again(self, lambda press: self._nickname(press, chosen)),
            self.button(self.delete, owners(interaction.user, [speaker]), label="Delete"),
        )
        small_print = mark(f"Generated nickname for {named(speaker)}", interaction.user)
        await send(interaction, f"## {escape(name)}\n{small_print}", view=view)


def _one(interaction: Interaction, member: discord.User | None, persona: str | None) -> Any:
    if member and persona:
        raise AlisonError("Choose a member or a persona, not both.")
    return member or persona or interaction.user


async def _avatar(chosen: Any) -> bytes | None:
    """A member's picture, if they have chosen one and it comes quickly."""
    if isinstance(chosen, str) or chosen.display_avatar == chosen.default_avatar:
        return None
    try:
        async with asyncio.timeout(AVATAR_SECONDS):
            return bytes(await chosen.display_avatar.replace(size=256, format="png").read())
    except (discord.DiscordException, aiohttp.ClientError, OSError):
        return None


setup = Quote.setup
