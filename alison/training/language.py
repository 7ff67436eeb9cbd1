"""Build the language check's table from word frequencies: `python -m alison.training.language models/language`."""

import math
import sys
import unicodedata
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

import numpy as np
from wordfreq import get_frequency_dict, top_n_list

from alison.engines.language import STEPS

_WORDS_TAKEN = {
    **dict.fromkeys(["de", "es", "fr", "pt", "it", "nl", "pl", "tr", "id"], 5000),
    **dict.fromkeys(["sv", "da", "nb", "fi", "cs", "ro", "hu", "fil", "vi", "sh"], 1500),
    **dict.fromkeys(["ca", "sk", "sl", "lt", "lv", "is", "ms"], 500),
}
_ENGLISH_WORDS = 9000
# On the Zipf scale, where 3 is once in a million words and 6 once in a thousand.
_RARE, _RARE_IN_ENGLISH, _CHAT, _ROMANISED = 2.5, 1.75, 5.2, 6.0
# Names and loanwords are somewhat commoner at home than in English, and should count for little.
_DOUBT = 0.6
_COMMONER_THAN_NAMES = 5.7
_MOST = 3.0
_UNACCENTED = str.maketrans({"ł": "l", "ı": "i", "đ": "d", "ø": "o", "æ": "ae"})


def _lines(name: str) -> list[list[str]]:
    text = (files("alison.data") / "language" / name).read_text(encoding="utf-8")
    return [line.split() for line in text.splitlines() if not line.startswith("#")]


def _bare(word: str) -> str:
    """The word as it is typed on a keyboard without accents."""
    return unicodedata.normalize("NFKD", word.translate(_UNACCENTED)).encode("ascii", "ignore").decode()


def _spellings(words: Iterable[str]) -> set[str]:
    latin = [word for word in words if word.replace("'", "").isalpha() and len(_bare(word)) == len(word)]
    return {spelling for word in latin for spelling in (word, _bare(word))}


def _zipf(language: str, size: str = "small") -> dict[str, float]:
    known: dict[str, float] = {}
    for word, frequency in get_frequency_dict(language, size).items():
        known[word] = zipf = math.log10(frequency) + 9
        if not word.isascii():
            known.setdefault(_bare(word), zipf - 0.5)
    return known


def build(out: Path) -> int:
    """Write the table into a folder, and return how many words it holds."""
    chat = {word for line in _lines("english.txt") for word in line}
    romanised = _lines("romanised.txt")
    chosen = chat.union(*romanised, _spellings(top_n_list("en", _ENGLISH_WORDS)))
    for language, count in _WORDS_TAKEN.items():
        chosen |= _spellings(top_n_list(language, count, "small"))
    words = sorted(chosen)

    def column(known: dict[str, float], least: float = _RARE) -> np.ndarray:
        return np.maximum([known.get(word, least) for word in words], least)

    english = np.maximum(column(_zipf("en", "large"), _RARE_IN_ENGLISH), column(dict.fromkeys(chat, _CHAT), 0))
    others = np.array(
        [column(_zipf(language)) for language in _WORDS_TAKEN]
        + [column(dict.fromkeys(line, _ROMANISED)) for line in romanised]
    )
    lead = others - english
    doubt = np.where(others > _COMMONER_THAN_NAMES, 0, _DOUBT)
    # Webspeak is full of short spellings that are words somewhere.
    most = [0 if len(word) == 1 and word.isascii() else min(_MOST, len(word) * 0.9) for word in words]
    evidence = np.clip(np.where(lead > 0, np.maximum(lead - doubt, 0) * (others > _RARE), lead), -_MOST, most)
    np.savez_compressed(
        out / "words.npz",
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        evidence=np.rint(evidence * STEPS).astype(np.int8),
    )
    return len(words)


if __name__ == "__main__":
    print(build(Path(sys.argv[1])), "words")
