import pytest

from alison.text import fold, plain, shorten


def test_plain_is_one_harmless_line():
    assert plain("a\x1b[31mb\x1b]0;title\x07\r\nc\0\u202e\ud800 👩‍🍳") == "ab c\ufffd 👩‍🍳"


def test_fold_ignores_case_width_and_spacing():
    assert fold("  Ｏld\u00a0\n STRAßE ") == "old strasse"


@pytest.mark.parametrize(
    ("text", "limit", "short"),
    [
        ("soup", 4, "soup"),
        ("soups", 4, "sou…"),
        ("soup", 0, ""),
        ("🦆🦆🦆", 4, "🦆…"),
        ("hi <:soup:123> there", 10, "hi…"),
        ("hi <:soup:123> there", 15, "hi <:soup:123>…"),
        ("ab\\*cd", 4, "ab…"),
        ("a\\\\cde", 4, "a\\\\…"),
    ],
)
def test_shorten(text, limit, short):
    assert shorten(text, limit) == short
