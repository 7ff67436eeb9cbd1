"""The public resources that a build reads: WordNet, word vectors and a polarity lexicon."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from alison.errors import AlisonError
from alison.training.confidence.growing import Senses

Vectors = dict[str, NDArray[np.float32]]

_COMMONEST_SENSES = 3
_MOST_VECTORS = 140_000


def wordnet_senses() -> Senses:
    """Look words up in WordNet."""
    from nltk.corpus import wordnet

    try:
        wordnet.ensure_loaded()
    except LookupError:
        raise AlisonError("WordNet is not installed; run `python -m nltk.downloader wordnet`.") from None

    def senses(word: str) -> Iterator[tuple[Sequence[str], str]]:
        for synset in wordnet.synsets(word)[:_COMMONEST_SENSES]:
            yield [name for name in synset.lemma_names() if name.islower()], synset.definition()

    return senses


def word_vectors(pipeline: str, allowed: Callable[[str], bool]) -> Vectors:
    """A spaCy pipeline's vectors from common to rare, centred, evened out and of length one."""
    import spacy
    from wordfreq import iter_wordlist

    try:
        vocabulary = spacy.load(pipeline, config={"nlp": {"pipeline": [], "disabled": []}}).vocab
    except OSError:
        raise AlisonError(
            f"There are no word vectors at {pipeline}; run `python -m spacy download en_core_web_lg`, "
            "or add --set vectors=FOLDER."
        ) from None
    words = [*islice(filter(allowed, filter(vocabulary.has_vector, iter_wordlist("en"))), _MOST_VECTORS)]
    if not words:
        raise AlisonError(f"{pipeline} has no word vectors; use en_core_web_lg.")
    table = _unit(np.stack([np.asarray(vocabulary.get_vector(word)) for word in words]))
    table -= table.mean(0)
    # Half-way to white: the strongest directions say how common a word is, not what it means.
    spreads, axes = np.linalg.eigh(table.T @ table)
    table = _unit(table @ (axes / np.maximum(spreads, 1e-6) ** 0.25))
    return dict(zip(words, table, strict=True))


def polarities() -> dict[str, float]:
    """VADER's lexicon, scaled to about -1 to 1."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return {word: value / 2.5 for word, value in SentimentIntensityAnalyzer().lexicon.items()}


def _unit(table: NDArray[np.float32]) -> NDArray[np.float32]:
    scaled: NDArray[np.float32] = table / np.linalg.norm(table, axis=1, keepdims=True).clip(1e-9)
    return scaled
