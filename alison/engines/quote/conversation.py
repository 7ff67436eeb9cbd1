"""Two voices take turns, and each line picks up a word from the one before."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from alison.engines import wrtt
from alison.engines.stats.words import is_telling, plain_form
from alison.engines.wrtt.words import bare, split

LINES = 6
LONGEST_LINE = 200

_TAKES, _WORDS_TRIED = 6, 8


class Line(NamedTuple):
    """What was said, and the word that it took from the line before, if it could."""

    text: str
    link: str | None = None


def converse(
    voices: Sequence[wrtt.Voice], rng: random.Random, accept: Callable[[str], bool], about: str | None = None
) -> list[Line]:
    """The first of a few takes in which every line picks up a new, telling word, or else the best of them."""

    def say(lines: list[Line], word: str | None) -> str:
        def fresh(text: str) -> bool:
            return len(text) <= LONGEST_LINE and all(text != line.text for line in lines) and accept(text)

        return wrtt.imitate([voices[len(lines) % len(voices)]], rng, about=word, accept=fresh)

    def answer(lines: list[Line]) -> Line:
        for word in _cues(lines, rng):
            with suppress(wrtt.TooLittleError, wrtt.UnknownWordError):
                return Line(say(lines, word), word)
        return Line(say(lines, None))

    takes = []
    for _ in range(_TAKES):
        lines = [Line(say([], about), about and bare(about))]
        with suppress(wrtt.TooLittleError):
            while len(lines) < LINES:
                lines.append(answer(lines))
        takes.append(lines)
        if _merit(lines) == 3 * (LINES - 1):
            break
    best = max(takes, key=_merit)
    if len(best) == 1:
        raise wrtt.TooLittleError
    return best


def _cues(lines: list[Line], rng: random.Random) -> list[str]:
    """The last line's words: telling ones first, and among them those that move the talk on."""
    words = list(dict.fromkeys(map(bare, split(lines[-1].text))))
    rng.shuffle(words)
    used = {line.link for line in lines}
    telling = sorted((word for word in words if is_telling(plain_form(word))), key=lambda word: word in used)
    others = sorted((word for word in words if word not in telling), key=len, reverse=True)
    return telling[:_WORDS_TRIED] + others[:_WORDS_TRIED]


def _merit(lines: list[Line]) -> int:
    """A point for each answer, one for picking up a word, and one if that word is telling and new."""
    links = [line.link for line in lines[1:] if line.link]
    return len(lines) - 1 + len(links) + sum(is_telling(plain_form(link)) for link in set(links))
