"""/admin import and /admin persona: learning from files."""

import discord
from discord import app_commands

from alison.bot import ADMIN, Cog, Interaction, choices, confirm, escape, scope_of, send
from alison.bot.jobs import follow
from alison.bot.messages import author_of
from alison.errors import AlisonError
from alison.services.personas import Personas
from alison.text import shorten
from alison.wording import counted

LARGEST_UPLOAD = 100_000_000
"""discord.py holds a download in memory."""
_MOST_LISTED = 30


class Importing(Cog):
    """Learning from chat exports and text files."""

    essential = True

    persona = app_commands.Group(name="persona", description="Personas and imported names.", extras=ADMIN)

    @app_commands.command(name="import", extras=ADMIN)
    @app_commands.describe(
        file="A DiscordChatExporter file, a Discord data package, a text file, or a zip of those.",
        persona="The name for text that has no author; the file's name if left out.",
        share="Let text from channels that this server does not have shape answers everywhere.",
    )
    async def import_file(
        self, interaction: Interaction, file: discord.Attachment, persona: str | None = None, share: bool = False
    ) -> None:
        """Learn from a file."""
        from alison.services import importing

        if file.size > LARGEST_UPLOAD:
            raise AlisonError(
                f"I take up to {LARGEST_UPLOAD // 10**6} MB here; zip the file, or have the operator import it."
            )

        async def fetch() -> bytes:
            try:
                return await file.read()
            except (discord.HTTPException, OSError) as error:
                raise AlisonError("Discord did not give me the file; upload it again.") from error

        guild = interaction.guild
        assert guild is not None
        options = importing.Options(persona, share, frozenset(channel.id for channel in guild.channels))
        await follow(interaction, self.app[importing.Importing].start(guild.id, file.filename, fetch, options))

    @persona.command(name="list")
    async def list_personas(self, interaction: Interaction) -> None:
        """List the personas, and the imported names that belong to no member."""
        voices = await self.app[Personas].listing(scope_of(interaction).guild_id)
        lines = [
            f"**{escape(shorten(voice.author.username, 40))}**: {'persona' if voice.persona else 'imported name'}, "
            f"{counted(voice.messages, 'message')}"
            for voice in voices[:_MOST_LISTED]
        ]
        if len(voices) > _MOST_LISTED:
            lines.append(f"And {len(voices) - _MOST_LISTED:,} more.")
        listed = "\n".join(lines) or "There are none; `/admin import` makes one from a text file."
        await send(interaction, embed=discord.Embed(title="Personas and imported names", description=listed))

    @persona.command()
    @app_commands.describe(name="The persona or imported name.")
    async def delete(self, interaction: Interaction, name: str) -> None:
        """Erase a persona or an imported name. It can be imported again."""
        guild_id, personas = scope_of(interaction).guild_id, self.app[Personas]
        voice = await personas.find(guild_id, name)
        shown = escape(voice.author.name)

        async def erase(_: Interaction) -> str:
            return f"Deleted {shown}, with {counted(await personas.delete(guild_id, voice.author), 'message')}."

        await confirm(interaction, f"Erase {shown}'s {counted(voice.messages, 'message')}?", "Erase", erase)

    @persona.command()
    @app_commands.describe(name="The name in the imported file.", member="The member who wrote under it.")
    async def attach(self, interaction: Interaction, name: str, member: discord.User) -> None:
        """Make an imported name's messages a member's own, in later imports too."""
        if member.bot:
            raise AlisonError("I do not learn from bots; choose a person.")
        guild_id, personas = scope_of(interaction).guild_id, self.app[Personas]
        voice = await personas.find(guild_id, name)

        async def give(_: Interaction) -> str:
            count = await personas.attach(guild_id, voice.author, author_of(member))
            return f"Gave {counted(count, 'message')} to {member.mention}."

        whose = f"{escape(voice.author.name)}'s {counted(voice.messages, 'message')}"
        await confirm(interaction, f"Give {whose} to {member.mention}? This cannot be undone.", "Attach", give)

    @delete.autocomplete("name")
    @attach.autocomplete("name")
    async def _names(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return choices(interaction, await self.app[Personas].names(scope_of(interaction).guild_id, typed))


setup = Importing.setup
