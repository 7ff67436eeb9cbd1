"""Fit text for comparing, for a terminal or a log, and for a length limit."""

import re
import unicodedata

CUSTOM_EMOJI = re.compile(r"<a?:(\w{1,32}):\d{1,20}>")
BIDI_CONTROLS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
ESCAPE_SEQUENCE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]|\x1b\][^\x07\x1b\n]*+(?:\x07|\x1b\\)")

_BREAKS = re.compile(r"[\t-\r\x85\u2028\u2029]+")
_CONTROLS = re.compile(rf"[\x00-\x1f\x7f-\x9f{BIDI_CONTROLS}]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LONGEST_EMOJI = 57


def plain(text: str) -> str:
    """Return one line that is safe to print or log: no escape sequences, control characters or line breaks."""
    if text.isprintable():
        return text
    text = _BREAKS.sub(" ", ESCAPE_SEQUENCE.sub("", text))
    return _SURROGATE.sub("\ufffd", _CONTROLS.sub("", text))


def fold(text: str) -> str:
    """Return the caseless, NFKC, space-collapsed form in which names and phrases are compared."""
    caseless = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(unicodedata.normalize("NFKC", caseless).split())


def shorten(text: str, limit: int) -> str:
    """Cut to at most `limit` UTF-16 units, ending in an ellipsis, and never inside a custom emoji or an escape."""
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) <= 2 * limit:
        return text
    if limit < 1:
        return ""
    kept = units[: 2 * (limit - 1)].decode("utf-16-le", "ignore")
    start = kept.rfind("<", -_LONGEST_EMOJI)
    if start >= 0 and (emoji := CUSTOM_EMOJI.match(text, start)) and emoji.end() > len(kept):
        kept = kept[:start]
    kept = kept.rstrip().rstrip("\u200d")
    if (len(kept) - len(kept.rstrip("\\"))) % 2:
        kept = kept[:-1]
    return kept + "…"
