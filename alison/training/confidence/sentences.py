"""Read the rated sentences and word lists."""

from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from alison.errors import AlisonError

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


def traits() -> dict[tuple[int, str], list[str]]:
    """Words that praise (1) or belittle (-1), by sign and by the part that they play."""
    lines = (_OWN / "traits.txt").read_text(encoding="utf-8").splitlines()
    parts = [line.partition(":") for line in lines if not line.startswith("#")]
    return {(1 if name[0] == "+" else -1, name[2:]): words.split() for name, _, words in parts}
