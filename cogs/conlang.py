"""/conlang: invents a small language."""

import asyncio
import io
import secrets
from functools import partial

import discord
from discord import app_commands

from alison.bot import Alison, Cog, Interaction, row, send
from alison.bot.again import again
from alison.bot.sending import blocklist_of


class Conlang(Cog):
    """Artificial languages."""

    def __init__(self, bot: Alison) -> None:
        super().__init__(bot)
        self.inventing = asyncio.Lock()

    @app_commands.command()
    @app_commands.describe(
        seed="The same seed gives the same language.",
        words="How many words it has.",
        readable="Name the words by their classes, as in a1 and b2.",
    )
    async def conlang(
        self,
        interaction: Interaction,
        seed: app_commands.Range[int, 0] | None = None,
        words: app_commands.Range[int, 10, 500] = 60,
        readable: bool = False,
    ) -> None:
        """Invent a language, with a few sentences and its dictionary."""
        await self._show(interaction, words, readable, seed)

    async def _show(self, interaction: Interaction, words: int, readable: bool, seed: int | None = None) -> None:
        from alison.services.conlang.showcase import showcase

        seed = secrets.randbelow(10**6) if seed is None else seed
        blocked = blocklist_of(self.bot, interaction.guild_id)
        # One at a time, so that a crowd cannot take every thread from the other commands.
        async with self.inventing:
            made = await asyncio.to_thread(showcase, seed, words, readable, blocked)
        sentences = "\n".join(f"> {sentence[:-2]}." for sentence in made.sentences)
        several = sum(len(senses) > 1 for senses in made.grammar.words.values())
        command = f"alison conlang new DIR --seed {seed} --vocabulary {words}" + (" --readable" if readable else "")
        content = (
            f"**{made.name}** has {words} words in {len(made.grammar.classes) - 1} classes, "
            f"and {several} of them have several senses.\n{sentences}\n"
            f"Each word links to others as its class, the letter below it, allows:\n```\n{made.diagram}\n```\n"
            f"-# Make it yourself: `{command}`"
        )
        file = discord.File(io.BytesIO(made.dictionary.encode()), "4.0.dict", description="Its Link Grammar dictionary")
        view = row(again(self, partial(self._show, words=words, readable=readable)))
        await send(interaction, content, files=[file], view=view)


setup = Conlang.setup
