"""Posting under another name and avatar."""

import re
from contextlib import suppress
from typing import Any

import discord

from alison.bot.sending import blocklist_of, guarded
from alison.text import shorten

_MARK = " (imitation)"


class Webhooks:
    """Finds or makes the bot's one webhook in each channel."""

    def __init__(self, client: discord.Client) -> None:
        self.client = client
        self._known: dict[int, discord.Webhook] = {}

    async def post_as(self, member: discord.abc.User, where: Any, content: str, view: discord.ui.View) -> bool:
        """Post with the member's avatar and a marked name. False means that it could not be done here."""
        channel = where.parent if isinstance(where, discord.Thread) else where
        if not hasattr(channel, "webhooks") or not channel.permissions_for(channel.guild.me).manage_webhooks:
            return False
        blocked = blocklist_of(self.client, channel.guild.id)
        # Discord refuses webhook names that hold either of these words.
        name = re.sub(r"(?i)(c)(?=lyde)|(d)(?=iscord)", lambda found: f"{found[0]}·", blocked.mask(member.display_name))
        with suppress(discord.HTTPException):
            webhook = self._known.pop(channel.id, None) or await self._find(channel)
            await webhook.send(
                **guarded(blocked, content, view=view),
                username=shorten(name, 80 - len(_MARK)) + _MARK,
                avatar_url=member.display_avatar.url,
                thread=discord.utils.MISSING if where is channel else where,
            )
            self._known[channel.id] = webhook
            return True
        return False

    async def _find(self, channel: discord.TextChannel) -> discord.Webhook:
        ours = (hook for hook in await channel.webhooks() if hook.token and hook.user == self.client.user)
        return next(ours, None) or await channel.create_webhook(name="ALISON", reason="To post imitations")
