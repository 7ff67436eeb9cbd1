"""Bar and line charts that can be read on a phone. They hold figures and dates only, never people's text."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from alison.engines.drawing.canvas import CORAL, FAINT, GOLD, GROUND, INK, MINT, RULE, VIOLET, blend, png
from alison.engines.drawing.lettering import Pen

# Everything is drawn at twice the size and then reduced, which smooths the edges.
_WIDTH, _HEIGHT, _MARGIN = 1600, 700, 64
_LEFT, _RIGHT, _TOP, _BOTTOM = 200, _WIDTH - _MARGIN, 190, 570
_TITLE, _LABEL = Pen(68, 700), Pen(52, 500)


class Panel(NamedTuple):
    """One chart: bars for counts, or a line around zero if it is `signed`."""

    title: str
    aside: str
    labels: Sequence[str]
    values: Sequence[float | None]
    signed: bool = False


def chart(*panels: Panel) -> bytes:
    """The panels, one under another."""
    image = Image.new("RGB", (_WIDTH // 2, len(panels) * _HEIGHT // 2))
    for row, panel in enumerate(panels):
        image.paste(_panel(panel).reduce(2), (0, row * _HEIGHT // 2))
    return png(image)


def _panel(panel: Panel) -> Image.Image:
    image = Image.new("RGB", (_WIDTH, _HEIGHT), GROUND)
    draw = ImageDraw.Draw(image)
    _TITLE.write(draw, (_MARGIN, 116), panel.title, INK)
    if not any(value is not None if panel.signed else value for value in panel.values):
        draw.line([(_MARGIN, _BOTTOM), (_RIGHT, _BOTTOM)], RULE, 4)
        _LABEL.write(draw, (_WIDTH / 2, (_TOP + _BOTTOM) / 2), "Nothing to show yet", FAINT, align=0.5)
        return image
    _LABEL.write(draw, (_RIGHT, 116), panel.aside, FAINT, align=1)
    step = (_RIGHT - _LEFT) / len(panel.values)
    places = [_LEFT + step * (index + 0.5) for index in range(len(panel.values))]
    points = [(x, value) for x, value in zip(places, panel.values, strict=True) if value is not None]
    if panel.signed:
        _line(draw, points)
    else:
        _bars(draw, points, min(step * 0.76, 160))
    widest = max(map(_LABEL.width, panel.labels))
    least = math.ceil((widest + 70) / step)
    every = next((each for each in (1, 2, 3, 4, 6, 12) if each >= least), least)
    for x, label in list(zip(places, panel.labels, strict=True))[::every]:
        if x + widest / 2 < _WIDTH - 16:
            draw.line([(x, _BOTTOM), (x, _BOTTOM + 16)], RULE, 4)
            _LABEL.write(draw, (x, _BOTTOM + 78), label, FAINT, align=0.5)
    return image


def _rule(draw: ImageDraw.ImageDraw, y: float, label: str) -> None:
    draw.line([(_LEFT, y), (_RIGHT, y)], RULE, 4)
    _LABEL.write(draw, (_LEFT - 22, y + 18), label, FAINT, align=1)


def _bars(draw: ImageDraw.ImageDraw, points: list[tuple[float, float]], width: float) -> None:
    peak = max(value for _, value in points)
    power = 10 ** math.floor(math.log10(max(peak, 2) / 2))
    top = next(power * each for each in (2, 4, 6, 8, 10, 12, 16, 20) if power * each >= peak)
    for share in (0, 0.5, 1):
        _rule(draw, _BOTTOM - share * (_BOTTOM - _TOP), _short(share * top))
    for x, value in points:
        if value:
            y = _BOTTOM - max(8, value / top * (_BOTTOM - _TOP))
            draw.rounded_rectangle((x - width / 2, y, x + width / 2, _BOTTOM), 10, GOLD if value == peak else VIOLET)


def _line(draw: ImageDraw.ImageDraw, points: list[tuple[float, float]]) -> None:
    reach = next((each for each in (0.2, 0.4, 0.6, 0.8) if all(abs(value) <= each for _, value in points)), 1)
    zero = (_TOP + _BOTTOM) / 2
    spots = [(x, zero - value / reach * (zero - _TOP)) for x, value in points]
    draw.polygon([(spots[0][0], zero), *spots, (spots[-1][0], zero)], blend(GROUND, VIOLET, 0.2))
    for y, label in ((_TOP, f"+{reach:g}"), (zero, "0"), (_BOTTOM, f"−{reach:g}")):
        _rule(draw, y, label)
    draw.line(spots, VIOLET, 10, joint="curve")
    for x, y in spots:
        draw.circle((x, y), 21, MINT if y < zero else CORAL if y > zero else FAINT, GROUND, 5)


def _short(number: float) -> str:
    size, suffix = next((each for each in ((1e6, "M"), (1e3, "k")) if number >= each[0]), (1, ""))
    return f"{number / size:g}{suffix}"
