"""A discord.py client with nothing of ALISON in it: the rig's own test subject, and the benchmarks' peer."""

import io
import os

import discord
from discord import app_commands


class Form(discord.ui.Modal, title="Form"):
    word = discord.ui.TextInput(label="Word")

    async def on_submit(self, interaction):
        await interaction.response.send_message(self.word.value, ephemeral=True)


class Opener(discord.ui.View):
    @discord.ui.button(label="Open")
    async def open(self, interaction, button):
        await interaction.response.send_modal(Form())


def main():
    intents = discord.Intents.default() | discord.Intents(message_content=True)
    client = discord.AutoShardedClient(intents=intents, max_messages=None)
    tree = app_commands.CommandTree(client)
    received = 0

    @client.event
    async def setup_hook():
        await tree.sync()

    @client.event
    async def on_message(message):
        nonlocal received
        received += not message.author.bot

    @tree.command()
    async def count(interaction):
        await interaction.response.send_message(str(received))

    @tree.command()
    async def form(interaction):
        await interaction.response.send_message(view=Opener())

    @tree.command()
    async def history(interaction, channel: discord.TextChannel):
        await interaction.response.defer()
        places = [channel, *[thread async for thread in channel.archived_threads(limit=None)]]
        texts = [each.content for place in places async for each in place.history(limit=None) if not each.author.bot]
        await interaction.edit_original_response(content=str(len(set(texts))))

    @tree.command()
    async def shout(interaction, file: discord.Attachment):
        await interaction.response.defer(ephemeral=True)
        await interaction.followup.send(file=discord.File(io.BytesIO((await file.read()).upper()), file.filename))

    @tree.command()
    async def pose(interaction, name: str):
        try:
            webhook = await interaction.channel.create_webhook(name="poser")
            await webhook.send("hello", username=name, wait=True)
            await interaction.response.send_message("posed", ephemeral=True)
        except discord.Forbidden:
            await interaction.response.send_message("forbidden", ephemeral=True)

    @pose.autocomplete("name")
    async def names(interaction, typed: str):
        return [app_commands.Choice(name=typed + "t", value=typed + "t")]

    @tree.context_menu(name="Reverse")
    async def reverse(interaction, message: discord.Message):
        await interaction.response.send_message(message.content[::-1])

    client.run(os.environ["DISCORD_TOKEN"], log_level=30)
