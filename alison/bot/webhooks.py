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

    async def post_as(self, member: discord.abc.User, where: Any, content: str) -> int | None:
        """Post with the member's avatar and a marked name. Returns the message's id, or None if it cannot be done."""
        channel, thread = _split(where)
        if not hasattr(channel, "webhooks") or not channel.permissions_for(channel.guild.me).manage_webhooks:
            return None
        blocked = blocklist_of(self.client, channel.guild.id)
        # Discord refuses webhook names that hold either of these words.
        name = re.sub(r"(?i)c(?=lyde)|d(?=iscord)", r"\g<0>·", blocked.mask(member.display_name))
        try:
            posted: discord.WebhookMessage = await (await self._find(channel)).send(
                **guarded(blocked, content),
                username=shorten(name, 80 - len(_MARK)) + _MARK,
                avatar_url=member.display_avatar.url,
                thread=thread,
                wait=True,
            )
        except discord.HTTPException:
            self._known.pop(channel.id, None)
            return None
        return posted.id

    async def delete(self, where: Any, message_id: int) -> None:
        """Delete what `post_as` posted, unless it is gone already."""
        channel, thread = _split(where)
        with suppress(discord.NotFound):
            await (await self._find(channel)).delete_message(message_id, thread=thread)

    async def _find(self, channel: discord.TextChannel) -> discord.Webhook:
        if channel.id not in self._known:
            ours = (hook for hook in await channel.webhooks() if hook.token and hook.user == self.client.user)
            self._known[channel.id] = next(ours, None) or await channel.create_webhook(name="ALISON")
        return self._known[channel.id]


def _split(where: Any) -> tuple[Any, Any]:
    return (where.parent, where) if isinstance(where, discord.Thread) else (where, discord.utils.MISSING)
