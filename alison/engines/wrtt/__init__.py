"""WRTT, Weighted Random Tree Traversal: new messages in the voice of old ones."""

from alison.engines.wrtt.imitation import TooLittleError, UnknownWordError, imitate
from alison.engines.wrtt.style import CLASSIC, DEFAULT, Style
from alison.engines.wrtt.voice import Voice
from alison.engines.wrtt.walks import can_say

__all__ = ["CLASSIC", "DEFAULT", "Style", "TooLittleError", "UnknownWordError", "Voice", "can_say", "imitate"]
