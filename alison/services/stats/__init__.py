"""Statistics of a member, a channel, a server or a word, and the board."""

from alison.services.stats.board import Board
from alison.services.stats.figures import Mentions, Profile, Ranking
from alison.services.stats.service import UTC_OFFSET, Stats

__all__ = ["UTC_OFFSET", "Board", "Mentions", "Profile", "Ranking", "Stats"]
