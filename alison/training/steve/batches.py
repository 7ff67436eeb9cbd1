"""Pairs of sentences as tensors, with the slips that make the character networks useful."""

import random
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from alison.engines.steve.words import END, MARKERS, RARE, letters

Sentence = Sequence[str]
Pair = tuple[Sentence, Sentence]

ODD_LETTERS = string.ascii_lowercase * 4 + string.digits + string.punctuation + "éñüß—“”😂❤"


def vocabulary(sentences: Iterable[Sentence], size: int) -> list[str]:
    """The table's words: the markers, then the most frequent first."""
    counts = Counter(word for sentence in sentences for word in sentence)
    return [*MARKERS, *(word for word, _ in counts.most_common(size - len(MARKERS)))]


def misspell(word: str, rng: random.Random) -> str:
    """The word with a letter dropped, doubled, replaced or swapped with the next."""
    place = rng.randrange(len(word))
    here, after = word[place], word[place + 1 : place + 2]
    slip = rng.choice([after, here * 2 + after, rng.choice(ODD_LETTERS) + after, after + here])
    return word[:place] + slip + word[place + 2 :] or word


class Side(NamedTuple):
    """Sentences as places in the batch's list of words, each followed by at least one END."""

    words: Tensor
    lengths: Tensor
    """With the END."""


class Batch(NamedTuple):
    """Pairs, over a list of the distinct words in them."""

    prompts: Side
    replies: Side
    rows: Tensor
    """Each distinct word's row in the table."""
    rare: Tensor
    """Which of them have no row."""
    letters: Tensor


def batch_of(pairs: Sequence[Pair], table: dict[str, int], device: torch.device) -> Batch:
    """The tensors for these pairs."""
    places = {MARKERS[END]: END}

    def side(sentences: Sequence[Sentence]) -> Side:
        size = max(map(len, sentences)) + 1
        words = [[places.setdefault(w, len(places)) for w in each] + [END] * (size - len(each)) for each in sentences]
        lengths = [len(each) + 1 for each in sentences]
        return Side(torch.tensor(words, device=device), torch.tensor(lengths, device=device))

    prompts, replies = side([prompt for prompt, _ in pairs]), side([reply for _, reply in pairs])
    rows = torch.tensor([table.get(word, RARE) for word in places], device=device)
    return Batch(prompts, replies, rows, rows == RARE, torch.from_numpy(letters(places)).to(device))


def roughen(prompt: Sentence, rng: random.Random) -> Sentence:
    """The prompt as it might be typed in a hurry."""
    if len(prompt) > 1 and prompt[-1] in (".", "?") and rng.random() < 0.25:
        prompt = prompt[:-1]
    return [misspell(word, rng) if len(word) > 3 and rng.random() < 0.03 else word for word in prompt]
