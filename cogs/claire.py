"""/reply, and answers to mentions, replies and direct messages. It can also join in unprompted."""

import random
import re
import time
from contextlib import suppress
from typing import NamedTuple

import discord
from discord import app_commands

from alison.bot import (
    ADMIN,
    Alison,
    Cog,
    Context,
    Interaction,
    confirm,
    escape,
    hybrid,
    message_menu,
    row,
    scope_of,
    send,
)
from alison.bot.again import again
from alison.bot.errors import report
from alison.bot.messages import is_members, place_of, readable
from alison.bot.notice import Learnable
from alison.bot.sending import Target
from alison.errors import AlisonError
from alison.services import claire
from alison.services.consent import Consents
from alison.services.learning import Learning
from alison.services.privacy import Privacy
from alison.services.settings import Setting
from alison.store.records import PERSONAS, Message
from alison.text import shorten
from alison.wording import counted

JOINING: Setting[dict[str, list[float]]] = Setting("claire_joining", {})
"""A Joining for each channel id that has one."""

_GREETING = "hi"
_MOST_TRACED = 10


class Joining(NamedTuple):
    """When to speak unprompted in a channel."""

    percent: float = 0
    cooldown: float = 120
    muted_until: float = 0


class Claire(Cog):
    """Replies in this server's own voice."""

    def __init__(self, bot: Alison) -> None:
        super().__init__(bot)
        self.claire = self.app[claire.Claire]
        self._joined: dict[int, float] = {}

    @hybrid(usage="<text>")
    @app_commands.describe(text="What to answer.")
    async def reply(self, ctx: Context, *, text: str) -> None:
        """Say something, and I answer as this server would."""
        if ctx.interaction is None:
            await ctx.channel.typing()
        await self._answer(ctx, text, self.claire.conversation(ctx.channel.id).previous())

    @Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        """Runs for every message, so most must leave at the first two tests."""
        guild = message.guild
        if (guild is None or message.reference or "<@" in message.content) and self._addressed(message):
            await self._converse(message)
        elif guild and self.app.settings.get(guild.id, JOINING):
            await self._join_in(guild.id, message)

    def _addressed(self, message: discord.Message) -> bool:
        role = message.guild.self_role if message.guild and message.role_mentions else None
        return (
            message.guild is None
            or self.bot.user in message.mentions
            or role in message.role_mentions
            or self._answered(message) is not None
        )

    def _answered(self, message: discord.Message) -> str | None:
        """The text of the message of ours that this one replies to."""
        earlier = message.reference and message.reference.resolved
        return earlier.content if isinstance(earlier, discord.Message) and earlier.author == self.bot.user else None

    async def _converse(self, message: discord.Message) -> None:
        prefix = self.app.config.prefix
        if not (is_members(message) and _may_speak(message)) or re.match(rf"{re.escape(prefix)}\w", message.content):
            return
        ctx = await self.bot.get_context(message)
        try:
            self.bot.admit(self, scope_of(ctx).guild_id, message.author.id)
        except AlisonError:
            return
        names = [ctx.me.display_name, *(role.name for role in message.role_mentions if role.is_bot_managed())]
        prompt = re.sub("|".join(re.escape(f"@{name}") for name in names), "", readable(self.bot, message))
        previous = self.claire.conversation(message.channel.id).previous(self._answered(message))
        try:
            await message.channel.typing()
            await self._answer(ctx, prompt, previous)
        except AlisonError as error:
            await report(ctx, error)

    async def _join_in(self, guild_id: int, message: discord.Message) -> None:
        place = place_of(message.channel)
        if place is None or not self._due(guild_id, place[0]):
            return
        if 100 * random.random() >= self._joining(guild_id, place[0]).percent:
            return
        text = self.app[Learning].learnable(readable(self.bot, message))
        if not (text and is_members(message) and _may_speak(message)):
            return
        with suppress(AlisonError):
            await self.app[Consents].require(guild_id, message.author.id)
            if self._due(guild_id, place[0]):
                self._joined[place[0]] = time.time()
                await self._answer(await self.bot.get_context(message), text, "")

    def _due(self, guild_id: int, channel_id: int) -> bool:
        joining = self._joining(guild_id, channel_id)
        return time.time() >= max(joining.muted_until, self._joined.get(channel_id, 0) + joining.cooldown)

    async def _answer(self, target: Target, prompt: str, previous: str) -> None:
        scope = scope_of(target)
        answer = await self.claire.answer(
            scope,
            prompt.strip(" ,:\n") or _GREETING,
            self.claire.conversation(target.channel.id if target.channel else 0),
            previous=previous,
            steve=self.bot.is_on("steve", scope.guild_id),
        )
        content = shorten(escape(answer.text), 1900)
        await send(target, content, view=row(again(self, lambda press: self._answer(press, prompt, previous))))
        if answer.sources:
            # The answer is out; a trail that cannot be kept is no reason to follow it with an error.
            with suppress(AlisonError):
                await self.claire.keep_trail(scope, content, answer.sources)

    @app_commands.command(name="joinin", extras=ADMIN)
    @app_commands.describe(
        chance="The percentage of messages that I answer unprompted; 0 is never.",
        channel="The channel; this one if left out.",
        cooldown="The fewest seconds between two such answers.",
    )
    async def join_in(
        self,
        interaction: Interaction,
        chance: app_commands.Range[float, 0, 100] | None = None,
        channel: Learnable | None = None,
        cooldown: app_commands.Range[int, 5, 86400] | None = None,
    ) -> None:
        """See or set how often I join in unprompted in a channel."""
        await self._adjust(interaction, channel, percent=chance, cooldown=cooldown)

    @app_commands.command(extras=ADMIN)
    @app_commands.describe(minutes="For how long; 0 ends the mute.", channel="The channel; this one if left out.")
    async def mute(
        self,
        interaction: Interaction,
        minutes: app_commands.Range[int, 0, 43200] = 60,
        channel: Learnable | None = None,
    ) -> None:
        """Stop me joining in unprompted for a while."""
        await self._adjust(interaction, channel, muted_until=minutes and time.time() + 60 * minutes)

    def _joining(self, guild_id: int, channel_id: int) -> Joining:
        return Joining(*self.app.settings.get(guild_id, JOINING).get(str(channel_id), ()))

    async def _adjust(self, interaction: Interaction, channel: Learnable | None, **changes: float | None) -> None:
        guild_id, place = scope_of(interaction).guild_id, place_of(channel or interaction.channel)
        if place is None:
            raise AlisonError("I never join in here; choose a channel.")
        given = {name: value for name, value in changes.items() if value is not None}
        joining = self._joining(guild_id, place[0])._replace(**given)
        others = {key: each for key, each in self.app.settings.get(guild_id, JOINING).items() if key != str(place[0])}
        await self.app.settings.set(
            guild_id, JOINING, others | ({} if joining == Joining() else {str(place[0]): [*joining]})
        )
        text = f"In <#{place[0]}> I speak only when spoken to."
        if joining.percent:
            pace = f"at most once in {counted(int(joining.cooldown), 'second')}"
            text = f"In <#{place[0]}> I join in on {joining.percent:g}% of messages, {pace}."
        if joining.muted_until > time.time():
            text += f" Joining in is muted until <t:{int(joining.muted_until)}:f>."
        await send(interaction, text)

    @message_menu("Trace answer")
    async def trace(self, interaction: Interaction, message: discord.Message) -> None:
        """Show a moderator the messages that an answer came from, and offer to erase them."""
        _require_moderator(interaction)
        scope = scope_of(interaction)
        if message.author != self.bot.user:
            raise AlisonError("That message is not mine; choose one of my replies.")
        sources = (await self.claire.trace(scope, message.content))[:_MOST_TRACED]
        if not sources:
            raise AlisonError(
                "No stored message is behind that: it is no reply from the pool, or its sources are gone."
            )

        async def erase(press: Interaction) -> str:
            _require_moderator(press)
            texts = {source.id: source.text for source, _ in sources}
            erased = await self.app[Privacy].purge_messages(scope.guild_id, texts)
            with suppress(discord.HTTPException):
                await message.delete()
            return f"Erased {counted(erased, 'message')}. No backfill or import will bring that back."

        lines = [_cited(source, name, 1500 // len(sources) - 130) for source, name in sources]
        question = f"Erase my copy of {'this' if len(sources) == 1 else 'these'} for good, and delete the answer?"
        await confirm(interaction, "\n".join(["That answer came from:", *lines, question]), "Erase", erase)


def _may_speak(message: discord.Message) -> bool:
    if message.guild is None:
        return True
    granted = message.channel.permissions_for(message.guild.me)
    return granted.send_messages_in_threads if isinstance(message.channel, discord.Thread) else granted.send_messages


def _require_moderator(interaction: Interaction) -> None:
    granted = interaction.permissions
    if interaction.guild is None or not (granted.manage_messages or granted.manage_guild or granted.administrator):
        raise AlisonError("That takes the Manage Messages permission in a server; ask a moderator.")


def _cited(source: Message, name: str, room: int) -> str:
    origin = "imported"
    if source.id > 0 and source.channel_id != PERSONAS:
        origin = f"https://discord.com/channels/{source.guild_id}/{source.thread_id or source.channel_id}/{source.id}"
    return f"**{escape(shorten(name, 32))}** ({origin}): {shorten(escape(' '.join(source.text.split())), room)}"


setup = Claire.setup
