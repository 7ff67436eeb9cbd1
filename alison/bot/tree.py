"""Slash commands: /admin, the checks before every command, and syncing."""

import hashlib
import json
import logging
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands

from alison.bot.errors import Refusal, report
from alison.bot.sending import acknowledge_soon
from alison.errors import AlisonError
from alison.services.settings import Setting
from alison.store.records import NO_GUILD

if TYPE_CHECKING:
    from alison.bot.client import Alison
    from alison.bot.cog import Interaction

log = logging.getLogger(__name__)

SYNCED = Setting("synced_commands", "")


def cog_of(command: Any) -> Any:
    """The cog that a slash command or context menu belongs to."""
    return getattr(command, "binding", None) or command.extras.get("cog")


def _marked(command: Any, mark: str) -> bool:
    # A hybrid command keeps its extras on the prefix half.
    return command is not None and (
        getattr(command, "wrapped", command).extras.get(mark) or _marked(getattr(command, "parent", None), mark)
    )


class Tree(app_commands.CommandTree["Alison"]):
    """Any cog can add to /admin, by giving a command or a group `extras=ADMIN`."""

    def __init__(self, client: "Alison", **options: Any) -> None:
        super().__init__(client, **options)
        self.admin = app_commands.Group(
            name="admin",
            description="Manage ALISON in this server.",
            guild_only=True,
            default_permissions=discord.Permissions(manage_guild=True),
        )
        self.add_command(self.admin)

    def add_command(self, command: Any, /, **options: Any) -> None:
        if command.extras.get("admin"):
            self.admin.add_command(command)
        else:
            super().add_command(command, **options)

    def require_admin(self, interaction: "Interaction") -> None:
        """Discord lets a server open any command to anyone, so the bot checks for itself."""
        granted = interaction.permissions
        if interaction.guild is None or not (granted.manage_guild or granted.administrator):
            raise AlisonError("That takes the Manage Server permission; ask an admin.")

    async def interaction_check(self, interaction: "Interaction", /) -> bool:
        command = interaction.command
        if command is None:
            return True
        completing = interaction.type is discord.InteractionType.autocomplete
        admin = interaction.extras["admin"] = _marked(command, "admin")
        try:
            if admin:
                self.require_admin(interaction)
            self.client.admit(
                cog_of(command), interaction.guild_id, None if admin or completing else interaction.user.id
            )
        except AlisonError as error:
            if not completing:
                raise Refusal(str(error)) from error
            await interaction.response.autocomplete([])
            return False
        if not completing:
            acknowledge_soon(interaction, private=admin or _marked(command, "private"))
        return True

    async def on_error(self, interaction: "Interaction", error: app_commands.AppCommandError, /) -> None:
        await report(interaction, error)

    async def sync_if_changed(self) -> None:
        """Tell Discord about the commands, unless it has been told the same before."""
        described = [self.client.application_id, [command.to_dict(self) for command in self.get_commands()]]
        digest = hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()
        settings = self.client.app.settings
        if settings.get(NO_GUILD, SYNCED) == digest:
            return
        try:
            await self.sync()
            await settings.set(NO_GUILD, SYNCED, digest)
        except (discord.DiscordException, AlisonError) as error:
            log.error("The slash commands were not synced, which the next start will try again: %s", error)
        else:
            log.info("Synced the slash commands")
