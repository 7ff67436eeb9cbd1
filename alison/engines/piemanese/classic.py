"""The classic decoder: a dictionary, two fixed distances, a Laplace trigram model and greedy choice."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from alison.engines.piemanese import lists
from alison.engines.piemanese.lexicon import Lexicon
from alison.engines.piemanese.ngrams import Floats, Ids
from alison.engines.piemanese.sounds import phoneme_distances, simplify
from alison.engines.piemanese.tokens import BREAK, Kind, Unit

PHONEME_WEIGHT = 0.05
GRAPHEME_WEIGHT = 5
MOST_PHONEME_EDITS = 3


class Classic:
    """Translates a word at a time, from left to right."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.words = [word for word in lexicon.targets if lexicon.has(word) and not lists.is_rude(word)]
        self._ids = np.array([lexicon.id(word) for word in self.words])
        self._sounds = np.array([lexicon.form(word).sound for word in self.words], object)
        self._simple = np.array([simplify(word) for word in self.words], object)
        self.costs = lru_cache(maxsize=256)(self._costs)

    def _costs(self, token: str) -> tuple[Ids, Floats]:
        """The words within three phoneme edits, and -log p(token | word) for each."""
        sound = self._lexicon.form(token).sound
        near = np.flatnonzero(cdist([sound], self._sounds, scorer=Levenshtein.distance)[0] <= MOST_PHONEME_EDITS)
        graphemes = cdist([simplify(token)], self._simple[near], scorer=Levenshtein.distance)[0]
        phonemes = phoneme_distances(self._lexicon.costs, [sound] * len(near), self._sounds[near].tolist())
        return near, PHONEME_WEIGHT * phonemes + GRAPHEME_WEIGHT * graphemes

    def decode(self, units: Sequence[Unit], certain: Mapping[int, str]) -> dict[int, str]:
        """The reading of each unit, by place. Those in `certain` are taken as given."""
        lexicon, english = self._lexicon, {}
        history = [lexicon.id(BREAK)] * 2
        for place, (_, _, key, kind) in enumerate(units):
            reading = certain.get(place)
            if reading is None and kind < Kind.NAME:
                reading = lists.replacements().get(key) or self._best(key, history)
            english[place] = key if reading is None else reading
            history += map(lexicon.id, english[place].lower().split())
        return english

    def _best(self, token: str, history: Sequence[int]) -> str:
        if token.isdigit() or lists.is_kept(token) or lists.is_rude(token):
            return token
        near, costs = self.costs(token)
        if not len(near):
            return token
        likely = self._lexicon.ngrams.laplace(np.array(history[-2:-1]), np.array(history[-1:]), self._ids[near])
        return self.words[int(near[(np.log(likely) - costs).argmax()])]
