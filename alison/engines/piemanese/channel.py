"""The translation model: what a token may stand for, and how likely each reading is without context."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Indel, JaroWinkler, LCSseq, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist, extract

from alison.engines.piemanese import lists, network
from alison.engines.piemanese.dialect import Dialect
from alison.engines.piemanese.edits import MOST, VIEWS, edits, unstretch
from alison.engines.piemanese.lexicon import Form, Lexicon
from alison.engines.piemanese.ngrams import Floats, Ids
from alison.engines.piemanese.sounds import LONGEST, letters, phoneme_distances, squeeze

Memory = Mapping[str, Mapping[str, int]]
"""How often the training text gave each reading to each token."""

_FOUND, _FOUND_FOR_WORDS = 22, 7
_RARE = 8000
_SHORTLIST = 6
_UNLIKELY = -8.0
_NONE: Mapping[str, Any] = {}
_VOWEL = re.compile("[aeiouy]")


class Candidates(NamedTuple):
    """The readings of some tokens, a row each. A token's first reading is itself."""

    sizes: Ids
    readings: list[str]
    features: Floats
    edits: list[list[str]]


class Options(NamedTuple):
    """The likely readings of one token, itself first."""

    readings: list[str]
    features: Floats
    """The first column is the log probability of the reading."""


class Channel:
    """Proposes readings from the dictionary, the training text, the speaker and the search, and weighs them."""

    def __init__(self, lexicon: Lexicon, memory: Memory, weights: Mapping[str, Any], edit_names: Sequence[str]) -> None:
        self.lexicon, self.memory, self.weights = lexicon, memory, weights
        self._edit_ids = {name: number for number, name in enumerate(edit_names, 1)}
        self._squeezed: dict[str, dict[str, bool]] = defaultdict(dict)
        for spelling, readings in lists.dictionary().items():
            self._squeezed[squeeze(spelling)].update({reading: True for reading, plain in readings.items() if plain})
        self._kept = {squeeze(word) for word in lists.kept()}

    def is_settled(self, token: str) -> bool:
        """Whether the token is one that only teaching changes."""
        stem, apostrophe, _ = token.partition("'")
        return bool(
            lists.is_kept(token)
            or unstretch(token) in lists.kept()
            or (apostrophe and token.endswith("'s") and stem in self.lexicon.rows and token not in lists.dictionary())
            or (unstretch(token) != token and squeeze(token) in self._kept and not self.lexicon.has(unstretch(token)))
        )

    def candidates(self, tokens: Sequence[str], dialect: Dialect, bold: bool) -> Candidates:
        """Every reading worth weighing, with its features."""
        lexicon = self.lexicon
        spellings = [unstretch(token) for token in tokens]
        forms = [lexicon.form(spelling) for spelling in spellings]
        found = self._search(tokens, forms, _RARE if bold else lexicon.size)
        readings: list[str] = []
        sizes, rows, all_edits, about_tokens, their_forms = [], [], [], [], []
        for token, spelling in zip(tokens, spellings, strict=True):
            settled = self.is_settled(token)
            listed = lists.dictionary().get(token, _NONE)
            nearly = self._nearly(token)
            seen, taught = self.memory.get(token, _NONE), dialect.readings.get(token, _NONE)
            similar = _NONE if settled else _similar(spelling, dialect)
            splits = self._splits(token, dialect)
            proposed = () if settled else chain(listed, nearly, seen, similar, splits, found.get(token, ()))
            times_seen, times_taught = sum(seen.values()), sum(taught.values())
            before = len(readings)
            for english in dict.fromkeys(chain([token], taught, proposed)):
                reading = lexicon.reading(english)
                changes = [] if english == token else edits(english.lower(), spelling)
                readings.append(english)
                all_edits.append(changes)
                their_forms.append(reading.form)
                rows.append(
                    (
                        english == token,
                        *reading.facts,
                        listed.get(english) is True,
                        listed.get(english) is False,
                        english in nearly,
                        english in splits,
                        "'" in english,
                        len(changes) / (MOST * VIEWS),
                        *_evidence(seen.get(english, 0), times_seen),
                        *_evidence(taught.get(english, 0), times_taught),
                        *(_habits(english, changes, similar, dialect) if dialect.phrases else (0, 0, 0, 0, 0)),
                    )
                )
            sizes.append(len(readings) - before)
            about_tokens.append(
                (
                    bold,
                    math.log1p(len(dialect.respellings)) / 5,
                    *lexicon.reading(token).facts[:-1],
                    lexicon.has(token),
                    min(len(spelling), 12) / 8,
                    len(token) == 1,
                    token.isdigit(),
                    not letters(token).isalpha(),
                    spelling != token,
                    not _VOWEL.search(token),
                    token in lists.replacements(),
                    bool(listed),
                    math.log1p(times_seen) / 3,
                    math.log1p(times_taught) / 2,
                )
            )
        owners = np.arange(len(tokens)).repeat(sizes)
        distances = self._distances(
            [spellings[owner] for owner in owners.tolist()],
            [forms[owner] for owner in owners.tolist()],
            readings,
            their_forms,
        )
        meant = lexicon.meanings(np.array([lexicon.rows.get(english.partition(" ")[0], 0) for english in readings]))
        written = meant[network.starts_of(np.array(sizes))][owners]
        alike = np.column_stack([(meant * written).sum(axis=1) * 2, written.any(axis=1)])
        features = np.hstack([np.array(rows, np.float32), np.array(about_tokens, np.float32)[owners], distances, alike])
        return Candidates(np.array(sizes), readings, features, all_edits)

    def edit_ids(self, all_edits: Sequence[Sequence[str]]) -> Ids:
        """The numbers of each row's edits, padded with 0."""
        sizes = np.array([*map(len, all_edits)])
        numbers = np.zeros((len(all_edits), MOST * VIEWS), np.int64)
        known = self._edit_ids.get
        numbers[np.arange(MOST * VIEWS) < sizes[:, None]] = [known(edit, 0) for edit in chain.from_iterable(all_edits)]
        return numbers

    def shortlist(self, candidates: Candidates) -> list[Options]:
        """Weigh the candidates, and keep the best of each token's."""
        sizes, readings, features, all_edits = candidates
        shares = network.log_shares(network.score(self.weights, features, self.edit_ids(all_edits)), sizes)
        table = np.column_stack([np.maximum(shares, 2 * _UNLIKELY), features])
        order, likely = network.ranked(shares, sizes).tolist(), (shares > _UNLIKELY).tolist()
        options = []
        for start, size in zip(network.starts_of(sizes).tolist(), sizes.tolist(), strict=True):
            rows = [
                start,
                *(row for row in order[start : start + min(size, _SHORTLIST)] if row != start and likely[row]),
            ]
            options.append(Options([readings[row] for row in rows], table[rows]))
        return options

    def _search(self, tokens: Sequence[str], forms: Sequence[Form], words: int) -> dict[str, list[str]]:
        """One of the commonest `words` can only stand for another common word."""
        found: dict[str, list[str]] = {}
        for is_word, most in ((True, _FOUND_FOR_WORDS), (False, _FOUND)):
            wanted = {
                token: form
                for token, form in zip(tokens, forms, strict=True)
                if (self.lexicon.rows.get(token, words) < words) == is_word
                and len(form.spelling) <= LONGEST
                and not token.isdigit()
            }
            found.update(zip(wanted, self.lexicon.search([*wanted.values()], most, common=is_word), strict=True))
        return found

    def _nearly(self, token: str) -> Mapping[str, bool]:
        """The readings of dictionary spellings that the token stretches, or adds a last letter to."""
        if self.lexicon.has(token):
            return _NONE
        short = squeeze(token)
        stem = short[:-1] if len(short) > 3 and short[-1] in "aeiouyhsz" else short
        return self._squeezed.get(short) or self._squeezed.get(stem, _NONE)

    def _splits(self, token: str, dialect: Dialect) -> list[str]:
        """Readings as two words that were run together."""
        if self.lexicon.has(token):
            return []

        def readings(half: str) -> list[str]:
            is_common = self.lexicon.rows.get(half, _RARE) < (_RARE if len(half) > 2 else 150)
            listed = [each for each, plain in lists.dictionary().get(half, _NONE).items() if plain or len(half) > 1]
            return [*dialect.readings.get(half, ()), *[half] * is_common, *listed][:2]

        cuts = (
            (firsts, token[cut:]) for cut in range(1, min(len(token), LONGEST)) if (firsts := readings(token[:cut]))
        )
        found = (f"{first} {second}" for firsts, rest in cuts for second in readings(rest) for first in firsts)
        return [english for english in found if not lists.is_rude(english)][:_FOUND_FOR_WORDS]

    def _distances(self, tokens: list[str], forms: list[Form], readings: list[str], others: list[Form]) -> Floats:
        mine, theirs = list(zip(*forms, strict=True)), list(zip(*others, strict=True))
        bare = [letters(reading) for reading in readings]
        measures = (
            (tokens, bare, OSA.distance),
            (tokens, bare, Prefix.similarity),
            (tokens, bare, Postfix.similarity),
            (mine[0], theirs[0], Levenshtein.distance),
            (mine[1], theirs[1], Levenshtein.distance),
            (mine[2], theirs[2], Indel.distance),
            (mine[3], theirs[3], Levenshtein.distance),
            (tokens, bare, LCSseq.similarity),
        )
        counts = np.column_stack([cpdist(first, second, scorer=scorer) for first, second, scorer in measures])
        counts = counts.astype(np.float32)
        shared = counts[:, -1]
        columns = [
            np.minimum(counts, 8) / 4,
            counts[:, :-1] == 0,
            np.minimum([*map(len, tokens)] - shared, 6) / 3,
            np.minimum([*map(len, bare)] - shared, 6) / 3,
            cpdist(tokens, bare, scorer=JaroWinkler.similarity),
            np.log1p(phoneme_distances(self.lexicon.costs, mine[3], theirs[3])) / 4,
        ]
        return np.column_stack(columns).astype(np.float32)


def _evidence(count: int, total: int) -> tuple[float, float]:
    return (math.log1p(count) / 3, count / (total + 0.5)) if count else (0.0, 0.0)


def _similar(spelling: str, dialect: Dialect) -> Mapping[str, float]:
    """The readings of taught spellings that are much like this one."""
    if not dialect.respellings:
        return _NONE
    near = extract(spelling, dialect.respellings, scorer=Indel.normalized_similarity, limit=4, score_cutoff=0.65)
    return {
        english: likeness
        for word, likeness, _ in reversed(near)
        for english in dialect.readings[word]
        if english != word != spelling
    }


def _habits(english: str, changes: list[str], similar: Mapping[str, float], dialect: Dialect) -> tuple[float, ...]:
    """How well a reading fits the speaker's other spellings, their words and the edits that they tend to make."""
    counts = [math.log1p(dialect.habits.get(edit, 0)) for edit in changes] or [0.0]
    alone = counts[::VIEWS]
    known = math.log1p(dialect.vocabulary.get(english, 0))
    return (
        similar.get(english, 0),
        known / 2,
        min(alone) / 2,
        sum(alone) / len(alone) / 2,
        sum(counts) / len(counts) / 2,
    )
