"""Write chat from templates, to teach what the corpora lack: emotes, slang, negation, contrast and groups."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from alison.training.sentiment import sources
from alison.training.sentiment.sources import SHARES, Entry, Shares

_SLOT = re.compile(r"\{([a-z_]+)([-+0!]?)\}")
_CHOICE = re.compile(r"\(([^()]*/[^()]*)\)")
_VOWEL = re.compile(r"[aeiouy](?=[^aeiouy]*$)|[a-z]$")
_KINDS = {"same": 0.42, "hedged": 0.03, "negative": 0.16, "positive": 0.1, "mild": 0.02, "neutral": 0.27}
_MILD: Shares = (0.05, 0.6, 0.35)
_HEDGED = 0.55
_UNKNOWN = "zqxjv"


class Writer:
    """Draws examples. The stronger the words in one, and the louder it is typed, the surer its label."""

    def __init__(self, entries: Iterable[Entry], common: Sequence[str], rng: random.Random) -> None:
        self.rng = rng
        templates = sources.own_table("templates.toml")
        self._labels, self._slots = (
            {name: [" ".join(each.split()) for each in re.split(r"\s\|\s", text)] for name, text in table.items()}
            for table in (templates["labels"], templates["slots"])
        )
        self._slots |= {"group": sources.groups(), "common": list(common), "unknown": [_UNKNOWN]}
        self._entries: dict[tuple[str, int], list[Entry]] = defaultdict(list)
        for entry in entries:
            self._entries[entry.kind, (entry.tone > 0) - (entry.tone < 0)].append(entry)

    def example(self) -> tuple[str, Shares]:
        """One text, with its label."""
        rng = self.rng
        (label,) = rng.choices(list(_KINDS), list(_KINDS.values()))
        sign, tones = rng.choice((-1, 1)), []

        def fill(slot: re.Match[str]) -> str:
            if slot[1] in self._slots:
                return rng.choice(self._slots[slot[1]])
            wanted = {"+": 1, "-": -1, "0": 0, "!": -sign, "": sign}[slot[2]]
            entry = rng.choice(self._entries[slot[1], wanted])
            if not slot[2]:
                tones.append(abs(entry.tone))
            return entry.text

        pattern = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("/")), rng.choice(self._labels[label]))
        text, loud = self._typed(_SLOT.sub(fill, pattern))
        if label in ("neutral", "mild"):
            return text, SHARES.get(label, _MILD)
        sure = _HEDGED if label == "hedged" else 0.42 + 0.4 * max(tones, default=0.8)
        sure += (1 - sure) * (1 - 0.35 ** (loud + ("{very}" in pattern)))
        positive = sign > 0 if label in ("same", "hedged") else label == "positive"
        return text, (0, 1 - sure, sure) if positive else (sure, 1 - sure, 0)

    def _typed(self, text: str) -> tuple[str, int]:
        """The text as someone might type it, and in how many ways that is loud."""
        rng = self.rng
        words = text.split()
        stretched, shouted, exclaimed = (rng.random() < chance for chance in (0.12, 0.12, 0.1))
        place = rng.choice((len(words) - 1, rng.randrange(len(words))))
        # A stretched yes or no is no longer neutral.
        if stretched := stretched and words[place].isalpha() and words[place] not in ("yes", "no"):
            words[place] = _VOWEL.sub(lambda letter: letter[0] * 4, words[place], count=1)
        if rng.random() < 0.15:
            words.insert(rng.choice((0, len(words))), rng.choice(self._slots["filler"] + [_UNKNOWN, "@user"]))
        if rng.random() < 0.3:
            words = [word.capitalize() if index in (0, place) else word for index, word in enumerate(words)]
        text = " ".join(words) + (rng.choice(("!", "!!!")) if exclaimed else " ." * (rng.random() < 0.12))
        return text.upper() if shouted else text, stretched + shouted + exclaimed
