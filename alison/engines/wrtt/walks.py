"""The ways to travel through voices. Each step draws a random occurrence of a context, which is the weighted choice."""

from collections.abc import Callable, Sequence
from itertools import permutations
from math import floor

from alison.engines.wrtt.index import POSITION, UNKNOWN
from alison.engines.wrtt.style import CLASSIC, MAX_WORDS, NEAR_COPY_SHARE, NEAR_COPY_WORDS, Style
from alison.engines.wrtt.voice import Voice
from alison.engines.wrtt.words import EDGE, split

Random = Callable[[], float]

_PLACES = 2  # places tried for a crossing before backing off to a shorter context
_DRAWS = 3  # occurrences tried at each place
# Every order is equally likely, because the order in the index depends on what was once learned and is now forgotten.
_ORDERS = [list(permutations(range(count))) for count in range(_DRAWS + 1)]


def step(voices: Sequence[Voice], context: Sequence[str], offset: int, random: Random) -> str:
    """The word `offset` places from the start of a random occurrence of a context, in any voice that has one."""
    choices = []
    for voice in voices:
        spans = voice.find(context, voice.originals), voice.find(context, voice.echoes)
        if total := sum(high - low for _, low, high in spans):
            choices.append((voice, spans, total))
    voice, ((entries, low, high), (echoes, first_echo, _)), total = choices[floor(random() * len(choices))]
    at = low + floor(random() * total)
    entry = entries[at] if at < high else echoes[first_echo + at - high]
    return voice.words[voice.tokens[(entry & POSITION) + offset]]


def stroll(voices: Sequence[Voice], words: list[str], style: Style, random: Random) -> tuple[list[str], int]:
    """Extend words, one draw a word, to an edge at each end. Also say how many were put in front."""
    given = len(words)
    while words[0] != EDGE and len(words) < MAX_WORDS // 2:
        words.insert(0, step(voices, words[: style.context], -1, random))
    added = max(len(words) - given - (words[0] == EDGE), 0)
    while (words[-1] != EDGE or len(words) == 1) and len(words) < MAX_WORDS:
        context = words[-style.context :]
        words.append(step(voices, context, len(context), random))
    return [word for word in words if word != EDGE], added


def new_ending(voice: Voice, words: list[str], keep: int, length: int, own: bool, style: Style, random: Random) -> int:
    """Cross into another message, after `keep` words or more, and take its ending, aiming at `length` words in all.

    `own` says that the words are this voice's. Returns how many of them stayed, or 0 if there is no crossing.
    Nearly all of an imitation's time is spent here, hence the few calls.
    """
    ahead, run = len(words) - keep, style.run
    margin = 1 + (ahead if ahead < run else run) // 5
    first = keep + margin
    places = (ahead - margin if ahead - margin < run else run) - margin + 1
    if places < 1:
        return 0
    tokens, number, find = voice.tokens, voice.numbers.get, voice.originals.find
    width, place = style.context, floor(random() * places)
    while width >= style.shortest_context:
        tries = _PLACES if width > style.shortest_context and places > _PLACES else places
        while tries:
            tries -= 1
            place += 1
            cut = first + place % places
            if width == 1:
                entries, low, high = find(number(words[cut - 1], UNKNOWN))
            elif cut < width:
                continue
            elif width == 2:
                entries, low, high = find(number(words[cut - 2], UNKNOWN), number(words[cut - 1], UNKNOWN))
            else:
                entries, low, high = voice.find(words[cut - width : cut], voice.originals)
            count = high - low
            if count <= own:
                continue
            if count <= _DRAWS:
                orders = _ORDERS[count]
                draws = orders[floor(random() * len(orders))]
            else:
                draws = floor(random() * count), floor(random() * count), floor(random() * count)
            for draw in draws:
                start = (entries[low + draw] & POSITION) + width
                if not tokens[start] or tokens[start] == number(words[cut]):
                    continue
                taken = tokens.index(0, start) - start
                total = cut + taken
                if not length * 0.5 <= total <= length * 1.5 + 2:
                    continue
                longest = total * NEAR_COPY_SHARE
                if keep or total < NEAR_COPY_WORDS or (cut <= longest and taken + width <= longest):
                    words[cut:] = voice.read(start, start + (taken if total < MAX_WORDS else MAX_WORDS - cut))
                    return cut
        width -= 1
    return 0


def new_opening(voice: Voice, words: list[str], keep: int, style: Style, random: Random) -> int | None:
    """Take the opening of another message in place of some of the words before position `keep`.

    Returns how far the remaining words moved, or None if there is no crossing.
    """
    for width in range(style.context, style.shortest_context - 1, -1):
        for _ in range(min(3 * _PLACES, 2 * keep)):
            cut = keep - floor(random() * min(keep, style.run))
            if cut + width > len(words):
                continue
            entries, low, high = voice.find(words[cut : cut + width], voice.originals)
            for _ in range(min(high - low, _DRAWS)):
                end = entries[low + floor(random() * (high - low))] & POSITION
                longest = min(cut, style.run) * 3 // 2 + 3
                opening = voice.read(voice.opening(end, longest + 1), end)
                if 0 < len(opening) <= longest and opening[-1] != words[cut - 1]:
                    words[:cut] = opening
                    return len(opening) - cut
    return None


def can_say(voices: Sequence[Voice], text: str, style: Style = CLASSIC) -> bool:
    """Whether a whole walk in this style could give the text, leaving aside the checks on copying and length."""
    words = [EDGE, *split(text), EDGE]
    width = style.context if style.classic else style.shortest_context
    for end in range(2, len(words) + 1):
        context = words[max(end - width - 1, 0) : end]
        spans = [voice.find(context, voice.originals) for voice in voices]
        if style.classic:
            spans += [voice.find(context, voice.echoes) for voice in voices]
        if all(low == high for _, low, high in spans):
            return False
    return True
