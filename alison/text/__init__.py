"""Plain-text rules that every layer shares: what may be stored, what may be said, and how it is shown."""

from alison.text.blocking import Blocklist, blocklist
from alison.text.cleaning import clean, is_command, name_mentions
from alison.text.display import fold, plain, shorten

__all__ = ["Blocklist", "blocklist", "clean", "fold", "is_command", "name_mentions", "plain", "shorten"]
