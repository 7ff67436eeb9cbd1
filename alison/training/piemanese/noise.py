"""Invents speakers of webspeak, each with spelling habits of their own."""

import random
import re
from collections import defaultdict
from functools import cache

from alison.engines.piemanese import lists
from alison.engines.piemanese.lexicon import Lexicon
from alison.engines.piemanese.sounds import letters

_C, _V = "[bcdfghjklmnpqrstvwxz]", "[aeiou]"
# A pattern, what may replace it, and how common the habit is.
_HABITS = [
    (re.compile(pattern), options.split("|"), weight)
    for pattern, options, weight in (
        ("ing$", "in|in|in|en|n|ng|eng", 8), ("^th", "d|d|t|f|z", 3), ("(?<=.)th", "f|d|t|s|v", 2),
        ("er$", "a|ah|r|ur|ar|o", 4), (f"(?<={_C})y$", "i|i|ie|ee|eh|e|ey", 4), ("s$", "z", 2),
        (f"(?<={_V})s(?=e)", "z", 1), ("ck", "k|k|c|cc", 3), ("c(?![ehiyk])", "k", 2), ("ce?(?=[eiy]|$)", "s", 1),
        ("ph", "f", 3), ("^wh", "w", 4), ("^kn", "n", 3), ("^wr", "r", 3), ("ight", "ite|ite|it|yt|ait", 4),
        ("ou?gh", "o|u|uf", 3), ("oo", "u|u|o|ew", 4), ("ou", "u|o|ow|au|oo", 3), ("ee|ea", "i|e|ee|ii|ie", 4),
        ("ay|ai", "ey|ei|e|ae|ai|a", 4), ("ow", "o|ao|au|ou|aw", 2), ("ew|ue", "u|oo", 2), ("oa", "o", 2),
        (f"(?<=.{_C})e$", "", 5), (f"({_V})({_C})e$", r"\1e\2|\1i\2", 2), (f"({_C})\\1", r"\1", 5),
        (f"(?<=.){_V}+(?=.)", "", 7), (f"(?<={_C}){_V}(?={_C})", "", 4), (f"(?<=.{_C})[td]$", "", 3),
        (f"(?<={_C})$", "u|u|u|o|o|e|i|a|y|ie", 5), (f"(?<=..{_C})e$", "u|o|i|a", 2), ("$", "s|z|h", 1),
        (f"(?<={_C})i(?={_C})", "ee|ee|e|y|ea", 4), (f"(?<={_C})e(?={_C})", "a|i|u|ee", 2),
        (f"a(?={_C})", "e|e|u|o|ah", 4), (f"o(?={_C})", "u|a|aw|oo|e", 3), (f"u(?={_C})", "a|o|oo|e", 3),
        ("(?<=.)[rl]", "w", 1), ("l", "r", 0.7), ("r", "l", 0.5), (f"(?<={_V})[rl](?={_C}|$)", "|h", 2),
        ("v", "b|b|f", 2), ("f", "p|ph|v", 0.5), ("s(?!h)", "sh", 0.7), ("sh", "s|ch", 0.7), ("t", "d", 0.7),
        ("tion", "shun|shon|shn|tn", 3), ("le$", "el|ul|l|o", 3), ("ed$", "d|t|id", 3), ("qu", "kw|q|k", 2),
        ("cks|ks|cs", "x", 2), ("x", "ks|x|z", 1), ("^h", "", 0.7), ("^[ae](?=....)", "", 1),
        ("(?:ate|ait|eat|eight)", "8", 1), ("fore?", "4", 1), ("^too?", "2", 1), ("one$", "1", 1),
        ("o", "0", 0.2), ("e", "3", 0.2), (f"({_C})$", r"\1\1", 1.5), ("(?<=^....).{3,}", "", 1),
    )
]  # fmt: skip
_SPELLINGS = {
    "A": "o o a ah aw", "a": "a a e", "u": "u u a e o", "O": "o o aw a", "W": "ow au ao ou", "Y": "ai i y ie ay",
    "e": "e e e a eh", "R": "er ur r ar a ir", "E": "ey ei ay e ae ai", "i": "i i i ee e", "I": "ee i i e ii",
    "o": "o o o ou oh ow", "Q": "oi oy", "V": "u u oo", "U": "u oo u uu ew", "C": "ch", "D": "d d th z",
    "J": "j j g", "k": "k k c", "N": "n ng", "S": "sh", "T": "th t f", "z": "z s s", "Z": "sh j", "v": "v v v b",
}  # fmt: skip
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


@cache
def _spellings() -> dict[str, dict[str, bool]]:
    found: dict[str, dict[str, bool]] = defaultdict(dict)
    for spelling, readings in lists.dictionary().items():
        for english, plain in readings.items():
            found[english][spelling] = plain
    return dict(found)


class Speaker:
    """Respells about `rate` of all words, mostly in the same way each time."""

    def __init__(self, lexicon: Lexicon, rng: random.Random, rate: float) -> None:
        self._lexicon, self._rng, self._rate = lexicon, rng, rate
        self._heavy = rate > 0.25
        self._habits = [weight * rng.expovariate(1) ** 1.5 for *_, weight in _HABITS]
        self._sounds = {phoneme: rng.choices(options.split(), k=2) for phoneme, options in _SPELLINGS.items()}
        self._apostrophes = rng.random() < (0.05 if self._heavy else 0.35)
        self._fickle = rng.uniform(0.02, 0.2)
        self._usual: dict[str, str] = {}

    def shorten(self, words: list[str]) -> tuple[int, str] | None:
        """How many of the next words the speaker writes as one, and how, if they do."""
        for size in (4, 3, 2):
            phrase = " ".join(words[:size])
            if len(words) >= size and phrase in _spellings() and self._rng.random() < 0.15 + self._rate / 2:
                return size, self._listed(phrase)
        if len(words) > 1 and self._rng.random() < self._rate / 40 and letters("".join(words[:2])).isalpha():
            return 2, letters("".join(map(self.write, words[:2]) if self._heavy else words[:2]))
        return None

    def write(self, word: str) -> str:
        """The word as the speaker types it this time."""
        rng = self._rng
        if word in lists.kept() or not self._lexicon.has(word):
            return word
        if word not in self._usual or rng.random() < (self._fickle if self._heavy else 0.5):
            # The shortest words give little to respell.
            rate = self._rate * (0.12, 0.5, 1, 1.25)[min(len(word), 4) - 1] * (3 if word == "you" else 1)
            spelling = self._respell(word) if rng.random() < rate else word
            spelling = spelling if self._apostrophes else spelling.replace("'", "")
            self._usual.setdefault(word, spelling)
            return spelling
        return self._usual[word]

    def _respell(self, word: str) -> str:
        rng = self._rng
        for _ in range(4):
            if word in _spellings() and rng.random() < (0.4 if self._heavy else 0.75):
                spelling = self._listed(word)
                return (
                    self._by_habit(spelling) if self._heavy and len(spelling) > 2 and rng.random() < 0.1 else spelling
                )
            ways = (self._by_habit, self._by_ear, self._misspell, self._stretch)
            (way,) = rng.choices(ways, (62, 28, 7, 3) if self._heavy else (28, 4, 54, 14))
            if len(word) < 4 and not self._heavy and way != self._stretch and rng.random() < 0.7:
                return word
            spelling = way(word)
            # People avoid a spelling that is another common word.
            taken = self._lexicon.rows.get(spelling, 10**6) < 2500 or spelling in lists.replacements()
            if spelling != word and len(spelling) > 1 and not (taken and rng.random() < 0.85):
                return spelling
        return word

    def _listed(self, english: str) -> str:
        spellings = _spellings()[english]
        weights = []
        for spelling, plain in spellings.items():
            popular = 10 ** ((2 if self._heavy else 5) * self._lexicon.reading(spelling).facts[0])
            doubtful = 3.0 if self._heavy else 20.0
            if self._lexicon.has(spelling):
                doubtful = 1 if self._heavy else popular / 600
            weights.append(popular if plain else doubtful)
        # A word with only doubtful spellings is mostly left as it is.
        return self._rng.choices([*spellings, english], [*weights, 0 if " " in english else 1 if self._heavy else 30])[
            0
        ]

    def _by_habit(self, word: str) -> str:
        rng = self._rng
        for _ in range(rng.choices((1, 2, 3), (55, 35, 10) if self._heavy else (85, 15, 0))[0]):
            fitting = [number for number, (pattern, *_) in enumerate(_HABITS) if pattern.search(word)]
            (number,) = rng.choices(fitting, [self._habits[number] for number in fitting])
            pattern, options, _ = _HABITS[number]
            favourite = options[int(self._habits[number] * 1000) % len(options)]
            word = pattern.sub(
                favourite if rng.random() < 0.6 else rng.choice(options), word, count=rng.choice((1, 1, 0))
            )
        return word

    def _by_ear(self, word: str) -> str:
        sound = self._lexicon.form(word).sound
        spelling = "".join(self._rng.choice(self._sounds.get(phoneme, [phoneme])) for phoneme in sound)
        return self._by_habit(spelling) if self._rng.random() < 0.2 else spelling

    def _misspell(self, word: str) -> str:
        """A slip of the fingers or of the memory, by preference one that people are known to make."""
        tries = [
            self._rng.choice((self._slip, self._slip, self._by_habit))(word) for _ in range(8 if len(word) > 4 else 0)
        ]
        rows = self._lexicon.rows
        attested = (each for each in tries if each in rows and not self._lexicon.facts[rows[each], 3:].any())
        return next(attested, None) or self._slip(word)

    def _slip(self, word: str) -> str:
        rng = self._rng
        at = rng.randrange(len(word) > 1 and rng.random() < 0.9, len(word))
        letter, rest = word[at], word[at + 1 :]
        row = next((row for row in _KEY_ROWS if letter in row), letter)
        near = row[max(0, min(len(row) - 1, row.index(letter) + rng.choice((-1, 1))))]
        vowel = rng.choice("aeiou") if letter in "aeiou" else ""
        slips = (rest, rest[:1] + letter + rest[1:], near + rest, letter + near + rest, letter * 2 + rest, vowel + rest)
        return word[:at] + rng.choices(slips, (5, 4, 2, 2, 2, 4))[0]

    def _stretch(self, word: str) -> str:
        vowels = [at for at, letter in enumerate(word) if letter in "aeiouy"]
        at = self._rng.choice(vowels) if vowels and self._rng.random() < 0.4 else len(word) - 1
        return word[:at] + word[at] * self._rng.choice((1, 1, 2, 2, 3, 5)) + word[at:]
