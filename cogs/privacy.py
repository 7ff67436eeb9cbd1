"""/privacy: a member's say over their own words."""

import asyncio
import gzip
import io

import discord
from discord import app_commands

from alison.bot import PRIVATE, Cog, Interaction, button, confirm, send
from alison.bot.messages import author_of
from alison.services.archive import Archive
from alison.services.privacy import Privacy as PrivacyService
from alison.services.settings import Setting
from alison.store.records import NO_GUILD
from alison.wording import counted

CONTACT = Setting("privacy_contact", "", "Whom members can ask about their data; shown in /privacy policy.")

POLICY = """\
**What I keep.** In channels that an admin has enabled, or from history that an admin gives me: each message's text, \
author, time, channel and what it replies to. Also what you give me on purpose, such as ratings and game scores.
**What I never keep.** Direct messages, private threads, commands, links, e-mail addresses, secrets, \
spoilers and code blocks.
**What it is for.** Imitations, replies, statistics and games in this server, and only where everyone could have read \
the original, unless an admin shares a channel. Scores about you are private until you publish them.
**Where it is.** On the computer of whoever runs this bot. I send it to no outside service.
**How long.** Until you edit or delete the message, or until it is purged or expires, you are banned, or I am removed.
**Your say.** `/privacy optout` stops all use of your words, `/privacy forget` erases them, and `/privacy export` \
gives you a copy. In a direct message to me they cover every server. To honour an opt-out I keep your id and a hash \
of your names."""


def _where(interaction: Interaction) -> tuple[int, str]:
    return (interaction.guild_id, "on this server") if interaction.guild_id else (NO_GUILD, "across all servers")


def _nicknames(interaction: Interaction) -> list[str]:
    return [interaction.user.global_name] if interaction.user.global_name else []


class Privacy(Cog):
    """Opting out, exporting and forgetting."""

    essential = True
    settings = (CONTACT,)
    privacy = app_commands.Group(name="privacy", description="Your say over your own words.", extras=PRIVATE)

    @privacy.command()
    async def optout(self, interaction: Interaction) -> None:
        """Stop all learning, imitation and scoring of you."""
        await self.leave(interaction)

    @privacy.command()
    async def optin(self, interaction: Interaction) -> None:
        """Let me learn from your messages from now on."""
        await self.join(interaction)

    @privacy.command()
    async def forget(self, interaction: Interaction) -> None:
        """Erase everything that I have from you, and opt out."""
        question = (
            f"Erase everything that I have from you {_where(interaction)[1]}, and opt out? This cannot be undone."
        )
        await confirm(interaction, question, "Erase my data", self._erase)

    @privacy.command()
    async def export(self, interaction: Interaction) -> None:
        """Get a copy of everything that I have from you."""
        guild_id, where = _where(interaction)
        chunks = [chunk async for chunk in self.app[Archive].export(guild_id, author_of(interaction.user))]
        if not chunks:
            await send(interaction, f"I have nothing from you {where}.")
            return
        parts = [("alison-export.jsonl", b"".join(chunks))]
        if len(parts[0][1]) > interaction.filesize_limit:
            parts = await asyncio.to_thread(_packed, chunks, interaction.filesize_limit)
        for number, (name, data) in enumerate(parts, 1):
            part = f" (part {number} of {len(parts)})" if len(parts) > 1 else ""
            await send(
                interaction, f"All that I have from you {where}{part}.", files=[discord.File(io.BytesIO(data), name)]
            )

    @privacy.command()
    async def policy(self, interaction: Interaction) -> None:
        """What I keep, why, and for how long."""
        contact = self.app.settings.get(_where(interaction)[0], CONTACT)
        await send(interaction, POLICY + (f"\n**Questions.** {contact}" if contact else ""))

    @button
    async def leave(self, interaction: Interaction) -> None:
        """Opt out, and offer deletion."""
        guild_id, where = _where(interaction)
        await self.app[PrivacyService].opt_out(guild_id, author_of(interaction.user), _nicknames(interaction))
        text = (
            f"You have opted out {where}: I will not learn from, imitate or score you, and what I stored is out of use."
        )
        await confirm(
            interaction,
            f"{text} Shall I erase it too? That cannot be undone.",
            "Erase my data",
            self._erase,
            keep="Keep it",
        )

    @button
    async def join(self, interaction: Interaction) -> None:
        """Opt in."""
        guild_id, where = _where(interaction)
        await self.app[PrivacyService].opt_in(guild_id, author_of(interaction.user))
        text = f"You have opted in {where}. Anything from before an opt-out stays unused."
        await send(interaction, text, private=True)

    async def _erase(self, interaction: Interaction) -> str:
        guild_id, where = _where(interaction)
        count = await self.app[PrivacyService].forget(guild_id, author_of(interaction.user), _nicknames(interaction))
        return f"I have erased {counted(count, 'message')} and all else of yours {where}. You are opted out."


def _packed(chunks: list[bytes], limit: int) -> list[tuple[str, bytes]]:
    # Gzip members may follow one another in one file.
    parts = [b""]
    for packed in map(gzip.compress, chunks):
        if parts[-1] and len(parts[-1]) + len(packed) > limit:
            parts.append(b"")
        parts[-1] += packed
    return [(f"alison-export-{number}.jsonl.gz", part) for number, part in enumerate(parts, 1)]


setup = Privacy.setup
