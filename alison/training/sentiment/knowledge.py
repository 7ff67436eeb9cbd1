"""Choose the vocabulary, and gather what is known of each word before the network is trained."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from wordfreq import top_n_list

from alison.engines.oat import words
from alison.engines.oat.reading import Reader
from alison.engines.oat.vocabulary import LEVELS, RESERVED, UNKNOWN, Vocabulary, is_named, stand_in
from alison.training.sentiment import lexicon, sources
from alison.training.sentiment.lexicon import Floats
from alison.training.vectors import WordVectors

_OFTEN_WITHOUT_A_VECTOR = 24
_COMMON_WORDS = 6000


class Knowledge(NamedTuple):
    """The vocabulary and, by row, all that goes with it."""

    vocabulary: Vocabulary
    features: Floats
    stand_ins: NDArray[np.int32]
    """The row that would be used for the word if only its tone were known."""
    positives: list[str]
    negatives: list[str]
    entries: list[sources.Entry]
    """Those of tones.toml, and the lexicon's clearest adjectives."""
    toneless: list[str]


def gather(labelled: Sequence[tuple[str, str]], vectors: WordVectors, wordnet: Any, size: int) -> Knowledge:
    """`size` is how many of the commonest English words are taken, beside those of the corpora."""
    entries, groups = sources.entries(), sources.groups()
    single = {keys[0]: entry for entry in reversed(entries) if len(keys := words.keys(entry.text)) == 1}
    own = {key: entry.tone for key, entry in single.items() if entry.kind != "name"}
    listed = _choose([text for _, text in labelled], list(single), vectors, size, groups)
    emotes = np.array([word in single and single[word].kind == "emote" for word in listed])
    # The vector of kappa or clap has nothing to do with the emote.
    table = (vectors.of(listed) + vectors.of([_bare(word) for word in listed])) * ~emotes[:, None]

    codes, lengths = Reader(Vocabulary(listed, {}, groups), {}).codes([text for _, text in labelled])
    bags = sparse.csr_array(
        (np.ones(len(codes), np.float32), codes // words.STYLES, np.r_[0, lengths.cumsum()]),
        (len(lengths), len(listed)),
    )
    bags.sum_duplicates()
    signs = np.array([sources.LABELS.index(label) - 1 for label, _ in labelled], np.float32)
    titles = np.isin(codes % words.STYLES, (words.TITLE, words.CAPITALS))
    titles[(lengths.cumsum() - lengths)[lengths > 0]] = False
    titled = np.bincount(codes // words.STYLES, np.where(titles, 1, -2), len(listed))
    names = {word for word, lead in zip(listed, titled, strict=True) if lead >= 3}
    tones = lexicon.induce(listed, table, bags.sign(), signs, own, names, wordnet)
    positives, negatives = (lexicon.choose(listed, tones, entries, sign) for sign in (1, -1))

    sure = {word for word, meaning in zip(listed, tones.meaning, strict=True) if abs(meaning) > 0.7}
    induced = {word: tone for side, tone in ((positives, 0.6), (negatives, -0.6)) for word in sure.intersection(side)}
    known = induced | own
    levels = {word: round(tone * LEVELS) for word, tone in (induced | {k: e.tone for k, e in single.items()}).items()}
    vocabulary = Vocabulary(listed, {word: levels[word] for word in listed if levels.get(word)}, groups)

    hints = np.column_stack([tones.meaning, [own.get(word, 0) for word in listed], emotes]).astype(np.float32)
    for emote in (False, True):
        for level in range(-LEVELS, LEVELS + 1):
            hints[vocabulary.rows[stand_in(level, emote)]] = np.sign(level) * (not emote), level / LEVELS, emote
    stand_ins = [
        vocabulary.rows[stand_in(round(known[word] * LEVELS), emote) if word in known else UNKNOWN]
        for word, emote in zip(listed, emotes, strict=True)
    ]
    # Without its "not", an example would teach the opposite, so the commonest toneless words stay.
    kept = (tones.counts > 400) & (np.array(stand_ins) == vocabulary.rows[UNKNOWN])
    adjectives = [
        sources.Entry(word, "adjective", induced[word])
        for word, kind in zip(listed[: 2 * _COMMON_WORDS], tones.kinds, strict=False)
        if kind == "a" and word in induced and word not in own
    ]
    toneless = [
        word
        for word, meaning, use in zip(listed[:_COMMON_WORDS], tones.meaning, tones.use, strict=False)
        if word.isalpha() and word not in known and abs(meaning) < 0.3 and abs(use) < 0.1
    ]
    return Knowledge(
        vocabulary,
        np.hstack([table, 2 * hints]),
        np.where(kept, np.arange(len(listed)), stand_ins).astype(np.int32),
        positives,
        negatives,
        entries * 3 + adjectives,
        toneless,
    )


def _bare(word: str) -> str:
    """For a contraction, which the vectors split, its spelling without the apostrophe."""
    return word.replace("'", "") if word.endswith(("n't", "'m", "'ve", "'re")) and word != "we're" else ""


def _choose(texts: Sequence[str], own: list[str], vectors: WordVectors, size: int, groups: list[str]) -> list[str]:
    counts: Counter[str] = Counter()
    for chunk, count in Counter(chunk for text in texts for chunk in text.split()).items():
        for key, style, _ in words.pieces(chunk):
            counts[key] += count * (style < words.STRETCHED or not key.isalpha())
    seen = [
        key
        for key, count in counts.most_common()
        if not is_named(key) and (count >= _OFTEN_WITHOUT_A_VECTOR or (count > 1 and vectors.row(key) is not None))
    ]
    others = [word for word in top_n_list("en", size) if word.isalpha() and vectors.row(word) is not None]
    ordered = dict.fromkeys([*RESERVED, *own, *seen, *others])
    unwanted = {*groups}
    return [word for word in ordered if word not in unwanted and " " not in word]
