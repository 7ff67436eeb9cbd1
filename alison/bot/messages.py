"""Turns discord.py's messages and members into the values that services take."""

from typing import TYPE_CHECKING

import discord

from alison.services.learning import Learning
from alison.store.records import Author, Message
from alison.text import name_mentions

if TYPE_CHECKING:
    from alison.bot.client import Alison

_OWN_WORDS = (discord.MessageType.default, discord.MessageType.reply)


def author_of(user: discord.User | discord.Member) -> Author:
    """A member, as services know them."""
    return Author(user.id, user.display_name, user.name)


def place_of(channel: object) -> tuple[int, int | None] | None:
    """The channel that decides a message's audience, and its thread. A private thread or a DM has no such place."""
    if isinstance(channel, discord.Thread):
        return None if channel.is_private() else (channel.parent_id, channel.id)
    return (channel.id, None) if isinstance(channel, discord.abc.GuildChannel) else None


def is_members(message: discord.Message) -> bool:
    """Whether a person wrote this: not a bot, a webhook or Discord, and not a forward."""
    forwarded = message.reference is not None and message.reference.type is discord.MessageReferenceType.forward
    return message.type in _OWN_WORDS and not (message.author.bot or message.webhook_id or forwarded)


def readable(bot: "Alison", message: discord.Message) -> str:
    """The message's text with its mentions as names. A channel is named only if the readers can see it."""
    if "<@" not in message.content and "<#" not in message.content:
        return message.content
    names = {f"@{user.id}": user.display_name for user in message.mentions}
    names |= {f"@&{role.id}": role.name for role in message.role_mentions}
    if channels := message.channel_mentions:
        visible = bot.audiences.scope(message.guild, message.channel).channels or ()
        names |= {f"#{channel.id}": channel.name for channel in channels if channel.id in visible}
    return name_mentions(message.content, names)


def to_learn(bot: "Alison", message: discord.Message) -> Message | None:
    """A member's message as it would be stored, with no text if none of it may be kept."""
    place = place_of(message.channel)
    if place is None or message.guild is None or not is_members(message):
        return None
    # A message that opens by addressing the bot is a command to it.
    text = "" if message.content.startswith(bot.mentions) else bot.app[Learning].learnable(readable(bot, message))
    reply_to = message.reference.message_id if message.reference and message.type is discord.MessageType.reply else None
    time = (message.id >> 22) + discord.utils.DISCORD_EPOCH
    return Message(message.guild.id, message.id, *place, message.author.id, time, text, reply_to)
