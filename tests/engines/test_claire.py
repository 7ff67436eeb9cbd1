import random
from collections import Counter
from importlib.resources import files
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alison.engines.claire import Heard, Matcher, Pool, blend, classic_reply, reply, wptt
from alison.engines.wrtt.words import fingerprint

PAIRS = [
    ("what is the best soup around here?", "leek, and it is not close"),
    ("who broke the kettle again", "the heron did it"),
    ("are you going to the pond tonight", "only if it stops raining"),
    ("good morning everyone", "morning, sleepyhead"),
]


@pytest.fixture(scope="module")
def matcher():
    return Matcher(files("alison.models") / "claire")


def say(pool, prompt, matcher=None, seed=0, **options):
    found = reply(pool, prompt, random.Random(seed), matcher, **options)
    return found and found.text


def test_wptt_takes_the_most_frequent_next_word_and_stops_at_a_loop():
    assert wptt(["I like soup", "I like toast", "we hate soup", "they like soup"]) == "I like soup"
    assert wptt(["I think you think you think you are"]) == "I think you"
    assert wptt([]) == ""


def test_classic_blends_every_pair_that_shares_a_word():
    pool = Pool.of([("tea now?", "yes very hot"), ("more tea", "yes please"), ("cake", "no"), ("now", "oh yes please")])
    assert classic_reply(pool, "TEA now?") == "yes please"
    assert classic_reply(pool, "gravel?") == ""


@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=12).map(" ".join), max_size=8))
def test_a_blend_is_new_and_made_of_real_steps(sentences):
    def triples(sentence):
        return set(pairwise(pairwise(["^", *sentence.split(), "$"])))

    real = set().union(*map(triples, sentences))
    for text in blend(sentences, random.Random(0)):
        assert text not in sentences
        assert triples(text) <= real


def test_blend_crosses_at_two_shared_words():
    blends = blend(["toads sit in the mud", "we swim in the pond", "in a bit"], random.Random(0))
    assert sorted(blends) == ["toads sit in the pond", "we swim in the mud"]


@pytest.mark.parametrize(
    ("prompt", "answer"),
    [
        ("best soups??", 0),
        ("WHO BROKE THE KETLE", 1),
        ("teh kettel", 1),
        ("r u goin to the pooooond", 2),
        ("gm", 3),
        ("**kettle** ||broke||", 1),
        ("lorem " * 5000 + "who broke the kettle", 1),
    ],
    ids=range(7),
)
def test_chat_spelling_finds_the_pair(matcher, prompt, answer):
    assert say(Pool.of(PAIRS), prompt, matcher) == PAIRS[answer][1]


@pytest.mark.parametrize(
    ("asked", "answer", "typed"),
    [
        ("¿Dónde está el baño?", "al fondo", "donde esta el bano"),
        ("где моя кошка", "на крыше", "Кошка где?"),
        ("今日の天気はどう？", "晴れだよ", "天気は"),
        ("أين القطة", "في الحديقة", "القطة"),
        ("बिल्ली कहाँ है", "छत पर", "बिल्ली"),
        ("🐸🐸", "ribbit", "🐸"),
        ("<:pogfrog:1234>", "so true", "<:pogfrog:99>"),
    ],
)
def test_the_index_reads_any_language(asked, answer, typed):
    assert say(Pool.of([*PAIRS, (asked, answer)]), typed) == answer


def test_the_matcher_prefers_a_reply_that_follows(matcher):
    replies = ["No, is it any good?", "You're welcome!", "Probably pizza.", "🐸"]
    prompts = ["have u seen the new batman movie", "thanks so much", "What's your favourite food?"]
    assert [matcher.scores(prompt, replies).argmax() for prompt in prompts] == [0, 1, 2]


@pytest.mark.parametrize(
    "long",
    [
        "the heron came down at dawn and took it",
        "It was the heron. He came down at dawn!",
        "heron/otter/vole, who knows...ask the toad",
        "昨日の朝サギが来てやかんを壊した",
    ],
)
def test_a_long_message_is_used_but_never_whole(matcher, long):
    pool = Pool.of([("who broke the kettle", long), ("the kettle broke", "ask why he came down at dawn")])
    for seed in range(10):
        assert fingerprint(say(pool, "who broke the kettle", matcher, seed)) != fingerprint(long)
    assert say(Pool.of([("who broke the kettle", long)]), "who broke the kettle", matcher)


def test_a_piece_that_is_another_long_message_is_not_said():
    whole = "The heron came down at dawn and took it."
    pool = Pool.of([("kettle", f"{whole} I saw him do it."), ("gravel", whole)])
    assert say(pool, "kettle") == "I saw him do it."


def test_it_neither_echoes_nor_repeats_nor_says_what_is_vetoed(matcher):
    pool = Pool.of([("kettle time", text) for text in ("Kettle time!", "milk for me", "two sugars", "rude word")])
    recent, said = set(), []
    for _ in range(3):
        found = reply(pool, "kettle time", random.Random(0), matcher, recent=recent, accept=lambda t: "rude" not in t)
        recent.add(fingerprint(found.text))
        said.append((found.text, found.good))
    assert sorted(said[:2]) == [("milk for me", True), ("two sugars", True)]
    assert not said[2][1]


def test_whoever_was_addressed_is_left_out():
    pool = Pool.of([("kettle", "newt: try descaling"), ("soup", "@newt add salt"), ("when", "at 10:30 sharp")])
    assert [say(pool, each) for each in ("kettle", "soup", "when")] == ["try descaling", "add salt", "at 10:30 sharp"]


def test_a_short_prompt_takes_its_subject_from_the_previous_turn(matcher):
    pool = Pool.of([("why the kettle", "because it leaks"), ("why the pond", "because it is warm")])
    assert say(pool, "why?", matcher, previous="I threw out the kettle") == "because it leaks"
    assert say(pool, "why?", matcher, previous="I love the pond") == "because it is warm"
    assert say(pool, "why the pond", matcher, previous="I threw out the kettle") == "because it is warm"


def test_a_flood_from_one_member_does_not_own_the_answers(matcher):
    others = ["toast with jam", "some leek soup", "just a few plums", "rice and kale"]
    flood = [f"my mixtape number {number}" for number in range(600)]
    replies = [*enumerate(others, 2), *((1, text) for text in flood)]
    pool = Pool(Heard(at, at, who, text, -1, -1, "what is for lunch") for at, (who, text) in enumerate(replies, 1))
    for ranker in (matcher, None):
        said = Counter("mixtape" in say(pool, "what is for lunch", ranker, seed) for seed in range(10))
        assert said[True] <= 2


def test_a_distinctive_pair_beats_stock_replies_to_vaguer_prompts(matcher):
    stock = [(f"do you like {thing}?", text) for thing in ("it", "them") for text in ("Yes I do!", "No, not really.")]
    pool = Pool.of([*stock, ("do you like zorblat?", "glorp forever, obviously")])
    assert say(pool, "do you like zorblat?", matcher) == "glorp forever, obviously"
    assert not reply(Pool.of(PAIRS), "explain the offside rule", random.Random(0), matcher).good
