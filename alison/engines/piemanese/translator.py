"""Translates lines of webspeak."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
import orjson

from alison.engines.language import is_english
from alison.engines.piemanese import lists
from alison.engines.piemanese.channel import Channel, Options
from alison.engines.piemanese.classic import Classic
from alison.engines.piemanese.context import Lattice
from alison.engines.piemanese.dialect import UNTAUGHT, Dialect
from alison.engines.piemanese.lexicon import Lexicon, unpack
from alison.engines.piemanese.sounds import letters, squeeze
from alison.engines.piemanese.tokens import Kind, Translation, Unit, assemble, scan

LEXICON, WEIGHTS, MEMORY = "lexicon.npz", "weights.npz", "memory.json"

_BATCH_CHARACTERS = 30_000
_BATCH_TOKENS = 1000
_MOST_CACHED = 8000
_RULED_OUT = -16


class Translator:
    """A noisy channel: `Channel` proposes and weighs readings, and `Lattice` chooses among them in context."""

    def __init__(self, channel: Channel, weights: Mapping[str, Any]) -> None:
        self.channel, self.lexicon, self.weights = channel, channel.lexicon, weights
        self._cached: WeakKeyDictionary[Dialect, dict[tuple[str, bool], Options]] = WeakKeyDictionary()

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read a model."""
        with np.load(folder / LEXICON) as arrays:
            lexicon = Lexicon(arrays)
        with np.load(folder / WEIGHTS) as arrays:
            channel, context = (
                {name.removeprefix(stage): arrays[name] for name in arrays.files if name.startswith(stage)}
                for stage in ("channel.", "context.")
            )
            edit_names = unpack(arrays["edit_names"])
        return cls(Channel(lexicon, orjson.loads((folder / MEMORY).read_bytes()), channel, edit_names), context)

    @cached_property
    def classic(self) -> Classic:
        """The classic decoder over the same words and counts."""
        return Classic(self.lexicon)

    def translate(
        self, texts: Sequence[str], dialect: Dialect = UNTAUGHT, *, bold: bool = False, classic: bool = False
    ) -> list[Translation]:
        """Translate each text. `bold` assumes heavy webspeak; otherwise each text is judged by its own words."""
        done: list[Translation] = []
        size = 0
        for end, text in enumerate(texts, 1):
            size += len(text) + 1
            if size > _BATCH_CHARACTERS or end == len(texts):
                done += self._translate(texts[len(done) : end], dialect, bold or dialect.heavy, classic)
                size = 0
        return done

    def _translate(self, texts: Sequence[str], dialect: Dialect, bold: bool, classic: bool) -> list[Translation]:
        lines = [scan(text) for text in texts]
        english = [self.certain(line, dialect) for line in lines]
        wanted = [number for number, text in enumerate(texts) if self._is_ours(text, lines[number], dialect)]
        if classic:
            for number in wanted:
                english[number] = self.classic.decode(lines[number], english[number])
        else:
            ours, certain = [lines[number] for number in wanted], [english[number] for number in wanted]
            tokens = {key for each in zip(ours, certain, strict=True) for key in open_places(*each).values()}
            known = self._options(tokens, dialect, bold)
            known |= {key: self._as_taught(key, known[key], dialect, bold) for key in tokens & dialect.readings.keys()}
            options = [options_for(*each, known, dialect, self.lexicon) for each in zip(ours, certain, strict=True)]
            for line, place, reading in Lattice(self.lexicon, ours, options, certain).decode(
                self.weights, dialect.lean
            ):
                # Where an obscenity is the likeliest reading, the next best would be a mistranslation.
                if lists.is_decent(ours[line][place].key, reading):
                    certain[line][place] = reading
        return [assemble(*each) for each in zip(texts, lines, english, strict=True)]

    def _as_taught(self, key: str, options: Options, dialect: Dialect, bold: bool) -> Options:
        """A spelling that only the speaker uses means one of the things that they taught."""
        if self.lexicon.has(key) or key in lists.dictionary():
            return options
        taught, (_, readings, features, _) = dialect.readings[key], self.channel.candidates([key], dialect, bold)
        rows = [row for row, each in enumerate(readings) if row == 0 or each in taught]
        shares = np.log([taught[readings[row]] / taught.total() + 1e-6 for row in rows], dtype=np.float32)
        return Options([readings[row] for row in rows], np.column_stack([shares, features[rows]]))

    def _is_ours(self, text: str, units: Sequence[Unit], dialect: Dialect) -> bool:
        """Heavy webspeak can look foreign, so a text is judged again without the words that are known to be it."""
        if is_english(text):
            return True
        words = [unit.key for unit in units if unit.kind != Kind.MARK]
        known = sum(word in lists.replacements() or word in dialect.readings for word in words)
        return known > 0.4 * len(words)

    def certain(self, units: Sequence[Unit], dialect: Dialect) -> dict[int, str]:
        """The readings that need no weighing, by place."""
        found = {}
        for place, (_, _, key, kind) in enumerate(units):
            taught = dialect.readings.get(key, ())
            if len(taught) == 1 and kind != Kind.NAME and not self.lexicon.has(key):
                (reading,) = taught
                # One example does not settle a spelling that is known to have several readings.
                if reading not in (listed := lists.dictionary().get(key, ())) or len(listed) == 1:
                    found[place] = reading
            elif kind == Kind.NAME and letters(reading := lists.replacements().get(key, "")) == key:
                found[place] = reading if "'" in reading else key
        if dialect.phrases:
            places = [place for place, unit in enumerate(units) if unit.kind != Kind.MARK]
            found |= {places[at]: each for at, each in dialect.certain([units[at].key for at in places]).items()}
        return found

    def _options(self, tokens: Collection[str], dialect: Dialect, bold: bool) -> dict[str, Options]:
        cached = self._cached.setdefault(dialect, {})
        known = {token: options for token in tokens if (options := cached.get((token, bold)))}
        missing = sorted({*tokens} - known.keys())
        for start in range(0, len(missing), _BATCH_TOKENS):
            batch = missing[start : start + _BATCH_TOKENS]
            known.update(zip(batch, self.channel.shortlist(self.channel.candidates(batch, dialect, bold)), strict=True))
        if len(cached) > (_MOST_CACHED if dialect is UNTAUGHT else _MOST_CACHED // 16):
            cached.clear()
        cached.update({(token, bold): known[token] for token in missing[:_MOST_CACHED]})
        return known


def open_places(units: Sequence[Unit], certain: Collection[int]) -> dict[int, str]:
    """The words that the model may change, by place."""
    return {place: unit.key for place, unit in enumerate(units) if unit.kind < Kind.NAME and place not in certain}


def options_for(
    units: Sequence[Unit], certain: Collection[int], known: Mapping[str, Options], dialect: Dialect, lexicon: Lexicon
) -> dict[int, Options]:
    """The options of each open word. One with a capital may be a name, so mere likeness cannot change it."""
    found = {}
    for place, key in open_places(units, certain).items():
        readings, features = found[place] = known[key]
        if key in dialect.readings and key not in dialect.readings[key] and not lexicon.has(key):
            # It is no word, and this speaker has always meant something else by it.
            features = features.copy()
            features[0, 0] = _RULED_OUT
            found[place] = Options(readings, features)
        if units[place].kind != Kind.WORD and len(readings) > 1:
            vouched = {*lists.dictionary().get(key, ()), *dialect.readings.get(key, ())}
            same = (squeeze(letters(key)), squeeze(letters(key)) + "g" * key.endswith("in"))
            rows = [
                row for row, each in enumerate(readings) if each in vouched or squeeze(each.replace("'", "")) in same
            ]
            found[place] = Options([readings[row] for row in rows], features[rows])
    return found
