import random
from collections import Counter
from itertools import combinations, islice, product

import numpy as np
import pytest

from alison.engines.conlang import dictionary, listing, sampling
from alison.engines.conlang.corpus import Corpus
from alison.engines.conlang.diagram import diagram
from alison.engines.conlang.grading import grade_classes, grade_links, grade_sentences
from alison.engines.conlang.grammar import Disjunct, Link
from alison.engines.conlang.invention import _choose, invent
from alison.engines.conlang.listing import every_sentence
from alison.engines.conlang.parsing import Parser
from alison.engines.conlang.settings import settle
from alison.errors import AlisonError
from alison.services.conlang.folders import Language, create
from alison.text import Blocklist
from tests import conlang_oracle as oracle

needs_oracle = pytest.mark.skipif(not oracle.INSTALLED, reason="link-grammar is not installed")

TRIANGLE = "LEFT-WALL: W+; a: W- & A+ & B+; b: A- & C+; c: C- & B-;"


def made(**given):
    return invent(settle(given))


def gold(language, count, lengths=range(3, 13)):
    return list(Corpus(language.grammar, language.frequencies, lengths).gold(count, np.random.default_rng(0)))


def disjuncts_of(sentence):
    for place in range(1, len(sentence.words) + 1):
        left = [link.label for link in reversed(sentence.links) if link.right == place]
        yield Disjunct(tuple(left), tuple(link.label for link in sentence.links if link.left == place))


def handwritten(rng):
    """Optional and repeating connectors, subscripts and head marks, with no regard for sense."""

    def connector():
        text = rng.choice(["", "", "@"]) + rng.choice(["A", "A", "B", "Aa", "Ab", "A*c", "hB", "dB"]) + rng.choice("+-")
        return f"{{{text}}}" if rng.random() < 0.3 else text

    def expression():
        return " or ".join(f"({' & '.join(connector() for _ in range(rng.randint(1, 3)))})" for _ in range(3))

    head = "#define dictionary-version-number 5.12.0;\n#define dictionary-locale C;\nLEFT-WALL: A+ & {@B+};\n"
    return head + "".join(f"{word}: {expression()};\n" for word in "xyz") + "<UNKNOWN-WORD>: XXXXXX+;\n"


def brute_force(grammar, length):
    parser = Parser(grammar)
    return sorted(" ".join(words) for words in product(grammar.words, repeat=length) if parser.accepts(words))


@pytest.fixture(scope="module")
def usual():
    return made(seed=2)


@needs_oracle
@pytest.mark.parametrize("seed", range(4))
def test_link_parser_agrees_on_invented_languages(tmp_path, seed):
    rng = random.Random(seed)
    create(tmp_path, oracle.random_settings(rng))
    rejected, differing, accepted = oracle.compare(Language(tmp_path), 150, rng)
    assert rejected == differing == []
    assert 0 < accepted < 150


@needs_oracle
@pytest.mark.parametrize("seed", range(5))
def test_link_parser_agrees_on_handwritten_dictionaries(tmp_path, seed):
    for name, text in {"4.0.dict": handwritten(random.Random(seed)), "4.0.affix": "", "4.0.regex": ""}.items():
        (tmp_path / name).write_text(text)
    parser = Parser(Language(tmp_path).grammar)
    strings = [words for length in range(1, 6) for words in product("xyz", repeat=length)] + [("X", "y"), ("x", "q")]
    assert list(map(parser.accepts, strings)) == oracle.verdicts(tmp_path, list(map(" ".join, strings)))


@pytest.mark.parametrize("seed", range(12))
def test_listing_and_sampling_match_brute_force(seed):
    if seed % 3:
        grammar = dictionary.read(handwritten(random.Random(seed)))
    else:
        grammar = made(seed=seed, classes=3, vocabulary=4, enders="", cycles=0.3, longest=5).grammar
    for length in (1, 2, 3, 5):
        expected = brute_force(grammar, length)
        assert sorted(every_sentence(grammar, length)) == expected
        if expected:
            drawn = "".join(Corpus(grammar, {}, range(length, length + 1)).text(3000, np.random.default_rng(0)))
            assert set(drawn.splitlines()) <= set(expected)
            assert length > 3 or set(drawn.splitlines()) == set(expected)


def test_a_long_list_starts_at_once_or_is_refused(usual, monkeypatch):
    parser = Parser(usual.grammar)
    assert all(parser.accepts(text.split()) for text in islice(every_sentence(usual.grammar, 14), 50))
    monkeypatch.setattr(listing, "MOST_STEPS", 1000)
    with pytest.raises(AlisonError, match="too ambiguous"):
        next(every_sentence(usual.grammar, 14))


def test_the_rules_of_linking():
    def accepts(text, sentence):
        return Parser(dictionary.read(text)).accepts(sentence.split())

    assert accepts(TRIANGLE, "a b c")
    assert not accepts(TRIANGLE, "")
    assert not accepts("LEFT-WALL: W+; a: W- & A+ & B+; b: A- & B-;", "a b")
    assert not accepts("LEFT-WALL: W+; a: W-; b: A+; c: A-;", "a b c")
    assert not accepts("LEFT-WALL: W+; a: W- & A+; b: B+; c: A-; d: B-;", "a b c d")
    assert accepts("LEFT-WALL: W+; a: W- & {@A+}; b: A-;", "a" + " b" * 249)
    with pytest.raises(AlisonError, match="250 words"):
        accepts(TRIANGLE, "a " * 251)


@pytest.mark.parametrize("prepared", [0, 10**6])
def test_sentences_come_in_proportion_to_their_weights(monkeypatch, prepared):
    monkeypatch.setattr(sampling, "_PREPARED", prepared)
    monkeypatch.setattr(sampling, "_MOST_OPTIONS", prepared)
    grammar = dictionary.read("LEFT-WALL: W+; <v>: (A+ or A-) & W-; v: <v>; <n>: A-; n m: <n>; <o>: A+; o: <o>;")
    corpus = Corpus(grammar, {"<n>": {"n": 1, "m": 3}, "<o>": {"o": 6}}, range(2, 3))
    counts = Counter("".join(corpus.text(40_000, np.random.default_rng(0))).splitlines())
    assert {text: count / 40_000 for text, count in counts.items()} == pytest.approx(
        {"v n": 0.1, "v m": 0.3, "o v": 0.6}, abs=0.01
    )


def test_gold_is_a_true_analysis_and_uses_every_disjunct_and_sense():
    language = made(seed=5, vocabulary=30, classes=8, cycles=0.2, word_exponent=0)
    grammar, sentences = language.grammar, gold(language, 4000)
    used, senses = set(), set()
    for sentence in sentences:
        assert not any(a.left < b.left < a.right < b.right for a, b in combinations(sentence.links, 2))
        for word, sense, disjunct in zip(sentence.words, sentence.senses, disjuncts_of(sentence), strict=True):
            assert disjunct in grammar.classes[f"<{sense}>"]
            used.add(disjunct)
            senses.add((word, f"<{sense}>"))
    assert used == set(grammar.disjuncts(tuple(grammar.classes)))
    assert senses == {(word, sense) for word, each in grammar.words.items() for sense in each}
    assert any(len(sentence.links) > len(sentence.words) for sentence in sentences)
    assert set(Counter(len(sentence.words) for sentence in sentences).values()) == {400}


def test_the_default_language_is_tight(usual):
    rng, parser = random.Random(0), Parser(usual.grammar)
    words = [word for word in usual.grammar.words if word != "."]
    assert sum(parser.accepts([*rng.choices(words, k=7), "."]) for _ in range(1000)) < 20
    assert not usual.missing


def test_vocabulary_senses_and_frequencies_are_as_asked():
    language = made(seed=1, vocabulary=200, sense_share=0.45, senses=4, word_exponent=1.2)
    senses = Counter(len(each) for word, each in language.grammar.words.items() if word != ".")
    assert (senses.total(), senses[1], max(senses)) == (200, 110, 4)
    text = "".join(Corpus(language.grammar, language.frequencies, range(3, 13)).text(30_000, np.random.default_rng(0)))
    counts = sorted(Counter(text.replace(".", "").split()).values(), reverse=True)
    assert np.polyfit(np.log(np.arange(1, 201)), np.log(counts), 1)[0] == pytest.approx(-1.2, abs=0.1)


def test_class_frequencies_and_readable_names():
    language = made(seed=1, class_frequencies="6,3,1", readable=True)
    counts = Counter(sense for sentence in gold(language, 3000) for sense in sentence.senses)
    assert [counts[f"class-{name}"] / counts["class-c"] for name in "abd"] == pytest.approx([6, 3, 1], rel=0.25)
    for word, senses in language.grammar.words.items():
        assert word == "." or [sense[-2] for sense in senses] == [part[0] for part in word.split("-")]


def test_a_seed_decides_everything_but_blocked_words(usual):
    assert made(seed=2) == usual
    word = next(iter(usual.grammar.words))
    assert word not in invent(settle({"seed": 2}), Blocklist([word])).grammar.words


@pytest.mark.parametrize("given", [{"link_types": 1}, {"arity_exponent": 5}, {"classes": 30, "parts_of_speech": 6}])
def test_other_sizes_give_way_to_those_that_are_asked_for(given):
    settings = settle(given)
    syntax = _choose(settings, [1] * settings.classes, random.Random(0))[0]
    used = {name for part in syntax.parts.values() for left, _ in part for name in left}
    assert len(used - set(syntax.walls)) == settings.link_types
    assert settle({"vocabulary": 500}, classic=True).classes == 10


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"arity": 1}, "raise arity"),
        ({"vocabulary": 5, "classes": 9}, "vocabulary of 5"),
        ({"vocabulary": 500, "classes": 9, "synonyms": 2}, "cannot hold 500"),
        ({"senses": 1, "sense_share": 0.5}, "several senses"),
        ({"shortest": 9, "longest": 4}, "above longest"),
        ({"link_types": 40, "parts_of_speech": 3}, "a disjunct each"),
        ({"link_types": 30, "longest": 3, "parts_of_speech": 30}, "stay unused"),
        ({"sense_share": float("nan")}, "from 0 to 1"),
        ({"classes": "many"}, "whole number"),
        ({"clases": 3}, "did you mean 'classes'"),
        ({"enders": "stop"}, "punctuation"),
        ({"class_frequencies": "1,-2"}, "such as 5,2,1"),
    ],
)
def test_impossible_settings_say_why(given, reason):
    with pytest.raises(AlisonError, match=reason):
        made(**given)


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("d: [A+];", "costs"),
        ("run.v: A+;", "word subscripts"),
        ("by_far: A+;", "idioms"),
        ('#include "more";', "directives"),
        ("/en/words/nouns: A+;", "word files"),
        ("RIGHT-WALL: A-;", "right walls"),
        ("a: A+;", "second definitions"),
        ("d: A+ & B+ or C+;", "mixed"),
        ("d: <nothing>;", "defined above"),
        ("d: A+", "semicolon"),
        ("d: " + "(" * 500, "nested"),
        ("d: " + " & ".join(["{A+}"] * 30) + ";", "disjuncts"),
    ],
    ids=lambda text: text[:20],
)
def test_unsupported_syntax_is_refused_by_name(entry, name):
    with pytest.raises(AlisonError, match=f"line 2: .*{name}"):
        dictionary.read(f"{TRIANGLE} % a comment\n{entry}")


def test_diagram():
    links = [Link(0, 1, "W"), Link(1, 2, "A"), Link(1, 3, "B"), Link(2, 3, "C")]
    assert diagram(["a", "b", "c"], links, ["x", "y", "z"]).splitlines() == [
        "     +---B---+",
        "+-W--+-A-+-C-+",
        "|    |   |   |",
        "WALL a   b   c",
        "     x   y   z",
    ]


def test_grades_by_hand():
    grammar = dictionary.read('LEFT-WALL: W+ & X+; <n>: A-; <v>: W- & A+; a b: <n>; c: <v>; d: <n> or <v>; ".": X-;')
    grade = grade_sentences(grammar, ["c a .", "c b .", "a c .", "d d ."], {"c a ."}, random.Random(0))
    assert grade[:4] == (4, 0.75, 2 / 3, 0.75)
    assert grade.chance == pytest.approx(5 / 8 * 5 / 8, abs=0.03)
    true, guess = {(0, 1), (0, 4), (1, 2), (1, 3)}, {(2, 1), (3, 4)}
    assert grade_links(grammar, [(["c", "a", "b", "."], true, guess)]) == (1, 0.5, 2 / 3, 0.5)
    assert grade_classes(grammar, {"a": {"1"}, "b": {"1"}, "c": {"1"}})[:2] == (1 / 3, 1 / 4)
    assert grade_classes(grammar, grammar.words)[:3] == (1, 1, 1)
