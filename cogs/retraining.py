"""/admin retrain."""

from discord import app_commands

from alison.bot import ADMIN, Cog, Interaction, confirm
from alison.bot.audience import ordinary_channels
from alison.bot.jobs import follow
from alison.services.app import Scope
from alison.services.retraining import Retraining as RetrainingService
from alison.services.retraining import model_names


class Retraining(Cog):
    """Refitting the models to this server."""

    essential = True

    @app_commands.command(extras=ADMIN)
    @app_commands.describe(
        model="What to retrain.", shipped="Delete this server's model and go back to the shipped one."
    )
    @app_commands.choices(model=[app_commands.Choice(name=name, value=name) for name in model_names()])
    async def retrain(self, interaction: Interaction, model: str, shipped: bool = False) -> None:
        """Rebuild a model from what this server has."""
        guild, retraining = interaction.guild, self.app[RetrainingService]
        assert guild is not None

        async def revert(_: Interaction) -> str:
            return retraining.revert(model, [guild.id])

        if shipped:
            await confirm(
                interaction, f"Delete this server's {model} model, and use the shipped one?", "Delete", revert
            )
            return
        public = frozenset(each.id for each in ordinary_channels(guild) if not getattr(each, "nsfw", False))
        await follow(interaction, retraining.start(model, Scope(guild.id, public)))


setup = Retraining.setup
