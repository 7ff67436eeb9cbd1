"""Finds the words of a text that may be translated, and puts their English back in place."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

Pair = tuple[str, str]
"""Webspeak and its English."""

BREAK, COMMA, UNKNOWN, NUMBER = "<s>", ",", "<unk>", "<num>"

DIGITS = dict(zip("123456789", ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"], strict=True))
"""The language model counts a digit as its name."""


class Kind(IntEnum):
    """What a unit is. The first three are open to translation, and the first five to teaching."""

    WORD = 0
    OPENING = 1
    """Capitalised at the start of a sentence, so perhaps a name."""
    CAPITALS = 2
    """In capitals among lower case, so perhaps an initialism."""
    NAME = 3
    OTHER = 4
    MARK = 5


class Unit(NamedTuple):
    """A stretch of the text, and its lower-case form."""

    start: int
    end: int
    key: str
    kind: Kind


class Translation(NamedTuple):
    """The English, and the English for each space-separated token of the source."""

    text: str
    words: list[Pair]

    @property
    def changed(self) -> bool:
        """Whether any word was translated."""
        return any(source != english for source, english in self.words)


_TOKEN = re.compile(r"(```.*?(?:```|\Z)|``.+?``|`[^`]+`|\n)|[^\s`]+", re.DOTALL)
_EMOJI = r"\u2190-\u2bff\u200d\ufe0f\U0001f000-\U0001faff"
_TAG = r"<a?:\w+:\d+>|<[@#][!&]?\d+>"
_WORD = r"(?:[wb]/(?:[a-z]|out)?|j/k|b-day)(?![^\W_])|[^\W_]++(?:['’][^\W_]++)*+"
_WORDS = re.compile(
    rf"""(?:[("'“‘\[*_~|¿¡…{_EMOJI}]|\.{{2,}}+|>(?=\w\w)|{_TAG})*+
    (?P<words>(?:{_WORD})(?:(?:[,!?…—{_EMOJI}]++|\.{{2,}}+)(?:{_WORD}))*+)
    (?:{_TAG}|[:;]-?[dpo3](?!\w)|<3|[.,!?:;)("'”’\]*_~|…—^{_EMOJI}])*+""",
    re.VERBOSE | re.IGNORECASE,
)
_PART = re.compile(rf"({_WORD})|[^\w]+", re.IGNORECASE)
_FACE = re.compile(r"\(\w\)|\w['’]?[:;)]\W*|[*~_]\w[*~_]?\W+|(\w)[,.]+\1|[xX]+[dDpP3]+|o7|[TQO][wmAvo][TQO]")
_QUANTITY = re.compile(
    r"\d+(?:st|nd|rd|th|[ap]m|[kmgt]b|[kmc][gm]|ft|lbs?|hrs?|mins?|[a-z])|.*\d\d.*|[a-z]{,3}[035679]"
)
_ADDRESS = re.compile(r"[@<]|\w+://|www\.")
_LONGEST_WORD = 60


def scan(text: str) -> list[Unit]:
    """The words of a text, and the marks that bound their context."""
    units: list[Unit] = []
    shouted = text.isupper()

    def mark(key: str) -> None:
        if units and units[-1].key != BREAK:
            units.append(Unit(0, 0, key, Kind.MARK))

    def word(start: int, written: str) -> None:
        key = written.lower().replace("’", "'")
        if not key.isascii() or len(key) > _LONGEST_WORD or (not key.isalpha() and _QUANTITY.fullmatch(key)):
            kind = Kind.OTHER
        elif shouted or written.islower() or written.isdigit():
            kind = Kind.WORD
        elif written[1:] == written[1:].lower() and (not units or units[-1].key == BREAK):
            kind = Kind.OPENING
        else:
            kind = Kind.WORD if written == "I" else Kind.CAPITALS if written.isupper() else Kind.NAME
        units.append(Unit(start, start + len(written), key, kind))

    def punctuation(marks: str) -> None:
        if marks := marks.strip("\"'”’*_~|"):
            mark(COMMA if marks == "," else BREAK)

    for token in _TOKEN.finditer(text):
        written, start = token[0], token.start()
        if token[1] or (_ADDRESS.match(written) and not _WORDS.fullmatch(written)):
            mark(BREAK)
        elif written.isalpha() and written[0] not in "xXTQO":
            word(start, written)
        elif not _FACE.fullmatch(written) and (found := _WORDS.fullmatch(written)):
            for part in _PART.finditer(written, *found.span("words")):
                word(start + part.start(), part[0]) if part[1] else punctuation(part[0])
            punctuation(written[found.end("words") :])
        elif sum(map(str.isalnum, written)) > 2 or written[0].isdigit() or written == "&":
            units.append(Unit(start, token.end(), written.lower(), Kind.OTHER))
        else:
            punctuation(written)
    return units


def words_of(text: str) -> tuple[str, ...]:
    """The words that can be taught, in lower case."""
    return tuple(unit.key for unit in scan(text) if unit.kind != Kind.MARK)


def assemble(text: str, units: Sequence[Unit], english: Mapping[int, str]) -> Translation:
    """Put the English for the units at these places into the text, in the writer's case."""
    edits = [
        (units[place], _cased(text, units, place, reading))
        for place, reading in sorted(english.items())
        if reading != units[place].key
    ]
    if not edits:
        return Translation(text, [(token, token) for token in text.split()])
    words = list(_pairs(text, edits))
    return Translation(join(text, [target for _, target in words]), words)


def join(text: str, tokens: Sequence[str]) -> str:
    """The text's spacing around other tokens, one for each of its own. An empty token takes a space with it."""
    gaps = re.split(r"\S+", text)
    kept = [(gap, token) for gap, token in zip(gaps, tokens, strict=False) if token or "\n" in gap]
    return (
        gaps[0]
        + "".join((gap if place else "") + token for place, (gap, token) in enumerate(kept))
        + (gaps[-1] if tokens else "")
    )


def _pairs(text: str, edits: list[tuple[Unit, str]]) -> Iterator[Pair]:
    edits.reverse()
    for token in re.finditer(r"\S+", text):
        done, parts = token.start(), []
        while edits and edits[-1][0].start < token.end():
            unit, reading = edits.pop()
            parts += [text[done : unit.start], reading]
            done = unit.end
        yield token[0], "".join(parts) + text[done : token.end()]


def _cased(text: str, units: Sequence[Unit], place: int, reading: str) -> str:
    unit = units[place]
    written = text[unit.start : unit.end]
    if "’" in written:
        reading = reading.replace("'", "’")
    if written == written.lower():
        return reading
    nearby = text[max(0, unit.start - 12) : unit.end + 12]
    if written.isupper() and ((len(written) > 1 and " " not in reading) or (len(nearby) > 1 and nearby.isupper())):
        return reading.upper()
    reading = re.sub(r"\bi\b", "I", reading)
    opens = place == 0 or units[place - 1].key == BREAK
    return reading[:1].upper() + reading[1:] if written[0].isupper() and (opens or not written.isupper()) else reading
