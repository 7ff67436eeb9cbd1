"""A server's own tones: how an entry is named, and what its custom emoji have come to mean."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from alison.engines.oat import words
from alison.engines.oat.analysis import Analyser
from alison.errors import AlisonError
from alison.text.display import CUSTOM_EMOJI

FEWEST_USES = 5

_LONGEST_ENTRY = 64


class EmojiTone(NamedTuple):
    """The average score of the messages that an emoji appears in."""

    tone: float
    messages: int


def slang_entry(typed: str) -> str:
    """The form in which an `Analyser` takes a word, a phrase, an emoji or a custom emoji."""
    keys = words.keys(typed)
    if not keys or len(typed) > _LONGEST_ENTRY or words.PLACEHOLDERS.intersection(keys):
        raise AlisonError(f"Give a word, a phrase or an emoji, of up to {_LONGEST_ENTRY} characters.")
    if len(keys) > 1 and not all(key[0].isalnum() for key in keys):
        raise AlisonError("Give one emoji or word at a time, or a phrase of words without punctuation.")
    return " ".join(keys)


def emoji_tones(analyser: Analyser, texts: Iterable[str]) -> dict[str, EmojiTone]:
    """The tone of each custom emoji that is in enough English messages, judged by what else those messages say."""
    used = [(CUSTOM_EMOJI.findall(text), CUSTOM_EMOJI.sub(" ", text)) for text in texts]
    used = [(names, rest) for names, rest in used if names and words.keys(rest)]
    scores = defaultdict(list)
    for (names, _), score in zip(used, analyser.scores([rest for _, rest in used]), strict=True):
        if score is not None:
            for name in {name.lower() for name in names}:
                scores[f":{name}:"].append(score)
    return {
        name: EmojiTone(round(fmean(each), 2), len(each)) for name, each in scores.items() if len(each) >= FEWEST_USES
    }
