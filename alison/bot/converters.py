"""Options that read the same from a slash command and from a typed line."""

from typing import Any

import discord
from discord import app_commands
from discord.ext import commands


class Someone(app_commands.Transformer[Any], commands.Converter[Any]):
    """A member, picked or mentioned. After a prefix it may also be a typed name, which is passed on as text."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.user

    async def transform(self, interaction: discord.Interaction[Any], value: Any, /) -> Any:
        return value

    async def convert(self, ctx: commands.Context[Any], argument: str) -> Any:
        argument = argument.strip()
        if argument.lower() == "me":
            return ctx.author
        mentioned = (user for user in ctx.message.mentions if argument in (f"<@{user.id}>", f"<@!{user.id}>"))
        return next(mentioned, argument.removeprefix("@"))
