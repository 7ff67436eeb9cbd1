"""Fits how readily one speaker's words should be changed, from the sentences that were taught for them."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from alison.engines.piemanese.dialect import Dialect
from alison.engines.piemanese.tokens import Pair, words_of
from alison.engines.piemanese.translator import Translator

LEAST_SENTENCES = 10

# In order of preference, should two do equally well.
_LEANS = (0.0, -1.0, 1.0, -2.0, 2.0, 3.0)
_FOLDS = 5
_MOST_SCORED = 60


def errors(translator: Translator, dialect: Dialect, pairs: Sequence[Pair]) -> int:
    """The words that would have to be edited to turn the translations into the taught English."""
    found = translator.translate([source for source, _ in pairs], dialect)
    return sum(
        Levenshtein.distance(words_of(each.text), words_of(english))
        for each, (_, english) in zip(found, pairs, strict=True)
    )


def best_lean(
    translator: Translator, sentences: Sequence[Pair], words: Sequence[Pair], shared: Sequence[Pair]
) -> float:
    """The lean with the fewest errors, when each sentence is translated without having been taught."""
    totals = dict.fromkeys(_LEANS, 0)
    for fold in range(_FOLDS):
        rest = [pair for number, pair in enumerate(sentences) if number % _FOLDS != fold]
        dialect = Dialect([*words, *rest], shared)
        for dialect.lean in _LEANS:
            totals[dialect.lean] += errors(translator, dialect, sentences[fold::_FOLDS][:_MOST_SCORED])
    return min(totals, key=totals.__getitem__)
