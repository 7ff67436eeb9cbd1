"""OAT: sentiment from a small network, beside the classic count of positive and negative words."""

from alison.engines.oat.analysis import LEANING, Analyser, Model, Verdict, label_of
from alison.engines.oat.lexicon import Lexicon, Tally, read_list
from alison.engines.oat.reactions import reaction_to
from alison.engines.oat.slang import FEWEST_USES, emoji_tones, slang_entry

__all__ = [
    "FEWEST_USES",
    "LEANING",
    "Analyser",
    "Lexicon",
    "Model",
    "Tally",
    "Verdict",
    "emoji_tones",
    "label_of",
    "reaction_to",
    "read_list",
    "slang_entry",
]
