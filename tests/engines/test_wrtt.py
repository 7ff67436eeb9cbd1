import random
import re
import statistics
from collections import Counter
from itertools import pairwise

import pytest

from alison.engines.wrtt import Style, TooLittleError, UnknownWordError, Voice, can_say, imitate
from alison.engines.wrtt.words import balanced, join, split

WHO = ["I", "my cat", "the old kettle", "Nobody", "a very tired wizard", "our landlord"]
DID = ["ate", "threw away", "keeps talking about", "is afraid of", "sat on", "never liked"]
WHAT = ["the soup", "my good spoon", "a bag of gravel", "the last biscuit", "that awful hat"]
WHEN = ["", "again!", "on Tuesday.", "in the middle of the night", "and I am not over it 😭", "for no reason at all"]


def chatter(count, seed=0):
    rng = random.Random(seed)
    return [" ".join(rng.choice(part) for part in (WHO, DID, WHAT, WHEN)).strip() for _ in range(count)]


def voice_of(texts):
    return Voice(enumerate(texts, 1))


def sample(*voices, n=300, **options):
    rng = random.Random(1)
    voices = [voice_of(texts) for texts in voices]
    return [imitate(voices, rng, **options) for _ in range(n)]


def pairs(texts):
    return {pair for text in texts for pair in pairwise(text.split())}


@pytest.mark.parametrize("added", [False, True])
def test_classic_draws_in_proportion_to_every_copy(added):
    messages = list(enumerate(["a b"] * 6 + ["A B", "a c", "a c", "x a d"], 1))
    voice = Voice(() if added else messages)
    voice.add(messages if added else ())
    rng = random.Random(0)
    seen = Counter(imitate([voice], rng, classic=True) for _ in range(10_000))
    expected = {"A B": 0.1}
    for opening, chance in (("a", 0.8), ("x a", 0.1)):
        expected |= {f"{opening} {word}": chance * count / 9 for word, count in (("b", 6), ("c", 2), ("d", 1))}
    assert {text: count / 10_000 for text, count in seen.items()} == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize("options", [{}, {"about": "soup"}, {"classic": True}, {"classic": True, "about": "soup"}])
def test_every_pair_was_written(options):
    texts = chatter(50)
    assert pairs(sample(texts, **options)) <= pairs(texts)


def test_a_seed_gives_the_same_imitations():
    assert sample(chatter(50), n=20) == sample(chatter(50), n=20)


def test_never_repeats_in_any_case_and_seldom_comes_near():
    texts = chatter(60)
    texts += [text.upper() for text in chatter(200, seed=1)]
    written = " " + " \n ".join(texts) + " "
    said = sample(texts, n=1000)
    assert not {text.casefold() for text in said} & {text.casefold() for text in texts}
    near = []
    for words in (text.split() for text in said if len(text.split()) >= 8):
        run = len(words) * 4 // 5 + 1
        near.append(any(f" {' '.join(words[at : at + run])} " in written for at in range(len(words) - run + 1)))
    assert statistics.mean(near) < 0.1


def test_answers_small_voices():
    assert all(sample(chatter(10, seed), n=3) for seed in range(100))


def test_keeps_the_usual_length():
    short, long = chatter(50), [" so ".join(chatter(4, seed)) for seed in range(50)]
    for texts in (short, long):
        said, wrote = (statistics.mean(len(text.split()) for text in side) for side in (sample(texts), texts))
        assert said == pytest.approx(wrote, rel=0.2)


@pytest.mark.parametrize(
    "texts", [[], [""], ["hello"], ["one lonely message of some length"], ["the same old line"] * 99]
)
def test_says_when_there_is_too_little(texts):
    with pytest.raises(TooLittleError):
        sample(texts)


def test_about_ignores_case_and_punctuation_and_lands_anywhere():
    said = sample([*chatter(50), "SOUP, as the old kettle says, is life"], about="Soup?")
    assert all("soup" in text.lower() for text in said)
    places = {text.lower().replace(",", "").split().index("soup") for text in said}
    assert 0 in places and len(places) > 3


@pytest.mark.parametrize("classic", [False, True])
@pytest.mark.parametrize("about", ["good spoon", "😭", "tuesday"])
def test_about_takes_phrases_and_emoji(about, classic):
    assert all(about in text.lower() for text in sample(chatter(50), about=about, classic=classic))


@pytest.mark.parametrize("about", ["zeppelin", "sou", "soup kettle", "soup " * 21])
def test_an_unknown_word_is_not_echoed(about):
    with pytest.raises(UnknownWordError) as error:
        sample(chatter(50), about=about)
    assert about not in str(error.value)


def test_a_blend_gives_each_voice_an_equal_say_and_uses_both():
    large = chatter(500)
    small = [f"Arr {verb} the {thing} ye dogs" for verb in ("hoist", "swab") for thing in ("sail", "deck", "rum")]
    said = sample(large, small, n=600)
    assert pairs(said) <= pairs(large + small)
    assert 0.4 < statistics.mean(text.startswith("Arr") for text in said) < 0.6
    assert statistics.mean(bool(pairs([t]) & pairs(large) and pairs([t]) & pairs(small)) for t in said) > 0.95


def test_a_blend_with_an_empty_voice_is_refused():
    with pytest.raises(TooLittleError):
        sample(chatter(50), [])


def test_spam_does_not_take_over():
    spam = ["buy the mixtape right now friends", "BUY the Mixtape right now friends!!!"] * 2000
    assert statistics.mean("buy" in text.lower() for text in sample(chatter(50) + spam)) < 0.1


def test_the_caller_can_veto():
    assert not any("soup" in text for text in sample(chatter(50), accept=lambda text: "soup" not in text))
    with pytest.raises(TooLittleError):
        sample(chatter(50), accept=lambda text: False)


def test_quotes_and_brackets_come_in_pairs():
    shapes = ['he said "{}" and left', "well ({}) I guess", "«{}» ok", "it was “{}” today", "run `{}` now", "{}"]
    said = sample([shapes[at % 6].format(text) for at, text in enumerate(chatter(90))])
    for text in said:
        assert not re.search('["()«»“”`]', re.sub(r'"[^"]+"|\([^()]+\)|«[^«»]+»|“[^“”]+”|`[^`]+`', "", text)), text
    assert all(any(mark in text for text in said) for mark in '"(«“`')


@pytest.mark.parametrize(
    "text", ["fine :)", "oh :-( (sorry)", "привет))", "it's the dogs' tea", "say 'hi' (: ", "「好」"]
)
def test_smileys_and_apostrophes_are_balanced(text):
    assert balanced(text)


@pytest.mark.parametrize("text", ["a) b (c", "(a]", 'a" b "c', "say 'hi there", "**bold", "「好", "b” “a"])
def test_strays_are_not_balanced(text):
    assert not balanced(text)


@pytest.mark.parametrize(
    "text",
    ["我爱Python和 Rust。", "か\u3099んは\u3099る！", "one\ntwo\n三つ", "ёж 👨‍👩‍👧 🇳🇴 1️⃣ <:blob:123>", "\ud83d lone"],
)
def test_words_join_back_into_the_text(text):
    assert join(split(text)) == text


def test_cyrillic_and_emoji_stay_whole():
    endings = ["👨‍👩‍👧", "<:blob:123>", "👍🏽", "🇳🇴"]
    texts = [
        f"{who} очень любит {what} {endings[(i + j) % 4]}"
        for i, who in enumerate(["Кот", "Ёж", "Мама"])
        for j, what in enumerate(["суп", "Чай", "спать"])
    ]
    said = sample(texts, about="чАЙ")
    assert pairs(said) <= pairs(texts)
    assert all("Чай" in text and text.split()[-1] in endings for text in said)


def test_unspaced_text_is_split_by_character():
    texts = [
        "我今天想吃拉面。",
        "他今天不想上班！",
        "猫不想吃鱼。",
        "我们明天去吃火锅吧",
        "今日はラーメンを食べたい",
        "猫は魚を食べた",
    ]
    said = sample(texts)
    assert len(set(said)) > 5 and not set(said) & set(texts)
    assert {pair for text in said for pair in pairwise(text)} <= {pair for text in texts for pair in pairwise(text)}
    assert all("拉面" in text for text in sample(texts, about="拉面"))


def test_control_characters_cannot_pose_as_markers():
    said = sample([text.replace(" ", " \0\1\2 ", 1) for text in chatter(30)])
    assert all(text.isprintable() for text in said)


@pytest.mark.parametrize("options", [{}, {"classic": True}, {"about": "a"}, {"about": "a", "classic": True}])
@pytest.mark.parametrize(
    "texts",
    [
        ["a " * 2000],
        ["a " * size for size in range(1, 2000, 40)],
        ["a " + letter * 3998 for letter in "bcdefg"],
        ["a" + "好" * 3999],
        [" ".join(chatter(90, seed)) for seed in range(9)],
        ["a (((("] * 500,
    ],
)
def test_odd_voices_give_a_short_answer_or_none(texts, options):
    try:
        said = sample(texts, n=5, **options)
    except TooLittleError:
        return
    assert all(0 < len(text) <= 1500 for text in said)
    assert "about" not in options or all("a" in split(text) for text in said)


def test_can_say_follows_the_context_length():
    voices = [voice_of(["a b c d", "x b c y", "p c q"])]
    sentences = ["a b c q", "a b c y", "a b c d", "a b c", "a c d", "a z"]
    for context, expected in ((1, sentences[:3]), (2, sentences[1:3]), (3, sentences[2:3])):
        style = Style(context=context, classic=True)
        assert [text for text in sentences if can_say(voices, text, style)] == expected


@pytest.mark.parametrize("about", [None, "soup"])
@pytest.mark.parametrize("style", [Style(context=3, classic=True), Style(context=3, shortest_context=2)])
def test_other_context_lengths_stay_within_what_can_be_said(style, about):
    voices = [voice_of(chatter(80))]
    assert all(can_say(voices, text, style) for text in sample(chatter(80), style=style, about=about))
