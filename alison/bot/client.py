"""The one discord.py client."""

import asyncio
import inspect
import logging
import math
import sys
from collections.abc import Callable, Coroutine
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from alison.bot.audience import Audiences
from alison.bot.buttons import PREFIX, Buttons
from alison.bot.discovery import discover
from alison.bot.errors import Refusal, report
from alison.bot.listening import Listening
from alison.bot.sending import take_over
from alison.bot.tree import Tree
from alison.errors import AlisonError, describe
from alison.services.app import App
from alison.services.learning import Learning
from alison.services.settings import Setting

log = logging.getLogger(__name__)

Listener = Callable[..., Coroutine[Any, Any, Any]]

COGS_OFF: Setting[tuple[str, ...]] = Setting("cogs_off", ())
LOAD_SECONDS = 30
INTENTS = discord.Intents(guilds=True, messages=True, message_content=True, moderation=True, expressions=True)


class Alison(commands.AutoShardedBot):
    """Loads the cogs, and stands between them and every command, button and event."""

    tree: Tree

    def __init__(self, app: App, **options: Any) -> None:
        super().__init__(
            app.config.prefix,
            intents=INTENTS,
            tree_cls=Tree,
            help_command=None,
            case_insensitive=True,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            max_messages=None,
            **options,
        )
        self.app = app
        self.audiences = Audiences()
        self.buttons = Buttons(self)
        self.listening = Listening(self)
        self.mentions: tuple[str, ...] = ()
        self.failed_cogs: list[str] = []
        self._switched: dict[tuple[Listener, str], Listener] = {}
        self._cooldowns = commands.CooldownMapping(
            app_commands.Cooldown(app.config.cooldown_commands, app.config.cooldown_seconds), lambda member: member
        )
        self._warnings = commands.CooldownMapping(
            app_commands.Cooldown(1, app.config.cooldown_seconds), lambda member: member
        )
        for event in Audiences.EVENTS:
            self.add_listener(self.audiences.changed, event)
        for event, listener in inspect.getmembers(self.listening, inspect.iscoroutinefunction):
            self.add_listener(listener, event)
        self.add_check(self._admit_prefixed)

    @property
    def features(self) -> dict[str, commands.Cog]:
        """The loaded cogs, by the names under which admins switch them."""
        return {name.lower(): cog for name, cog in self.cogs.items()}

    async def setup_hook(self) -> None:
        if self.user:
            self.mentions = (f"<@{self.user.id}>", f"<@!{self.user.id}>")
        await self.app[Learning].load()
        await self.load_cogs()
        if 0 in (self.shard_ids or [0]):
            await self.tree.sync_if_changed()

    async def load_cogs(self) -> None:
        """Load every cog. One that fails is logged and skipped."""
        for name in discover(self.app.config.home):
            try:
                async with asyncio.timeout(LOAD_SECONDS):
                    await self.load_extension(name)
            except (commands.ExtensionError, ImportError, TimeoutError, SystemExit) as error:
                cause = error.__cause__ or error
                log.error(
                    "Skipped the cog %s: %s", name, cause, exc_info=None if isinstance(cause, AlisonError) else cause
                )
                self.failed_cogs.append(name.rpartition(".")[2])

    def serves(self, guild_id: int) -> bool:
        """Whether the guild is on one of this process's shards."""
        return (guild_id >> 22) % (self.shard_count or 1) in self.shards

    def is_on(self, cog: commands.Cog | str | None, guild_id: int | None) -> bool:
        """Whether a cog, or the cog of that name, is loaded and switched on in the guild."""
        if isinstance(cog, str):
            return cog in self.features and self.is_on(self.features[cog], guild_id)
        return (
            cog is None
            or guild_id is None
            or cog.qualified_name.lower() not in self.app.settings.get(guild_id, COGS_OFF)
        )

    def admit(self, cog: commands.Cog | None, guild_id: int | None, member_id: int | None) -> None:
        """Raise if the cog is switched off, or if the member, when one is given, is asking too fast."""
        if cog and not self.is_on(cog, guild_id):
            raise AlisonError(
                f"{cog.qualified_name} is switched off here; an admin can switch it on with `/admin cog`."
            )
        if (
            member_id
            and not getattr(cog, "essential", False)
            and (wait := self._cooldowns.update_rate_limit(member_id))
        ):
            raise TooFastError(f"You are a little quick for me; try again in {math.ceil(wait)} s.")

    def _admit_prefixed(self, context: commands.Context[Any]) -> bool:
        if context.interaction is None:
            try:
                self.admit(context.cog, context.guild.id if context.guild else None, context.author.id)
            except AlisonError as error:
                raise Refusal(str(error)) from error
        return True

    def add_listener(self, func: Listener, /, name: str = discord.utils.MISSING) -> None:
        """A cog hears nothing from a guild that has switched it off."""
        name = name or func.__name__
        cog = getattr(func, "__self__", None)
        if not isinstance(cog, commands.Cog):
            super().add_listener(func, name)
            return

        async def switched(*arguments: Any) -> None:
            subject = arguments[0] if arguments else None
            guild = subject if isinstance(subject, discord.Guild) else getattr(subject, "guild", None)
            if self.is_on(cog, guild.id if guild else getattr(subject, "guild_id", None)):
                await func(*arguments)

        self._switched[func, name] = switched
        super().add_listener(switched, name)

    def remove_listener(self, func: Listener, /, name: str = discord.utils.MISSING) -> None:
        name = name or func.__name__
        super().remove_listener(self._switched.pop((func, name), func), name)

    async def on_message(self, message: discord.Message, /) -> None:
        self.listening.hear(message)
        if message.content.startswith(self.app.config.prefix):
            await self.process_commands(message)

    async def on_interaction(self, interaction: discord.Interaction["Alison"]) -> None:
        custom_id = str(dict(interaction.data or {}).get("custom_id"))
        if interaction.type is discord.InteractionType.component and custom_id.startswith(f"{PREFIX}:"):
            try:
                await self.buttons.press(interaction, custom_id)
            except Exception as error:
                await report(interaction, error)

    async def on_app_command_completion(self, interaction: discord.Interaction["Alison"], _command: object) -> None:
        await take_over(interaction)

    async def on_command_error(self, context: commands.Context[Any], error: commands.CommandError, /) -> None:
        if isinstance(error, commands.CommandNotFound):
            self.dispatch("unknown_command", context)
        # A prefix answer is public, so a flood of commands must not become a flood of warnings.
        elif not (isinstance(error.__cause__, TooFastError) and self._warnings.update_rate_limit(context.author.id)):
            await report(context, error)

    async def on_error(self, event_method: str, /, *_args: Any, **_kwargs: Any) -> None:
        if error := sys.exception():
            log.error("%s failed\n%s", event_method, describe(error))


class TooFastError(AlisonError):
    """The member is on cooldown."""
