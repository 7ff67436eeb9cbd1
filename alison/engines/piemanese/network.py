"""The scorer that both stages use. It takes NumPy arrays when translating and torch tensors when training."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alison.engines.piemanese.ngrams import Floats, Ids


def score(weights: Mapping[str, Any], features: Any, edits: Any = None) -> Any:
    """A score for each row of features. `edits` holds the numbers of each row's edits, padded with 0."""
    hidden = features @ weights["first"] + weights["first_bias"]
    if edits is not None:
        hidden = hidden + weights["edits"][edits].sum(1) @ weights["edit_mix"]
    hidden = hidden.clip(0) @ weights["second"] + weights["second_bias"]
    return hidden.clip(0) @ weights["last"] + features @ weights["direct"]


def starts_of(sizes: Ids) -> Ids:
    """Where each group of rows begins."""
    return np.asarray(sizes.cumsum() - sizes)


def spans(starts: Ids, sizes: Ids) -> Ids:
    """The rows of these groups, one group after another."""
    return np.asarray(np.arange(sizes.sum()) + (starts - starts_of(sizes)).repeat(sizes))


def log_shares(scores: Floats, sizes: Ids) -> Floats:
    """The log softmax within each group of rows."""
    starts = starts_of(sizes)
    scores = scores - np.maximum.reduceat(scores, starts).repeat(sizes)
    return np.asarray(scores - np.log(np.add.reduceat(np.exp(scores), starts)).repeat(sizes))


def ranked(scores: NDArray[Any], sizes: Ids) -> Ids:
    """The rows of each group in turn, best first."""
    return np.lexsort((-scores, np.arange(len(sizes)).repeat(sizes)))
