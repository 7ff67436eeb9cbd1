"""/confidence: how sure of themselves a writer sounds, with buttons to rate the sentence."""

import re
from collections.abc import Awaitable, Callable
from statistics import fmean
from typing import TYPE_CHECKING, cast

import discord
from discord import app_commands

from alison.bot import Cog, Context, Interaction, button, escape, hybrid, message_menu, row, scope_of, send
from alison.bot.messages import place_of, readable
from alison.errors import AlisonError
from alison.services.consent import Consents
from alison.services.ratings import GONE, LONGEST, Ratings
from alison.store.records import Message, name_id
from alison.text import clean, shorten
from alison.wording import counted, gauge

if TYPE_CHECKING:
    from alison.engines.confidence import Entry
    from alison.services.confidence import Explanation

Handler = Callable[..., Awaitable[None]]

_VERDICTS = (
    (1.8, "full of doubt", 0x5865F2),
    (2.5, "unsure", 0x5DADE2),
    (3.0, "a little tentative", 0x95A5A6),
    (3.55, "neutral", 0x95A5A6),
    (4.15, "matter-of-fact", 0x57F287),
    (4.45, "assured", 0xFEE75C),
    (6.0, "brimming with confidence", 0xE67E22),
)
_ORIGINS = {
    "UNKNOWN": "It is not among the words that I came with.",
    "STOP_WORD": "It is a stop word, which starts at 3.0.",
    "SENTENCES": "It was scored from the {number} rated sentences that use it.",
    "SYNONYM": "It was first scored as a synonym of “{origin}”.",
    "DEFINITION": "It was first scored from a definition of “{origin}”.",
    "NEIGHBOUR": "It was scored from “{origin}” and other neighbours in meaning, at level {number} of 3.",
}
_INVITATION = "Rate it from 1 (full of doubt) to 5 (no doubt at all). A rating keeps the sentence on this server."
_NOTICEABLE = 0.1


class Confidence(Cog):
    """Confidence scores, and members' ratings."""

    @hybrid()
    @app_commands.describe(text="A sentence, or one word to look up.")
    async def confidence(self, ctx: Context, *, text: str) -> None:
        """Score how confident a text sounds, from 1 to 5."""
        text = clean(text)
        embed, guild_id = await self._embed(ctx, text), scope_of(ctx).guild_id
        if place_of(ctx.channel) and not await self.app[Consents].refusing(guild_id, [ctx.author.id]):
            await self._offer(ctx, embed, text, self.typed, ctx.author.id, 0 if ctx.interaction else ctx.message.id)
        else:
            await send(ctx, embed=embed)

    @message_menu("Confidence")
    async def of_message(self, interaction: Interaction, message: discord.Message) -> None:
        """Score a message, for the asker's eyes only."""
        scope = scope_of(interaction)
        await self.app[Consents].require(scope.guild_id, message.author.id)
        stored = await self.app[Ratings].learned(scope, message.id)
        text = stored.text if stored else clean(readable(self.bot, message))
        embed = await self._embed(interaction, text)
        if stored:
            await self._offer(interaction, embed, text, self.stored, message.id, _mark(text))
        else:
            await send(interaction, embed=embed)

    @button
    async def typed(self, interaction: Interaction, author_id: str, command_id: str, value: str) -> None:
        """Rate a sentence that was typed after the command. Until now, only the answer has held it."""
        answer, place = interaction.message, place_of(interaction.channel)
        if not (answer and answer.embeds and place):
            raise AlisonError(GONE)
        text = re.sub(r"\\(.)", r"\1", (answer.embeds[0].description or "").partition("\n>>> ")[2])
        source_id = int(command_id) or answer.id
        time = (source_id >> 22) + discord.utils.DISCORD_EPOCH
        sentence = Message(scope_of(interaction).guild_id, source_id, *place, int(author_id), time, text, None)
        await self._rate(interaction, sentence, int(value))

    @button
    async def stored(self, interaction: Interaction, message_id: str, mark: str, value: str) -> None:
        """Rate a message that has been learned, unless it has changed since it was scored."""
        sentence = await self.app[Ratings].learned(scope_of(interaction), int(message_id))
        if sentence is None or _mark(sentence.text) != mark:
            raise AlisonError(GONE)
        await self._rate(interaction, sentence, int(value))

    async def _embed(self, target: Context | Interaction, text: str) -> discord.Embed:
        from alison.services import confidence

        explanation = await self.app[confidence.Confidence].explain(scope_of(target), text)
        if explanation.assessment.unscored == confidence.FOREIGN:
            raise AlisonError("That does not look like English, and English is all that I can score.")
        if explanation.assessment.unscored:
            raise AlisonError("There are no words to score; links, code blocks, spoilers and quotes do not count.")
        return _shown(text, explanation)

    async def _offer(
        self, target: Context | Interaction, embed: discord.Embed, text: str, handler: Handler, *arguments: object
    ) -> None:
        view = None
        if len(text) <= LONGEST:
            view = row(*(self.button(handler, *arguments, value, label=str(value)) for value in range(1, 6)))
            embed.set_footer(text=_INVITATION)
        await send(target, embed=embed, view=view)

    async def _rate(self, interaction: Interaction, sentence: Message, value: int) -> None:
        channel = cast(discord.Guild, interaction.guild).get_channel(sentence.channel_id)
        given = await self.app[Ratings].rate(
            scope_of(interaction), sentence, channel.name if channel else "", interaction.user.id, value
        )
        others = f" Its {counted(len(given), 'rating')} average {fmean(given):.1f}." if len(given) > 1 else ""
        later = "Ratings count once an admin runs `/admin retrain confidence`."
        await send(interaction, f"You rated it {value}.{others}\n-# {later}", private=True)


def _mark(text: str) -> str:
    return f"{name_id(text) % 0x10000:x}"


def _shown(text: str, explanation: "Explanation") -> discord.Embed:
    score = round(explanation.assessment.score, 1)
    verdict, colour = next((verdict, colour) for below, verdict, colour in _VERDICTS if score < below)
    quoted = escape(text if len(text) <= LONGEST else shorten(text, LONGEST))
    embed = discord.Embed(
        title=f"Confidence {score:.1f} of 5: {verdict}",
        description=f"1 {gauge((score - 1) / 4, 16)} 5\n>>> {quoted}",
        colour=colour,
    )
    if explanation.entry:
        return embed.add_field(
            name=f"In the dictionary: {explanation.entry.score:.2f}", value=_origin(explanation.entry)
        )
    least = _NOTICEABLE * min(1, max(map(abs, explanation.effects.values()), default=0))
    for name, sign in (("Raised by", 1), ("Lowered by", -1)):
        ranked = sorted(explanation.effects.items(), key=lambda effect: -sign * effect[1])[:5]
        lines = [f"{escape(shorten(word, 30))} `{by:+.2f}`" for word, by in ranked if sign * by >= max(least, 0.005)]
        embed.add_field(name=name, value="\n".join(lines) or "Nothing much")
    return embed


def _origin(entry: "Entry") -> str:
    origin = _ORIGINS[entry.source.name].format(number=entry.number, origin=escape(entry.origin))
    return f"{origin} Members here added {counted(entry.ratings, 'rating')}." if entry.ratings else origin


setup = Confidence.setup
