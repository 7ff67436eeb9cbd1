"""A stand-in for Discord on 127.0.0.1, and the means to run the real bot process against it.

    async with Discord() as discord, Bot(discord, home) as bot:
        guild = discord.add_guild()
        newt = discord.add_member(guild, "newt")
        await discord.slash("admin learn", channel=guild.general, enabled=True)
        discord.say(guild.general, newt, "soup again")
        answer = await discord.slash("imitate", at=guild.general, by=newt, member=newt)

Events reach the bot in the order in which they were caused. `discord.requests` records all that it sent back.
"""

from tests.loopback.interactions import Answer
from tests.loopback.process import Bot, Result, alison
from tests.loopback.rest import Request
from tests.loopback.server import Discord, until
from tests.loopback.world import Channel, File, Guild, Message, Role, User

__all__ = [
    "Answer",
    "Bot",
    "Channel",
    "Discord",
    "File",
    "Guild",
    "Message",
    "Request",
    "Result",
    "Role",
    "User",
    "alison",
    "until",
]
