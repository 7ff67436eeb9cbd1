"""Tell text that is plainly not English from everything else."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

STEPS = 4
"""The table counts evidence in quarters of a power of ten."""

_PLAINLY = 3.25 * STEPS
_EACH_WORD = 0.3 * STEPS
_UNKNOWN_ACCENTED = 1.5 * STEPS

_ASCII_WORDS = bytes(ord(c.lower()) if c.isalnum() or c == "'" else 32 for c in map(chr, range(128))).ljust(256)
_NON_ASCII_LETTER = re.compile(r"[^\0-\x7f\W]")
_NOT_PROSE = re.compile(r"```.*?```|`[^`]*`|<[^<>\s]+>|:\w+:|(?<!\S)(?:[@#/~]|https?:|www\.)\S+", re.DOTALL)
_LATIN = re.compile(r"[a-z0-9ß-öø-ɏḀ-ỿ]+(?:'[a-z]+)?")
_ELIDED = re.compile(r"\b(c|d|j|l|m|n|qu|s|t)'(?=\w\w)")
# Runs within one script: a face such as (ಠ_ಠ) borrows single letters from several.
_SPACED = re.compile(r"[Ά-Ͽἀ-῿]{2,}|[Ѐ-֏]{2,}|[֐-״]{2,}|[ؠ-ٟٮ-ۓ]{2,}|[ऀ-෿]{2,}|[Ⴀ-ჿሀ-፿]{2,}|[가-힣]{2,}")
_UNSPACED = re.compile(r"[ก-໿က-႟ក-៿]{3,}|[ぁ-ゖァ-ヺー一-鿿]{2,}")
_FACE_PARTS = frozenset("ノシツ彡益皿ーつっヽ人ロヮへヘ凸口一二三ಠಥ")


class _Table(NamedTuple):
    rows: dict[bytes, int]
    evidence: NDArray[np.int8]
    """For each word and language, how much likelier the word is there than in English."""
    most: dict[bytes, int]
    """The most evidence that each word gives for any language, which is enough to clear most texts."""


@cache
def _table() -> _Table:
    with (files("alison.models") / "language" / "words.npz").open("rb") as file, np.load(file) as arrays:
        spellings, evidence = arrays["words"].tobytes(), np.ascontiguousarray(arrays["evidence"].T)
    words = spellings.split(b"\n")
    rows = dict(zip(words, range(len(words)), strict=True))
    return _Table(rows, evidence, dict(zip(words, evidence.max(axis=1).tolist(), strict=True)))


def is_english(text: str) -> bool:
    """False only for text that is plainly in another language. Slang, emoji, names and lone words are English."""
    table = _table()
    if "`" in text or "//" in text:
        text = _NOT_PROSE.sub(" ", text)
    if text.isascii() or not _NON_ASCII_LETTER.search(text):
        plain = text.replace("’", "'").encode(errors="replace").translate(_ASCII_WORDS).split()
        # Half, since the words that a closer look sets aside may have spoken for English.
        if sum(map(table.most.get, plain, repeat(0))) < _PLAINLY / 2:
            return True
    prose = _NOT_PROSE.sub(" ", unicodedata.normalize("NFKC", text).replace("İ", "i").replace("’", "'").lower())
    words = _LATIN.findall(_ELIDED.sub(r"\1 ", prose) if "'" in prose else prose)
    if not prose.isascii() and _words_in_other_scripts(prose) >= max(1, sum(map(str.isalpha, words))):
        return False
    return not _foreign({word.encode() for word in words}, table)


def _words_in_other_scripts(prose: str) -> float:
    spaced = sum(not _FACE_PARTS.issuperset(run) for run in _SPACED.findall(prose))
    return spaced + sum(len(run) for run in _UNSPACED.findall(prose) if not _FACE_PARTS.issuperset(run)) / 2


def _foreign(words: set[bytes], table: _Table) -> bool:
    """Whether one language explains at least two of the words, and the whole, far better than English does."""
    if len(words) < 2:
        return False
    evidence = table.evidence.take([table.rows[word] for word in words if word in table.rows], axis=0)
    accented = sum(not word.isascii() and len(word) > 4 and word not in table.rows for word in words)
    totals = evidence.sum(axis=0)
    best = totals.argmax()
    if totals[best] + accented * _UNKNOWN_ACCENTED < _PLAINLY + _EACH_WORD * max(0, min(len(words), 20) - 3):
        return False
    return bool(np.count_nonzero(evidence[:, best] > 0) + min(accented, 1) >= 2)
