"""How sure of themselves a writer sounds, from 1.0 to 5.0."""

from alison.engines.confidence.crowd import Crowd, Rated
from alison.engines.confidence.dictionary import NEUTRAL, Dictionary, Entry, Source
from alison.engines.confidence.scoring import Scorer
from alison.engines.confidence.words import is_word, split

__all__ = ["NEUTRAL", "Crowd", "Dictionary", "Entry", "Rated", "Scorer", "Source", "is_word", "split"]
