"""STEVE, the Talking Sandwich Network, as the bot runs it: without torch."""

from alison.engines.steve.network import Network
from alison.engines.steve.talking import Taste, answer, aptness, say_back

__all__ = ["Network", "Taste", "answer", "aptness", "say_back"]
