"""Draws a linkage in fixed-width text."""

from collections.abc import Sequence
from itertools import accumulate

from alison.engines.conlang.grammar import Link


def diagram(words: Sequence[str], links: Sequence[Link], notes: Sequence[str]) -> str:
    """Arcs over the words, with a note under each word."""
    rows = [["WALL", *words], ["", *notes]]
    widths = [max(map(len, column)) + 1 for column in zip(*rows, strict=True)]
    for left, right, name in links:
        if right == left + 1:
            widths[left] = max(widths[left], len(name) + 3)
    columns = list(accumulate(widths, initial=0))
    heights: dict[Link, int] = {}
    for link in sorted(links, key=lambda link: link.right - link.left):
        under = (height for other, height in heights.items() if link.left <= other.left and other.right <= link.right)
        heights[link] = 1 + max(under, default=0)
    canvas = [[" "] * columns[-1] for _ in range(max(heights.values(), default=0) + 1)]
    for (left, right, name), height in reversed(heights.items()):
        start, end = columns[left], columns[right]
        canvas[height][start : end + 1] = f"+{name.center(end - start - 1, '-')}+"
        for line in canvas[:height]:
            line[start] = line[end] = "|"
    lines = [*map("".join, reversed(canvas)), *("".join(map(str.ljust, row, widths)) for row in rows)]
    return "\n".join(map(str.rstrip, lines))
