"""Text as the index and the matcher see it: without case, accents, stretching or chat abbreviations."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain, pairwise

from alison.text.display import CUSTOM_EMOJI

STOP, QUESTION = ".", "?"

# Thai, Lao, Burmese, Khmer, Japanese and Chinese.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|[^\W_{_UNSPACED}]+|[\u2600-\u27bf\U0001f300-\U0001faff]")
_STRETCHED = re.compile(r"([^\W\d])\1\1+")
_DOUBLED = re.compile(r"([^\W\d])\1")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ings?|ed|e?s|e)$")
_APOSTROPHES = re.compile("['’`]")


@cache
def _spellings() -> dict[str, list[str]]:
    lines = files("alison.data").joinpath("claire", "spellings.tsv").read_text(encoding="utf-8").splitlines()
    return {short: full for short, *full in map(str.split, lines)}


@lru_cache(maxsize=1 << 14)
def spell(word: str) -> tuple[str, ...]:
    """The tokens of what stands between two spaces. Unspaced scripts give each character, and each two in a row."""
    if not word.isascii():
        word = "".join(char for char in unicodedata.normalize("NFKD", word) if unicodedata.category(char)[0] != "M")
        word = unicodedata.normalize("NFC", word)
    if "<" in word:
        word = CUSTOM_EMOJI.sub(r" \1 ", word)
    word = _STRETCHED.sub(r"\1", _APOSTROPHES.sub("", word.casefold()))
    found: list[str] = []
    for match in _TOKEN.finditer(word):
        if run := match[1]:
            found += [*run, *map("".join, pairwise(run))]
        else:
            found += _spellings().get(match[0]) or [match[0]]
    if QUESTION in word:
        found.append(QUESTION)
    elif word.endswith((".", "!")):
        found.append(STOP)
    return tuple(found)


def tokens(text: str) -> list[str]:
    """The tokens of a text."""
    return list(chain.from_iterable(map(spell, text.split())))


def stem(token: str) -> str:
    """The form under which a token is indexed."""
    return _DOUBLED.sub(r"\1", _ENDING.sub("", token))


@lru_cache(maxsize=1 << 14)
def stems(word: str) -> tuple[str, ...]:
    """The stems of what stands between two spaces."""
    return tuple(stem(token) for token in spell(word) if token != STOP)


def terms(text: str) -> list[str]:
    """The different stems of a text."""
    return list(dict.fromkeys(chain.from_iterable(map(stems, text.split()))))
