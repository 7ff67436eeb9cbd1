"""/help, and a suggestion when a prefix command is mistyped."""

from collections import defaultdict
from contextlib import suppress

import discord
import Levenshtein
from discord import app_commands

from alison.bot import PRIVATE, Cog, Context, hybrid, scope_of, send
from alison.bot.tree import cog_of
from alison.errors import AlisonError

_FURTHEST = 2


class Help(Cog):
    """The list of commands, and suggestions for mistyped ones."""

    @hybrid(extras=PRIVATE)
    async def help(self, ctx: Context) -> None:
        """See what I can do."""
        guild_id, prefix = scope_of(ctx).guild_id, self.app.config.prefix
        manages = isinstance(ctx.author, discord.Member) and ctx.permissions.manage_guild
        lines = []
        groups = defaultdict(list)
        for command in self.bot.tree.walk_commands():
            if isinstance(command, app_commands.Group) or not self.bot.is_on(cog_of(command), guild_id):
                continue
            if command.root_parent is None:
                lines.append(f"`/{command.name}` {command.description}")
            elif manages or command.root_parent is not self.bot.tree.admin:
                groups[command.root_parent].append(command.qualified_name.split()[1])
        lines = sorted(lines)
        for group, names in sorted(groups.items(), key=lambda item: item[0] is self.bot.tree.admin):
            lines.append(f"`/{group.name}` {group.description} ({', '.join(dict.fromkeys(names))})")
        embed = discord.Embed(title="I learn how this place talks, and talk back", description="\n".join(lines))
        embed.set_footer(text="These also work typed: " + " ".join(prefix + name for name in self._typed(guild_id)))
        await send(ctx, embed=embed)

    @Cog.listener()
    async def on_unknown_command(self, ctx: Context) -> None:
        """Suggest the nearest command. Other bots share prefixes, so anything further off gets no answer."""
        typed, guild_id = (ctx.invoked_with or "").lower(), scope_of(ctx).guild_id
        distances = [
            (Levenshtein.distance(typed, name, score_cutoff=_FURTHEST), name) for name in self._typed(guild_id)
        ]
        if near := [f"`{ctx.clean_prefix}{name}`" for distance, name in sorted(distances) if distance <= _FURTHEST]:
            with suppress(AlisonError, discord.Forbidden):
                self.bot.admit(self, guild_id, ctx.author.id)
                await send(ctx, f"Did you mean {' or '.join(near)}?")

    def _typed(self, guild_id: int | None) -> list[str]:
        return sorted(each.name for each in self.bot.commands if not each.hidden and self.bot.is_on(each.cog, guild_id))


setup = Help.setup
