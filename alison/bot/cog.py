"""What a cog is made of."""

import inspect
from collections.abc import Awaitable, Callable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from alison.bot.buttons import PREFIX
from alison.services.settings import Setting

if TYPE_CHECKING:
    from alison.bot.client import Alison

Context = commands.Context["Alison"]
Interaction = discord.Interaction["Alison"]
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])

PRIVATE: dict[str, Any] = {"private": True}
"""`extras` for a command or group whose answers only the asker sees."""
ADMIN: dict[str, Any] = {"admin": True}
"""`extras` for a command or group that goes under /admin. Its answers are private."""


def hybrid(**options: Any) -> Callable[[Callable[..., Any]], commands.HybridCommand[Any, ..., Any]]:
    """A slash command that also works with the prefix: discord.py's `hybrid_command`, with types that check."""
    return commands.hybrid_command(**options)


def _marked(kind: str, value: object) -> Callable[[Handler], Handler]:
    def mark(method: Handler) -> Handler:
        method.__dict__["alison_mark"] = (kind, value)
        return method

    return mark


def button(method: Handler) -> Handler:
    """Let a method handle the buttons from `Cog.button`. It takes the interaction, then their arguments as strings."""
    return _marked("button", None)(method)


def message_menu(name: str, *, private: bool = True) -> Callable[[Handler], Handler]:
    """Offer a method in a message's Apps menu. It takes the interaction and a `discord.Message`."""
    return _marked("menu", (name, discord.AppCommandType.message, private))


def user_menu(name: str, *, private: bool = True) -> Callable[[Handler], Handler]:
    """Offer a method in a member's Apps menu. It takes the interaction and a `discord.User`."""
    return _marked("menu", (name, discord.AppCommandType.user, private))


class Cog(commands.Cog):
    """One feature. End its file with `setup = TheCog.setup`."""

    settings: ClassVar[tuple[Setting[Any], ...]] = ()
    essential: ClassVar[bool] = False
    """An essential cog cannot be switched off, and has no cooldown."""

    def __init__(self, bot: "Alison") -> None:
        self.bot = bot
        self.app = bot.app
        self.key = self.qualified_name.lower()
        self.buttons = {name: method for name, method, _ in self._marks("button")}

    @classmethod
    async def setup(cls, bot: "Alison") -> None:
        """Add the cog to the bot, with its settings and context menus."""
        cog = cls(bot)
        bot.app.settings.declare(*cls.settings)
        await bot.add_cog(cog)
        for _, method, (name, kind, private) in cog._marks("menu"):
            extras = {"cog": cog, "private": private}
            bot.tree.add_command(app_commands.ContextMenu(name=name, callback=method, type=kind, extras=extras))

    def button(
        self,
        handler: Callable[..., Awaitable[Any]],
        *arguments: object,
        label: str | None = None,
        emoji: str | None = None,
        style: discord.ButtonStyle = discord.ButtonStyle.secondary,
    ) -> discord.ui.Button[Any]:
        """A button that works after a restart too. Its arguments travel in its id, which holds 100 characters.

        Only the last argument may contain a colon.
        """
        custom_id = ":".join(map(str, (PREFIX, self.key, handler.__name__, *arguments)))
        if len(custom_id) > 100:
            raise ValueError(f"The arguments of a {handler.__name__} button are too long")
        return discord.ui.Button(label=label, emoji=emoji, style=style, custom_id=custom_id)

    def _marks(self, kind: str) -> Iterator[tuple[str, Any, Any]]:
        for name, function in inspect.getmembers(type(self), inspect.iscoroutinefunction):
            marked, value = getattr(function, "alison_mark", (None, None))
            if marked == kind:
                yield name, getattr(self, name), value
