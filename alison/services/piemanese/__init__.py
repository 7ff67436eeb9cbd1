"""Translating webspeak, teaching dialects, and choosing whose messages are translated automatically."""

from alison.services.piemanese._automatic import Automatic
from alison.services.piemanese._teaching import LONGEST_PAIR, Teaching, read_pairs, withheld
from alison.services.piemanese._translating import LEANS, Translating

__all__ = ["LEANS", "LONGEST_PAIR", "Automatic", "Teaching", "Translating", "read_pairs", "withheld"]
