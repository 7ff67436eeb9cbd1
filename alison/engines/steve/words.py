"""Text to words, words to bytes, and both back again."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

END, RARE = 0, 1
"""The first two rows of the word table: a sentence's edge, and any word that has no row of its own."""
MARKERS = ("<end>", "<rare>")
LONGEST_WORD = 24
"""In bytes."""
LONGEST_PROMPT = 36
LONGEST_NAME = 5
STOPS = frozenset(".?!")
TYPED = re.compile(r"[^\W_]+(?:['-][^\W_]+)*|\S")
"""A word or mark, as it was typed."""

_WORD = re.compile(r"\d+(?:[.,:]\d+)+|[^\W_]+(?:['-][^\W_]+)*|\.\.\.|(?<!\w)[:;]-?[()dp](?!\w)|<3|[^\w\s]")
_RUNS = re.compile(r"([?!,])[?!,]+|([^\W\d])\2{2,}")
_DOTS = re.compile(r"\.{2,}")
_APOSTROPHES = str.maketrans({"’": "'", "‘": "'", "`": None, "*": None, "~": None, "|": None, "\ufe0f": None})
_CONTRACTIONS = (
    "i'm i've don't doesn't didn't can't won't isn't aren't wasn't weren't haven't hasn't wouldn't couldn't shouldn't "
    "that's what's who's there's he's she's you're they're you've they've you'll ain't how's where's"
)
_MENDED = {word.replace("'", ""): word for word in _CONTRACTIONS.split()}
_CLOSING = re.compile(r" (?=[.,?!%/]|[:;](?: |$))|(?<=[$/]) |(?<=\b\w) (?=& \w\b)|(?<=\b\w &) (?=\w\b)")


def split(text: str) -> list[str]:
    """Lower-case words and marks, without stretching, markdown or missing apostrophes."""
    text = unicodedata.normalize("NFKC", text).lower().translate(_APOSTROPHES)
    text = _RUNS.sub(lambda run: run[1] or run[2] * 2, _DOTS.sub("...", text))
    return [_MENDED.get(word, word) for word in _WORD.findall(text) if word.isprintable()]


def names_in(text: str) -> dict[str, str]:
    """The words that this text gives a capital in mid-sentence, in the form that `join` takes."""
    inner = (word for before, word in pairwise(TYPED.findall(text)) if before not in STOPS)
    return {word.lower(): word for word in inner if word.istitle()}


def join(words: Sequence[str], capitals: Mapping[str, str]) -> str:
    """Words as a person would type them. `capitals` gives the usual form of names, of one word or several."""
    typed = list(words)
    for size in range(1, LONGEST_NAME + 1):
        for place in range(len(words) - size + 1):
            if name := capitals.get(" ".join(words[place : place + size])):
                typed[place : place + size] = name.split()
    for place, word in enumerate(typed):
        if place == 0 or words[place - 1] in STOPS or word.partition("'")[0] == "i":
            typed[place] = word[0].upper() + word[1:]
    return _CLOSING.sub("", " ".join(typed))


def letters(words: Iterable[str]) -> NDArray[np.int64]:
    """A row of UTF-8 bytes for each word, followed by at least one zero."""
    encoded = np.array([word.encode()[:LONGEST_WORD] for word in words], f"S{LONGEST_WORD + 1}")
    rows = encoded.view(np.uint8).reshape(-1, LONGEST_WORD + 1)
    return rows[:, : np.count_nonzero(rows.any(0)) + 1].astype(np.int64)


def spelt(rows: Iterable[Iterable[int]]) -> list[str]:
    """The words that rows of bytes spell."""
    return [bytes(map(int, row)).partition(b"\0")[0].decode(errors="replace") for row in rows]
