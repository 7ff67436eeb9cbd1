"""Nicknames, put together from the way in which someone names things."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

import regex

from alison.engines.stats.words import Usage, is_telling, plain_form
from alison.errors import AlisonError

LONGEST = 32

# After one of these come a noun and the words that describe it: "my emotional support rock".
_PHRASE = regex.compile(r"\b(?:an?|the|my|your|his|our|their)((?: \p{L}{3,16}(?![\w'-])){1,4})")
# What ends like this is more often the verb that follows the noun.
_NO_NOUN = ("s", "ed", "ly", "ing")
_ATTEMPTS = 60


def nickname(texts: Sequence[str], rng: random.Random, accept: Callable[[str], bool]) -> str:
    """A describing word and a noun from different phrases, or failing that, favourite words."""
    describers: Counter[str] = Counter()
    nouns: Counter[str] = Counter()
    for phrase in _PHRASE.findall(plain_form("\n".join(texts))):
        words = phrase.split()
        words = words[: next((at for at, word in enumerate(words) if not is_telling(word)), None)]
        if words and not words[-1].endswith(_NO_NOUN):
            nouns[words[-1]] += 1
            describers.update(words[-2:-1])
    if len(describers) < 3:
        favourites = Counter(dict(list(Usage(texts).favourites())[:30]))
        describers, nouns = favourites, nouns or favourites
    for attempt in range(_ATTEMPTS if describers else 0):
        words = list(dict.fromkeys([_draw(describers, rng), _draw(nouns, rng)]))
        name = " ".join(word.capitalize() for word in (words if attempt < _ATTEMPTS / 2 else words[:1]))
        if (len(words) > 1 or attempt >= _ATTEMPTS / 2) and _fits(name) and accept(name):
            return name
    raise AlisonError("There are too few words to make a name from; try again after a few more messages.")


def _draw(counts: Counter[str], rng: random.Random) -> str:
    # A long word has more character.
    return rng.choices(list(counts), [count * len(word) ** 2 for word, count in counts.items()])[0]


def _fits(name: str) -> bool:
    return len(name.encode("utf-16-le")) <= 2 * LONGEST
