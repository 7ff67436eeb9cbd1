"""The learners' grades over corpus sizes, as a picture."""

import math
from collections.abc import Mapping, Sequence

from PIL import Image, ImageDraw

from alison.engines.drawing.canvas import ACCENTS, FAINT, GROUND, INK, RULE, png
from alison.engines.drawing.lettering import Colour, Pen

Lines = Mapping[str, Sequence[float | None]]
"""For each learner, a share at each corpus size."""

CHANCE = "chance"

# Everything is drawn at twice the size and then reduced, which smooths the edges.
_WIDTH, _HEIGHT, _LEGEND = 1100, 760, 190
_TITLE, _LABEL = Pen(46, 700), Pen(34, 500)


def plot(sizes: Sequence[int], panels: Mapping[str, Lines]) -> bytes:
    """Titled panels, two abreast, over one legend. The sizes are on a logarithmic scale."""
    names = list(dict.fromkeys(name for lines in panels.values() for name in lines))
    learners = [name for name in names if name != CHANCE]
    colours = {name: ACCENTS[at % len(ACCENTS)] for at, name in enumerate(learners)} | {CHANCE: FAINT}
    bottom = math.ceil(len(panels) / 2) * _HEIGHT
    image = Image.new("RGB", (2 * _WIDTH, bottom + _LEGEND), GROUND)
    draw = ImageDraw.Draw(image)
    for at, (title, lines) in enumerate(panels.items()):
        _panel(draw, at % 2 * _WIDTH, at // 2 * _HEIGHT, title, sizes, [(colours[n], lines[n]) for n in lines])
    _LABEL.write(draw, (_WIDTH, bottom + 30), "Sentences in the training corpus", FAINT, align=0.5)
    widths = [_LABEL.width(name) + 84 for name in names]
    x = _WIDTH - sum(widths) / 2
    for name, width in zip(names, widths, strict=True):
        draw.circle((x + 34, bottom + 108), 13, colours[name])
        _LABEL.write(draw, (x + 60, bottom + 120), name, INK)
        x += width
    return png(image.reduce(2))


def _panel(
    draw: ImageDraw.ImageDraw,
    x: int,
    y: int,
    title: str,
    sizes: Sequence[int],
    lines: Sequence[tuple[Colour, Sequence[float | None]]],
) -> None:
    left, right, top, bottom = x + 170, x + _WIDTH - 60, y + 150, y + _HEIGHT - 100
    _TITLE.write(draw, (x + 60, y + 96), title, INK)
    peak = max((share or 0 for _, shares in lines for share in shares), default=0)
    full = next(each for each in (0.2, 0.4, 0.6, 0.8, 1) if each >= peak)
    for level in (0, 0.25, 0.5, 0.75, 1):
        height = bottom - level * (bottom - top)
        draw.line([(left, height), (right, height)], RULE, 3)
        _LABEL.write(draw, (left - 18, height + 12), f"{level * full:.0%}", FAINT, align=1)
    span = math.log(sizes[-1] / sizes[0])
    places = [left + 50 + (right - left - 100) * (math.log(size / sizes[0]) / span if span else 0.5) for size in sizes]
    free = -math.inf
    for place, size in zip(places, sizes, strict=True):
        half = _LABEL.width(f"{size:,}") / 2
        if place - half > free:
            _LABEL.write(draw, (place, bottom + 60), f"{size:,}", FAINT, align=0.5)
            free = place + half + 20
    for colour, shares in reversed(lines):
        points = zip(places, shares, strict=True)
        spots = [(place, bottom - share / full * (bottom - top)) for place, share in points if share is not None]
        if len(spots) > 1:
            draw.line(spots, colour, 7, joint="curve")
        for spot in spots:
            draw.circle(spot, 13, colour, GROUND, 3)
