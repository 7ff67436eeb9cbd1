"""Gives a grammar its words: their senses, their frequencies and their sounds."""

import heapq
import random
from collections import Counter
from collections.abc import Sequence

from alison.engines.conlang.settings import Settings
from alison.engines.conlang.syntax import Syntax, fit_total, names, zipf
from alison.text import Blocklist

Senses = tuple[int, ...]
"""A word's classes, by number, its first sense first."""

_ONSETS = [*"ptkmnlsrbdvzfhywg", "sh", "ch", "th", "br", "tr", "kl", "pl"]
_TRIES = 10


def draw_sizes(settings: Settings, rng: random.Random) -> list[int]:
    """How many words have each class as their first sense."""
    sizes = zipf(rng, settings.synonyms, settings.synonym_exponent, settings.classes)
    fit_total(sizes, settings.vocabulary or sum(sizes), settings.synonyms, rng)
    return sizes


def draw_senses(sizes: Sequence[int], syntax: Syntax, settings: Settings, rng: random.Random) -> list[Senses]:
    """The senses of every word. Where the grammar allows, each has a disjunct that the word's other senses lack."""
    words: list[Senses] = [(number,) for number, size in enumerate(sizes) for _ in range(size)]
    several = round(settings.sense_share * len(words))
    if not several:
        return words
    links = [{disjunct for part in parts for disjunct in syntax.parts[part]} for parts in syntax.classes]

    def distinct(senses: Senses) -> bool:
        return all(links[sense].difference(*(links[other] for other in senses if other != sense)) for sense in senses)

    # Each class keeps a word to itself for as long as the share allows.
    order = rng.sample(range(len(words)), len(words))
    order.sort(key=lambda at: at == 0 or words[at] != words[at - 1])
    for at, size in zip(order, zipf(rng, settings.senses, settings.sense_exponent, several, 2), strict=False):
        (first,) = words[at]
        for _ in range(_TRIES):
            others = rng.sample(range(settings.classes - 1), size - 1)
            words[at] = (first, *sorted(other + (other >= first) for other in others))
            if distinct(words[at]):
                break
    return words


def rank(words: Sequence[Senses], shares: Sequence[float], exponent: float) -> list[tuple[Senses, float]]:
    """The words from the commonest down, with Zipf frequencies, dealt out to suit each class's share of the tokens."""
    masses = [place**-exponent for place in range(1, len(words) + 1)]
    total = sum(masses)
    waiting: list[list[Senses]] = [[] for _ in shares]
    for senses in sorted(words, key=len, reverse=True):
        waiting[senses[0]].append(senses)
    lacking = list(shares)

    def need(number: int) -> tuple[float, int]:
        return (len(waiting[number]) - 1) * masses[len(masses) * 2 // 3] / total - lacking[number], number

    heap = sorted(map(need, range(len(shares))))
    ranked = []
    for mass in masses:
        _, number = heapq.heappop(heap)
        ranked.append((waiting[number].pop(), mass / total))
        lacking[number] -= mass / total
        if waiting[number]:
            heapq.heappush(heap, need(number))
    return ranked


def name_by_class(words: Sequence[Senses]) -> list[str]:
    """Names such as b2-f: the second word of class b, which is also of class f."""
    letters, seen = names(max(map(max, words)) + 1), Counter[int]()
    spelled = []
    for first, *others in words:
        seen[first] += 1
        spelled.append("-".join([f"{letters[first]}{seen[first]}", *(letters[other] for other in others)]))
    return spelled


def coin(total: int, blocked: Blocklist, rng: random.Random) -> list[str]:
    """Different pronounceable words from one small set of sounds, the shortest first."""
    onsets = rng.sample(_ONSETS[:8], 6) + rng.sample(_ONSETS[8:], rng.randint(3, 7))
    vowels = [*rng.sample("aeiou", rng.randint(4, 5)) * 3, *rng.sample(["ai", "au", "ei", "oa"], rng.randint(0, 1))]
    endings = ["", "", "", *rng.sample("nmlrsk", rng.randint(1, 3))]
    words: dict[str, None] = {}
    tried = 0
    while len(words) < total:
        tried += 1
        syllables = 1 + sum(tried > step for step in (12, 700, 15_000))
        word = "".join(rng.choice(onsets) + rng.choice(vowels) for _ in range(syllables)) + rng.choice(endings)
        if not blocked.found(word):
            words[word] = None
    return list(words)
