"""The edits that turn a word into a spelling of it."""

import re

from rapidfuzz.distance import Levenshtein

MOST = 4
VIEWS = 4

_CLASSES = str.maketrans("aeiouybcdfghjklmnpqrstvwxz", "V" * 6 + "C" * 20)
_STRETCH = re.compile(r"(.)\1{2,}")


def unstretch(token: str, longest: int = 2) -> str:
    """Cut each run of three or more letters down."""
    return _STRETCH.sub(lambda run: run[1] * longest, token)


def edits(word: str, spelling: str) -> list[str]:
    """Each differing stretch in four views: alone, after its left neighbour, before its right, and by letter class."""
    word, spelling = f"^{word}$", f"^{spelling}$"
    found: list[str] = []
    here = there = 0
    for block in Levenshtein.editops(word, spelling).as_matching_blocks():
        start, other, size = block.a, block.b, block.size
        if start > here or other > there:
            edit = f"{word[here:start]}>{spelling[there:other]}"
            left, right = word[here - 1 : here], word[start : start + 1]
            found += (edit, f"{left}|{edit}", f"{edit}|{right}", f"{left}|{edit}|{right}".translate(_CLASSES))
        here, there = start + size, other + size
    return found[: MOST * VIEWS]
