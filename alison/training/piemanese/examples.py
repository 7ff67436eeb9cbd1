"""Makes the lines that the weights are fitted to: real tweets, and clean text with synthetic noise."""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from alison.engines.piemanese import lists
from alison.engines.piemanese.channel import Memory
from alison.engines.piemanese.dialect import UNTAUGHT, Dialect
from alison.engines.piemanese.edits import unstretch
from alison.engines.piemanese.lexicon import Lexicon
from alison.engines.piemanese.tokens import Kind, Unit, scan
from alison.training.piemanese.corpus import Corpus, Sentence, is_wanted, memorise
from alison.training.piemanese.noise import Speaker

_FOLDS = 8
_TWEET_WEIGHT = 10.0
_LINES = 60
_RARE = 1000
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


class Line(NamedTuple):
    """A line's units, and the right reading of those for which it is known."""

    units: list[Unit]
    gold: dict[int, str]


class Lesson(NamedTuple):
    """Lines that share one way of being translated."""

    lines: list[Line]
    memory: Memory
    dialect: Dialect
    bold: bool
    weight: float = 1.0
    half: int | None = None
    """Which half of the tweets the lines are from, if they are tweets."""


def lessons(corpus: Corpus, lexicon: Lexicon, rng: random.Random, speakers: int) -> Iterator[Lesson]:
    """Tweets, each scored without the memory of itself, then invented speakers, heavy and light."""
    memory = memorise(corpus.tweets)
    for fold in range(_FOLDS):
        rest = memorise(tweet for number, tweet in enumerate(corpus.tweets) if number % _FOLDS != fold)
        tweets = [_tweet(tweet, lexicon) for tweet in corpus.tweets[fold::_FOLDS]]
        yield Lesson(tweets, rest, UNTAUGHT, False, _TWEET_WEIGHT, fold % 2)
    sentences = [each for text in corpus.spare for each in _SENTENCE_END.split(text) if 0 < each.count(" ") < 25]
    names = [word for word, facts in zip(lexicon.words, lexicon.facts.tolist(), strict=True) if facts[2] > 150]

    def lines(rate: float, count: int, cased: float) -> list[Line]:
        speaker = Speaker(lexicon, rng, rate) if rate else None
        made = (
            _line(text, speaker, lexicon, names, rng, rng.random() < cased) for text in rng.choices(sentences, k=count)
        )
        return [line for line in made if line.units]

    def heavy(count: int) -> list[Line]:
        return lines(rng.uniform(0.4, 0.85), count, 0.08)

    def light(count: int) -> list[Line]:
        return lines(rng.uniform(0.03, 0.2), count, 0.25)

    for bold, heavy_lines, light_lines, clean_lines in ((True, 55, 8, 22), (False, 8, 36, 24)):
        mixed = [line for _ in range(speakers) for line in (*heavy(heavy_lines), *light(light_lines))]
        yield Lesson([*mixed, *lines(0, speakers * clean_lines, 0.6)], memory, UNTAUGHT, bold)
    for number in range(speakers * 2 // 3):
        spoken = (heavy if number % 6 else light)(_LINES + (taught := rng.choice((5, 30, 70, 70, 150))))
        dialect = Dialect(_pair(line) for line in spoken[:taught])
        yield Lesson([*spoken[taught:], *lines(0, _LINES // 12, 0.5)], memory, dialect, dialect.heavy)


@cache
def _twins(lexicon: Lexicon) -> list[str]:
    """Rare words that are also webspeak for others."""
    return [
        word
        for word in lists.dictionary()
        if _RARE < lexicon.rows.get(word, 0) < lexicon.size and not lexicon.facts[lexicon.rows[word], 2] > 100
    ]


def _pair(line: Line) -> tuple[str, str]:
    words = [
        (unit.key, line.gold.get(place, unit.key)) for place, unit in enumerate(line.units) if unit.kind != Kind.MARK
    ]
    return " ".join(word for word, _ in words), " ".join(english for _, english in words)


def _tweet(tweet: Sentence, lexicon: Lexicon) -> Line:
    wanted, start = {}, 0
    for token, english in tweet:
        # A stretched noise, unlike a stretched word, is rightly left as it is.
        noise = token == english != unstretch(token) and not any(
            lexicon.has(short) or short in lists.dictionary() for short in (unstretch(token), unstretch(token, 1))
        )
        if noise or is_wanted(token, english):
            wanted[start, start + len(token)] = english
        start += len(token) + 1
    units = scan(" ".join(token for token, _ in tweet))
    return Line(units, {place: wanted[unit[:2]] for place, unit in enumerate(units) if unit[:2] in wanted})


def _line(
    text: str, speaker: Speaker | None, lexicon: Lexicon, names: Sequence[str], rng: random.Random, cased: bool
) -> Line:
    """A clean sentence as the speaker would type it. Its own doubtful spellings get no label."""
    clean = scan(text)
    if speaker and not cased and rng.random() < 0.7:
        clean = [unit for unit in clean if unit.kind != Kind.MARK]
        if rng.random() < 0.25:
            start = rng.randrange(len(clean) or 1)
            clean = clean[start : start + rng.randint(1, 4)]
    line, place = Line([], {}), 0
    while place < len(clean):
        unit, size = clean[place], 1
        written, english = unit.key, unit.key if lexicon.has(unit.key) or unit.key.isdigit() else None
        if unit.key in ("he", "she", "him", "her") and rng.random() < 0.15:
            written = english = (
                rng.choice(names) if rng.random() < 0.6 else rng.choice(names)[:3] + rng.choice(names)[-3:]
            )
        elif unit.key in ("two", "three", "four", "five", "some", "many") and rng.random() < 0.3:
            written = english = rng.choice("24")
        elif lexicon.rows.get(unit.key, 0) > _RARE and unit.kind == Kind.WORD and rng.random() < 0.04:
            # The text has too few words such as "beet" to show that they are often meant.
            written = english = rng.choice(_twins(lexicon))
        elif unit.key in lists.replacements() and unit.kind < Kind.CAPITALS:
            english = lists.replacements()[unit.key] if len(lists.dictionary()[unit.key]) == 1 else None
        elif unit.kind in (Kind.NAME, Kind.CAPITALS):
            english = None if unit.key in lists.replacements() and not cased else unit.key
        elif unit.key in lists.dictionary() and f"{unit.key[:-1]}'{unit.key[-1]}" in lists.dictionary()[unit.key]:
            # The writer may have dropped an apostrophe here, unless they use them elsewhere.
            english = unit.key if "'" in text or unit.key in ("were", "wed", "shed") else None
        elif english is None and (row := lexicon.rows.get(unit.key)) and lexicon.facts[row, 3] and len(unit.key) > 3:
            english = unit.key
        elif speaker and unit.kind < Kind.NAME and english:
            following = [each.key for each in clean[place : place + 4]]
            size, written = speaker.shorten(following) or (1, speaker.write(unit.key))
            english = " ".join(following[:size])
        if english:
            line.gold[len(line.units)] = english
        line.units.append(Unit(0, 0, written, unit.kind if cased or unit.kind > Kind.NAME else Kind.WORD))
        place += size
    return line
