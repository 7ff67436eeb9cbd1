"""The quote card."""

import io
import zlib
from contextlib import suppress

from PIL import Image, ImageDraw, ImageOps

from alison.engines.drawing.canvas import ACCENTS, FAINT, GROUND, INK, blend, png
from alison.engines.drawing.lettering import Colour, Pen, drawable

_WIDTH, _MARGIN, _AVATAR = 1000, 70, 132
_COLUMN = _WIDTH - 2 * _MARGIN
_ABOVE, _BELOW = 150, 250
# The smallest is still 12 points on a phone. Text that needs more room than this makes the card taller.
_SIZES, _ROOM, _LEAST_ROOM, _LEADING = (84, 68, 56, 46, 38), 380, 170, 1.3
_MOST_LINES = 16
_NAME, _MARK, _SMALL = Pen(48, 700), Pen(28, 800), Pen(30, 500)


def card(text: str, name: str, avatar: bytes | None = None) -> bytes:
    """An imitation over its speaker's name, marked as generated. Raises NoGlyphError rather than draw a box."""
    text, name = drawable(text), drawable(name)
    if text.count("\n") >= _MOST_LINES // 2:
        text = text.replace("\n", " ")
    for size in _SIZES:
        pen, leading = Pen(size, 600), round(size * _LEADING)
        lines = pen.wrap(text, _COLUMN)
        if len(lines) * leading <= _ROOM:
            break
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [pen.clip(" ".join(lines[_MOST_LINES - 1 :]), _COLUMN)]
    room = max(len(lines) * leading, _LEAST_ROOM)
    accent = ACCENTS[zlib.crc32(name.encode()) % len(ACCENTS)]
    image = _ground(_ABOVE + room + _BELOW, accent)
    draw = ImageDraw.Draw(image)

    Pen(220, 800).write(draw, (_MARGIN - 6, 214), "“", accent)
    _SMALL.write(draw, (_WIDTH - _MARGIN, 92), "made up by ALISON", FAINT, align=1)
    top = _ABOVE + (room - len(lines) * leading) / 2
    for row, line in enumerate(lines):
        pen.write(draw, (_MARGIN, top + row * leading + size), line, INK, emoji=accent)

    top, left = _ABOVE + room + 54, _MARGIN + _AVATAR + 30
    portrait = _portrait(avatar, name, accent)
    image.paste(portrait, (_MARGIN, top), portrait)
    _NAME.write(draw, (left, top + 54), _NAME.clip(name, _WIDTH - _MARGIN - left), INK, emoji=accent)
    mark = "GENERATED IMITATION · NOT A REAL QUOTE"
    draw.rounded_rectangle((left, top + 78, left + _MARK.width(mark) + 32, top + 124), 6, accent)
    _MARK.write(draw, (left + 16, top + 111), mark, GROUND)
    return png(image)


def _ground(height: int, accent: Colour) -> Image.Image:
    corners = Image.new("RGB", (2, 2))
    corners.putdata([blend(GROUND, accent, share) for share in (0.2, 0.07, 0.05, 0)])
    return corners.resize((_WIDTH, height), Image.Resampling.BILINEAR, (0.5, 0.5, 1.5, 1.5))


def _portrait(avatar: bytes | None, name: str, accent: Colour) -> Image.Image:
    """The avatar in a ring or, without one that can be read, the name's initial."""
    size = 3 * _AVATAR
    image = Image.new("RGBA", (size, size), blend(GROUND, accent, 0.25))
    draw, picture = ImageDraw.Draw(image), None
    with suppress(OSError):
        picture = ImageOps.fit(Image.open(io.BytesIO(avatar or b""), formats=["PNG"]).convert("RGBA"), image.size)
    if picture:
        image.alpha_composite(picture)
    else:
        initial = next((char for char in name if char.isalnum()), "?").upper()[0]
        Pen(size // 2, 700).write(draw, (size / 2, size * 0.68), initial, accent, align=0.5)
    draw.ellipse((-2, -2, size + 1, size + 1), outline=accent, width=15)
    disc = Image.new("L", image.size)
    ImageDraw.Draw(disc).ellipse((0, 0, size - 1, size - 1), 255)
    image.putalpha(disc)
    return image.reduce(3)
