"""Grades the files that an outside learner wrote."""

import csv
import json
import random
from collections.abc import Iterator
from pathlib import Path

from alison.engines.conlang import grading
from alison.engines.conlang.grading import Agreement, Pairs, SentenceGrade
from alison.errors import AlisonError
from alison.services.conlang.folders import Language, read_text

_LONGEST_ROW = 100_000


def grade_sentences(language: Language, path: Path, training: Path | None, seed: int) -> SentenceGrade:
    """Grade a sentence a line. Novelty needs the corpus that the learner was trained on."""
    known = set(_sentences(training)) if training else None
    return grading.grade_sentences(language.grammar, _sentences(path), known, random.Random(seed))


def grade_links(language: Language, path: Path, gold: Path) -> Agreement:
    """Grade JSON Lines of links against those from `corpus --gold`, line by line."""
    guesses, truths = list(_linkages(path)), list(_linkages(gold))
    if len(guesses) != len(truths):
        raise AlisonError(f"{path} has {len(guesses):,} lines and {gold} has {len(truths):,}; give one for each.")
    sentences = []
    for (number, guessed_words, guess), (gold_number, words, true) in zip(guesses, truths, strict=True):
        if not words:
            raise AlisonError(f"{gold}: line {gold_number} has no words; write it with `alison conlang corpus --gold`.")
        if guessed_words not in ([], words):
            raise AlisonError(f"{path}: line {number} is not the sentence in {gold}; keep the same order.")
        if any(not 0 <= place <= len(words) for link in guess for place in link):
            raise AlisonError(f"{path}: line {number} links a word that is not there; count the words from 1.")
        sentences.append((words, true, guess))
    return grading.grade_links(language.grammar, sentences)


def grade_classes(language: Language, path: Path) -> Agreement:
    """Grade lines of a word and its classes. A word that is left out has no class."""
    guess: dict[str, set[str]] = {}
    for at, (number, line) in enumerate(_lines(path)):
        delimiter = next((mark for mark in "\t,;" if mark in line[1:]), " ")
        word, *classes = [cell.strip() for cell in next(csv.reader([line[:_LONGEST_ROW].strip()], delimiter=delimiter))]
        if word in language.grammar.words and any(classes) and len(line) <= _LONGEST_ROW:
            guess.setdefault(word, set()).update(filter(None, classes))
        elif at or word.lower() != "word":
            raise AlisonError(f"{path}: line {number} must be a word of this language and then its class; correct it.")
    return grading.grade_classes(language.grammar, guess)


def _lines(path: Path) -> list[tuple[int, str]]:
    lines = [(number, line) for number, line in enumerate(read_text(path).splitlines(), 1) if line.strip()]
    if not lines:
        raise AlisonError(f"{path} is empty, so there is nothing to grade.")
    return lines


def _sentences(path: Path) -> list[str]:
    lines = _lines(path)
    if lines[0][1].lstrip().startswith('{"'):
        raise AlisonError(f"{path} holds JSON; give one plain sentence a line.")
    return [" ".join(line.split()) for _, line in lines]


def _linkages(path: Path) -> Iterator[tuple[int, list[str], Pairs]]:
    for number, line in _lines(path):
        try:
            record = json.loads(line)
            words = [*map(str, record.get("words") or record.get("text", "").split())]
            links = {(int(left), int(right)) for left, right, *_ in record["links"]}
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            raise AlisonError(f'{path}: line {number} must be JSON such as {{"links": [[1, 2], [2, 3]]}}.') from None
        yield number, words, links
