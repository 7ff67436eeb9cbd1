"""What the model is built from: labelled corpora, and the tones and groups in data/sentiment."""

import gzip
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from alison.errors import AlisonError

LABELS = ("negative", "neutral", "positive")

Shares = tuple[float, float, float]
"""How far a text is negative, neutral and positive."""
SHARES: dict[str, Shares] = {"negative": (1, 0, 0), "neutral": (0, 1, 0), "positive": (0, 0, 1)}


class Entry(NamedTuple):
    """A word, phrase or emote of tones.toml."""

    text: str
    kind: str
    tone: float


def data_folder(data: Path) -> Path:
    """The folder of the sentiment files, given it or its parent."""
    return data / "sentiment" if (data / "sentiment").is_dir() else data


def read_labelled(path: Path) -> list[tuple[str, str]]:
    """The labels and texts of a file of `label<TAB>text` lines, plain or gzipped."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            lines = list(file)
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise AlisonError(f"Cannot read {path}; it should hold lines of label<TAB>text, in UTF-8.") from error
    rows = []
    for number, line in enumerate(lines, 1):
        label, _, text = line.partition("\t")
        if label.strip().lower() in LABELS:
            rows.append((label.strip().lower(), text.strip()))
        elif line.strip() and (number, label.lower()) != (1, "label"):
            raise AlisonError(f"Line {number} of {path} should start with negative, neutral or positive, then a tab.")
    return rows


def corpora(data: Path) -> list[list[tuple[str, str]]]:
    """Every training file in the folder."""
    paths = sorted(each for each in data_folder(data).glob("*.train.tsv*") if each.suffix in (".tsv", ".gz"))
    found = [rows for rows in map(read_labelled, paths) if rows]
    if not found:
        raise AlisonError(f"There is no NAME.train.tsv or NAME.train.tsv.gz in {data}; check the path.")
    return found


def own_table(name: str) -> dict[str, Any]:
    """One of the TOML files in data/sentiment."""
    return tomllib.loads((files("alison.data") / "sentiment" / name).read_text(encoding="utf-8"))


def entries() -> list[Entry]:
    """All of tones.toml."""
    return [
        Entry(" ".join(text.split()), kind, float(tone))
        for kind, table in own_table("tones.toml").items()
        for tone, texts in table.items()
        for text in texts.split(",")
    ]


def groups() -> list[str]:
    """The names of groups of people."""
    text = (files("alison.data") / "sentiment" / "groups.txt").read_text(encoding="utf-8")
    return [word for line in text.splitlines() if not line.startswith("#") for word in line.split()]
