"""The Discord front end. Cogs import what they need from here."""

from alison.bot.audience import scope_of
from alison.bot.buttons import confirm, row
from alison.bot.client import Alison
from alison.bot.cog import ADMIN, PRIVATE, Cog, Context, Interaction, button, hybrid, message_menu, user_menu
from alison.bot.sending import choices, edit, escape, send

__all__ = [
    "ADMIN",
    "PRIVATE",
    "Alison",
    "Cog",
    "Context",
    "Interaction",
    "button",
    "choices",
    "confirm",
    "edit",
    "escape",
    "hybrid",
    "message_menu",
    "row",
    "scope_of",
    "send",
    "user_menu",
]
