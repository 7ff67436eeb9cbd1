"""Text in Noto Sans, with each character taken from the first face that has it."""

import functools
import unicodedata
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

import regex
from PIL import ImageDraw, ImageFont

from alison.errors import AlisonError

Colour = tuple[int, int, int]

_TEXT, _EMOJI = "NotoSans", "NotoEmoji"
# Scripts that run from right to left or join their letters are left out: Pillow shapes them only on some systems.
_FACES = (_TEXT, _EMOJI, "NotoSansSymbols", "NotoSansArmenian", "NotoSansGeorgian")
_CLUSTER = regex.compile(r"\X")
_JOINER, _KEYCAP = "\u200d", "\u20e3"
# Skin tones mean nothing in an emoji font of one colour, and a pile of accents would cover other lines.
_UNSEEN = regex.compile(
    r"(?V1)[[\p{Default_Ignorable_Code_Point}\p{Cc}]--[\s\u200d]]|(?<=\p{Extended_Pictographic}\ufe0f?)\p{Emoji_Modifier}"
    r"|(?<!\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d|(?<=\p{Mn}{2})\p{Mn}"
)


class NoGlyphError(AlisonError):
    """The fonts lack a character."""


@functools.lru_cache(maxsize=20)
def _font(face: str, size: int, weight: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(str(files("manimgx_fonts") / f"{face}[wght].ttf"), size)
    font.set_variation_by_axes([weight])
    return font


@functools.cache
def _probe(face: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(
        str(files("manimgx_fonts") / f"{face}[wght].ttf"), 16, layout_engine=ImageFont.Layout.BASIC
    )


@functools.lru_cache(maxsize=4096)
def _has(face: str, char: str) -> bool:
    """A face draws whatever it lacks as it draws a code point that is no character."""
    return bytes(_probe(face).getmask(char)) != bytes(_probe(face).getmask("\uffff"))


def _face(cluster: str) -> str | None:
    if cluster.isascii():
        return _TEXT
    faces = (_EMOJI,) if _KEYCAP in cluster else _FACES
    return next((face for face in faces if all(_has(face, char) for char in cluster if char != _JOINER)), None)


def drawable(text: str) -> str:
    """The text as it will be drawn, with plain letters for fancy ones. Raises if a character would be a box."""
    lines = (" ".join(line.split()) for line in _UNSEEN.sub("", text).splitlines())
    clusters = _CLUSTER.findall(unicodedata.normalize("NFC", "\n".join(filter(None, lines))))
    text = "".join(each if _face(each) else unicodedata.normalize("NFKC", each) for each in clusters)
    if not text or not all(map(_face, _CLUSTER.findall(text))):
        raise NoGlyphError("My fonts lack some of those characters.")
    return text


class Pen(NamedTuple):
    """A size and weight of type, for text that is drawable."""

    size: int
    weight: int = 400

    def width(self, text: str) -> float:
        """How wide one line is."""
        return sum(_font(face, *self).getlength(run) for face, run in _runs(text))

    def write(
        self,
        draw: ImageDraw.ImageDraw,
        at: tuple[float, float],
        text: str,
        colour: Colour,
        *,
        align: float = 0,
        emoji: Colour | None = None,
    ) -> None:
        """Draw one line on a baseline. `align` is 0 for its left end, 0.5 for its middle and 1 for its right."""
        x = at[0] - (align and align * self.width(text))
        for face, run in _runs(text):
            font = _font(face, *self)
            draw.text((x, at[1]), run, emoji if emoji and face == _EMOJI else colour, font, anchor="ls")
            x += font.getlength(run)

    def wrap(self, text: str, width: float) -> list[str]:
        """Break text into lines, at spaces unless a word is wider than a line."""
        lines: list[str] = []
        space = self.width(" ")
        for paragraph in text.split("\n"):
            room = 0.0
            for word in paragraph.split(" "):
                for piece, size in self._pieces(word, width):
                    if space + size <= room:
                        lines[-1] += f" {piece}"
                        room -= space + size
                    else:
                        lines.append(piece)
                        room = width - size
        return lines

    def clip(self, text: str, width: float) -> str:
        """One line that fits, ending in an ellipsis if it was cut."""
        text = text.replace("\n", " ")
        if self.width(text) <= width:
            return text
        return next(self._pieces(text, width - self.width("…")))[0].rstrip() + "…"

    def _pieces(self, word: str, width: float) -> Iterator[tuple[str, float]]:
        if (size := self.width(word)) <= width:
            yield word, size
            return
        piece, size = "", 0
        for cluster in _CLUSTER.findall(word):
            if size + (more := self.width(cluster)) > width:
                yield piece, width
                piece, size = "", 0
            piece, size = piece + cluster, size + more
        yield piece, size


def _runs(text: str) -> list[tuple[str, str]]:
    if text.isascii():
        return [(_TEXT, text)]
    return [(face or _TEXT, "".join(run)) for face, run in groupby(_CLUSTER.findall(text), _face)]
