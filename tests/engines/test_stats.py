from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alison.engines.stats import timeline
from alison.engines.stats.words import Phrase, Usage


def day(*parts):
    return (date(*parts) - date(1970, 1, 1)).days


def test_words_lose_case_and_punctuation_and_emoji_stay_whole():
    usage = Usage(["The SOUP, the soup!", "don’t **soup** 👨‍👩‍👧👍🏽 <:frog_wave:12> © 42", "Суп суп🇫🇷 हिन्दी"])
    assert list(usage.favourites()) == [("soup", 3), ("суп", 2), ("हिन्दी", 1)]
    assert set(usage.emoji) == {"👨‍👩‍👧", "👍🏽", "<:frog_wave:12>", "🇫🇷"}


def test_distinctive_words_are_those_that_others_use_less():
    ours = Usage(["tea moss once"] + ["tea moss"] * 9)
    assert ours.distinctive(Usage(["tea kettle"] * 50)) == ["moss"]
    assert ours.distinctive(Usage([])) == []


@pytest.mark.parametrize(
    ("typed", "text", "count"),
    [
        ("Soup", "soup SOUP, _soup_ soups pea-soup 'soup'", 4),
        ("c++", "c++ and abc++ or C++!", 2),
        ("don’t", "don't DON’T", 2),
        ("СУП", "Суп и супы", 1),
        ("猫", "黒猫が猫", 2),
        ("🐸", "a🐸🐸", 2),
        ("(.*", "anything", 0),
    ],
)
def test_counting_a_phrase(typed, text, count):
    assert Phrase(typed).count(text) == count


@given(st.lists(st.text("abé'-_ .🐸", max_size=12), max_size=8))
def test_a_word_is_counted_alike_in_both_ways(texts):
    for word, count in Usage(texts).words.items():
        assert Phrase(word).count("\n".join(texts)) == count


def test_periods_grow_with_the_span_and_keep_their_gaps():
    weeks = timeline.sums([day(2025, 1, 1), day(2025, 1, 5), day(2025, 3, 3)], [1, 2, 4])
    assert (weeks.unit, weeks.starts[0], weeks.values) == ("week", date(2024, 12, 30), [3, *[0] * 8, 4])
    years = timeline.averages([day(2001, 5, 1), day(2001, 6, 1), day(2010, 1, 1)], [1, 0, -1])
    assert (years.labels[0], years.values) == ("2001", [0.5, *[None] * 8, -1])
    assert timeline.sums([day(1, 1, 1), day(9999, 1, 1)], [1, 1]).labels[0] == "1900s"
