"""/admin start and /admin backfill, catching up after an outage, and the retention period."""

import asyncio
from collections.abc import Sequence

import discord
from discord import app_commands

from alison.bot import ADMIN, Alison, Cog, Interaction, confirm
from alison.bot.audience import ordinary_channels
from alison.bot.history import Readings, Step, missing_permission, steps_for
from alison.bot.jobs import follow
from alison.bot.notice import Learnable, chosen_channel, enable
from alison.errors import AlisonError
from alison.services.history import History as HistoryService
from alison.services.jobs import Job, Jobs
from alison.services.learning import Learning
from alison.services.settings import RETENTION_DAYS, Setting
from alison.wording import counted

_SECONDS_BETWEEN_EXPIRIES = 3600
_MOST_LISTED = 40


class History(Cog):
    """Learning from what was said before."""

    essential = True

    def __init__(self, bot: Alison) -> None:
        super().__init__(bot)
        self.readings = Readings(bot)
        self._expiring: dict[int, asyncio.Task[None]] = {}

    @app_commands.command(extras=ADMIN)
    async def start(self, interaction: Interaction) -> None:
        """Learn from every channel that ordinary members can see, history included."""
        guild = interaction.guild
        assert guild is not None
        ordinary = [each for each in ordinary_channels(guild) if isinstance(each, Learnable)]
        channels = [each for each in ordinary if each.permissions_for(guild.me).view_channel]
        if not channels:
            raise AlisonError("I can view no channel that ordinary members see; choose one with `/admin learn`.")
        speakable = [each for each in channels if each.permissions_for(guild.me).send_messages] or channels
        notice_in = min(speakable, key=lambda each: (each != interaction.channel, each.type.value, each.position))
        listed = _listed(channels)

        async def begin(press: Interaction) -> None:
            if new := [each for each in channels if each.id not in self.app[Learning].enabled]:
                await enable(self.bot, new, notice_in, f"This applies to {listed}, past messages included.\n")
            await follow(press, self._backfill(guild, "Learning the server", steps_for(each.id for each in channels)))

        question = f"Learn from {listed}, past messages included? I will post one notice, in {notice_in.mention}."
        if unseen := len(ordinary) - len(channels):
            question += f" I lack View Channel in {counted(unseen, 'other channel')}."
        await confirm(interaction, question, "Start learning", begin, style=discord.ButtonStyle.primary)

    @app_commands.command(extras=ADMIN)
    @app_commands.describe(channel="An enabled channel; this one if left out.")
    async def backfill(self, interaction: Interaction, channel: Learnable | None = None) -> None:
        """Learn a channel's history and public threads, and drop what was deleted from it."""
        chosen = chosen_channel(interaction, channel)
        if chosen.id not in self.app[Learning].enabled:
            raise AlisonError(f"I do not learn in #{chosen.name}; enable it with `/admin learn` first.")
        if missing := missing_permission(chosen):
            raise AlisonError(f"I lack the {missing} permission in #{chosen.name}; grant it and try again.")
        await follow(interaction, self._backfill(chosen.guild, f"Backfilling #{chosen.name}", steps_for([chosen.id])))

    @Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Discord never reports what happened during an outage, so look."""
        self._keep_expiring(guild.id)
        missed, interrupted = await self.readings.missed(guild.id)
        if missed:
            self.app.spawn(self.readings.reading(guild, missed).run())
        if interrupted:
            self._backfill(guild, "Resuming a backfill", interrupted)

    @Cog.listener()
    async def on_setting_change(self, guild: discord.Guild, setting: Setting[object]) -> None:
        if setting is RETENTION_DAYS:
            self._keep_expiring(guild.id)

    def _backfill(self, guild: discord.Guild, title: str, steps: Sequence[Step]) -> Job:
        return self.app[Jobs].start(guild.id, title, lambda job: self.readings.reading(guild, steps).run(job.progress))

    def _keep_expiring(self, guild_id: int) -> None:
        async def expire() -> None:
            while self.app.settings.get(guild_id, RETENTION_DAYS):
                self.app[HistoryService].expire(guild_id)
                await asyncio.sleep(_SECONDS_BETWEEN_EXPIRIES)

        if earlier := self._expiring.get(guild_id):
            earlier.cancel()
        self._expiring[guild_id] = self.app.spawn(expire())


def _listed(channels: Sequence[Learnable]) -> str:
    more = f" and {len(channels) - _MOST_LISTED} more" if len(channels) > _MOST_LISTED else ""
    return " ".join(each.mention for each in channels[:_MOST_LISTED]) + more


setup = History.setup
