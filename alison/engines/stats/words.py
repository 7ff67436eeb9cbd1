"""The words and emoji of some messages: which are used most, and which set a speaker apart."""

import functools
import math
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files
from itertools import groupby

import regex

LONGEST_WORD = 24
WORD = regex.compile(r"[^\W_]+(?:['’-][^\W_]+)*")

_EMOJI = regex.compile(
    r"<a?:\w{1,32}:\d{1,20}>|[#*0-9]\ufe0f?\u20e3|(?=\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f|❤)\X"
)
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_PRIOR = 0.5
_LEAST_RATIO = 1.5


@functools.cache
def common() -> frozenset[str]:
    """English words that everyone uses, and that say nothing about a speaker."""
    return frozenset(files("alison.data").joinpath("stats", "common.txt").read_text(encoding="utf-8").split())


def plain_form(text: str) -> str:
    """The text in the form in which words are compared."""
    return text.lower().replace("’", "'")


def is_telling(word: str) -> bool:
    """Whether a word, in its plain form, is worth showing."""
    return 1 < len(word) <= LONGEST_WORD and word not in common() and any(map(str.isalpha, word))


class Usage:
    """How often each word and each emoji was used."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.words: Counter[str] = Counter()
        self.emoji: Counter[str] = Counter()
        # Splitting at spaces is far quicker than a pattern, which then sees each distinct piece only once.
        pieces: Counter[str] = Counter()
        for text in texts:
            pieces.update(text.split())
        for piece, count in pieces.items():
            if "<" in piece or not piece.isascii():
                for emoji in _EMOJI.findall(piece):
                    self.emoji[emoji] += count
                piece = _EMOJI.sub(" ", piece)
            piece = plain_form(piece)
            for word in (piece,) if piece.isalpha() else WORD.findall(piece):
                self.words[word] = self.words.get(word, 0) + count

    def favourites(self) -> Iterable[tuple[str, int]]:
        """Telling words with their counts, the most used first."""
        return ((word, count) for word, count in self.words.most_common() if is_telling(word))

    def distinctive(self, others: "Usage") -> list[str]:
        """Telling words that are used more here than by the others, by the z-score of their log odds."""
        ours, theirs = self.words.total(), others.words.total()
        scores = {}
        for word, count in self.words.items():
            if theirs and count > 1 and is_telling(word):
                here, there = count + _PRIOR, others.words[word] + _PRIOR
                # A word that the others never use is telling even if they have said little.
                ratio = (here / ours) / (there / (theirs if word in others.words else max(theirs, ours)))
                if ratio > _LEAST_RATIO:
                    scores[word] = math.log(ratio) / math.sqrt(1 / here + 1 / there)
        return sorted(scores, key=lambda word: (-scores[word], word))


class Phrase:
    """A word, phrase or emoji to count, whatever its case, but not inside a longer word."""

    def __init__(self, typed: str) -> None:
        self.text = " ".join(plain_form(typed).split())
        letter = rf"[^\W_{_UNSPACED}\ufe0f\u200d\u20e3]"
        literal = pattern = regex.escape(self.text)
        # The literal comes first, which lets the search skip ahead.
        if regex.match(letter, self.text):
            pattern += rf"(?<!{letter}['-]?{literal})"
        if regex.match(letter, self.text[-1:]):
            pattern += rf"(?!['-]?{letter})"
        self._pattern = regex.compile(pattern, cache_pattern=False)

    @property
    def clue(self) -> str:
        """Its longest part that a search which knows only ASCII's case is sure to find."""
        runs = groupby(self.text, lambda char: char != "'" and (char.isascii() or char == char.upper()))
        return max(("".join(run) for safe, run in runs if safe), key=len, default="")

    def count(self, text: str) -> int:
        """How many times it is said."""
        return len(self._pattern.findall(plain_form(text)))
