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
_PARTNERLESS = bytes(set(range(128)) - set(b'()[]{}"`*'))
_BRACKET = re.compile(f"[{_BRACKETS}]")
# These begin with a set of characters and then look behind, which lets the search skip ahead.
_SMILEY = re.compile(
    r"""[:;=()](?:
        (?<=[:;=])['^o-]?(?:\)+|\(+|[\[\]])(?![\w)])  # :) ;-( =]
        | (?<=[()])(?<!\S.)-?[:;](?!\S)               # (:
        | (?<=[а-яё]\))\)+                            # привет))
    )""",
    re.VERBOSE,
)
_OPENING = re.compile(r"'(?<![^\s(\[].)(?=\S)")
_CLOSING = re.compile(r"'(?<=[^\s(\[].)(?!\w)")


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
    quoted = " '" in text or text[0] == "'"
    if not quoted and not text.encode("utf-8", "replace").translate(None, _PARTNERLESS):
        return True
    if text.count('"') % 2 or text.count("`") % 2 or text.count("**") % 2:
        return False
    if (quoted or '"' in text) and not _quotes_pair(text):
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
    # A lone closing apostrophe is usually no quote: "the dogs' dinner", "nothin'".
    if len(_OPENING.findall(text)) > len(_CLOSING.findall(text)):
        return False
    # Quotation marks that hug the words outside them are the end of one quote and the start of another.
    parts = text.split('"')
    for at in range(1, len(parts), 2):
        before, quote, after = parts[at - 1 : at + 2]
        if (quote[:1].isspace() and before[-1:].strip()) or (quote[-1:].isspace() and after[:1].isalnum()):
            return False
    return True


def _curly_quotes_pair(text: str) -> bool:
    if "„" in text:
        return text.count("„") == text.count("“") + text.count("”")
    return text.count("“") == text.count("”") and text.find("“") <= text.find("”")
