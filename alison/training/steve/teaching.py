"""What pretrained models know of words and sentences, in vectors of the sandwich's own width."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from alison.errors import AlisonError
from alison.training.steve.batches import Pair

Teacher = Callable[[list[str]], Tensor]
"""Gives a vector for each sentence."""


def pretrained(name: str) -> Teacher:
    """The sentence encoder in this folder, or of this name on the Hugging Face hub."""
    from sentence_transformers import SentenceTransformer

    try:
        model = SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise AlisonError(f"The teacher {name} cannot be loaded; name a sentence encoder, or its folder.") from error
    return lambda sentences: model.encode(sentences, batch_size=64, convert_to_tensor=True, show_progress_bar=False)


def principal(vectors: Tensor, width: int) -> Tensor:
    """The vectors at length 1, in the `width` directions along which they differ most."""
    vectors = vectors - vectors.mean(0)
    vectors = vectors @ torch.linalg.svd(vectors.T @ vectors).Vh[:width].T
    return F.pad(F.normalize(vectors), (0, width - vectors.shape[1]))


class Lessons:
    """A teacher's vector for every sentence of some pairs."""

    def __init__(self, teacher: Teacher, pairs: Sequence[Pair], width: int) -> None:
        sentences = list(dict.fromkeys(" ".join(side) for pair in pairs for side in pair))
        self._rows = {sentence: row for row, sentence in enumerate(sentences)}
        vectors = teacher(sentences).float()
        with torch.autocast(vectors.device.type, enabled=False):
            self._vectors = principal(vectors, width)

    def of(self, pairs: Sequence[Pair]) -> Tensor:
        """Shaped (pairs, sides, width)."""
        return self._vectors[torch.tensor([[self._rows[" ".join(side)] for side in pair] for pair in pairs])]
