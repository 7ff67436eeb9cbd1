import math
import random
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alison.engines.piemanese import lists, ngrams, sounds
from alison.engines.piemanese.dialect import Dialect, align
from alison.engines.piemanese.translator import Translator


@pytest.fixture(scope="module")
def translator():
    return Translator.load(Path(str(files("alison.models"))) / "piemanese")


@pytest.fixture
def english(translator):
    return lambda text, *dialect, **mode: translator.translate([text], *dialect, **mode)[0].text


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("i ges i cn liftu a beet ;-;", "i guess i can lift a bit ;-;"),
        ("i told u to pley it b4 >.<", "i told you to play it before >.<"),
        ("mai englando es too gud", "my english is too good"),
        ("wan u come", "when you come"),
        ("nani u wan", "what you want"),
        ("idk whatchu mean", "i don't know what you mean"),
        ("that was sooooo amaaazing", "that was so amazing"),
        ("ur dog ate ur lunch and ur sad", "your dog ate your lunch and you're sad"),
        ("i need 2 go, i have 2 cats", "i need to go, i have 2 cats"),
        ("dis chikin is delishus", "this chicken is delicious"),
        ("WAT R U DOIN", "WHAT ARE YOU DOING"),
        ("Wat?! U r gr8, IDK why", "What?! You are great, I don't know why"),
        ("  **wat**\tr   u\n(doin)…  ", "  **what**\tare   you\n(doing)…  "),
        ("thx😀 <@12>, pls:)", "thanks😀 <@12>, please:)"),
        ("Jaxon sed u met Dat and Luv", "Jaxon said you met Dat and Luv"),
    ],
)
def test_translates(english, source, expected, bold):
    assert english(source, bold=bold) == expected


@pytest.mark.parametrize("mode", [{}, {"bold": True}, {"classic": True}])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "   ",
        "😀👍🏽 :wat: <:wat:123> <@42> @wat #wat",
        ";-; >.< u_u xD o.o :p c: D: (y) TwT uwu \\o/",
        "https://example.org/wat?u=1 wat@example.org wat.py ~/wat/u",
        "`wat u doin` ```\nwat u doin\n```",
        "5pm 10k 1st 3.14 2,000 $4 mp3 4x",
        "je ne sais pas ce que tu veux",
        "ich bin da und du nicht",
        "שלום עולם مرحبا 你好",
        "hahahaha lol lmao",
    ],
)
def test_leaves_alone(english, text, mode):
    assert english(text, **mode) == text


def test_clean_english_keeps_words_that_are_also_webspeak(english):
    for text in (
        "The fox left its den.",
        "My favourite colour is grey.",
        "She has wit, and a fur coat.",
        "We grow beet and kale.",
        "I ate a beet salad and it was wan.",
        "i ate a beet salad",
    ):
        assert english(text) == text


@pytest.mark.parametrize("mode", [{}, {"bold": True}, {"classic": True}])
def test_no_obscenity_is_introduced(english, mode):
    for text in ("wat the fk", "dis is sht", "u btch", "fuk u", "wtf stfu", "kiss mai az"):
        assert not lists.is_rude(english(text, **mode)), text
    assert english("sht", Dialect([("sht", "shit")]), **mode) == "sht"


def test_a_stretched_exclamation_stays(english):
    assert english("awwww thx") == "awwww thanks"


def test_an_obscenity_that_was_spelled_out_may_be_tidied(english):
    assert english("oh shiiiit") == "oh shit"


PIECES = [
    "u",
    "Wat",
    "gud",
    "b4",
    " ",
    "  ",
    "\n",
    "`",
    "*",
    "'",
    ",",
    ".",
    "İ",
    "ß",
    "😀",
    "<@1>",
    "w/",
    "2",
    "\u00a0",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), st.booleans())
def test_every_token_gets_one_pair_and_spacing_survives(translator, text, classic):
    (found,) = translator.translate([text], bold=True, classic=classic)
    assert [source for source, _ in found.words] == text.split()
    assert found.text.split() == " ".join(english for _, english in found.words).split()
    assert [c for c in found.text if c.isspace() and c != " "] == [c for c in text if c.isspace() and c != " "]


def test_a_line_does_not_depend_on_its_neighbours(translator):
    lines = ["wan u come", "The beet is red.", "", "nani u wan", "2", "its ok"]
    assert translator.translate(lines) == [translator.translate([line])[0] for line in lines]


def test_sentences_are_aligned():
    assert align("idk wat dat iz desu", "I do not know what that is") == [
        ("idk", "i do not know"),
        ("wat", "what"),
        ("dat", "that"),
        ("iz", "is"),
        ("desu", ""),
    ]


def test_a_taught_word_is_certain_and_keeps_its_capital(english):
    dialect = Dialect([("zorp", "Tuesday"), ("soup", "stew"), ("tbh", "tbh"), ("привет", "hello")])
    assert english("привет, tbh the soup is for zorp!", dialect) == "hello, tbh the stew is for Tuesday!"
    assert english("`zorp`", dialect) == "`zorp`"


def test_a_taught_sentence_teaches_its_words_and_context_picks_between_them(english):
    dialect = Dialect(
        [("i blen to sleep", "i want to sleep"), ("blen is lunch", "when is lunch"), ("mi snorf", "my dog")]
    )
    assert english("blen is the party", dialect) == "when is the party"
    assert english("they blen to see your snorf", dialect) == "they want to see your dog"


def test_a_speakers_own_pair_outranks_the_shared_one(english):
    assert english("zorp blip", Dialect([("zorp", "soup")], [("zorp", "stew"), ("blip", "now")])) == "soup now"


def test_a_dropped_word_takes_its_space(english):
    assert english("it is gud desu ok", Dialect([("gud desu", "good")])) == "it is good ok"


def test_laplace_agrees_with_nltk():
    from nltk.lm import Laplace
    from nltk.util import everygrams

    rng = random.Random(0)
    # The last pair is unique, so that every other pair is followed by a word.
    stream = [*rng.choices(range(6), k=300), 6]
    theirs = Laplace(3)
    theirs.fit([everygrams([*map(str, stream)], max_len=3)], map(str, stream))
    ours = ngrams.Ngrams(ngrams.count(np.array(stream), len(theirs.vocab)))
    triples = np.indices((6, 6, 8)).reshape(3, -1)
    expected = [theirs.score(str(word), (str(first), str(second))) for first, second, word in triples.T]
    assert ours.laplace(*triples) == pytest.approx(expected)


@given(st.lists(st.tuples(*[st.text(sounds.PHONEMES, max_size=6)] * 2), min_size=1, max_size=5))
def test_phoneme_distance_is_a_weighted_edit_distance(translator, pairs):
    costs = translator.lexicon.costs

    def distance(first, second):
        if not (first and second):
            return costs[-1, 0] * len(first + second)
        swap = costs[sounds.PHONEMES.index(first[0]), sounds.PHONEMES.index(second[0])]
        gap = min(distance(first[1:], second), distance(first, second[1:]))
        return min(swap + distance(first[1:], second[1:]), costs[-1, 0] + gap)

    found = sounds.phoneme_distances(costs, *zip(*pairs, strict=True))
    assert found == pytest.approx([distance(*pair) for pair in pairs])


def test_classic_follows_its_formula(translator, english):
    assert [*map(sounds.simplify, ("phoning", "whale", "lamb", "sooo"))] == ["fonin", "wal", "lam", "so"]
    # "bat" and "pat" differ by one letter, and by voicing, which weighs 0.125 and goes from -1 to 1.
    near, costs = translator.classic.costs("bat")
    cost = dict(zip((translator.classic.words[place] for place in near), costs, strict=True))
    assert math.isclose(cost["pat"], 5 + 0.05 * 0.25, rel_tol=1e-6)
    assert cost["bat"] == 0
    assert "umbrella" not in cost
    assert english("i told u to pley it b4 >.<", classic=True) == "i told you to play it before >.<"


def test_the_lists_agree():
    assert not lists.kept() & lists.dictionary().keys()
    assert not any(lists.is_rude(english) for readings in lists.dictionary().values() for english in readings)
