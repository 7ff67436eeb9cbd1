"""Give every word a tone, from the corpora, WordNet and word vectors, and draw OAT's lexicon from the clearest."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

from alison.errors import AlisonError
from alison.text import blocklist
from alison.training.sentiment.sources import Entry

Floats = NDArray[np.float32]

POSITIVES, NEGATIVES = 2100, 5050
CLEAR = 0.4
"""An entry of tones.toml that is this strong goes into the lexicon."""

_OFTEN = 25
_THINGS = {
    f"noun.{kind}" for kind in ("artifact", "plant", "location", "time", "quantity", "substance", "body", "group")
}
# In tones.toml for their slang sense, which only the network can tell from their plain one.
_TWO_FACED = {"based", "peak", "fire", "rules", "rocks", "bangs", "blows", "cooked", "washed", "karen", "cope", "dub"}


class Tones(NamedTuple):
    """Two views of each word, from about -1 to 1, and what kind of word it is."""

    meaning: Floats
    """What the word means by itself."""
    use: Floats
    """How it shifts the label of a text that holds it."""
    counts: NDArray[np.intp]
    kinds: list[str]
    """Its commonest part of speech in WordNet, or "" for a name or a word that is not there."""


def open_wordnet() -> Any:
    """nltk's WordNet."""
    from nltk.corpus import wordnet

    try:
        wordnet.ensure_loaded()
    except LookupError as error:
        raise AlisonError("WordNet is missing; install it with `python -m nltk.downloader wordnet omw-1.4`.") from error
    return wordnet


def induce(
    words: Sequence[str],
    vectors: Floats,
    bags: sparse.csr_array,
    signs: Floats,
    own: Mapping[str, float],
    names: Collection[str],
    wordnet: Any,
) -> Tones:
    """`bags` marks the words of each labelled text, and `signs` gives its label as -1, 0 or 1."""
    rows = {word: row for row, word in enumerate(words)}
    use = Ridge(alpha=8, solver="sparse_cg", tol=1e-3).fit(bags, signs).coef_.astype(np.float32)
    counts = np.asarray(bags.sum(axis=0)).astype(np.intp)
    senses = [[] if word in names else _senses(wordnet, word) for word in words]
    kinds = [each[0].pos().replace("s", "a") if each else "" for each in senses]

    seeds: dict[int, int] = {}
    for row, each in enumerate(senses):
        if counts[row] >= 12 and abs(use[row]) >= 0.27 and each:
            seeds[row] = int(np.sign(use[row]))
        elif (counts[row] >= 2 * _OFTEN and abs(use[row]) < 0.04) or (
            row % 6 == 0 and each and abs(use[row]) < 0.1 and all(sense.lexname() in _THINGS for sense in each)
        ):
            seeds[row] = 0
    seeds |= {rows[word]: int(np.sign(tone)) for word, tone in own.items() if word in rows and senses[rows[word]]}
    for row, sign in list(seeds.items()):
        for word, agrees in _related(senses[row][0]) if sign and kinds[row] else ():
            if word in rows and counts[rows[word]] < _OFTEN and len(senses[rows[word]]) <= 3:
                seeds.setdefault(rows[word], sign * agrees)

    features = np.hstack([_unit(vectors), _unit(_glosses(senses, rows, _unit(vectors), counts))])
    classifier = LogisticRegression(C=3, max_iter=200).fit(features[list(seeds)], list(seeds.values()))
    chances = classifier.predict_proba(features)
    return Tones((chances[:, 2] - chances[:, 0]).astype(np.float32) * vectors.any(axis=1), use, counts, kinds)


def _senses(wordnet: Any, word: str) -> list[Any]:
    """The word's senses as anything but a name, with the part of speech that has most of them first."""
    if not (word.isascii() and word.isalpha() and len(word) > 2):
        return []
    by_kind = [wordnet.synsets(word, kind) for kind in "arvn"]
    return [
        sense
        for senses in sorted(by_kind, key=len, reverse=True)
        for sense in senses[:3]
        if any(name.islower() and name[:2] == word[:2] for name in sense.lemma_names())
    ]


def _related(sense: Any) -> list[tuple[str, int]]:
    """A sense's synonyms, with 1, and antonyms, with -1."""
    lemmas = [lemma for each in (sense, *sense.similar_tos()) for lemma in each.lemmas()]
    opposites = [other for lemma in sense.lemmas() for other in lemma.antonyms()]
    return [(lemma.name(), 1) for lemma in lemmas] + [(lemma.name(), -1) for lemma in opposites]


def _glosses(senses: Sequence[list[Any]], rows: Mapping[str, int], vectors: Floats, counts: NDArray[np.intp]) -> Floats:
    """For each word, the sum of the vectors of its definitions and synonyms, where common words count for little."""
    weighted = vectors / (1 + counts[:, None] / 500).astype(np.float32)
    sums = np.zeros_like(vectors)
    for row, each in enumerate(senses):
        told = [word for sense in each[:3] for word in (*sense.definition().split(), *sense.lemma_names())]
        sums[row] = weighted[[rows[word] for word in told if word in rows] or [row]].sum(axis=0)
    return sums


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    return unit


def choose(words: Sequence[str], tones: Tones, entries: Sequence[Entry], sign: int) -> list[str]:
    """The positive or the negative list."""
    slurs = blocklist((), True)
    own = {entry.text for entry in entries if entry.tone * sign >= CLEAR and entry.kind != "name"} - _TWO_FACED
    settled = {entry.text for entry in entries if entry.kind != "name"}
    meaning, use = tones.meaning * sign, tones.use * sign
    # A common word is met so often that it must have shown its tone in the corpora.
    proven = np.where(tones.counts >= _OFTEN, use >= 0.11 + 0.1 * (1 - meaning), use > -0.1)
    ranked = (
        words[row]
        for row in np.argsort(-(meaning + 1.5 * use), kind="stable")
        if proven[row] and meaning[row] > 0.15 and tones.kinds[row]
    )
    chosen = [word for word in ranked if word not in settled and not slurs.found(word)]
    return sorted(own.union(chosen[: max(0, (POSITIVES if sign > 0 else NEGATIVES) - len(own))]))
