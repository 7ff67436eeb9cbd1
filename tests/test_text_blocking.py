import codecs
import random
from importlib.resources import files

import pytest

from alison.text import Blocklist, blocklist

LINES = files("alison.data").joinpath("slurs.txt").read_text(encoding="utf-8").splitlines()
SLURS = [codecs.decode(line, "rot13") for line in LINES if not line.startswith("#")]
DISGUISES = [
    str,
    str.upper,
    lambda word: "".join(letter * 4 for letter in word),
    lambda word: word[0] + word[1] * 50 + word[1:],
    lambda word: word + "s",
    lambda word: word + "'s",
    lambda word: "\u0301".join(word),
    lambda word: "\u200b".join(word),
    lambda word: "".join(chr(ord(letter) + 0xFEE0) if letter != " " else letter for letter in word),
    lambda word: word.translate(str.maketrans("aeio", "4310")),
    lambda word: f"__{word}__",
    lambda word: f"{word[0]}\\*\\*{word[1:]}",
    lambda word: f"big_{word}_energy",
    lambda word: f"<:Big{word.title().replace(' ', '')}Energy:1>",
    lambda word: f"你{word}好",
]


@pytest.mark.parametrize("disguise", DISGUISES)
def test_slurs_are_found_and_masked_in_any_disguise(disguise):
    for index, slur in enumerate(SLURS):
        text = f"oh, {disguise(slur)}, no"
        masked = blocklist().mask(text)
        assert blocklist().found(text), index
        assert not blocklist().found(masked), index
        assert masked.startswith("oh, ") and masked.endswith(", no") and len(masked) <= len(text)


def test_slurs_can_be_switched_off():
    assert not blocklist(("soup",), False).found(" ".join(SLURS))
    assert not Blocklist(["", " ", "**"], slurs=False).found("any ** text")


def test_innocent_words_pass():
    words = Blocklist(["ass", "god", "diner", "hell", "1337"])
    innocent = "Niger Nigeria con raccoon spices Pakistan retardant woop as class assume good goods dinner hello 455"
    assert [word for word in [*innocent.split(), "13377", "21337"] if words.found(word)] == []
    assert not Blocklist(["as"]).found("ass")


@pytest.mark.parametrize(
    ("entry", "text", "masked"),
    [
        ("hello", "Heeeeello, heello!", "•••••••••, ••••••!"),
        ("god", "goooood", "•••••••"),
        ("pea soup", "no PEA\n soups here", "no •••••••••• here"),
        ("puppy", "puppies", "•••••••"),
        ("Straße", "STRASSE straße", "••••••• ••••••"),
        ("суп", "СУУУП супер", "••••• супер"),
        ("汤", "我的汤好", "我的•好"),
        ("カス", "ｶｽ カズ", "•• カズ"),
        ("바보", "바보야 바봉", "••야 바봉"),
        ("🍆", "a🍆b", "a•b"),
        ("c++", "c++ cc", "••• cc"),
        ("1337", "so 1337", "so ••••"),
    ],
)
def test_masking(entry, text, masked):
    assert Blocklist([entry], slurs=False).mask(text) == masked


def test_nothing_is_found_after_masking():
    rng = random.Random(0)
    words = Blocklist(["soup", "sass", "汤"], slurs=False)
    for _ in range(3000):
        text = "".join(rng.choices(["so", "up", "s", "a", "ß", "5", "*", " ", "\u200b", "汤", "ﬆ", "\ud800"], k=9))
        masked = words.mask(text)
        assert len(masked) <= len(text)
        assert words.found(text) == (masked != text)
        assert not words.found(masked), text
