import io

import pytest
from PIL import Image

from alison.engines.drawing.canvas import GOLD, MINT
from alison.engines.drawing.card import card
from alison.engines.drawing.charts import Panel, chart
from alison.engines.drawing.lettering import NoGlyphError, Pen, drawable


def opened(data):
    return Image.open(io.BytesIO(data))


def colours(data):
    return {colour for _, colour in opened(data).getcolors(1 << 24)}


@pytest.mark.parametrize("text", ["Příliš Việt", "привет Ελλάδα", "👨‍👩‍👧 🇫🇷 🫠 ✨", "$x^2$ **b** → ♪"])
def test_accents_cyrillic_and_emoji_are_drawn(text):
    assert drawable(text) == text


@pytest.mark.parametrize("text", ["שלום", "ok مرحبا", "日本語", "\ue000", "\u200b"])
def test_other_scripts_are_refused_not_boxed(text):
    with pytest.raises(NoGlyphError):
        card(text, "toad")


def test_fancy_letters_and_invisible_marks_are_simplified():
    assert drawable("𝓕𝓻𝓸𝓰\u202e  e\u0301 👍🏽 ❤️") == "Frog é 👍 ❤"


def test_wrapping_loses_nothing_and_fits():
    pen, text = Pen(40), "a few words\n" + "W" * 60 + " 🐸" * 20
    lines = pen.wrap(text, 500)
    assert max(map(pen.width, lines)) <= 500
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert pen.width(pen.clip(text, 300)) <= 300


def test_long_text_shrinks_before_the_card_grows():
    assert opened(card("soup again " * 20, "toad")).height < 800
    assert opened(card("soup again " * 140, "toad")).height < 1250


def test_the_avatar_is_shown_and_a_broken_one_is_replaced():
    avatar = io.BytesIO()
    Image.new("RGB", (64, 64), (1, 200, 3)).save(avatar, "PNG")
    assert (1, 200, 3) in colours(card("soup", "toad", avatar.getvalue()))
    assert card("soup", "toad", b"not a picture") == card("soup", "toad")


def test_charts_of_nothing_and_of_one_value():
    assert not {GOLD, MINT} & colours(chart(Panel("a", "", [], []), Panel("b", "", ["x"], [None], signed=True)))
    assert {GOLD, MINT} <= colours(chart(Panel("a", "", ["x"], [1]), Panel("b", "", ["x"], [1.0], signed=True)))
