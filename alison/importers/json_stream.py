"""Walking one large JSON document, with only a few of its values in memory."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from alison.importers.files import LONGEST_LINE
from alison.importers.records import BrokenError, cut_short

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"(?:[\s,:\ufeff]++|(?://|```).*+)*+")
_OPENING = re.compile(r',\s*\{\s*"[^"]{1,20}"')


class JsonStream:
    """A position in a document. Between the values that it walks, it passes over commas, comments and code fences."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self._chunks = iter(chunks)
        self._text = ""
        self._at = 0
        self._lines = 1
        self._characters = 0

    def peek(self) -> str:
        """The first character of what comes next, or nothing at the end."""
        while (at := _GAP.match(self._text, self._at).end()) == len(self._text):  # type: ignore[union-attr]
            self._at = at
            if not self._more():
                return ""
        self._at = at
        return self._text[at]

    def value(self) -> Any:
        """The next value, whole."""
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise BrokenError(f"is nested too deeply {self._where()}; give a chat export.") from None
            except ValueError:
                if len(self._text) - self._at > LONGEST_LINE:
                    raise BrokenError(
                        f"is damaged, or has a value of over {LONGEST_LINE:,} characters, {self._where()}; "
                        "what came before is kept."
                    ) from None
                if not self._more():
                    raise cut_short(self._where()) from None
            else:
                # A number may go on in the next chunk.
                if end < len(self._text) or type(value) not in (int, float) or not self._more():
                    self._at = end
                    return value

    def keys(self) -> Iterator[str]:
        """The keys of the next object, in lower case. The caller reads each key's value."""
        self._enter("{")
        while self.peek() != "}":
            yield str(self.value()).strip().lower()
        self._at += 1

    def elements(self) -> Iterator[Any]:
        """The values of the next array."""
        self._enter("[")
        tried = None
        while self.peek() != "]":
            yield self.value()
            if tried is not self._text:
                tried = self._text
                yield from self._run()
        self._at += 1

    def _run(self) -> list[Any]:
        """The objects up to the last that opens as the next one does. If that cuts one in two, they will not parse."""
        opening = _OPENING.match(self._text, self._at)
        if opening is None:
            return []
        end = self._text.rfind(opening[0], self._at)
        try:
            values: list[Any] = orjson.loads(f"[{self._text[self._at + 1 : end]}]")
        except ValueError:
            return []
        self._at = end
        return values

    def _enter(self, bracket: str) -> None:
        if self.peek() != bracket:
            raise cut_short(self._where())
        self._at += 1

    def _more(self) -> bool:
        chunk = next(self._chunks, None)
        if chunk is not None:
            self._lines += self._text.count("\n", 0, self._at)
            self._characters += self._at
            self._text, self._at = self._text[self._at :] + chunk, 0
        return chunk is not None

    def _where(self) -> str:
        line = self._lines + self._text.count("\n", 0, self._at)
        return f"in line {line:,}" if line > 1 else f"at character {self._characters + self._at + 1:,}"


def lowered(value: object) -> dict[str, Any]:
    """An object with its keys in lower case. Anything else is empty."""
    return {key.strip().lower(): each for key, each in value.items()} if type(value) is dict else {}
