"""Every setting that shapes a language."""

import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from alison.errors import AlisonError

LONGEST = 100
MOST_WORDS = 200_000
_ENDER = re.compile(r'[^\w\s"%\\/#<>]{1,3}')


def _setting(default: Any, low: float, high: float, about: str) -> Any:
    return field(default=default, metadata={"limits": (low, high), "about": about})


def _exponent(default: float, of: str) -> Any:
    return _setting(default, -10, 10, f"Zipf exponent for {of}.")


@dataclass(frozen=True)
class Settings:
    """Build one with `settle`. Each exponent weighs 1 to a maximum: 0 is even, and below 0 favours the maximum."""

    seed: int = _setting(0, 0, 2**63 - 1, "The same seed and settings give the same language.")
    link_types: int = _setting(12, 1, 500, "Kinds of link.")
    link_exponent: float = _exponent(0.5, "how often each kind of link is used")
    arity: int = _setting(3, 1, 12, "Most connectors in a disjunct.")
    arity_exponent: float = _exponent(0.0, "the connectors in a disjunct")
    disjuncts: int = _setting(6, 1, 500, "Most disjuncts in a part of speech.")
    disjunct_exponent: float = _exponent(0.0, "the disjuncts in a part of speech")
    cycles: float = _setting(0.05, 0, 0.5, "Share of disjuncts that close a cycle. They need an arity of 3.")
    parts_of_speech: int = _setting(16, 1, 2000, "Parts of speech, which are sets of disjuncts.")
    classes: int = _setting(20, 1, 2000, "Word classes, which are sets of parts of speech.")
    class_parts: int = _setting(2, 1, 100, "Most parts of speech in a class.")
    class_part_exponent: float = _exponent(1.0, "the parts of speech in a class")
    class_frequencies: tuple[float, ...] = _setting(
        (), 0.001, 1000, "Relative frequencies of the classes, such as 5,2,1. The last one stands for the rest."
    )
    wall_links: int = _setting(1, 1, 50, "Kinds of link from the wall to a sentence's root.")
    root_classes: int = _setting(2, 1, 2000, "Classes that can be the root, for each wall link.")
    enders: tuple[str, ...] = _setting((".",), 0, 0, "Marks that end a sentence, with spaces between; '' for none.")
    sense_share: float = _setting(0.3, 0, 1, "Share of words with several senses.")
    senses: int = _setting(3, 1, 50, "Most senses of a word.")
    sense_exponent: float = _exponent(0.5, "the senses of a word that has several")
    synonyms: int = _setting(16, 1, MOST_WORDS, "Most words that have one class as their first sense.")
    synonym_exponent: float = _exponent(0.0, "the synonyms in a class")
    vocabulary: int = _setting(0, 0, MOST_WORDS, "Exact number of words, enders aside; 0 leaves it to chance.")
    word_exponent: float = _setting(1.0, 0, 4, "Zipf exponent for word frequency.")
    readable: bool = _setting(False, 0, 1, "Name words by their classes, as in a1 and b2-f.")
    shortest: int = _setting(3, 1, LONGEST, "Tokens in the shortest sentence of a corpus.")
    longest: int = _setting(12, 1, LONGEST, "Tokens in the longest sentence of a corpus.")
    sentences: int = _setting(25_000, 1, 10**12, "Sentences of each length in a corpus.")

    @property
    def lengths(self) -> range:
        """The sentence lengths of a corpus."""
        return range(self.shortest, self.longest + 1)

    @property
    def class_shares(self) -> list[float]:
        """The share of the words that class_frequencies asks for each class."""
        every = self.class_frequencies + self.class_frequencies[-1:] * (self.classes - len(self.class_frequencies))
        total = sum(every)
        return [each / total for each in every]

    @property
    def room(self) -> int:
        """The words in the longest sentence, without its ender."""
        return self.longest - bool(self.enders)


_CLASSIC: dict[str, Any] = {
    "link_types": 6,
    "link_exponent": 1.0,
    "arity_exponent": 0.5,
    "disjuncts": 20,
    "parts_of_speech": 10,
    "classes": 10,
    "class_parts": 8,
    "class_part_exponent": -0.1,
    "root_classes": 1,
    "synonyms": 6,
    "synonym_exponent": 0.5,
}
"""Where the defaults of OpenCog's generator differ from ours."""


def settle(given: Mapping[str, Any], *, classic: bool = False) -> Settings:
    """Check what was given, and fit the sizes that were not given to it."""
    values = {name.replace("-", "_"): _checked(name.replace("-", "_"), value) for name, value in given.items()}
    if classic:
        values = {k: v for k, v in _CLASSIC.items() if not (k == "synonyms" and values.get("vocabulary"))} | values
    usual, fit = Settings(), values.setdefault
    words = values.get("vocabulary", 0)
    links = values.get("link_types", usual.link_types)
    parts = values.get("parts_of_speech", max(links, min(4 * links, usual.parts_of_speech)))
    needed = max(
        math.ceil(words / values.get("synonyms", MOST_WORDS)),
        math.ceil(values.get("parts_of_speech", 1) / values.get("class_parts", math.inf)),
        len(values.get("class_frequencies", ())),
        *(values.get(name, 1) for name in ("root_classes", "senses")),
    )
    natural = parts if values.get("class_parts") == 1 else parts * 5 // 4
    classes = fit("classes", max(needed, min(natural, math.ceil(words / 2) or natural)))
    parts = fit("parts_of_speech", math.ceil(classes * 0.8) if values.get("class_parts") != 1 else classes)
    roomy = next((most for most in range(1, parts) if _subsets(parts, most) >= 2 * classes), parts)
    fit("class_parts", max(usual.class_parts, math.ceil(parts / classes), roomy))
    fit("link_types", min(math.ceil(parts * min(values.get("disjuncts", usual.disjuncts) / 3, 0.75)), 100))
    fit("root_classes", min(usual.root_classes, classes))
    fit("synonyms", math.ceil(2 * words / classes) if words else usual.synonyms)
    fit("sense_share", usual.sense_share if min(classes, values.get("senses", 2)) > 1 else 0.0)
    fit("senses", min(usual.senses, classes))
    fit("shortest", min(usual.shortest, values.get("longest", LONGEST)))
    fit("longest", max(usual.longest, values["shortest"]))
    settings = Settings(**values)
    for impossible, reason in _contradictions(settings):
        if impossible:
            raise AlisonError(reason.format(**asdict(settings)))
    return settings


def _checked(name: str, value: Any) -> Any:
    known = {each.name: each for each in fields(Settings)}
    if name not in known:
        import difflib

        nearest = difflib.get_close_matches(name, list(known), 1, 0)[0]
        raise AlisonError(f"There is no setting called {name!r}; did you mean {nearest!r}?")
    default: Any = known[name].default
    low, high = known[name].metadata["limits"]
    if name == "enders":
        marks = value.split() if isinstance(value, str) else value
        if isinstance(marks, list | tuple) and all(
            _ENDER.fullmatch(str(mark)) and mark.isprintable() for mark in marks
        ):
            return tuple(dict.fromkeys(marks))
        raise AlisonError("enders must be punctuation marks with spaces between, such as '. ! ?'.")
    if name == "class_frequencies":
        try:
            numbers = tuple(map(float, value.replace(",", " ").split() if isinstance(value, str) else value))
        except (TypeError, ValueError):
            numbers = (math.nan,)
        if all(low <= number <= high for number in numbers):
            return numbers
        raise AlisonError(f"class_frequencies must be numbers from {low} to {high:,}, such as 5,2,1.")
    if type(value) in (type(default), int if isinstance(default, float) else None) and low <= value <= high:
        return type(default)(value)
    number = "a number" if isinstance(default, float) else "a whole number"
    wanted = "true or false" if isinstance(default, bool) else f"{number} from {low:,} to {high:,}"
    raise AlisonError(f"{name} must be {wanted}, not {value!r}.")


def _subsets(parts: int, most: int) -> int:
    return sum(math.comb(parts, size) for size in range(1, most + 1))


def _contradictions(s: Settings) -> list[tuple[bool, str]]:
    return [
        (s.shortest > s.longest, "shortest ({shortest}) is above longest ({longest}); swap them."),
        (s.room < 2, "A link needs two words, and longest ({longest}) leaves no room for them; raise it."),
        (s.arity < 2, "With an arity of 1 a root links only to the wall, so no link type can be used; raise arity."),
        (
            s.link_types > s.parts_of_speech * s.disjuncts,
            "{link_types} link types need a disjunct each; raise parts_of_speech or disjuncts, or lower link_types.",
        ),
        (
            s.parts_of_speech > s.classes * s.class_parts,
            "{classes} classes cannot hold {parts_of_speech} parts of speech; raise classes or class_parts.",
        ),
        (
            s.classes > _subsets(s.parts_of_speech, s.class_parts),
            "There are too few parts of speech for {classes} different classes; raise parts_of_speech or class_parts.",
        ),
        (s.root_classes > s.classes, "root_classes ({root_classes}) is above classes ({classes}); lower it."),
        (
            len(s.class_frequencies) > s.classes,
            "class_frequencies has more numbers than there are classes ({classes}); remove some.",
        ),
        (
            0 < s.vocabulary < s.classes,
            "A vocabulary of {vocabulary} cannot give each of {classes} classes a word; raise it, or lower classes.",
        ),
        (
            s.vocabulary > s.classes * s.synonyms,
            "{classes} classes of {synonyms} synonyms cannot hold {vocabulary} words; raise classes or synonyms.",
        ),
        (
            not s.vocabulary and s.classes * s.synonyms > 2 * MOST_WORDS,
            f"That could make over {MOST_WORDS:,} words; lower synonyms, or set vocabulary.",
        ),
        (s.senses > s.classes, "A word cannot have {senses} senses among {classes} classes; lower senses."),
        (s.sense_share > 0 and s.senses < 2, "No word can have several senses if senses is 1; set sense_share to 0."),
    ]
