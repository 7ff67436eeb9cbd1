"""The whole build: the dictionary, then the network."""

import random
from collections import Counter
from collections.abc import Container, Iterable
from pathlib import Path

from alison.engines.confidence import Dictionary, Entry, is_word, split
from alison.engines.confidence.words import spelled_out
from alison.progress import Progress
from alison.text import blocklist
from alison.training.confidence import resources, sentences
from alison.training.confidence.fitting import fit
from alison.training.confidence.growing import Growth
from alison.training.confidence.varying import Example

SIZE = 102_000

_FINDINGS_WEIGHT = 0.5


def allowed(word: str) -> bool:
    """Whether a word may join the dictionary through a related one."""
    return word.isascii() and word.isalpha() and len(word) <= 20 and not blocklist().found(word)


def examples(rated: Iterable[sentences.Sentence], known: Container[str], weight: float = 1.0) -> list[Example]:
    """Sentences as the network reads them."""
    spelled = [
        ([part for token in split(text) for part in spelled_out(token, known)], rating) for rating, text in rated
    ]
    return [Example(words, rating, weight) for words, rating in spelled if words]


def build(findings: Path, pipeline: str, out: Path, *, epochs: int, seed: int, progress: Progress) -> str:
    """Write both files of the model, and report. `findings` holds rated scientific findings."""
    own, public = sentences.rated(), sentences.read(findings)
    progress("Reading WordNet and the word vectors", 0, 0)
    senses, vectors = resources.wordnet_senses(), resources.word_vectors(pipeline, allowed)
    growth = Growth(own, random.Random(seed))
    progress("Spreading scores to synonyms", 0, 0)
    growth.spread(senses, allowed)
    progress("Scoring neighbours", 0, 0)
    growth.fill(vectors, SIZE)
    entries = growth.entries()
    # Punctuation and emoji have no score, but the network needs a row for each.
    marks = {token: Entry() for _, text in own for token in split(text) if not is_word(token)}
    dictionary = Dictionary.create(out, {"0": Entry(), "100": Entry()} | marks | entries)
    rated = examples(own, dictionary.rows) + examples(public, dictionary.rows, _FINDINGS_WEIGHT)
    polarities, traits = resources.polarities(), sentences.traits()
    fit(rated, dictionary, vectors, polarities, traits, out=out, epochs=epochs, seed=seed, progress=progress)
    sources = Counter(entry.source for entry in entries.values())
    shares = ", ".join(
        f"{source.name.lower().replace('_', ' ')} {count:,}" for source, count in sorted(sources.items())
    )
    return (
        f"The dictionary has {len(entries):,} words. By source: {shares}.\n"
        f"The network learned from {len(own):,} rated sentences and {len(public):,} findings."
    )
