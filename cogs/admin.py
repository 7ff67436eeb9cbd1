"""/admin: enabling channels, purging, settings, cogs and status."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

import discord
from discord import app_commands

from alison.bot import ADMIN, Cog, Interaction, choices, confirm, escape, row, send
from alison.bot.client import COGS_OFF
from alison.bot.jobs import cancel_button, standing
from alison.bot.notice import Learnable, chosen_channel, enable
from alison.config import nearest
from alison.errors import AlisonError
from alison.services.archive import Archive
from alison.services.jobs import Jobs
from alison.services.learning import Learning
from alison.services.models import Models
from alison.services.privacy import Privacy
from alison.services.settings import Setting
from alison.store.records import Match
from alison.text import fold, shorten
from alison.wording import counted

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


class Admin(Cog):
    """Running ALISON in a server."""

    essential = True

    @app_commands.command(extras=ADMIN)
    @app_commands.describe(
        channel="The channel; this one if left out.",
        enabled="Whether to learn there.",
        shared="Let its text shape answers in every channel, even for members who cannot see it.",
    )
    async def learn(
        self,
        interaction: Interaction,
        channel: Learnable | None = None,
        enabled: bool | None = None,
        shared: bool | None = None,
    ) -> None:
        """Start or stop learning in a channel."""
        chosen = chosen_channel(interaction, channel)
        learning, lines = self.app[Learning], []
        if enabled is False:
            await learning.enable(chosen.guild.id, chosen.id, chosen.name, False)
            lines.append(
                f"I no longer learn in {chosen.mention}. What I stored stays in use; `/admin purge` erases it."
            )
        elif enabled or shared is None:
            if chosen.id not in learning.enabled:
                await enable(self.bot, [chosen], chosen)
            lines.append(f"I am learning new messages in {chosen.mention}. `/admin backfill` adds its history.")
        if shared is not None:
            await learning.share(chosen.guild.id, chosen.id, chosen.name, shared)
            reach = "in every channel" if shared else "only where all readers can see it"
            lines.append(f"Text from {chosen.mention} shapes answers {reach}.")
        await send(interaction, "\n".join(lines))

    @app_commands.command(extras=ADMIN)
    @app_commands.describe(
        member="Only this member's messages.",
        channel="Only messages from this channel or thread.",
        after="Only messages since then: 2025-01-31, 2025-01-31 18:00 (UTC), or an age such as 2h or 7d.",
        before="Only messages before then, written the same way.",
        phrase="Only messages that contain this, whatever the case.",
    )
    async def purge(
        self,
        interaction: Interaction,
        member: discord.User | None = None,
        channel: app_commands.AppCommandChannel | app_commands.AppCommandThread | None = None,
        after: str | None = None,
        before: str | None = None,
        phrase: str | None = None,
    ) -> None:
        """Erase stored messages for good."""
        guild_id, privacy = _guild_id(interaction), self.app[Privacy]
        match = Match(member.id if member else None, channel.id if channel else None, _moment(after), _moment(before))
        if phrase is not None and not fold(phrase):
            raise AlisonError("The phrase is empty; type the words to look for.")
        count = await privacy.count(guild_id, match, phrase)
        if not count:
            await send(interaction, "No stored message matches that.")
            return

        async def erase(_: Interaction) -> str:
            erased = await privacy.purge(guild_id, match, phrase)
            return f"Erased {counted(erased, 'message')}. No backfill or import will bring that back."

        which = " — **everything** stored for this server" if match == Match() and phrase is None else ""
        await confirm(interaction, f"Erase {counted(count, 'message')}{which}? This cannot be undone.", "Erase", erase)

    @app_commands.command(name="settings", extras=ADMIN)
    @app_commands.describe(name="The setting; leave out to see them all.", value="Its new value, or `default`.")
    async def configure(self, interaction: Interaction, name: str | None = None, value: str | None = None) -> None:
        """See or change this server's settings."""
        guild_id, settings = _guild_id(interaction), self.app.settings
        shown = list(settings.declared.values())
        if name is not None:
            setting = settings.declared.get(fold(name).replace(" ", "_"))
            if setting is None:
                raise AlisonError(f"There is no such setting; did you mean {nearest(name, settings.declared)}?")
            shown = [setting]
            if value is not None:
                new = (
                    setting.default
                    if fold(value) == "default"
                    else setting.parse(value, settings.get(guild_id, setting))
                )

                async def save(_: Interaction) -> str:
                    await settings.set(guild_id, setting, new)
                    self.bot.dispatch("setting_change", interaction.guild, setting)
                    return _describe(setting, new, 1500)

                if setting.warning and new != setting.default:
                    await confirm(interaction, setting.warning, "Save and erase", save)
                    return
                await save(interaction)
        elif value is not None:
            raise AlisonError("Give the name of the setting too.")
        lines = (_describe(each, settings.get(guild_id, each), 60 if name is None else 1500) for each in shown)
        await send(
            interaction,
            embed=discord.Embed(title="Settings" if value is None else "Saved", description="\n".join(lines)),
        )

    @configure.autocomplete("name")
    async def _setting_names(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return choices(interaction, (name for name in self.app.settings.declared if fold(typed) in name))

    @app_commands.command(name="cog", extras=ADMIN)
    @app_commands.describe(name="The feature; leave out to see them all.", enabled="Whether it works in this server.")
    async def switch(self, interaction: Interaction, name: str | None = None, enabled: bool | None = None) -> None:
        """Switch a feature on or off in this server."""
        guild_id, features = _guild_id(interaction), self._switchable()
        if name is not None:
            name = fold(name)
            if name not in features:
                raise AlisonError(f"That is no feature that can be switched; choose from {', '.join(features)}.")
            if enabled is not None:
                off = {*self.app.settings.get(guild_id, COGS_OFF), name} - ({name} if enabled else set())
                await self.app.settings.set(guild_id, COGS_OFF, tuple(sorted(off)))
        lines = (
            f"**{key}** is {'on' if self.bot.is_on(key, guild_id) else 'off'}. {self.bot.features[key].description}"
            for key in ([name] if name else features)
        )
        await send(interaction, "\n".join(lines))

    @switch.autocomplete("name")
    async def _cog_names(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return choices(interaction, (name for name in self._switchable() if fold(typed) in name))

    @app_commands.command(extras=ADMIN)
    async def status(self, interaction: Interaction) -> None:
        """What I have learned here, and how I am doing."""
        guild_id, writer = _guild_id(interaction), self.app.writer
        embed = discord.Embed(title="Status")
        await writer.hurry()
        if writer.trouble:
            lost = f" {writer.dropped:,} more did not fit in the queue." if writer.dropped else ""
            await send(interaction, f"**Writes are delayed:** {len(writer):,} waiting.{lost} {escape(writer.trouble)}")
            return
        totals = await self.app[Archive].totals(guild_id)
        embed.add_field(name="Stored", value=", ".join(map(counted, totals, ("message", "reply pair", "author"))))
        if writer.dropped:
            embed.add_field(
                name="Not stored", value=f"{counted(writer.dropped, 'message')} since I started.", inline=False
            )
        channels = await self.app[Learning].channels(guild_id)
        learning = " ".join(f"<#{each.id}>" for each in channels if each.enabled)
        embed.add_field(
            name="Learning in",
            value=learning or "No channel yet; begin with `/admin start` or `/admin learn`.",
            inline=False,
        )
        for title, names in {
            "Shared with every channel": [f"#{escape(each.name)}" for each in channels if each.shared],
            "Retrained models": self.app[Models].retrained(guild_id),
            "Damaged models, whose features are off": self.app[Models].damaged(guild_id),
            "Switched off": list(self.app.settings.get(guild_id, COGS_OFF)),
            "Failed to load; the log says why": [escape(name) for name in self.bot.failed_cogs],
        }.items():
            if names:
                embed.add_field(name=title, value=", ".join(names), inline=False)
        jobs = self.app[Jobs].of(guild_id)
        for job in jobs:
            embed.add_field(name=escape(job.title), value=standing(job), inline=False)
        await send(
            interaction, embed=embed, view=row(*(cancel_button(self.bot, job, f"Cancel: {job.title}") for job in jobs))
        )

    def _switchable(self) -> list[str]:
        return [key for key, cog in self.bot.features.items() if not getattr(cog, "essential", False)]


def _guild_id(interaction: Interaction) -> int:
    assert interaction.guild_id is not None
    return interaction.guild_id


def _describe(setting: Setting[Any], value: Any, room: int) -> str:
    if isinstance(value, bool):
        value = "on" if value else "off"
    elif isinstance(value, tuple):
        value = counted(len(value), "entry", "entries")
    return f"**{escape(setting.name)}**: {escape(shorten(str(value), room)) or 'not set'}\n-# {setting.description}"


def _moment(text: str | None) -> int | None:
    if text is None:
        return None
    try:
        if age := re.fullmatch(r"(\d+) *([mhdw])(?:in(?:ute)?s?|ours?|ays?|eeks?)?(?: ago)?", fold(text)):
            moment = discord.utils.utcnow() - timedelta(**{_UNITS[age[2]]: int(age[1])})
        else:
            moment = datetime.fromisoformat(text.strip())
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)
    except (ValueError, OverflowError):
        raise AlisonError(
            "I cannot read that time; write 2025-01-31, 2025-01-31 18:00 (UTC), or an age such as 7d."
        ) from None


setup = Admin.setup
