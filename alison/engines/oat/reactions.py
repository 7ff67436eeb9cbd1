"""Which emoji answers a strong feeling."""

import re

STRONG = 0.7

# The first that fits is used: the score's sign, what the text must hold, and the emoji.
_REACTIONS = [
    (sign, re.compile(pattern, re.IGNORECASE), emoji)
    for sign, pattern, emoji in (
        (1, r"\b(?:lo+ve|luv|ily|adore|cute)|<3|[❤🥰😍]", "🥰"),
        (1, r"\b(?:lo+l\b|lmf?ao|haha|funny|hilarious)|[😂🤣]", "😂"),
        (1, r"\b(?:thank|thx|ty\b|tysm)", "🫶"),
        (1, r"\b(?:congrat|birthday|ya+y|wo+ho+|won\b)", "🎉"),
        (1, "", "😊"),
        (-1, r"\b(?:sad|lonely|depress|miserable|cry|died|hurts|miss\b|i feel)|[😢😭]", "🫂"),
        (-1, r"\b(?:hate|despise|worst)", "💔"),
        (-1, "", "😢"),
    )
]


def reaction_to(text: str, score: float) -> str | None:
    """An emoji that fits the text, if its score is strong."""
    return next((emoji for sign, pattern, emoji in _REACTIONS if sign * score >= STRONG and pattern.search(text)), None)
