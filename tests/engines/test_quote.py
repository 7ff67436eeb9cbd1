import itertools
import random

import pytest

from alison.engines.quote.conversation import LINES, converse
from alison.engines.quote.nicknames import nickname
from alison.engines.wrtt import Voice
from alison.engines.wrtt.words import bare, split
from alison.errors import AlisonError
from alison.services.imitation import demo_lines


@pytest.mark.parametrize(
    "texts", [demo_lines("goblin"), ["суп остыл опять"], ["a" * 24 + " " + "b" * 24], ["𐐨" * 16 + " " + "𐐩" * 24]]
)
def test_a_nickname_is_short_and_made_of_their_words(texts):
    for seed in range(5):
        name = nickname(texts, random.Random(seed), bool)
        assert 0 < len(name.encode("utf-16-le")) <= 64
        assert all(word in " ".join(texts).lower() for word in name.lower().split())


def test_no_nickname_without_an_acceptable_word():
    for texts in (["🐸", "the"], ["turnip"]):
        with pytest.raises(AlisonError, match="too few words"):
            nickname(texts, random.Random(0), lambda name: "Turnip" not in name)


def test_each_line_picks_up_a_word_from_the_last():
    voices = [Voice(enumerate(demo_lines(name), 1)) for name in ("grandma", "captain")]
    for seed in range(20):
        lines = converse(voices, random.Random(seed), bool, about="goose")
        assert len({line.text for line in lines}) == LINES
        assert "goose" in lines[0].text
        for before, line in itertools.pairwise(lines):
            assert line.link in set(map(bare, split(before.text))) & set(map(bare, split(line.text)))
