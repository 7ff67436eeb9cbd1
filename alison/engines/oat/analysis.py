"""A text's verdict: the network's score beside OAT's count."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from alison.engines.language import is_english
from alison.engines.oat.lexicon import NEGATIVE_FILE, POSITIVE_FILE, Lexicon, Tally, read_list
from alison.engines.oat.network import WINDOW, Network
from alison.engines.oat.reading import Reader
from alison.engines.oat.vocabulary import Vocabulary

LEANING = 0.38
"""A score at least this far from zero is positive or negative."""

_BATCH = 16_384
_SWAY = 0.2


def label_of(score: float) -> str:
    """Negative, neutral or positive."""
    return "positive" if score >= LEANING else "negative" if score <= -LEANING else "neutral"


class Verdict(NamedTuple):
    """What was made of one text. One that is not English is neutral, and nothing in it is counted."""

    label: str = "neutral"
    score: float = 0.0
    tally: Tally = Tally()
    english: bool = True


class Model:
    """What a model folder holds."""

    def __init__(self, folder: Path) -> None:
        self.vocabulary = Vocabulary.load(folder)
        self.network = Network(folder)
        self.lists = read_list(folder / POSITIVE_FILE), read_list(folder / NEGATIVE_FILE)

    @cached_property
    def lexicon(self) -> Lexicon:
        """OAT's own lexicon."""
        return Lexicon(*self.lists)


class Analyser:
    """A model with one server's slang, which maps a word, a phrase or `:name:` to a tone from -1 to 1."""

    def __init__(self, model: Model, slang: Mapping[str, float] | None = None) -> None:
        self.model = model
        self._reader = Reader(model.vocabulary, slang or {})

    def scores(self, texts: Sequence[str]) -> list[float | None]:
        """Each text's score from -1 to 1, or None if it is not English."""
        return [score if is_english(text) else None for text, score in zip(texts, self._scores(texts), strict=True)]

    def verdicts(self, texts: Sequence[str], *, classic: bool = False, lexicon: Lexicon | None = None) -> list[Verdict]:
        """Each text's verdict. Classic takes its label from the Adjusted figure, and its score from the Average."""
        count, reader = (lexicon or self.model.lexicon).count, self._reader

        def verdict(text: str, score: float | None) -> Verdict:
            if not is_english(text):
                return Verdict(english=False)
            tally = count(reader.spellings(text), reader.slang)
            if score is None:
                return Verdict(label_of(tally.adjusted), tally.average, tally)
            return Verdict(label_of(score), score, tally)

        return list(map(verdict, texts, repeat(None) if classic else self._scores(texts)))

    def sway(self, text: str) -> list[tuple[str, float]]:
        """The words of a short text that moved its score, in order, each with how much is lost without it."""
        chunks = self._reader.chunks(text)
        if len(chunks) > WINDOW:
            return []
        distinct = list(dict.fromkeys(chunks))
        whole, *without = self._scores([text, *(" ".join(each for each in chunks if each != cut) for cut in distinct)])
        return [(cut, whole - rest) for cut, rest in zip(distinct, without, strict=True) if abs(whole - rest) >= _SWAY]

    def _scores(self, texts: Sequence[str]) -> list[float]:
        batches = (self._reader.codes(texts[start : start + _BATCH]) for start in range(0, len(texts), _BATCH))
        return [score for batch in batches for score in self.model.network.scores(*batch).tolist()]
