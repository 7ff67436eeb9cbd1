"""Passes Discord's events on to learning and forgetting. It is no cog, so nothing can switch it off."""

import logging
from typing import TYPE_CHECKING

import discord

from alison.bot.messages import author_of, to_learn
from alison.services.cache import Cache
from alison.services.learning import Learning
from alison.services.privacy import Privacy
from alison.services.settings import Setting

if TYPE_CHECKING:
    from alison.bot.client import Alison

log = logging.getLogger(__name__)

JOINED_AS = Setting("joined_as", 0)
"""The bot account that learned in a guild. Started with another token, the bot must not take itself for removed."""


class Listening:
    """Every `on_` method is a listener."""

    def __init__(self, bot: "Alison") -> None:
        self.bot = bot
        self.learning = bot.app[Learning]
        self.privacy = bot.app[Privacy]

    def hear(self, message: discord.Message) -> None:
        """Learn a new message, if its channel is enabled."""
        channel = message.channel
        if getattr(channel, "parent_id", channel.id) in self.learning.enabled and (
            heard := to_learn(self.bot, message)
        ):
            self.learning.hear(heard, author_of(message.author))

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        # Previews and pins also arrive as updates, without an edit time.
        if event.guild_id is None or message.edited_at is None or message.author.bot:
            return
        if edited := to_learn(self.bot, message):
            self.learning.hear_edit(edited, author_of(message.author))
        else:
            self.learning.hear_deletion(event.guild_id, [event.message_id])

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        if event.guild_id:
            self.learning.hear_deletion(event.guild_id, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        if event.guild_id:
            self.learning.hear_deletion(event.guild_id, event.message_ids)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self.learning.hear_channel_deletion(event.guild_id, event.thread_id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self.learning.hear_channel_deletion(channel.guild.id, channel.id)

    async def on_member_ban(self, guild: discord.Guild, user: discord.abc.User) -> None:
        self.privacy.hear_ban(guild.id, user.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._leave(guild.id)

    async def on_ready(self) -> None:
        """Catch up on the guilds that removed the bot while it was away. One in an outage is still listed."""
        log.info("Ready in %d guilds", len(self.bot.guilds))
        for guild_id in self.bot.app.settings.guilds_with(JOINED_AS, self.bot.application_id or 0):
            if self.bot.serves(guild_id) and self.bot.get_guild(guild_id) is None:
                await self._leave(guild_id)

    async def _leave(self, guild_id: int) -> None:
        log.info("Removed from guild %d; deleting its data", guild_id)
        self.bot.app[Cache].drop(guild_id)
        await self.privacy.leave(guild_id)
