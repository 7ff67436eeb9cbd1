"""STEVE, the Talking Sandwich Network, as the bot runs it: without torch."""

from alison.engines.steve.network import Network
from alison.engines.steve.talking import answer, aptness, say_back

__all__ = ["Network", "answer", "aptness", "say_back"]
