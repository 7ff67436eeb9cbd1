import random
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alison.engines import steve
from alison.engines.steve.words import join, names_in, split


@pytest.fixture(scope="module")
def network():
    return steve.Network(files("alison.models") / "steve")


def test_words_are_split_plainly_and_typed_back_as_people_do():
    assert split("**Sooooo** GOOD!!! I dont, it’s..") == ["soo", "good", "!", "i", "don't", ",", "it's", "..."]
    words = split("yes , i'm sure . star wars cost $ 1,000 , or 5 % more :) right ?")
    assert join(words, {"star wars": "Star Wars"}) == "Yes, I'm sure. Star Wars cost $1,000, or 5% more :) right?"
    assert join(split("rock / r & b or salt & pepper"), {"r": "R", "b": "B"}) == "Rock/R&B or salt & pepper"


def test_a_capital_marks_a_name_only_in_mid_sentence():
    assert names_in("Have you heard Zorblax? Wow, SO good, says Émile") == {"zorblax": "Zorblax", "émile": "Émile"}


@pytest.mark.parametrize(
    ("prompt", "apt"),
    [
        ("hi", {"hey", "hello", "hi", "how", "up"}),
        ("how are you", {"good", "great", "bad", "well"}),
        ("Who are you?", {"steve"}),
        ("thanks lol", {"welcome", "problem", "time", "help"}),
        ("gn", {"sleep", "night", "dreams"}),
    ],
)
def test_openers_get_apt_answers(network, prompt, apt):
    assert apt & set(split(steve.answer(network, prompt, random.Random(0))))


def test_unseen_words_go_through_the_characters(network):
    words = ["zorblax", "snorkle", "flibbet"]
    assert not network.rows.keys() & words
    assert network.spell(network.spellings(words)) == words


def test_a_seed_repeats_and_a_veto_holds(network):
    def ask(accept=lambda _: True, stale=lambda _: False):
        return steve.answer(network, "What is your favorite movie?", random.Random(3), accept, stale)

    first = ask()
    assert ask() == first
    assert ask(lambda text: text != first) not in (first, None)
    assert ask(lambda _: False) is None
    assert ask(stale=lambda text: text == first) not in (first, None)
    assert ask(stale=lambda _: True) == first


@given(st.text())
def test_any_text_splits_into_words_that_can_be_typed(text):
    assert join(split(text), {}).isprintable()


@pytest.mark.parametrize("text", ["", "🦆🦆", "word " * 1200, "x" * 6000, "\u202eשלום", "<end> <rare>", "\0\ud800"])
def test_odd_prompts_get_a_short_answer(network, text):
    assert 0 < len(steve.answer(network, text, random.Random(0))) < 200
