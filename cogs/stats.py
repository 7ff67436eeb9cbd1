"""/stats: how you, a channel or the server talk, how often a word is said, and the board."""

import asyncio
import io

import discord
from discord import app_commands

from alison.bot import PRIVATE, Cog, Interaction, button, edit, escape, row, scope_of, send
from alison.bot.again import take_down
from alison.bot.messages import author_of
from alison.services import stats
from alison.services.imitation import nothing_learned
from alison.wording import counted

Place = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel

_COLOUR = 0x968CFF


class Stats(Cog):
    """Statistics and charts."""

    settings = (stats.UTC_OFFSET,)
    group = app_commands.Group(name="stats", description="Figures and charts of what is said.", guild_only=True)

    @group.command(extras=PRIVATE)
    async def me(self, interaction: Interaction) -> None:
        """See how you talk. Nobody else sees it unless you publish it."""
        await self._member(interaction, row(self.button(self.publish, label="Publish", emoji="📣")))

    @button
    async def publish(self, interaction: Interaction) -> None:
        """Post the presser's own figures in the channel."""
        await self._member(interaction, row(self.button(self.withdraw, interaction.user.id, label="Delete")))

    @button
    async def withdraw(self, interaction: Interaction, member_id: str) -> None:
        """Take published figures down."""
        await take_down(interaction, member_id, "Only the member whose figures these are, or a moderator,")

    @group.command()
    @app_commands.describe(channel="One channel, instead of the whole server.")
    async def server(self, interaction: Interaction, channel: Place | None = None) -> None:
        """See how the server, or one channel, talks."""
        scope = scope_of(interaction)
        profile = await self.app[stats.Stats].server(scope, channel.id if channel else None)
        if not profile.messages:
            raise nothing_learned(scope)
        title = f"How {escape(f'#{channel.name}') if channel else 'this server'} talks"
        size = f"{counted(profile.messages, 'message')} from {counted(profile.authors, 'author')}"
        await _show(interaction, _embed(title, size, profile), profile)

    @group.command()
    @app_commands.describe(word="A word, a phrase or an emoji.", channel="One channel, instead of the whole server.")
    async def word(self, interaction: Interaction, word: str, channel: Place | None = None) -> None:
        """See how often a word was said over time."""
        mentions = await self.app[stats.Stats].word(scope_of(interaction), word, channel.id if channel else None)
        where = f"In {channel.mention}, " if channel else ""
        await _show(interaction, discord.Embed(description=where + mentions.summary(escape), colour=_COLOUR), mentions)

    @group.command()
    async def board(self, interaction: Interaction) -> None:
        """See the most positive and most confident of the members who joined the board."""
        embed, view = await self._board(interaction)
        await send(interaction, embed=embed, view=view)

    @button
    async def enrol(self, interaction: Interaction, joining: str) -> None:
        """Put the presser on the board, or take them off."""
        board = self.app[stats.Board]
        await (board.join if joining else board.leave)(scope_of(interaction).guild_id, interaction.user.id)
        embed, view = await self._board(interaction)
        await edit(interaction, embed=embed, view=view)
        outcome = "You have joined: your averages may now be shown." if joining else "You are off the board."
        await send(interaction, outcome, private=True)

    async def _member(self, interaction: Interaction, view: discord.ui.View) -> None:
        scope, author = scope_of(interaction), author_of(interaction.user)
        profile = await self.app[stats.Stats].member(scope, author)
        if not profile.messages:
            raise nothing_learned(scope, author)
        embed = _embed(f"How {escape(author.name)} talks", counted(profile.messages, "message"), profile)
        await _show(interaction, embed, profile, view)

    async def _board(self, interaction: Interaction) -> tuple[discord.Embed, discord.ui.View]:
        ranking = await self.app[stats.Board].ranking(scope_of(interaction))
        lists = ranking.lists(escape)
        invitation = f"{'' if lists else 'Nobody is ranked yet. '}Joining shows your two averages to everyone."
        embed = discord.Embed(title="The board", description=invitation, colour=_COLOUR).set_footer(text=ranking.basis)
        for heading, lines in lists:
            embed.add_field(name=heading, value="\n".join(lines))
        join = self.button(self.enrol, "yes", label="Join", style=discord.ButtonStyle.primary)
        return embed, row(join, self.button(self.enrol, "", label="Leave"))


def _embed(title: str, size: str, profile: stats.Profile) -> discord.Embed:
    embed = discord.Embed(title=title, description=f"{size} that may be counted in this channel", colour=_COLOUR)
    for heading, line in profile.facts(escape):
        embed.add_field(name=heading, value=line, inline=False)
    return embed.set_footer(text=profile.basis) if profile.basis else embed


async def _show(
    interaction: Interaction,
    embed: discord.Embed,
    figures: stats.Profile | stats.Mentions,
    view: discord.ui.View | None = None,
) -> None:
    files = []
    if interaction.app_permissions.attach_files:
        image, alt = await asyncio.to_thread(figures.chart)
        # As an attachment of its own: an image inside an embed has no field for alt text.
        files = [discord.File(io.BytesIO(image), "chart.png", description=alt)]
    await send(interaction, embed=embed, files=files, view=view)


setup = Stats.setup
