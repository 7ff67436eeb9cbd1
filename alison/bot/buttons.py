"""Routes button presses. A button either works or says that it has expired."""

import inspect
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

import discord

from alison.bot.sending import acknowledge_soon, edit, send
from alison.errors import AlisonError

if TYPE_CHECKING:
    from alison.bot.client import Alison
    from alison.bot.cog import Interaction

PREFIX = "alison"
Press = Callable[["Interaction"], Awaitable[object]]

_EXPIRED = "That button has expired; use the command again."
_MOST_PASSING = 5000


def row(*buttons: discord.ui.Button[Any]) -> discord.ui.View:
    """The view that shows these buttons."""
    view = discord.ui.View(timeout=None)
    for each in buttons:
        view.add_item(each)
    # discord.py would hold a running view for ever; presses come through `Buttons.press` instead.
    view.stop()
    return view


class Buttons:
    """Finds the handler of a press: a cog's method, or a function held in memory for a while."""

    def __init__(self, bot: "Alison") -> None:
        self.bot = bot
        self._passing: dict[str, tuple[float, Press]] = {}

    def passing(
        self,
        handler: Press,
        *,
        label: str | None = None,
        emoji: str | None = None,
        style: discord.ButtonStyle = discord.ButtonStyle.secondary,
        seconds: float = 900,
    ) -> discord.ui.Button[Any]:
        """A button that lasts for `seconds`, or until a restart."""
        custom_id = f"{PREFIX}::{secrets.token_hex(8)}"
        self._passing[custom_id] = (time.monotonic() + seconds, handler)
        while (oldest := next(iter(self._passing))) != custom_id and (
            len(self._passing) > _MOST_PASSING or self._passing[oldest][0] < time.monotonic()
        ):
            del self._passing[oldest]
        return discord.ui.Button(label=label, emoji=emoji, style=style, custom_id=custom_id)

    def expire(self, *buttons: discord.ui.Button[Any]) -> None:
        """End passing buttons early."""
        for each in buttons:
            self._passing.pop(each.custom_id or "", None)

    async def press(self, interaction: "Interaction", custom_id: str) -> None:
        """Run the button's handler."""
        acknowledge_soon(interaction, private=False)
        _, key, name, *rest = custom_id.split(":", 3)
        if not key:
            until, press = self._passing.get(custom_id, (0, None))
            if press is None or until < time.monotonic():
                raise AlisonError(_EXPIRED)
            await press(interaction)
            return
        cog = self.bot.features.get(key)
        handler = getattr(cog, "buttons", {}).get(name)
        if handler is None:
            raise AlisonError(_EXPIRED)
        self.bot.admit(cog, interaction.guild_id, interaction.user.id)
        wanted = len(inspect.signature(handler).parameters) - 1
        await handler(interaction, *(rest[0].split(":", wanted - 1) if rest else ()))


async def confirm(
    interaction: "Interaction",
    question: str,
    label: str,
    action: Callable[["Interaction"], Awaitable[str | None]],
    *,
    keep: str = "Cancel",
    style: discord.ButtonStyle = discord.ButtonStyle.danger,
) -> None:
    """Ask once, privately, with a red button for the asker alone. What `action` returns replaces the question."""
    buttons = interaction.client.buttons

    def answered(press: "Interaction") -> None:
        if press.user.id != interaction.user.id:
            raise AlisonError("Only the person who asked can answer that.")
        buttons.expire(yes, no)

    async def agree(press: "Interaction") -> None:
        answered(press)
        if interaction.extras.get("admin"):
            press.client.tree.require_admin(press)
        await edit(press, "Working on it…")
        try:
            outcome = await action(press)
        except AlisonError as error:
            outcome = str(error)
        if outcome:
            await edit(press, outcome)

    async def cancel(press: "Interaction") -> None:
        answered(press)
        await edit(press, "Left as it is.")

    yes = buttons.passing(agree, label=label, style=style)
    no = buttons.passing(cancel, label=keep)
    await send(interaction, question, view=row(yes, no), private=True)
