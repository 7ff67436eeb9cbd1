"""Find and mask blocked words, however they are dressed up."""

import codecs
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby

from alison.text.display import CUSTOM_EMOJI

_MARKDOWN = "*_~`|\\"
_SWAPS = {"a": "4@", "b": "8", "e": "3", "g": "69", "i": "1!", "l": "1", "o": "0", "s": "5$", "t": "7"}
# Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese; and Korean, whose particles join the word.
_UNSPACED = r"\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u2e80-\u9fff\U00020000-\U0003ffff"
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0963\u0980-\u0dff])"
_SAME_SYLLABLE = r"[\u3099\u309a\u11a8-\u11ff]"
_IS_LETTER = re.compile(_LETTER)
_IGNORED = re.compile(
    r"[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f]"
)
_LONG_RUN = re.compile(r"(\D)\1\1(\1++)")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# Where English doubles a letter to make another word: god and good, as and ass, diner and dinner.
_OFTEN_DOUBLED = re.compile(
    r"(?<=[^aeiou])[eo](?=[^aeiou]{1,2}e?$)|(?<=^[aeiou])[fnst]$|(?<=^.[aeiou])[flst]$|(?<=^.[aeiou])[^aeiou](?=e[dr]$)"
)


@lru_cache(maxsize=8192)
def _bare(char: str) -> str:
    """One character without case, accents or width. All markdown becomes "_", and what is invisible goes."""
    if unicodedata.category(char) == "Cf":
        return ""
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold()))
    return "".join("_" if part in _MARKDOWN else " " if part.isspace() else part for part in bare)


_BARE_ASCII = "".join(_bare(chr(code)) for code in range(128)).encode().ljust(256)


def _skeleton(text: str) -> str:
    """The form in which text is searched. Runs are cut to three, so patterns can be bounded and time linear."""
    bare = text.encode().translate(_BARE_ASCII).decode() if text.isascii() else "".join(map(_bare, text))
    return _LONG_RUN.sub(lambda run: run[1] * 3, bare)


def _origins(text: str) -> list[int]:
    """For each character of the skeleton, and for its end, the place in the text where it starts."""
    parts = list(map(_bare, text))
    places = [place for place, part in enumerate(parts) for _ in part]
    cut = {index for run in _LONG_RUN.finditer("".join(parts)) for index in range(*run.span(2))}
    return [place for index, place in enumerate(places) if index not in cut] + [len(text)]


def _either(char: str) -> str:
    return f"[{re.escape(char + _SWAPS.get(char, ''))}]"


def _after_first(entry: str) -> str:
    """The pattern for all of an entry but its first character."""
    pattern = ""
    for index, (char, run) in enumerate(groupby(entry)):
        least = len(list(run)) - (index == 0)
        if char == " ":
            pattern += "[ _-]{1,9}+"
        elif char == "y" and index and entry.endswith(char) and entry.count(char) == 1:
            pattern += "(?:(?:_*+y){1,9}|ies)"
        else:
            pattern += f"(?:_*+{_either(char)}){{{least},{9 if char.isalpha() else least}}}"
    if not _IS_LETTER.match(entry[-1]):
        return pattern + (r"(?!\d)" if entry[-1].isdigit() else f"(?!{_SAME_SYLLABLE})")
    plural = "e?s" if entry.endswith(("s", "x", "z", "ch", "sh", "o")) else "s"
    others = [entry[1 : double.end()] + entry[double.start() :] for double in _OFTEN_DOUBLED.finditer(entry)]
    guard = "".join(f"(?!{re.escape(other)}s?(?![a-z]))" for other in others if len(entry) <= 5)
    return f"{guard}{pattern}(?:{plural}{{1,3}})?(?!{_LETTER})"


def _compile(entries: Iterable[str]) -> re.Pattern[str]:
    """One pattern, branching on the first character so that a long list costs little more than a short one."""
    rests = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (-len(entry), entry)):
        rests[entry[0]].append(_after_first(entry))
    branches = []
    for first, rest in rests.items():
        start = r"(?<!\d.)" if first.isdigit() else f"(?<!{_LETTER}.)" if _IS_LETTER.match(first) else ""
        branches.append(f"{_either(first)}{start}(?:{'|'.join(rest)})")
    return re.compile("|".join(branches) or "(?!)")


@cache
def _slurs() -> list[str]:
    lines = files("alison.data").joinpath("slurs.txt").read_text(encoding="utf-8").splitlines()
    return [codecs.decode(line, "rot13") for line in lines if line and not line.startswith("#")]


class Blocklist:
    """Words and phrases that must not be said, with English slurs unless `slurs` is false.

    An entry matches whatever its case, stretching, plural, accents, width, digit swaps or markdown, but not inside a
    longer word. Entries in unspaced scripts match anywhere.
    """

    def __init__(self, words: Iterable[str] = (), *, slurs: bool = True) -> None:
        entries = (*words, *(_slurs() if slurs else ()))
        self._entries = {" ".join(re.split("[ _-]+", _skeleton(entry))).strip() for entry in entries} - {""}
        self._pattern = _compile(self._entries)

    def found(self, text: str) -> bool:
        """Tell whether the text holds a blocked word."""
        return any(self._hits(text)) or ("<" in text and any(map(self._in_name, CUSTOM_EMOJI.finditer(text))))

    def mask(self, text: str) -> str:
        """Replace each blocked word, and each custom emoji named after one, with dots. The text never grows."""
        if "<" in text:
            text = CUSTOM_EMOJI.sub(lambda emoji: "•••" if self._in_name(emoji) else emoji[0], text)
        hits = list(self._hits(text))
        if not hits:
            return text
        origins, chars = _origins(text), list(text)
        for hit in hits:
            start, end = origins[hit.start()], max(origins[hit.end()], origins[hit.end() - 1] + 1)
            chars[start:end] = "•" * (end - start)
        return "".join(chars)

    def _hits(self, text: str) -> Iterator[re.Match[str]]:
        for hit in self._pattern.finditer(_skeleton(text)):
            # A number is not a word in disguise.
            if any(map(str.isalpha, hit[0])) or hit[0].replace("_", "") in self._entries or not hit[0].isascii():
                yield hit

    def _in_name(self, emoji: re.Match[str]) -> bool:
        return any(self._hits(_CAMEL_HUMP.sub("_", emoji[1])))


@lru_cache(maxsize=64)
def blocklist(words: tuple[str, ...] = (), slurs: bool = True) -> Blocklist:
    """Return the compiled list for these settings, built once."""
    return Blocklist(words, slurs=slurs)
