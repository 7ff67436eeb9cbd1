"""Drafts imitations until one is fit to post."""

import random
from array import array
from collections.abc import Callable, Sequence
from math import floor

from alison.engines.wrtt.index import POSITION, UNKNOWN
from alison.engines.wrtt.style import (
    CLASSIC,
    DEFAULT,
    ENOUGH_MESSAGES,
    MAX_ABOUT_WORDS,
    MAX_CHARACTERS,
    MAX_WORDS,
    NEAR_COPY_SHARE,
    NEAR_COPY_WORDS,
    QUOTE_WORDS,
    Style,
)
from alison.engines.wrtt.voice import Voice
from alison.engines.wrtt.walks import Random, new_ending, new_opening, stroll
from alison.engines.wrtt.words import EDGE, balanced, fingerprint, join, split
from alison.errors import AlisonError

# Standards fall as attempts fail. A blend first insists on both voices, and a walk that began at a long message does
# not settle for a short one. Later a piece of one message will do, and at the very end an unpaired bracket.
_FUSSY, _WHOLE, _TIDY = 40, 90, 120
_FEW_ATTEMPTS, _ALL_ATTEMPTS = range(_WHOLE), range(130)
_RARE, _COMMON = 8, 200  # occurrences of a pair

# A voice, and the positions that a walk may start from: none means the start of any message.
Source = tuple[Voice, Sequence[int]]
# Words, and how many of them must survive clipping.
Draft = tuple[list[str], int]
_NO_DRAFT: Draft = ([], 0)


class TooLittleError(AlisonError):
    """The voice has too few messages to make a new one."""

    def __init__(self, text: str = "There is too little to go on yet; try again after a few more messages.") -> None:
        super().__init__(text)


class UnknownWordError(AlisonError):
    """The voice never used the word that was asked for."""

    def __init__(self, text: str = "That voice has never used that word; try another one.") -> None:
        super().__init__(text)


def imitate(
    voices: Sequence[Voice],
    rng: random.Random,
    *,
    about: str | None = None,
    classic: bool = False,
    accept: Callable[[str], bool] | None = None,
    style: Style | None = None,
) -> str:
    """A new message in one voice, or in a blend where each voice has an equal say.

    `about` is a word or phrase that must appear, `accept` may veto candidates, and `style` overrides `classic`.
    """
    style = style or (CLASSIC if classic else DEFAULT)
    known = 0
    for voice in voices:
        if not voice.distinct:
            raise TooLittleError
        known += voice.distinct
    if not known:
        raise TooLittleError
    phrase = split(about) if about else ()
    sources = _mentions(voices, phrase, style) if phrase else None
    enough, draw = known >= ENOUGH_MESSAGES, rng.random
    for attempt in _ALL_ATTEMPTS if enough and not style.classic else _FEW_ATTEMPTS:
        # Keeping the opener for a while stops the voice that is easier to splice from opening every blend.
        if attempt % 10 == 0:
            source = sources[floor(draw() * len(sources))] if sources else (voices[floor(draw() * len(voices))], ())
        if style.classic:
            words, needed = _stroll(voices, source, len(phrase), style, draw)
        else:
            words, needed = _splice(voices, source, len(phrase), style, draw, attempt, enough)
        if not words:
            continue
        text = join(words)
        if len(text) > MAX_CHARACTERS:
            words = _clip(words)
            text = join(words)
        if len(words) < needed or not text:
            continue
        if not style.classic:
            if (len(words) >= QUOTE_WORDS or not enough) and _copies(voices, words, text):
                continue
            if attempt < _TIDY and not balanced(text):
                continue
        if accept is None or accept(text):
            return text
    if phrase:
        raise TooLittleError("There is too little to go on about that word; try another one.")
    raise TooLittleError


def _mentions(voices: Sequence[Voice], phrase: Sequence[str], style: Style) -> list[Source]:
    if len(phrase) > MAX_ABOUT_WORDS:
        raise UnknownWordError(f"That topic is too long; give a word, or a phrase of up to {MAX_ABOUT_WORDS} words.")
    sources: list[Source] = []
    for voice in voices:
        positions = array("q", voice.mentions(phrase, voice.originals).tobytes())
        if style.classic or not positions:
            positions.frombytes(voice.mentions(phrase, voice.echoes).tobytes())
        if positions:
            sources.append((voice, positions))
    if not sources:
        raise UnknownWordError
    return sources


def _stroll(voices: Sequence[Voice], source: Source, width: int, style: Style, random: Random) -> Draft:
    voice, positions = source
    seed = [EDGE]
    if width:
        at = positions[floor(random() * len(positions))]
        seed = voice.read(at, at + width)
        # A walk needs a whole context to start from.
        while len(seed) < style.context and seed[-1] != EDGE:
            seed = voice.read(at, at + len(seed) + 1)
    words, added = stroll(voices, seed, style, random)
    return words, added + width


def _splice(
    voices: Sequence[Voice], source: Source, width: int, style: Style, random: Random, attempt: int, enough: bool
) -> Draft:
    voice, positions = source
    if width:
        at = positions[floor(random() * len(positions))]
        start = voice.opening(at, MAX_WORDS // 4)
    else:
        entries, low, high = voice.originals.find(0)
        start = at = (entries[low + floor(random() * (high - low))] & POSITION) + 1
    length = voice.tokens.index(0, at) - start
    if length > MAX_WORDS:
        length = MAX_WORDS
    words = voice.read(start, start + length)
    at -= start
    blend = len(voices) > 1
    if length < QUOTE_WORDS and enough and (attempt >= _FUSSY or not (attempt or blend or width)):
        return words, at + width
    if attempt >= _WHOLE:
        size = min(length - 1, NEAR_COPY_WORDS - 1 - floor(random() * 5))
        begin = max(at + width - size, 0)
        return (words[begin : begin + size], at - begin + width) if begin <= at else _NO_DRAFT
    donor = voice
    if blend:
        others = [other for other in voices if other is not voice or attempt >= _FUSSY] or voices
        donor = others[floor(random() * len(others))]
    moved = new_opening(donor, words, at, style, random) if at else None
    keep = needed = at + width + (moved or 0)
    crossed = moved is not None
    while not crossed or len(words) - keep > style.run:
        keep = new_ending(donor, words, keep, length, not blend, style, random)
        if not keep:
            break
        crossed = True
        if blend:
            donor = voices[floor(random() * len(voices))]
    return (words, needed) if crossed else _NO_DRAFT


def _clip(words: list[str]) -> list[str]:
    room = MAX_CHARACTERS + 1
    for count, word in enumerate(words):
        room -= len(word) + 1
        if room < 0:
            return words[:count]
    return words


def _copies(voices: Sequence[Voice], words: list[str], text: str) -> bool:
    mark = fingerprint(text)
    for voice in voices:
        if voice.wrote(mark):
            return True
        if len(words) >= NEAR_COPY_WORDS and _nearly_copies(voice, words):
            return True
    return False


def _nearly_copies(voice: Voice, words: list[str]) -> bool:
    """Whether too long a run comes from one message.

    Any such run covers the words from `first` to `limit`, so one pair among them leads to it. If the pairs that are
    tried are very common, the draft is let through, to bound the time.
    """
    size = len(words)
    limit = floor(size * NEAR_COPY_SHARE)
    first = size - limit - 1
    tokens, vocabulary, number = voice.tokens, voice.words, voice.numbers.get
    at = size // 2
    entries, low, high = voice.originals.find(number(words[at], UNKNOWN), number(words[at + 1], UNKNOWN))
    if high - low > _RARE:
        at = words.index(max(words[first:limit], key=len), first)
        entries, low, high = voice.find(words[at : at + 2], voice.originals)
        if high - low > _COMMON:
            return False
    for entry in entries[low:high]:
        shift = (entry & POSITION) - at
        if shift + first < 0 or shift + limit >= len(tokens):
            continue
        if vocabulary[tokens[shift + first]] != words[first] or vocabulary[tokens[shift + limit]] != words[limit]:
            continue
        left, right = at - 1, at + 2
        while left >= 0 and vocabulary[tokens[shift + left]] == words[left]:
            left -= 1
        while right < size and vocabulary[tokens[shift + right]] == words[right]:
            right += 1
        if right - left - 1 > limit:
            return True
    return False
