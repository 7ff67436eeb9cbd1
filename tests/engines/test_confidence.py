from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alison.engines.confidence import Crowd, Rated, Scorer, Source, split
from alison.engines.confidence.words import spelled_out
from alison.text import blocklist

ROOT = Path(__file__).parents[2]
MODEL = ROOT / "models" / "confidence"


@pytest.fixture(scope="module")
def scorer():
    return Scorer(MODEL)


def score(scorer, text, *crowd):
    return scorer.scores([split(text)], *crowd)[0]


def test_text_is_cut_as_people_type_it():
    assert split("I’m **SO** good!!! <:pog:123> 3.5 ok?!\nyes\nno 💪🏽") == [
        *("i'm", "so", "good", "!", "35", "ok", "?", "yes", ".", "no", "💪")
    ]
    known = {"so", "soo", "good", "god"}
    spelled = [spelled_out(token, known) for token in ("don't", "dont", "cant", "im", "sooo", "goooood", "1998")]
    assert spelled == [("do", "not"), ("do", "not"), ("can", "not"), ("i", "am"), ("so",), ("good",), ("0",)]


def test_the_dictionary_is_large_small_and_says_how_each_word_was_scored(scorer):
    words = [word for word in scorer.dictionary.words if word.isalpha()]
    assert len(words) >= 100_000
    assert sum(file.stat().st_size for file in MODEL.iterdir()) <= 4_000_000
    entries = [scorer.entry(word) for word in words[::7]]
    assert {entry.source for entry in entries} == set(Source) - {Source.UNKNOWN}
    assert all(1 <= entry.score <= 5 and bool(entry.origin) == (entry.source >= Source.SYNONYM) for entry in entries)
    assert not blocklist().found(" ".join(words[::7]))
    assert scorer.entry("the")[:2] == (3.0, Source.STOP_WORD)
    assert scorer.entry("zzxqj")[:2] == (3.0, Source.UNKNOWN)


def test_classic_is_the_mean_of_the_words(scorer):
    maybe = scorer.entry("maybe").score
    assert maybe < 2.8
    assert scorer.classic(split("Maybe, the zzxqj!")) == pytest.approx((maybe + 3 + 3) / 3)
    assert scorer.classic(split("?!")) == 3


@pytest.mark.parametrize(
    ("boast", "doubt"),
    [
        ("I am the best", "I am the worst"),
        ("I'm a great athlete", "I'm never going to get a girlfriend"),
        ("im a superb violinist", "im a dreadful violinist"),
        ("I will never fail", "I will never succeed"),
    ],
)
def test_self_doubt_is_low_however_firmly_it_is_said(scorer, boast, doubt):
    assert score(scorer, boast) > 4
    assert score(scorer, doubt) < 2.2


def test_hedges_and_questions_lower_a_score_and_gloom_about_others_does_not(scorer):
    flat = score(scorer, "the ferry leaves at noon")
    assert score(scorer, "the ferry definitely leaves at noon") > flat > 3.5
    assert score(scorer, "maybe the ferry leaves at noon") < 3
    assert score(scorer, "does the ferry leave at noon?") < 2.6
    assert score(scorer, "that ferry is terrible") > 3.5


def test_held_out_pairs_are_unseen_and_in_order(scorer):
    folder = ROOT / "data" / "confidence"
    pairs = [line.split("\t") for line in (folder / "pairs.tsv").read_text(encoding="utf-8").splitlines()]
    lines = [line for file in folder.glob("rated/*.tsv") for line in file.read_text(encoding="utf-8").splitlines()]
    trained = {tuple(split(line.split("\t")[1])) for line in lines}
    assert len(pairs) == 100
    assert len(trained) >= 2000
    assert trained.isdisjoint(tuple(split(text)) for pair in pairs for text in pair)
    assert sum(score(scorer, higher) > score(scorer, lower) for higher, lower in pairs) >= 90


def test_effects_name_the_words_that_matter(scorer):
    effects = scorer.effects(split("maybe the ferry leaves at noon"))
    assert min(effects, key=effects.get) == "maybe"


def test_a_long_text_scores_as_its_sentences_do(scorer):
    assert score(scorer, "I am hopeless at this. " * 260) == pytest.approx(score(scorer, "I am hopeless at this."))


@given(st.lists(st.text(max_size=60) | st.sampled_from(["i am great " * 30, "why?", ""]), max_size=4))
def test_any_text_scores_in_range_and_the_same_in_a_batch(scorer, texts):
    together = scorer.scores([split(text) for text in texts])
    assert together == pytest.approx([score(scorer, text) for text in texts], abs=1e-4)
    assert all(1 <= each <= 5 for each in together)


def test_ratings_pull_a_sentence_and_its_words_and_leave_the_rest(scorer):
    text = "the turnips are ready"
    before = score(scorer, text)
    one, many = (Crowd([Rated(split(text), [1] * count, before)]) for count in (1, 9))
    assert score(scorer, text, one) == pytest.approx(before + (1 - before) * 2 / 3)
    assert score(scorer, text, many) < 1.2
    assert score(scorer, "turnips grow here", one) < score(scorer, "turnips grow here") - 0.5
    assert score(scorer, "the boats are late", many) == score(scorer, "the boats are late")
    assert scorer.entry("turnips", many).score < 1.5
    assert scorer.entry("the", many) == scorer.entry("the")


def test_a_sentence_of_stop_words_can_be_rated_too(scorer):
    crowd = Crowd([Rated(split("I am"), [1, 1], score(scorer, "I am"))])
    assert score(scorer, "i am", crowd) < 1.8
    assert score(scorer, "you are", crowd) == score(scorer, "you are")
