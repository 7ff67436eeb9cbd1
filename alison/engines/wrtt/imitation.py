"""Drafts imitations until one is fit to post."""

import random
from array import array
from collections.abc import Callable, Iterator, Sequence

from alison.engines.wrtt.index import POSITION
from alison.engines.wrtt.style import (
    CLASSIC,
    DEFAULT,
    ENOUGH_MESSAGES,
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
_FUSSY, _WHOLE, _TIDY, _ATTEMPTS = 40, 90, 120, 130
_COPIES_CHECKED = 64

# A voice, and the positions that a walk may start from: none means the start of any message.
Source = tuple[Voice, Sequence[int]]
# Words, and how many of them must survive clipping.
Draft = tuple[list[str], int]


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
    if not voices or not all(voices):
        raise TooLittleError
    style = style or (CLASSIC if classic else DEFAULT)
    phrase = split(about) if about else []
    sources = _mentions(voices, phrase, style) if phrase else [(voice, ()) for voice in voices]
    drafts = _strolls if style.classic else _splices
    for attempt, (words, needed) in drafts(voices, sources, len(phrase), style, rng.random):
        text = join(words)
        if len(text) > MAX_CHARACTERS:
            words = _clip(words)
            text = join(words)
        if len(words) < needed:
            continue
        if not style.classic and ((attempt < _TIDY and not balanced(text)) or _copies(voices, words, text)):
            continue
        if accept is None or accept(text):
            return text
    if phrase:
        raise TooLittleError("There is too little to go on about that word; try another one.")
    raise TooLittleError


def _mentions(voices: Sequence[Voice], phrase: list[str], style: Style) -> list[Source]:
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


def _strolls(
    voices: Sequence[Voice], sources: list[Source], width: int, style: Style, random: Random
) -> Iterator[tuple[int, Draft]]:
    for attempt in range(_FUSSY):
        seed = [EDGE]
        if width:
            voice, positions = sources[int(random() * len(sources))]
            at = positions[int(random() * len(positions))]
            seed = voice.read(at, at + width)
            # A walk needs a whole context to start from.
            while len(seed) < style.context and seed[-1] != EDGE:
                seed = voice.read(at, at + len(seed) + 1)
        words, added = stroll(voices, seed, style, random)
        yield attempt, (words, max(added + width - 1, 1))


def _splices(
    voices: Sequence[Voice], sources: list[Source], width: int, style: Style, random: Random
) -> Iterator[tuple[int, Draft]]:
    blend = len(voices) > 1
    enough = voices[0].distinct >= ENOUGH_MESSAGES or sum(voice.distinct for voice in voices) >= ENOUGH_MESSAGES
    ambitious = blend or bool(width)
    for attempt in range(_ATTEMPTS if enough else _WHOLE):
        fussy = attempt < _FUSSY
        # Keeping the opener for a while stops the voice that is easier to splice from opening every blend.
        if attempt % 10 == 0:
            voice, positions = sources[int(random() * len(sources))]
        if width:
            at = positions[int(random() * len(positions))]
            start = voice.opening(at, MAX_WORDS // 4)
        else:
            entries, low, high = voice.originals.find(0)
            start = at = (entries[low + int(random() * (high - low))] & POSITION) + 1
        words = voice.read(start, min(voice.tokens.index(0, at), start + MAX_WORDS))
        at -= start
        if len(words) < QUOTE_WORDS and enough and not (ambitious and fussy):
            yield attempt, (words, 1)
            continue
        if attempt >= _WHOLE:
            size = min(len(words) - 1, NEAR_COPY_WORDS - 1 - int(random() * 5))
            begin = max(at + width - size, 0)
            if begin <= at:
                yield attempt, (words[begin : begin + size], at - begin + max(width, 1))
            continue
        ambitious = True
        donors = voices
        if blend and fussy:
            donors = [other for other in voices if other is not voice] or voices
        donor = donors[int(random() * len(donors))]
        length = len(words)
        moved = new_opening(donor, words, at, style, random) if at else None
        needed = at + width + (moved or 0)
        keep, crossed = needed, moved is not None
        while not crossed or len(words) - keep > style.run:
            keep = new_ending(donor, words, keep, length, style, random)
            if not keep:
                break
            crossed = True
            donor = voices[int(random() * len(voices))]
        if crossed and (enough or not any(other.wrote(fingerprint(join(words))) for other in voices)):
            yield attempt, (words, max(needed, 1))


def _clip(words: list[str]) -> list[str]:
    room = MAX_CHARACTERS + 1
    for count, word in enumerate(words):
        room -= len(word) + 1
        if room < 0:
            return words[:count]
    return words


def _copies(voices: Sequence[Voice], words: list[str], text: str) -> bool:
    if len(words) < QUOTE_WORDS:
        return False
    mark = fingerprint(text)
    for voice in voices:
        if voice.wrote(mark):
            return True
        if len(words) >= NEAR_COPY_WORDS and _nearly_copies(voice, words):
            return True
    return False


def _nearly_copies(voice: Voice, words: list[str]) -> bool:
    """Whether too long a run comes from one message. Any such run covers the middle, so look up a rare pair there."""
    size = len(words)
    limit = int(size * NEAR_COPY_SHARE)
    first = size - limit - 1
    at = words.index(max(words[first:limit], key=len), first)
    entries, low, high = voice.find(words[at : at + 2], voice.originals)
    if high - low > _COPIES_CHECKED:
        entries, low, high = voice.find(words[first : limit + 1], voice.originals) if high - low < 1000 else ((), 0, 0)
        at = first
    tokens, vocabulary = voice.tokens, voice.words
    for entry in entries[low:high]:
        shift = (entry & POSITION) - at
        left, right = at - 1, at + 2
        while left >= 0 and vocabulary[tokens[shift + left]] == words[left]:
            left -= 1
        if left >= first:
            continue
        while right < size and vocabulary[tokens[shift + right]] == words[right]:
            right += 1
        if right - left - 1 > limit:
            return True
    return False
