"""/imitate: speaks like a member, a blend of two, a persona or the whole server."""

from collections.abc import Sequence
from typing import Annotated, Any

import discord
from discord import app_commands
from discord.ext import commands

from alison.bot import Alison, Cog, Context, Interaction, button, choices, escape, hybrid, row, scope_of, send
from alison.bot.converters import Someone
from alison.bot.messages import author_of
from alison.bot.sending import take_over
from alison.bot.webhooks import Webhooks
from alison.errors import AlisonError
from alison.services.imitation import Imitation
from alison.services.settings import Setting
from alison.store.records import Author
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
        scope = scope_of(ctx)
        named = [each for each in (request.member, request.other, request.persona) if each]
        if request.other and len(named) == 1:
            named.insert(0, ctx.author)
        if any(getattr(each, "bot", False) for each in named):
            raise AlisonError("I do not learn from bots; choose a person.")
        speakers = [
            await self.imitation.speaker(scope, each) if isinstance(each, str) else author_of(each) for each in named
        ]
        (text,) = await self.imitation.imitate(scope, speakers, about=request.about)
        content = f"{shorten(escape(text), 1650)}\n-# {_label(ctx, speakers)}"
        owners = ",".join(str(each) for each in {ctx.author.id, *(speaker.id for speaker in speakers)} if each > 0)
        posted = None
        if (
            len(named) == 1
            and not isinstance(member := named[0], str)
            and self.app.settings.get(scope.guild_id, WEBHOOK)
        ):
            posted = await self.webhooks.post_as(member, ctx.channel, content)
        view = row(self.button(self.delete, owners, posted or "", label="Delete"))
        await send(ctx, "-# That was an imitation." if posted else content, view=view)

    @imitate.autocomplete("persona")
    async def _personas(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return choices(interaction, await self.imitation.personas(scope_of(interaction), typed))

    @button
    async def delete(self, interaction: Interaction, owners: str, posted: str) -> None:
        """Take an imitation down."""
        if str(interaction.user.id) not in owners.split(",") and not interaction.permissions.manage_messages:
            raise AlisonError("Only the imitated member, the asker or a moderator can delete this.")
        await take_over(interaction)
        if not interaction.response.is_done():
            await interaction.response.defer()
        if posted:
            await self.webhooks.delete(interaction.channel, int(posted))
        await interaction.delete_original_response()


def _label(ctx: Context, speakers: Sequence[Author]) -> str:
    everyone = "the whole server" if isinstance(ctx.guild, discord.Guild) else "the demo personas"
    whom = " and ".join(escape(shorten(speaker.name, 40)) for speaker in speakers) or everyone
    return f"Generated imitation of {whom} · asked for by @{escape(ctx.author.name)}"


setup = Imitate.setup
