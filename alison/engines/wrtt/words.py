"""Text to words and back. A word keeps its case and punctuation, and a mark for any unusual space before it."""

import re
import string
from collections.abc import Sequence

EDGE = "\0"  # stands before and after every message
_GLUED = "\1"
_NEW_LINE = "\2"

_UNSPACED = (
    "\u3001-\u3029\u3030-\u3098\u309b-\u30ff\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
    "\uff01-\uff0f\uff1a-\uff20\uff61-\uff9d\U00020000-\U0003ffff"
)
_COMBINING = "\u200d\u302a-\u302f\u3099\u309a\ufe00-\ufe0f\uff9e\uff9f\U000e0100-\U000e01ef"
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_PIECE = re.compile(f"[{_UNSPACED}][{_COMBINING}]*|[^{_UNSPACED}]+")
_CORE = re.compile(r"[^\W_](?:.*[^\W_])?")
_PUNCTUATION = string.punctuation + "“”„‘’«»…¿¡"
_IGNORED = (string.punctuation + string.whitespace + _GLUED + _NEW_LINE).encode()

_PAIRS = dict(zip(")]}）】」』》»", "([{（【「『《«", strict=True))
_BRACKETS = re.escape("".join([*_PAIRS, *_PAIRS.values()]))
_NEEDS_PARTNER = re.compile(f"[{_BRACKETS}\"“”„`*']")
_BRACKET = re.compile(f"[{_BRACKETS}]")
_SMILEY = re.compile(r"[:;=]['^o-]?(?:\)+|\(+|[\[\]])(?![\w)])|(?<!\S)[()]-?[:;](?!\S)|(?<=[а-яё])\){2,}")
_OPENING = re.compile(r"""(?<![^\s(\[])(["'])(?=\S)""")
_CLOSING = re.compile(r"""(?<=[^\s(\[])(["'])(?!\w)""")


def spaced(text: str) -> str:
    """Rewrite a message so that splitting it at spaces gives its words."""
    if text.isascii() and text.isprintable():
        return text
    text = text.replace(EDGE, " ").replace(_GLUED, " ").replace(_NEW_LINE, " ")
    lines = [words for line in text.splitlines() if (words := line.split())]
    if _HAS_UNSPACED.search(text):
        lines = [[f" {_GLUED}".join(_PIECE.findall(word)) for word in words] for words in lines]
    return f" {_NEW_LINE}".join(map(" ".join, lines))


def split(text: str) -> list[str]:
    """The words of a message. Each Chinese or Japanese character is one."""
    return spaced(text).split()


def join(words: Sequence[str]) -> str:
    """The text of some words, spaced as they were written."""
    return " ".join(words).replace(" \1", "").replace(" \2", "\n").lstrip("\1\2")


def bare(word: str) -> str:
    """A word without its case and the punctuation attached to it."""
    word = word.casefold()
    if word.isalnum():
        return word
    if core := _CORE.search(word):
        return core[0]
    word = word.lstrip("\1\2").replace("\ufe0f", "")
    return word.strip(_PUNCTUATION) or word


def fingerprint(text: str) -> int:
    """A number shared by messages that differ only in case, spacing or ASCII punctuation."""
    folded = text.casefold().encode("utf-8", "replace")
    return hash(folded.translate(None, _IGNORED) or b"".join(folded.translate(None, b"\1\2").split()))


def balanced(text: str) -> bool:
    """Whether every quote, bracket and Markdown mark has its partner. Smileys need none."""
    if not _NEEDS_PARTNER.search(text):
        return True
    if text.count('"') % 2 or text.count("`") % 2 or text.count("**") % 2:
        return False
    if ('"' in text or " '" in text or "' " in text or "'" in (text[0], text[-1])) and not _quotes_pair(text):
        return False
    if not text.isascii() and not _curly_quotes_pair(text):
        return False
    if not _BRACKET.search(text):
        return True
    waiting = []
    for bracket in _BRACKET.findall(_SMILEY.sub("", text)):
        if bracket not in _PAIRS:
            waiting.append(bracket)
        elif not waiting or waiting.pop() != _PAIRS[bracket]:
            return False
    return not waiting


def _quotes_pair(text: str) -> bool:
    opening, closing = _OPENING.findall(text), _CLOSING.findall(text)
    # A lone closing apostrophe is usually no quote: "the dogs' dinner", "nothin'".
    return opening.count("'") <= closing.count("'") and (
        opening.count('"') == closing.count('"') or bool(_HAS_UNSPACED.search(text))
    )


def _curly_quotes_pair(text: str) -> bool:
    if "„" in text:
        return text.count("„") == text.count("“") + text.count("”")
    return text.count("“") == text.count("”") and text.find("“") <= text.find("”")
