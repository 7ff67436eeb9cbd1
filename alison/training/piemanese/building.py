"""Builds the model that ships."""

import random
from pathlib import Path
from typing import Any

import numpy as np
import torch

from alison.engines.piemanese.lexicon import Lexicon
from alison.engines.piemanese.translator import LEXICON
from alison.progress import Progress
from alison.training.piemanese import corpus, stages, vocabulary
from alison.training.vectors import WordVectors


def build(data: Path, out: Path, seed: int, speakers: int, vectors: str | None, progress: Progress) -> str:
    """Write the model's files, and report."""
    torch.manual_seed(seed)
    progress("Counting words", 0, 0)
    text = corpus.read(data, random.Random(seed))
    arrays: dict[str, Any] = vocabulary.build(text.counted, WordVectors(vectors))
    lexicon = Lexicon(arrays)
    report = stages.train(text, lexicon, out, seed, speakers, progress)
    np.savez_compressed(out / LEXICON, **arrays)
    return f"Counted {lexicon.ngrams.total:,.0f} tokens over {lexicon.size:,} words.\n{report}"
