"""The one handler of errors from commands and buttons."""

import logging
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from alison.bot.sending import Target, escape_prose, send
from alison.errors import AlisonError, describe
from alison.text import shorten

log = logging.getLogger(__name__)

_UNKNOWN_INTERACTION = 10062
_KEPT = 200


class Refusal(app_commands.CheckFailure, commands.CheckFailure):
    """Carries an AlisonError's text out of a check, where discord.py catches only its own errors."""


def _explain(error: BaseException, target: Target) -> str | None:
    match error:
        case AlisonError() | Refusal():
            # A long one quotes what was typed, and ends with the remedy.
            text = str(error)
            return escape_prose(text if len(text) <= 3 * _KEPT else f"{shorten(text, _KEPT)}{text[-_KEPT:]}")
        case commands.NoPrivateMessage() | app_commands.NoPrivateMessage():
            return "That works only in a server."
        case commands.UserInputError() if isinstance(target, commands.Context) and target.command:
            return f"I could not read that. Try `{target.clean_prefix}{target.command} {target.command.signature}`."
        case commands.CheckFailure() | app_commands.CheckFailure():
            return "You cannot use that here."
        case app_commands.TransformerError():
            return "I cannot use what was given for one of the options; choose from the list that Discord shows."
        case app_commands.CommandNotFound() | app_commands.CommandSignatureMismatch():
            return "That command has changed; reload Discord and try again."
        case discord.Forbidden():
            return "Discord did not let me do that; an admin can check my permissions in this channel."
    return None


async def report(target: Target, error: BaseException) -> None:
    """Tell the asker what went wrong, and log what was not expected."""
    while cause := getattr(error, "original", None):
        error = cause
    if isinstance(error.__cause__, AlisonError) and not isinstance(error, AlisonError):
        error = error.__cause__
    if isinstance(error, discord.NotFound) and error.code == _UNKNOWN_INTERACTION:
        log.warning("An interaction expired before it was answered")
        return
    text = _explain(error, target)
    if text is None:
        guild_id = target.guild and target.guild.id
        log.error("%s failed in guild %s\n%s", target.command or "A button", guild_id, describe(error))
    with suppress(discord.HTTPException):
        await send(target, text or "Something went wrong on my side, and it has been logged.", private=True)
