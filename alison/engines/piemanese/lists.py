"""The word lists: the replacement dictionary, words that are kept, and words that may not be introduced."""

import codecs
import re
from collections import defaultdict
from functools import cache
from importlib.resources import files

from alison.text import blocklist

_LAUGHTER = re.compile(r"[abm]?w?(?:h+[aei]+){2,}h*|(?:ja){2,}j?|l+(?:o+l+)+|(?:xo)+x?")


def _lines(name: str) -> list[str]:
    text = (files("alison.data") / "piemanese" / name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@cache
def dictionary() -> dict[str, dict[str, bool]]:
    """For each spelling, its readings, and whether the spelling is plainly webspeak for that reading."""
    entries: dict[str, dict[str, bool]] = defaultdict(dict)
    for line in _lines("dictionary.txt"):
        english, spellings = line.split(" = ")
        for spelling in spellings.split():
            entries[spelling.lstrip("?")][english] = spelling[0] != "?"
    return dict(entries)


@cache
def replacements() -> dict[str, str]:
    """The first plain reading of each spelling that has one."""
    return {
        spelling: max(readings, key=readings.__getitem__)
        for spelling, readings in dictionary().items()
        if any(readings.values())
    }


@cache
def kept() -> frozenset[str]:
    """Words that only teaching changes."""
    return frozenset(" ".join(_lines("kept.txt")).split())


def is_kept(token: str) -> bool:
    """Whether this is a kept word, laughter, or a slur, which no other word should hide."""
    return token in kept() or bool(_LAUGHTER.fullmatch(token)) or blocklist().found(token)


@cache
def _obscene() -> re.Pattern[str]:
    entries = [codecs.decode(line, "rot13") for line in _lines("obscenities.txt")]
    inside = "|".join(entry[:-1] for entry in entries if entry.endswith("*"))
    return re.compile(rf"{inside}|\b(?:{'|'.join(entry for entry in entries if not entry.endswith('*'))})\b")


def is_rude(english: str) -> bool:
    """Whether this holds a slur or an obscenity."""
    return bool(_obscene().search(english.lower())) or blocklist().found(english)


def is_decent(source: str, english: str) -> bool:
    """Whether the English adds no slur, and no obscenity but what the source spells out, stretched or not."""
    return source == english.lower() or (
        not blocklist().found(english)
        and all(re.search(f"(?<!{word[0]})" + "+".join(word), source) for word in _obscene().findall(english.lower()))
    )
