"""Shows a job to the admin who started it."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import discord

from alison.bot.buttons import row
from alison.bot.sending import edit, escape_prose, post, send
from alison.services.jobs import Job
from alison.wording import gauge

if TYPE_CHECKING:
    from alison.bot.client import Alison
    from alison.bot.cog import Interaction

REFRESH_SECONDS = 3.0
_WEEK = 7 * 86_400


def standing(job: Job) -> str:
    """Where a job has got to, in a line."""
    line = escape_prose(job.stage)
    if job.share is not None:
        line += f" {gauge(job.share)} {job.share:.0%}"
    if (left := job.seconds_left) is not None:
        line += f", about {left / 60:.0f} min left" if left > 90 else f", about {left + 1:.0f} s left"
    return line


def cancel_button(bot: "Alison", job: Job, label: str = "Cancel") -> discord.ui.Button[Any]:
    """A button with which any admin can stop the job."""

    async def cancel(press: "Interaction") -> None:
        bot.tree.require_admin(press)
        outcome = "Cancelled." if job.task.cancel() else "That has ended already."
        await edit(press, f"**{escape_prose(job.title)}**\n{outcome}")

    return bot.buttons.passing(cancel, label=label, seconds=_WEEK)


async def follow(interaction: "Interaction", job: Job) -> None:
    """Answer with the job's progress and a cancel button, and at its end with its report."""
    bot, title = interaction.client, f"**{escape_prose(job.title)}**"

    def answerable() -> bool:
        return discord.utils.utcnow() < interaction.expires_at - timedelta(seconds=20)

    button = cancel_button(bot, job)
    view, shown = row(button), standing(job)
    show = edit if interaction.type is discord.InteractionType.component else send
    await show(interaction, f"{title}\n{shown}", view=view)
    while not (await asyncio.wait([job.task], timeout=REFRESH_SECONDS))[0]:
        if answerable() and standing(job) != shown:
            shown = standing(job)
            with suppress(discord.HTTPException):
                await edit(interaction, f"{title}\n{shown}\n-# `/admin status` shows this too.", view=view)
    bot.buttons.expire(button)
    if bot.is_closed():
        return
    report = "Cancelled." if job.task.cancelled() else "It failed, and that has been logged."
    if not job.task.cancelled() and not job.task.exception():
        report = job.task.result()
    if answerable():
        with suppress(discord.HTTPException):
            await edit(interaction, f"{title}\n{escape_prose(report)}")
            return
    await _report_late(interaction, title, report)


async def _report_late(interaction: "Interaction", title: str, report: str) -> None:
    """The token has expired. A report may name private channels, so the channel gets only a button that shows it."""
    bot = interaction.client

    async def reveal(press: "Interaction") -> None:
        bot.tree.require_admin(press)
        await send(press, f"{title}\n{escape_prose(report)}", private=True)

    if isinstance(interaction.channel, discord.abc.Messageable):
        view = row(bot.buttons.passing(reveal, label="Show the report", seconds=_WEEK))
        with suppress(discord.HTTPException):
            await post(
                bot, interaction.channel, f"The job that {interaction.user.mention} started has ended.", view=view
            )
