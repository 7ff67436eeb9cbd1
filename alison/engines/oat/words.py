"""Cut chat into words, emoji, emoticons and punctuation, and note how each was typed."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import product

PLAIN, TITLE, CAPITALS = range(3)
STRETCHED = 3
"""Added to one of the other styles."""
STYLES = 6

PLACEHOLDERS = frozenset(["<link>", "<mention>", "<number>"])

_PIECE = re.compile(
    r"""(?P<link>(?:https?://|www\.).*)
      | (?P<mention><[@\#/t][^<>]{1,60}>|@\w+)
      | (?:<a?)?:(?P<name>(?=\w?[^\W\d])\w{2,64}|100|[+-]1):(?:\d{1,20}>)?
      | (?P<face>
            >?[:;=]['\-]?(?:[)(\]\[]+|(?P<mouth>[DdPpOoSsCc/\\|*]|(?<=:)(?<!\d:)3)(?P=mouth)*+(?!\w))
          | ^(?:[()DCc]:|[Tt][.][Tt]|[Oo][.][Oo]|\\o/)$
          | </?3+(?!\d) | \^[_.-]*\^ | -[_.]+- | >[_.]<| ;[_-];
        )
      | (?P<literal>(?:10|11|\d)/10\b | ^\*{4}(?!\*))
      | (?P<number>\d+(?:[.,:/]\d+)*+(?![^\W_]))
      | (?P<word>[^\W_]+(?:(?:'|_|(?<=[FfSsBb])\*{1,3}(?=[CcKkTtIi]))[^\W_]+)*)
      | (?P<mark>(?P<sign>[^\w*~|`\\\ufe00-\ufe0f\u200b-\u200f\U0001f3fb-\U0001f3ff])(?P=sign)*+)
    """,
    re.VERBOSE,
)
_QUOTES = str.maketrans("’‘´“”", "'''\"\"")
_STRETCH = re.compile(r"(.)\1\1+")
_PLAIN = re.compile(r"[a-z]+(?:'[a-z]+)?")
_DOUBLED = re.compile(r"(.)\1+")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_MOST_DOUBLES = 4

Piece = tuple[str, int, str]
"""A key, its style, and how it was typed. A key is in lower case, and a named emoji's is `:name:`."""


def pieces(chunk: str) -> list[Piece]:
    """The pieces of some text without spaces. Markdown and skin tones are dropped."""
    if not chunk.isascii():
        chunk = unicodedata.normalize("NFKC", chunk.translate(_QUOTES))
    if chunk.isalpha():
        return [_word(chunk)]
    return list(map(_piece, _PIECE.finditer(chunk)))


def keys(text: str) -> list[str]:
    """The keys of a text's pieces."""
    return [key for chunk in text.split() for key, _, _ in pieces(chunk)]


def _piece(found: re.Match[str]) -> Piece:
    kind = found.lastgroup or ""
    typed = found[kind]
    if kind == "word":
        return _word(typed)
    if kind == "mark":
        key = "..." if typed.startswith("..") else typed[0]
        return key, STRETCHED if len(typed) > len(key) else PLAIN, typed
    if kind == "name":
        return f":{typed.lower()}:", PLAIN, typed
    if kind == "face":
        key = typed.lower() if typed == "^^" else _DOUBLED.sub(r"\1", typed.lower())
        return key, STRETCHED if len(typed) > len(key) else PLAIN, key
    return typed if kind == "literal" else f"<{kind}>", PLAIN, ""


def _word(typed: str) -> Piece:
    key = typed.lower()
    style = PLAIN if key == typed else CAPITALS if len(key) > 1 and typed.isupper() else TITLE
    if _STRETCH.search(key):
        return _STRETCH.sub(r"\1\1", key), style + STRETCHED, typed
    return key, style, typed


def is_plain(word: str) -> bool:
    """Whether the word is its own key, in the plain style."""
    return _PLAIN.fullmatch(word) is not None and not _STRETCH.search(word)


def unstretched(key: str) -> Iterator[str]:
    """The key, and each way to write it with some of its doubled letters single."""
    parts = _DOUBLED.split(key, _MOST_DOUBLES)
    choices = [(part * 2, part) if index % 2 else (part,) for index, part in enumerate(parts)]
    return map("".join, product(*choices))


def parts(name: str) -> list[str]:
    """The words of a name such as sadCat or blob_cry."""
    return [part.lower() for part in _PART.findall(name)]
