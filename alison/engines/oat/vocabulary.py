"""The words that the network knows, and which of them stands in for one that it does not."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from alison.engines.oat import words

FILE = "vocabulary.npz"
LEVELS = 4
"""Tones are kept in quarters, from -4 to 4."""
UNKNOWN, GROUP = "<unknown>", "<group>"

_CLEAR = 2
_CENSORED = -3
_SHORTEST_AFFIX, _LONGEST_AFFIX = 3, 12
_ENDINGS = ("'s", "'ll", "'d", "'ve", "'re")


def stand_in(level: int, emote: bool) -> str:
    """The entry for any word or emote of which only the tone is known."""
    return f"<{'emote' if emote else 'word'}{level:+}>"


RESERVED = (
    UNKNOWN,
    GROUP,
    *(stand_in(level, emote) for emote in (False, True) for level in range(-LEVELS, LEVELS + 1)),
)


class Vocabulary:
    """Each entry's row in the network, which puts common words first, and the tones by which unknown names are read."""

    def __init__(self, entries: Sequence[str], tones: dict[str, int], groups: Collection[str]) -> None:
        self.entries, self.tones, self.groups = entries, tones, frozenset(groups)
        self.rows = dict(zip(entries, range(len(entries)), strict=True))
        self.rows |= dict.fromkeys(groups, self.rows[GROUP])
        self.plain = frozenset(word for word in self.rows if words.is_plain(word))
        """The entries that need no taking apart when they are typed as they stand."""

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        """Read a model's vocabulary."""
        with np.load(folder / FILE) as arrays:
            entries, toned, groups = (
                arrays[name].tobytes().decode().split() for name in ("entries", "toned", "groups")
            )
            return cls(entries, dict(zip(toned, arrays["tones"].tolist(), strict=True)), groups)

    def save(self, folder: Path) -> None:
        """Write what `load` reads."""
        lists = {"entries": self.entries, "toned": self.tones, "groups": sorted(self.groups)}
        packed = {name: np.frombuffer(" ".join(each).encode(), np.uint8) for name, each in lists.items()}
        tones = np.array(list(self.tones.values()), np.int8)
        np.savez_compressed(folder / FILE, tones=tones, allow_pickle=False, **packed)

    def find(self, key: str, style: int, typed: str) -> tuple[str, int]:
        """The spelling under which a piece is looked up in a lexicon, and its row."""
        if style < words.STRETCHED and key in self.rows:
            return key, self.rows[key]
        if is_named(key):
            return self._emote(words.parts(typed), key[1:-1].replace("_", ""))
        if style >= words.STRETCHED and (known := [each for each in words.unstretched(key) if each in self.rows]):
            best = min(known, key=lambda each: (abs(self.tones.get(each, 0)) < _CLEAR, self.rows[each]))
            return best, self.rows[best]
        if key[-1] == key[-2:-1] and key[:-1] in self.rows:
            return key, self.rows[key[:-1]]
        if "*" in key:
            return key, self.rows[stand_in(_CENSORED, emote=False)]
        if "'" in key:
            for other in (key.replace("'", ""), *(key.removesuffix(ending) for ending in _ENDINGS)):
                if other in self.rows:
                    return key, self.rows[other]
        if ("_" in key or not typed[1:].islower()) and (part := self._strongest(words.parts(typed))):
            return part, self.rows[stand_in(self.tones[part], emote=True)]
        return key, self.rows[UNKNOWN]

    def _emote(self, parts: list[str], name: str) -> tuple[str, int]:
        """Read a custom emoji by its whole name, else by a part of it, else by how it starts or ends."""
        sizes = range(min(len(name), _LONGEST_AFFIX), _SHORTEST_AFFIX - 1, -1)
        # The rest must be a word too, or :window: would be a win.
        affixes = (
            affix
            for size in sizes
            for affix, rest in ((name[:size], name[size:]), (name[-size:], name[:-size]))
            if name not in self.rows and len(rest) >= _SHORTEST_AFFIX and rest in self.rows
        )
        best = self._strongest([name]) or self._strongest(parts) or self._strongest(list(affixes))
        if best is None:
            return f":{name}:", self.rows[stand_in(0, emote=True)]
        if "not" in parts and best != name:
            return f":{name}:", self.rows[stand_in(min(-self.tones[best], 0), emote=True)]
        return best, self.rows[stand_in(self.tones[best], emote=True)]

    def _strongest(self, candidates: list[str]) -> str | None:
        clear = [each for each in candidates if abs(self.tones.get(each, 0)) >= _CLEAR]
        return max(clear, key=lambda each: abs(self.tones[each]), default=None)


def is_named(key: str) -> bool:
    """Whether the key is that of an emoji with a name, as against an emoticon or a word."""
    return len(key) > 3 and key[0] == key[-1] == ":"
