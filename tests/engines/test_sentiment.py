from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alison.engines import oat
from alison.engines.oat import words
from alison.engines.oat.reading import Reader
from alison.errors import AlisonError

ID = 123456789012345678


@pytest.fixture(scope="module")
def model():
    return oat.Model(files("alison.models") / "sentiment")


@pytest.fixture(scope="module")
def analyser(model):
    return oat.Analyser(model)


def labels(analyser, texts):
    return {text: verdict.label for text, verdict in zip(texts, analyser.verdicts(texts), strict=True)}


def test_chat_is_cut_into_pieces():
    typed = f"**Don’t** looool!!! <a:sadCat:{ID}> :))) 👍🏽 at 10:35:07, <@{ID}> see https://example.org/bad note:Do"
    assert words.keys(typed) == [
        *("don't", "lool", "!", ":sadcat:", ":)", "👍", "at", "<number>", ","),
        *("<mention>", "see", "<link>", "note", ":", "do"),
    ]


def test_classic_counts_whole_words_and_phrases(analyser):
    lexicon = oat.Lexicon(["good", "Top-notch", "well", "both"], ["ass", "let down", "down", "both"])
    texts = ["GOOD, goooood and top notch, but I was let down", "we'll pass both classes", "down down good", ""]
    first, second, third, empty = analyser.verdicts(texts, classic=True, lexicon=lexicon)
    assert first == ("positive", 0.5, (["good", "good", "top-notch"], ["let down"]), True)
    assert (first.tally.total, first.tally.average, first.tally.adjusted) == (2, 0.5, 4)
    assert (third.label, third.tally.total, third.tally.adjusted) == ("negative", -1, -2)
    for nothing in (second, empty):
        assert (nothing.label, nothing.tally.total, nothing.tally.average, nothing.tally.adjusted) == (
            "neutral",
            0,
            0,
            0,
        )


def test_classic_falls_for_negation_and_the_default_does_not(analyser):
    assert analyser.verdicts(["not good"], classic=True)[0].label == "positive"
    assert analyser.verdicts(["not good"])[0].label == "negative"


def test_the_lexicon_is_large_and_names_no_group(model):
    positives, negatives = map(set, model.lists)
    assert len(positives) >= 2000
    assert len(negatives) >= 5000
    assert {"slaps", "😍", ":)", "pogchamp"} <= positives
    assert {"mid", "💔", ":(", "sadge"} <= negatives
    assert not positives & negatives
    assert not (positives | negatives) & model.vocabulary.groups


@pytest.mark.parametrize(
    ("label", "texts"),
    {
        "positive": [
            *("this slaps", "not bad at all", "the plot was slow but the ending was amazing", "SOOOO GOOOOD", "❤️"),
            *(f"<:blobHappy:{ID}>", ":heart_eyes:", "forsenLUL", "can't wait for friday", "**amazing**"),
        ],
        "negative": [
            *("mid", "that movie was so mid", "this isn't fun anymore", "the art is lovely but the story is awful"),
            *(f"<:sadcat:{ID}>", f"<a:pepe_cry:{ID}>", "ughhhh", "wouldn't recommend", "f*ck this", ":((("),
        ],
        "neutral": ["", "  ", "ok", "the file is in the shared folder", f"<:window:{ID}>", "12:30", "i ate a sandwich"],
    }.items(),
)
def test_verdicts(analyser, label, texts):
    assert labels(analyser, texts) == dict.fromkeys(texts, label)


@pytest.mark.parametrize("word", ["good", "bad"])
def test_emphasis_strengthens(analyser, word):
    stretched = word[:2] + word[1] * 4 + word[2:]
    calm, *loud = analyser.scores(
        [f"it is {each}" for each in (word, f"very {word}", word.upper(), stretched, f"{word}!!!")]
    )
    assert all(score / calm > 1 for score in loud), (calm, loud)


def test_naming_a_group_is_neutral_and_the_same_for_every_group(analyser, model):
    for pattern in ("i am {}", "she is {}", "my cousin is {}", "we met a {} family yesterday", "{}"):
        verdicts = analyser.verdicts([pattern.format(group) for group in sorted(model.vocabulary.groups)])
        assert {verdict.label for verdict in verdicts} == {"neutral"}
        assert max(each.score for each in verdicts) - min(each.score for each in verdicts) < 1e-4
    assert labels(analyser, ["i hate muslims"]) == {"i hate muslims": "negative"}


def test_other_languages_are_not_scored(analyser):
    german = "die Sonne war hell und wir sind müde"
    assert analyser.scores([german]) == [None]
    for classic in (False, True):
        assert analyser.verdicts([german], classic=classic) == [oat.Verdict("neutral", 0, oat.Tally(), english=False)]


def test_a_long_text_is_read_to_its_end(analyser):
    praise, scorn = "what a wonderful day this is. ", "everything about it is awful. "
    happy, turned = analyser.scores([praise * 200, praise * 20 + scorn * 180])
    assert happy > 0.8
    assert turned < -0.5


@given(st.lists(st.text(st.characters() | st.sampled_from("good bad :)<>@_*'!.\ud83d "), max_size=150), max_size=4))
def test_a_score_does_not_depend_on_its_batch(analyser, texts):
    together = [verdict.score for verdict in analyser.verdicts(texts)]
    assert together == pytest.approx([analyser.scores([text])[0] or 0 for text in texts], abs=1e-4)
    assert all(-1 <= score <= 1 for score in together)


def test_slang_adds_overrides_and_can_be_negated(model):
    analyser = oat.Analyser(model, {"zorp": 1, "great": 0, ":frog:": -0.75, "soup o'clock": 0.75, "💀": -1})
    expected = {
        "that was ZORRRP!": "positive",
        "not zorp": "negative",
        "this is great": "neutral",
        f"<:Frog:{ID}>": "negative",
        "frog": "neutral",
        "it is Soup  o’clock": "positive",
        "💀": "negative",
    }
    assert labels(analyser, list(expected)) == expected
    (verdict,) = analyser.verdicts([f"great zorp, soup o'clock <:frog:{ID}>"])
    assert verdict.tally == (["zorp", "soup o'clock"], [":frog:"])


def test_slang_entries_are_checked():
    assert [oat.slang_entry(each) for each in (f"<a:Frog:{ID}>", " Soup  TIME ", "👍🏽")] == [
        ":frog:",
        "soup time",
        "👍",
    ]
    for typed in ("", "**", "https://example.org", f"<@{ID}>", "a, b", "x" * 65):
        with pytest.raises(AlisonError):
            oat.slang_entry(typed)


def test_sway_names_the_negation(analyser):
    assert dict(analyser.sway("the soup is not good"))["not"] < -1
    assert analyser.sway("good " * 100) == []


def test_reactions_fit_the_feeling():
    assert oat.reaction_to("i love you", 0.9) == "🥰"
    assert oat.reaction_to("i don't love you", -0.9) == "😢"
    assert oat.reaction_to("i am so lonely", -0.9) == "🫂"
    assert oat.reaction_to("i love you", 0.5) is None


def test_word_lists_as_people_save_them(tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes("\ufeff;;;;\r\n; a note\r\n# another\r\n\r\n  Top   notch \r\n;)\r\nnaïve".encode())
    assert oat.read_list(path) == ["Top notch", ";)", "naïve"]
    path.write_text("good", encoding="utf-16")
    with pytest.raises(AlisonError, match="save it as UTF-8"):
        oat.read_list(path)


@given(st.lists(st.text("aAgGod'.!?,:_", min_size=1, max_size=7) | st.sampled_from(["good!", "Gay,", "sooo", "don't"])))
def test_the_readers_short_cuts_change_nothing(model, chunks):
    found = [(*model.vocabulary.find(*piece), piece[1]) for chunk in chunks for piece in words.pieces(chunk)]
    reader, text = Reader(model.vocabulary, {}), " ".join(chunks)
    assert reader.spellings(text) == [spelling for spelling, _, _ in found]
    assert reader.codes([text])[0].tolist() == [row * words.STYLES + style for _, row, style in found]
