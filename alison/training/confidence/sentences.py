"""Read the rated sentences and word lists."""

from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from alison.errors import AlisonError

Traits = dict[tuple[int, str], list[str]]
"""Words that praise (1) or belittle (-1), by sign and by the part that they play."""

_OWN = files("alison.data") / "confidence"


class Sentence(NamedTuple):
    """A text with its rating."""

    rating: float
    text: str


def read(file: Traversable) -> list[Sentence]:
    """The lines of a file, each a rating from 1 to 5, a tab and a text."""
    sentences = []
    for number, line in enumerate(file.read_bytes().decode("utf-8-sig", "replace").split("\n"), 1):
        if not line.strip():
            continue
        rating, _, text = line.partition("\t")
        if not (rating.strip().replace(".", "", 1).isdecimal() and 1 <= float(rating) <= 5 and text.strip()):
            raise AlisonError(
                f"Line {number} of {file.name} is not a rating from 1 to 5, a tab and a sentence; mend it."
            )
        sentences.append(Sentence(float(rating), text.strip()))
    return sentences


def rated() -> list[Sentence]:
    """ALISON's own rated sentences."""
    names = sorted(each.name for each in (_OWN / "rated").iterdir() if each.name.endswith(".tsv"))
    return [sentence for name in names for sentence in read(_OWN / "rated" / name)]


def traits() -> Traits:
    """ALISON's own lists of traits."""
    return {(sign, part.removesuffix(":")): words for sign, (part, *words) in _signed("traits.txt")}


def frames() -> list[tuple[int, list[str]]]:
    """Sentences with gaps for traits: 1 if praise makes one a boast, -1 if it makes it self-doubt, and else 0."""
    return _signed("frames.txt")


def _signed(name: str) -> list[tuple[int, list[str]]]:
    lines = map(str.split, (_OWN / name).read_text(encoding="utf-8").splitlines())
    return [("-=+".index(sign) - 1, words) for sign, *words in lines if sign != "#"]
