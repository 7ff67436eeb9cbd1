"""Decide what may be stored of a message."""

import re
from collections.abc import Mapping
from datetime import date, timedelta

from alison.text.display import BIDI_CONTROLS, ESCAPE_SEQUENCE
from alison.text.links import cut_links
from alison.text.tokens import SHORTEST_SECRET, cut_secrets

_MAX_ROUNDS = 6

_LINE_BREAK = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_INVISIBLE = re.compile(
    rf"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u180e\u200b\u2060-\u2064\ufeff\ufff9-\ufffb\ud800-\udfff{BIDI_CONTROLS}]+"
)
# Joiners and tags build emoji and shape Persian or Hindi; after Latin text they could only disguise a link.
_STRAY_JOINER = re.compile(r"(?<![^\0-\u024f])[\u200c\u200d\U000e0000-\U000e007f]+")

_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)
_SPOILER = re.compile(r"\|\|.+?\|\|", re.DOTALL)
_INLINE_CODE = re.compile(r"(?<![a-zA-Z0-9`])(``?)([^`]++)\1")
_QUOTE = re.compile(r"^[^\S\n]*+(?:>>> (?s:.*)|> .*)", re.MULTILINE)

_MENTION = re.compile(r"<(@&|@|#)!?([0-9]{1,20})>")
_UNNAMED = {"@": "@someone", "@&": "@role", "#": "#channel"}
_COMMAND_MENTION = re.compile(r"<(/[\w -]{1,100}):[0-9]{1,20}>")
_TIMESTAMP = re.compile(r"<t:(-?[0-9]{1,17})(?::[a-zA-Z])?>")

# A NUL marks the gap where something was cut, until the punctuation around it has been tidied.
_WRAPPED_GAP = re.compile(r"<\0>|\( ?\0 ?\)|\[ ?\0 ?\]|([\"']|[*_~]{1,3})\0\1")
_GAP_BEFORE_PUNCTUATION = re.compile(r" ?\0(?=[.,;:!?)\]]++(?:\s|\Z))")
_OPENING_GAP = re.compile(r"^\0[.,;:!?]*+(?!\S)", re.MULTILINE)

_OTHER_BOTS = re.compile(r"(?:[a-z]?![^\W\d_][\w-]*+|!!?[a-z]++|[/$?.%;+&-][a-z]{2}[a-z0-9_]*+)(?:\s|\Z)")


def _shape_of(char: str) -> str:
    """Sort a UTF-8 byte: "!" needs a closer look, "." may join an address, and "a" may be part of one or of a key."""
    if char in "<>@`|=":
        return "!"
    if char in ".:":
        return "."
    if char.isascii():
        return "a" if char.isalnum() or char in "_+-/" else ","
    return "a" if char in "\xd0\xd1" else ","  # the first bytes of Cyrillic letters, for its domains


_SHAPES = "".join(_shape_of(chr(byte)) for byte in range(256)).encode()
_LONG_RUN = "a" * SHORTEST_SECRET


def clean(text: str) -> str:
    """Return what may be stored of a message, or "" if nothing is left.

    Links, invites, e-mail addresses, secrets, spoilers, code blocks, quoted lines and control characters go.
    Raw mentions become plain words. Cleaning the result again changes nothing.
    """
    # Cutting one thing out can join its neighbours into another, so repeat until nothing changes.
    for _ in range(_MAX_ROUNDS):
        if text.isprintable():
            shape = text.encode().translate(_SHAPES).decode()
            if not ("!" in shape or ".a" in shape or _LONG_RUN in shape or "gg/" in text):
                return " ".join(text.split()) if "  " in text else text.strip()
        before, text = text, _clean_once(text)
        if text == before:
            return text
    return ""  # Only text built to hide something is nested this deep.


def _clean_once(text: str) -> str:
    if not text.isprintable():
        text = _LINE_BREAK.sub("\n", ESCAPE_SEQUENCE.sub("", text))
        text = _STRAY_JOINER.sub("", _INVISIBLE.sub("", text))
    if "`" in text or "||" in text:
        text = _SPOILER.sub("\0", _CODE_BLOCK.sub("\0", text)).partition("```")[0]
        text = _INLINE_CODE.sub(r"\2", text)
    if "> " in text:
        text = _QUOTE.sub("", text)
    if "<" in text:
        text = _MENTION.sub(lambda mention: _UNNAMED[mention[1]], text)
        text = _TIMESTAMP.sub(_date, _COMMAND_MENTION.sub(r"\1", text))
    text = cut_secrets(cut_links(text))
    if "\0" in text:
        text = _OPENING_GAP.sub("", _WRAPPED_GAP.sub("\0", text))
        text = _GAP_BEFORE_PUNCTUATION.sub("", text).replace("\0", " ")
    return "\n".join([" ".join(words) for line in text.split("\n") if (words := line.split())])


def _date(timestamp: re.Match[str]) -> str:
    try:
        return str(date(1970, 1, 1) + timedelta(seconds=int(timestamp[1])))
    except OverflowError:
        return "someday"


def name_mentions(text: str, names: Mapping[str, str]) -> str:
    """Replace raw mentions by names, keyed "@1" (user), "@&1" (role) or "#1" (channel). Unknown ones stay."""

    def named(mention: re.Match[str]) -> str:
        name = names.get(mention[1] + mention[2])
        return mention[1][0] + name if name else mention[0]

    return _MENTION.sub(named, text) if "<" in text else text


def is_command(text: str, prefix: str = "!") -> bool:
    """Tell whether the text is a command, to this bot or in the usual style of others."""
    if prefix and text.startswith(prefix) and text[len(prefix) : len(prefix) + 1].isalpha():
        return True
    return _OTHER_BOTS.match(text) is not None
