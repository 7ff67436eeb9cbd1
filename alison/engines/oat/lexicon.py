"""OAT as first described: count the positive and the negative words."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from alison.engines.oat import words
from alison.errors import AlisonError

POSITIVE_FILE, NEGATIVE_FILE = "positive.txt", "negative.txt"


class Tally(NamedTuple):
    """The words and phrases found, each as often as it occurs, and OAT's three figures."""

    positives: Sequence[str] = ()
    negatives: Sequence[str] = ()

    @property
    def total(self) -> int:
        """Positives less negatives."""
        return len(self.positives) - len(self.negatives)

    @property
    def average(self) -> float:
        """The total for each word found."""
        return self.total / (len(self.positives) + len(self.negatives) or 1)

    @property
    def adjusted(self) -> int:
        """The total, plus the lead of the larger side. That lead is the total again."""
        return 2 * self.total


class Lexicon:
    """Words and phrases, each positive or negative. One that is on both lists is neither."""

    def __init__(self, positives: Iterable[str], negatives: Iterable[str]) -> None:
        good, bad = (
            {tuple(_unhyphenated(words.keys(entry))): entry.lower() for entry in side}
            for side in (positives, negatives)
        )
        self._entries = {
            keys: (entry, sign)
            for side, other, sign in ((good, bad, 1), (bad, good, -1))
            for keys, entry in side.items()
            if keys not in other and not words.PLACEHOLDERS.issuperset(keys)
        }
        self._longest: dict[str, int] = {}
        for keys in self._entries:
            self._longest[keys[0]] = max(len(keys), self._longest.get(keys[0], 0))

    def count(self, spellings: Sequence[str], slang: Mapping[str, float]) -> Tally:
        """Find whole words, and phrases before the words in them. Slang outranks the lists."""
        found: dict[int, list[str]] = {1: [], 0: [], -1: []}
        spellings, longest, free = _unhyphenated(spellings), self._longest, 0
        for place, spelling in enumerate(spellings):
            if slang and spelling in slang:
                found[(slang[spelling] >= 0.25) - (slang[spelling] <= -0.25)].append(spelling)
            elif spelling in longest and place >= free:
                for end in range(min(place + longest[spelling], len(spellings)), place, -1):
                    phrase = tuple(spellings[place:end])
                    if phrase in self._entries and slang.keys().isdisjoint(phrase):
                        entry, sign = self._entries[phrase]
                        found[sign].append(entry)
                        free = end
                        break
        return Tally(found[1], found[-1])


def _unhyphenated(keys: Sequence[str]) -> Sequence[str]:
    return [key for key in keys if key != "-"] if "-" in keys else keys


def read_list(path: Path) -> list[str]:
    """A file's entries, one a line. A line that starts with "; " or "# " is a comment."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise AlisonError(f"Cannot read the word list {path} ({error.strerror}); check the path.") from error
    except UnicodeDecodeError as error:
        raise AlisonError(f"The word list {path} is not UTF-8; save it as UTF-8.") from error
    lines = [line.split() for line in text.splitlines()]
    return [" ".join(line) for line in lines if line and line[0].strip(";#")]
