"""Enabling channels, which is never done without telling the members."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import discord

from alison.bot.buttons import PREFIX, row
from alison.bot.listening import JOINED_AS
from alison.bot.sending import blocklist_of, guarded
from alison.errors import AlisonError
from alison.services.learning import Learning
from alison.services.settings import NOTICE, OPT_IN

if TYPE_CHECKING:
    from alison.bot.client import Alison

Learnable = discord.TextChannel | discord.VoiceChannel | discord.ForumChannel


def chosen_channel(interaction: discord.Interaction["Alison"], given: Learnable | None) -> Learnable:
    """The channel that an admin named, or else the one that they are in."""
    here = interaction.channel
    chosen = given or (here.parent if isinstance(here, discord.Thread) else here)
    if not isinstance(chosen, Learnable):
        raise AlisonError("I cannot learn in this kind of channel; choose another.")
    return chosen


async def enable(bot: "Alison", channels: Sequence[Learnable], notice_in: Learnable, preface: str = "") -> None:
    """Post the notice and, only if that works, start learning in the channels."""
    guild, settings = notice_in.guild, bot.app.settings
    buttons = [discord.ui.Button[discord.ui.View](label="Opt out", custom_id=f"{PREFIX}:privacy:leave")]
    rule = "You can opt out, see your data or erase it at any time with `/privacy`."
    if settings.get(guild.id, OPT_IN):
        buttons.insert(0, discord.ui.Button(label="Opt in", custom_id=f"{PREFIX}:privacy:join"))
        rule = f"Here I learn only from members who opt in. {rule}"
    text = f"{preface}{settings.get(guild.id, NOTICE)}\n{rule}"
    message = guarded(blocklist_of(bot, guild.id), text, view=row(*buttons))
    try:
        if isinstance(notice_in, discord.ForumChannel):
            notice: discord.abc.Snowflake = (
                await notice_in.create_thread(
                    name="ALISON learns here", applied_tags=notice_in.available_tags[:1], **message
                )
            ).message
        else:
            notice = await notice_in.send(**message)
    except discord.Forbidden as error:
        raise AlisonError(
            f"I cannot post the notice in #{notice_in.name}, so nothing was enabled; "
            "give me View Channel and Send Messages there."
        ) from error
    await settings.set(guild.id, JOINED_AS, bot.application_id or 0)
    for channel in channels:
        await bot.app[Learning].enable(guild.id, channel.id, channel.name, True, notice.id)
