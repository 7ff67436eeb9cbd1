"""/sentiment: a text's verdict or a channel's mood, reactions to strong feelings, and the server's slang."""

import functools
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

import discord
from discord import app_commands
from discord.ext import commands

from alison.bot import (
    ADMIN,
    Alison,
    Cog,
    Context,
    Interaction,
    choices,
    confirm,
    escape,
    hybrid,
    message_menu,
    scope_of,
    send,
)
from alison.bot.messages import is_members, place_of
from alison.errors import AlisonError
from alison.services import sentiment as service
from alison.services.consent import Consents
from alison.services.settings import Setting
from alison.text import clean, is_command, plain, shorten
from alison.wording import counted, gauge

if TYPE_CHECKING:
    from alison.engines.oat import Verdict

REACTIONS = Setting("reactions", True, "React with an emoji when a member names me with strong feeling.")

_LOOKS = {"positive": ("😊", 0x57F287), "neutral": ("😐", 0x99AAB5), "negative": ("😞", 0xED4245)}
_MOST_SWAYING = 8


class Sentiment(Cog):
    """How a text, or a channel, feels."""

    settings = (REACTIONS,)
    slang = app_commands.Group(name="slang", description="This server's own words and emoji.", extras=ADMIN)

    def __init__(self, bot: Alison) -> None:
        super().__init__(bot)
        self.oat = self.app[service.Sentiment]
        pace = app_commands.Cooldown(self.app.config.cooldown_commands, self.app.config.cooldown_seconds)
        self._reacted: commands.CooldownMapping[int] = commands.CooldownMapping(pace, lambda member: member)

    @hybrid(usage="[text]")
    @app_commands.describe(text="What to judge; leave out for the mood of this channel.")
    async def sentiment(self, ctx: Context, *, text: str | None = None) -> None:
        """Judge how positive a text is, or the mood of this channel."""
        if text and text.strip():
            await send(ctx, embed=_verdict(text, *await self.oat.explain(scope_of(ctx), text)))
            return
        if (place := place_of(ctx.channel)) is None:
            raise AlisonError("I keep no messages from here to take a mood from; give me some text.")
        mood = await self.oat.mood(scope_of(ctx), *place)
        # The mood of one member's messages is that member's score.
        alone = len(mood.authors) == 1
        if alone and ctx.interaction is None and ctx.author.id not in mood.authors:
            raise AlisonError("One member wrote all of the latest messages; `/sentiment` can show you that privately.")
        embed = _scored(f"The mood here is {mood.label}", mood.label, mood.score)
        for label in _LOOKS:
            embed.add_field(name=label.title(), value=str(mood.labels[label]))
        embed.set_footer(text=f"From the last {counted(mood.labels.total(), 'message')} in English")
        await send(ctx, embed=embed, private=alone)

    @message_menu("Sentiment")
    async def of_message(self, interaction: Interaction, message: discord.Message) -> None:
        """Judge a message, for the asker alone."""
        scope = scope_of(interaction)
        if not message.author.bot:
            await self.app[Consents].require(scope.guild_id, message.author.id)
        if not message.content.strip():
            raise AlisonError("That message has no text; choose one that has.")
        await send(interaction, embed=_verdict(message.content, *await self.oat.explain(scope, message.content)))

    @Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        """React to a member who names the bot with strong feeling."""
        me = message.guild.me if message.guild else self.bot.user
        if me is None or not (name := _naming(me.id, me.display_name)).search(message.content):
            return
        if not is_members(message) or is_command(message.content, self.app.config.prefix):
            return
        if isinstance(me, discord.Member):
            allowed = message.channel.permissions_for(me)
            if not (allowed.add_reactions and allowed.read_message_history):
                return
        scope = self.bot.audiences.scope(message.guild, message.channel)
        if (
            self.app.settings.get(scope.guild_id, REACTIONS)
            and not self._reacted.update_rate_limit(message.author.id)
            and (emoji := await self.oat.reaction(scope, message.author.id, clean(name.sub("@you", message.content))))
        ):
            # The message may be gone, or its author may have blocked the bot.
            with suppress(discord.HTTPException):
                await message.add_reaction(emoji)

    @slang.command(name="set")
    @app_commands.describe(word="A word, a phrase or an emoji.", tone="From -1 (negative) through 0 to 1 (positive).")
    async def set_tone(self, interaction: Interaction, word: str, tone: app_commands.Range[float, -1.0, 1.0]) -> None:
        """Add a word or an emoji, or override its tone."""
        entry = await self.oat.set_tone(scope_of(interaction).guild_id, word, tone)
        await send(interaction, f"From now on, {escape(entry)} has a tone of {tone:+z.2f} here.")

    @slang.command(name="remove")
    @app_commands.describe(word="An entry that an admin has set.")
    async def remove_tone(self, interaction: Interaction, word: str) -> None:
        """Give a word or an emoji its usual tone again."""
        guild_id = scope_of(interaction).guild_id
        entry = await self.oat.entry(guild_id, word)

        async def remove(_: Interaction) -> str:
            await self.oat.remove_tone(guild_id, entry)
            return f"{escape(entry)} has its usual tone again."

        await confirm(interaction, f"Remove the tone that was set for {escape(entry)}?", "Remove", remove)

    @remove_tone.autocomplete("word")
    async def _entries(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        entries = await self.oat.slang(scope_of(interaction).guild_id)
        return choices(interaction, (entry for entry in sorted(entries) if typed.lower() in entry))

    @slang.command(name="list")
    @app_commands.describe(containing="Only the entries that contain this.")
    async def list_tones(self, interaction: Interaction, containing: str = "") -> None:
        """Show the tones that admins have set, and those learned for custom emoji."""
        scope = scope_of(interaction)
        own = await self.oat.slang(scope.guild_id)
        lines = [
            f"{tone:+z.2f} {escape(entry)}{'' if entry in own else ' (learned)'}"
            for entry, tone in sorted((await self.oat.learned(scope) | own).items())
            if containing.lower() in entry
        ]
        if not lines:
            raise AlisonError("There is no such slang here; add some with `/admin slang set`.")
        title = counted(len(lines), "entry", "entries")
        await send(interaction, embed=discord.Embed(title=title, description="\n".join(lines)))


@functools.lru_cache(1024)
def _naming(bot_id: int, nickname: str) -> re.Pattern[str]:
    return re.compile(rf"<@!?{bot_id}>|(?<!\w)(?:alison|{re.escape(nickname)})(?!\w)", re.IGNORECASE)


def _scored(title: str, label: str, score: float, quote: str = "") -> discord.Embed:
    face, colour = _LOOKS[label]
    return discord.Embed(
        title=f"{face} {title}", description=f"{quote}− {gauge((score + 1) / 2)} +  **{score:+z.2f}**", colour=colour
    )


def _verdict(text: str, verdict: "Verdict", sway: list[tuple[str, float]]) -> discord.Embed:
    if not verdict.english:
        return discord.Embed(title="🌍 Not English", description="I can only judge English, so I left this unscored.")
    shown = plain(clean(text))
    embed = _scored(
        verdict.label.title(), verdict.label, verdict.score, f"> {escape(shorten(shown, 300))}\n" * bool(shown)
    )
    strongest = sorted((each for each in sway if each[0] in shown), key=lambda each: -abs(each[1]))[:_MOST_SWAYING]
    if swayed := [f"{escape(shorten(word, 60))} ({shift:+.2f})" for word, shift in sway if (word, shift) in strongest]:
        embed.add_field(name="What swayed me", value=", ".join(swayed), inline=False)
    tally = verdict.tally
    embed.add_field(name="Positive words", value=_listed(tally.positives))
    embed.add_field(name="Negative words", value=_listed(tally.negatives))
    figures = f"Total {tally.total} · Average {tally.average:z.2f} · Adjusted {tally.adjusted}"
    return embed.add_field(name="OAT's count", value=figures, inline=False)


def _listed(words: Iterable[str]) -> str:
    return (
        ", ".join(escape(word) + f" ×{count}" * (count > 1) for word, count in Counter(words).most_common()) or "none"
    )


setup = Sentiment.setup
