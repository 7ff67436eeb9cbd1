"""/translate, /teach and /dialect: webspeak to English, in each member's own dialect."""

import io
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from alison.bot import (
    ADMIN,
    PRIVATE,
    Alison,
    Cog,
    Context,
    Interaction,
    button,
    choices,
    confirm,
    escape,
    hybrid,
    message_menu,
    row,
    scope_of,
    send,
)
from alison.bot.errors import report
from alison.bot.messages import author_of, is_members, place_of
from alison.bot.sending import Target, acknowledge_soon, blocklist_of, post, take_over
from alison.engines.piemanese.tokens import Pair, Translation, join
from alison.errors import AlisonError
from alison.services.app import Scope
from alison.services.consent import OptedOutError
from alison.services.piemanese import LONGEST_PAIR, Automatic, Teaching, Translating, withheld
from alison.store.records import Author, Message
from alison.text import fold, is_command, shorten
from alison.wording import counted

_ROOM = 1800
_MOST_REPLIES = 1000
_AS_IS = re.compile(r"<[@#][!&]?\d+>[,.!?:]*|https?://[^\s<>|`*\[\]]+")
_WHOSE = {"member": "Admins: whose dialect; yours if left out.", "server": "Admins: the whole server's instead."}


class Correction(discord.ui.Modal, title="Correct this translation"):
    """Asks for a text and its right English."""

    def __init__(self, pair: Pair, submitted: Callable[[Interaction, Pair], Awaitable[None]]) -> None:
        super().__init__(timeout=900)
        self.submitted = submitted
        self.inputs: list[discord.ui.TextInput[Any]] = []
        fits = all(shorten(text, LONGEST_PAIR) == text for text in pair)
        for name, label, text in zip(("source", "english"), ("Webspeak", "English"), pair, strict=True):
            self.inputs.append(
                discord.ui.TextInput(
                    custom_id=name,
                    default=text if fits else None,
                    max_length=LONGEST_PAIR,
                    style=discord.TextStyle.long,
                )
            )
            self.add_item(discord.ui.Label(text=label, component=self.inputs[-1]))

    async def on_submit(self, interaction: discord.Interaction[Any], /) -> None:
        acknowledge_soon(interaction, private=True)
        await self.submitted(interaction, (self.inputs[0].value, self.inputs[1].value))

    async def on_error(self, interaction: discord.Interaction[Any], error: Exception, /, *_: object) -> None:
        await report(interaction, error)


class Piemanese(Cog):
    """Translates webspeak, and learns each member's dialect."""

    dialect = app_commands.Group(
        name="dialect", description="What you taught the translator.", guild_only=True, extras=PRIVATE
    )

    def __init__(self, bot: Alison) -> None:
        super().__init__(bot)
        self.translating, self.teaching, self.automatic = self.app[Translating], self.app[Teaching], self.app[Automatic]
        self._replies: dict[int, discord.PartialMessage] = {}
        cooldown = app_commands.Cooldown(self.app.config.cooldown_commands, self.app.config.cooldown_seconds)
        self._pace = commands.CooldownMapping(cooldown, lambda member: member)

    async def cog_load(self) -> None:
        await self.automatic.load()

    @hybrid(usage="text, or as a reply")
    @app_commands.describe(text="The webspeak.")
    async def translate(self, ctx: Context, *, text: str | None = None) -> None:
        """Turn webspeak into English."""
        reference = ctx.message.reference
        if text:
            (found,) = await self.translating.translate(scope_of(ctx), [text], author_of(ctx.author))

            async def correct(press: Interaction) -> None:
                self.bot.admit(self, press.guild_id, press.user.id)
                await self._ask(press, ctx.author, text, None)

            view = row(self.bot.buttons.passing(correct, label="Correct this")) if ctx.guild else None
            await send(ctx, **self._shown(ctx.guild, text, found), view=view)
        elif reference and isinstance(reference.resolved, discord.Message):
            await self._translate_message(ctx, reference.resolved)
        else:
            raise AlisonError(f"Give me some text, or reply to a message with {self.app.config.prefix}translate.")

    @message_menu("Translate")
    async def menu(self, interaction: Interaction, message: discord.Message) -> None:
        await self._translate_message(interaction, message)

    async def _translate_message(self, target: Target, message: discord.Message) -> None:
        if not message.content.strip():
            raise AlisonError("That message has no text to translate.")
        found = await self.translating.translate_message(scope_of(target), message.content, author_of(message.author))
        view = row(*self._correction(message))
        await send(target, **self._shown(target.guild, message.content, found), view=view)

    @Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        guild, author, text = message.guild, message.author, message.content
        if not (guild and is_members(message) and await self.automatic.applies(guild.id, author.id)):
            return
        if is_command(text, self.app.config.prefix) or text.startswith(self.bot.mentions):
            return
        with suppress(OptedOutError, discord.Forbidden, discord.NotFound):
            scope = self.bot.audiences.scope(guild, message.channel)
            found = await self.translating.translate_message(scope, text, author_of(author))
            if found.changed and not self._pace.update_rate_limit(author.id):
                view = row(*self._correction(message), self.button(self.stop, author.id, label="Stop translating me"))
                reply = await post(
                    self.bot, message.channel, **self._shown(guild, text, found), view=view, reply_to=message
                )
                self._replies[message.id] = discord.PartialMessage(channel=reply.channel, id=reply.id)
                if len(self._replies) > _MOST_REPLIES:
                    del self._replies[next(iter(self._replies))]

    @Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        """A translation that nobody asked for does not outlive its original."""
        if reply := self._replies.pop(event.message_id, None):
            with suppress(discord.HTTPException):
                await reply.delete()

    def _shown(self, guild: discord.Guild | None, source: str, found: Translation) -> dict[str, Any]:
        """The English with its changed words in bold, and all of it in a file if it is too long for a message."""
        if not found.changed:
            return {"content": "I would leave that as it is."}
        # Escaping would lay a spoiler open, so the whole answer becomes one.
        hidden = source.count("||") > 1
        marked = join(source, [_marked(*pair, hidden) for pair in found.words]).strip()
        files = []
        if shorten(marked, _ROOM) != marked:
            whole = blocklist_of(self.bot, guild.id if guild else None).mask(found.text).encode(errors="replace")
            files = [discord.File(io.BytesIO(whole), "translation.txt", spoiler=hidden)]
            marked = shorten(escape(found.text), _ROOM)
        return {"content": f"||{marked}||" if hidden else marked, "files": files}

    def _correction(self, message: discord.Message) -> list[discord.ui.Button[Any]]:
        teachable = is_members(message) and place_of(message.channel)
        return [self.button(self.correct, message.id, label="Correct this")] if teachable else []

    @button
    async def correct(self, interaction: Interaction, message_id: str) -> None:
        """Offer to teach the right English for a message."""
        await take_over(interaction)
        try:
            message = await self.bot.get_partial_messageable(interaction.channel_id or 0).fetch_message(int(message_id))
        except discord.NotFound:
            raise AlisonError("That message has been deleted; `/teach` takes any text.") from None
        await self._ask(interaction, message.author, message.content, message.id)

    async def _ask(
        self, press: Interaction, author: discord.User | discord.Member, text: str, message_id: int | None
    ) -> None:
        await take_over(press)
        if author.id != press.user.id and not press.permissions.manage_guild:
            raise AlisonError("Only the writer or an admin can correct this; `/teach` teaches your own dialect.")
        speaker, place = author_of(author), place_of(press.channel)
        found = await self.translating.translate_message(scope_of(press), text, speaker)

        async def submitted(interaction: Interaction, pair: Pair) -> None:
            self.bot.admit(self, interaction.guild_id, None)
            guild_id, origin = scope_of(interaction).guild_id, None
            if place and message_id:
                origin = Message(guild_id, message_id, *place, speaker.id, None, "", None)
            channel = press.guild and place and press.guild.get_channel(place[0])
            await self._teach(interaction, speaker, pair, origin, getattr(channel, "name", ""))

        mask = blocklist_of(self.bot, press.guild_id).mask
        await press.response.send_modal(Correction((mask(text), mask(found.text)), submitted))

    @app_commands.command(extras=PRIVATE)
    @app_commands.guild_only()
    @app_commands.describe(source="A word or a sentence of webspeak.", english="What it means.", **_WHOSE)
    async def teach(
        self,
        interaction: Interaction,
        source: str,
        english: str,
        member: discord.User | None = None,
        server: bool = False,
    ) -> None:
        """Teach the translator a word or a sentence of your dialect."""
        await self._teach(interaction, self._speaker(interaction, member, server), (source, english))

    async def _teach(
        self,
        interaction: Interaction,
        speaker: Author | None,
        pair: Pair,
        origin: Message | None = None,
        channel: str = "",
    ) -> None:
        (kept,) = await self.teaching.teach(scope_of(interaction).guild_id, speaker, [pair], origin, channel)
        text = f"Learned for {_whom(interaction, speaker)}: {_line(kept)}"
        if withheld([kept]):
            text += "\n-# Part of that will stay as written: I add no slur or obscenity to a text."
        await send(interaction, text, private=True)

    @dialect.command(name="list")
    @app_commands.describe(**_WHOSE)
    async def listing(self, interaction: Interaction, member: discord.User | None = None, server: bool = False) -> None:
        """See what has been taught."""
        speaker = None if server and not member else self._speaker(interaction, member, server)
        pairs = (await self.teaching.pairs(_sight(interaction, speaker), speaker))[::-1]
        if not pairs:
            await send(interaction, f"Nothing has been taught for {_whom(interaction, speaker)}; `/teach` does that.")
            return
        text = "\n".join([f"{counted(len(pairs), 'pair')} for {_whom(interaction, speaker)}:", *map(_line, pairs)])
        files = []
        if shorten(text, _ROOM) != text:
            whole = blocklist_of(self.bot, interaction.guild_id).mask("".join(f"{a}\t{b}\n" for a, b in pairs))
            files = [discord.File(io.BytesIO(whole.encode()), "dialect.tsv")]
        await send(interaction, shorten(text, _ROOM), files=files)

    @dialect.command()
    @app_commands.describe(source="The webspeak of the pair.", **_WHOSE)
    async def remove(
        self, interaction: Interaction, source: str, member: discord.User | None = None, server: bool = False
    ) -> None:
        """Remove a taught word or sentence."""
        speaker = self._speaker(interaction, member, server)
        scope = _sight(interaction, speaker)
        pair = await self.teaching.find(scope, speaker, source)

        async def remove(press: Interaction) -> str:
            await self.teaching.remove(scope.guild_id, self._speaker(press, member, server), pair[0])
            return "Removed."

        await confirm(interaction, f"Remove this for {_whom(interaction, speaker)}? {_line(pair)}", "Remove", remove)

    @remove.autocomplete("source")
    async def _sources(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        if interaction.namespace.member:
            return []
        speaker = None if interaction.namespace.server else author_of(interaction.user)
        pairs = await self.teaching.pairs(_sight(interaction, speaker), speaker)
        return choices(interaction, [shorten(source, 100) for source, _ in pairs[::-1] if fold(typed) in fold(source)])

    @dialect.command(name="automatic")
    @app_commands.describe(enabled="Whether I may reply to your messages with translations.")
    async def allow(self, interaction: Interaction, enabled: bool) -> None:
        """Refuse, or allow again, the automatic translation of your messages."""
        guild_id = scope_of(interaction).guild_id
        await self.automatic.decline(guild_id, interaction.user.id, not enabled)
        if not enabled:
            text = "I will not translate you automatically. `/dialect automatic` undoes that."
        elif await self.automatic.applies(guild_id, interaction.user.id):
            text = "I translate your messages automatically again."
        else:
            text = "Allowed. It starts if an admin chooses you with `/admin translate`."
        await send(interaction, text, private=True)

    @button
    async def stop(self, interaction: Interaction, member_id: str) -> None:
        """Decline automatic translation."""
        if interaction.user.id != int(member_id):
            raise AlisonError("Only the translated member can press that; admins have `/admin translate`.")
        await self.automatic.decline(scope_of(interaction).guild_id, interaction.user.id, True)
        await send(
            interaction, "I will not translate you automatically. `/dialect automatic` undoes that.", private=True
        )

    @app_commands.command(name="translate", extras=ADMIN)
    @app_commands.describe(member="Whose messages.", enabled="Whether to reply to them with translations.")
    async def choose(self, interaction: Interaction, member: discord.User, enabled: bool = True) -> None:
        """Translate a member's messages automatically."""
        guild_id, speaker = scope_of(interaction).guild_id, self._speaker(interaction, member, False)
        await self.automatic.choose(guild_id, member.id, enabled)
        whom = _whom(interaction, speaker)
        if not enabled:
            text = f"I no longer translate {whom} automatically."
        elif await self.automatic.applies(guild_id, member.id):
            text = f"I will reply to {whom} whenever a translation changes something. They can stop that."
        else:
            text = f"Automatic translation was declined by {whom}; only they can allow it, with `/dialect automatic`."
        await send(interaction, text)

    def _speaker(self, interaction: Interaction, member: discord.User | None, server: bool) -> Author | None:
        """Whose dialect a command is about, if the asker may touch it. None is the server's."""
        if member and server:
            raise AlisonError("Choose a member or the server, not both.")
        if server or (member and member.id != interaction.user.id):
            self.bot.tree.require_admin(interaction)
        if member and member.bot:
            raise AlisonError("I do not learn from bots; choose a person.")
        return None if server else author_of(member or interaction.user)


def _marked(written: str, english: str, hidden: bool) -> str:
    shown = english if _AS_IS.fullmatch(english) else escape(english.replace("||", "") if hidden else english)
    return f"**{shown}**" if shown and english != written else shown


def _sight(interaction: Interaction, speaker: Author | None) -> Scope:
    """Members see all of their own pairs, wherever those were taught."""
    scope = scope_of(interaction)
    return Scope(scope.guild_id, None) if speaker and speaker.id == interaction.user.id else scope


def _whom(interaction: Interaction, speaker: Author | None) -> str:
    if speaker is None:
        return "the whole server"
    return "you" if speaker.id == interaction.user.id else escape(shorten(speaker.name, 40))


def _line(pair: Pair) -> str:
    return " → ".join(escape(shorten(text, 200)) for text in pair)


setup = Piemanese.setup
