"""Teachers too slow to ship, and the unlabelled text on which the shipped network learns to agree with them."""

import random
import warnings
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from alison.engines.oat.words import STYLES
from alison.training.sentiment.fitting import Texts
from alison.training.sentiment.lexicon import Floats

_BUCKETS = 2**19 - 1
_LINEAR_SHARE = 0.15


def remixed(texts: Sequence[str], count: int, rng: random.Random) -> list[str]:
    """New texts in the style of a corpus: a stretch of one, or the start of one with the end of another."""
    mixes = []
    for _ in range(count):
        first, second = (rng.choice(texts).split() for _ in range(2))
        start, end = sorted(rng.randint(0, len(first)) for _ in range(2))
        joined = first[: len(first) // 2] + second[len(second) // 2 :]
        mixes.append(" ".join(first[start : end + 3] if rng.random() < 0.3 else joined))
    return mixes


def _grams(texts: Texts) -> sparse.csr_array:
    """Which words and pairs of words each text holds."""
    rows, owners = texts.codes.astype(np.int64) // STYLES, np.arange(len(texts.lengths)).repeat(texts.lengths)
    within = owners[1:] == owners[:-1]
    columns = np.r_[rows, ((rows[:-1] + 1) * 100_003 + rows[1:])[within]] % _BUCKETS
    marks = np.ones(len(columns), np.float32), (np.r_[owners, owners[1:][within]], columns)
    return sparse.csr_array(marks, (len(texts.lengths), _BUCKETS)).sign()


def linear_opinion(texts: Texts, targets: Floats, asked: Texts) -> Floats:
    """What a linear model over words and pairs, fitted to `texts`, makes of `asked`. It errs unlike a network."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LogisticRegression(C=0.3, max_iter=80).fit(_grams(texts), targets.argmax(1), targets.sum(1))
    chances: Floats = model.predict_proba(_grams(asked))
    return chances


def consensus(linear: Floats, networks: Sequence[Floats]) -> Floats:
    """The weighted geometric mean of the teachers' chances."""
    logs = _LINEAR_SHARE * np.log(linear + 1e-6) + (1 - _LINEAR_SHARE) * np.log(np.add(networks, 1e-6)).mean(0)
    chances: Floats = (np.exp(logs) / np.exp(logs).sum(1, keepdims=True)).astype(np.float32)
    return chances
