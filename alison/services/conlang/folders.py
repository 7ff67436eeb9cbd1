"""A language as a folder: the dictionary that link-parser loads, with its settings and word frequencies."""

import json
import math
import secrets
import tomllib
from collections.abc import Mapping
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from alison.engines.conlang import dictionary
from alison.engines.conlang.settings import Settings, settle
from alison.errors import AlisonError

if TYPE_CHECKING:
    from alison.engines.conlang.corpus import Corpus
    from alison.engines.conlang.invention import Invention

DICTIONARY, SETTINGS, FREQUENCIES = "4.0.dict", "settings.toml", "frequencies.tsv"
_EMPTY_FILES = {"4.0.affix": "Affix rules", "4.0.regex": "Regular expressions"}
_LARGEST_FILE = 200_000_000


def read_text(path: Path) -> str:
    """A file that someone may have written by hand."""
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise AlisonError(f"{path} is over {_LARGEST_FILE // 10**6} MB; give a smaller file.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise AlisonError(f"Cannot read {path} ({error.strerror}); check the path.") from error
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise AlisonError(f"{path} is not UTF-8 text; save it as UTF-8.")
    return text


def _read_settings(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise AlisonError(f"{path} is not valid TOML; correct this: {error}.") from error


def create(
    folder: Path, flags: Mapping[str, Any], file: Path | None = None, *, classic: bool = False
) -> tuple[Settings, "Invention"]:
    """Invent a language in a new or empty folder. The flags override the file."""
    from alison.engines.conlang.invention import invent

    given = {"seed": secrets.randbelow(10**9)} | (_read_settings(file) if file else {})
    settings = settle(given | dict(flags), classic=classic)
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise AlisonError(f"{folder} exists already, and is left as it is; choose a new folder.")
        language = invent(settings)
        weights = language.frequencies.items()
        files = dict.fromkeys(_EMPTY_FILES, "") | {
            SETTINGS: "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in asdict(settings).items()),
            FREQUENCIES: "".join(f"{name}\t{word}\t{each[word]}\n" for name, each in weights for word in each),
            DICTIONARY: language.dictionary,
        }
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            with (folder / name).open("x", encoding="utf-8", newline="\n") as written:
                written.write(text)
    except OSError as error:
        raise AlisonError(f"Cannot write {folder} ({error.strerror}); choose another folder.") from error
    return settings, language


class Language:
    """A folder's language. The dictionary alone decides what is grammatical, and the other files are optional."""

    def __init__(self, path: Path) -> None:
        file = path if path.is_file() else path / DICTIONARY
        self.folder = file.parent
        if not file.exists():
            raise AlisonError(f"There is no {DICTIONARY} in {path}; make a language with `alison conlang new`.")
        for name, what in _EMPTY_FILES.items():
            lines = read_text(self.folder / name).splitlines() if (self.folder / name).exists() else []
            if any(line.strip() and not line.lstrip().startswith("%") for line in lines):
                raise AlisonError(f"{what} are not supported; empty {self.folder / name}.")
        text = read_text(file)
        try:
            self.grammar = dictionary.read(text)
        except AlisonError as error:
            raise AlisonError(f"{file}: {error}.") from None

    @cached_property
    def settings(self) -> Settings:
        """What it was made with, or the defaults."""
        path = self.folder / SETTINGS
        return settle(_read_settings(path) if path.exists() else {})

    def corpus(self, lengths: range | None = None) -> "Corpus":
        """A source of sentences of these lengths, or of those in the settings."""
        from alison.engines.conlang.corpus import Corpus

        return Corpus(self.grammar, self._frequencies(), lengths or self.settings.lengths)

    def _frequencies(self) -> dict[str, dict[str, float]]:
        path = self.folder / FREQUENCIES
        frequencies: dict[str, dict[str, float]] = {}
        for number, line in enumerate(read_text(path).splitlines() if path.exists() else (), 1):
            if not line.strip():
                continue
            try:
                name, word, text = line.split()
                weight = float(text)
            except ValueError:
                weight = math.nan
            if not 0 <= weight < math.inf:
                raise AlisonError(f"{path}: line {number} must be a class, a word and a weight of 0 or more.")
            frequencies.setdefault(name, {})[word] = weight
        return frequencies
