"""Reads and writes Link Grammar's 4.0.dict."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import NoReturn

from alison.engines.conlang.grammar import CONNECTOR, Disjunct, Grammar
from alison.errors import AlisonError

WALL, UNKNOWN = "LEFT-WALL", "<UNKNOWN-WORD>"
MOST_DISJUNCTS = 50_000
_DEEPEST = _LONGEST_WORD = 100
_MARKS = frozenset(":;&|(){}[]")
_TOKEN = re.compile(r'%.*|"\S+?"(?=[\s:;]|$)|[:;&|(){}\[\]]|[^\s%:;&|(){}\[\]]+')
_HARMLESS_DEFINES = ("dictionary-version-number", "dictionary-locale", "max-disjunct-cost", "panic-max-disjunct-cost")
_UNSUPPORTED_WORDS = {
    "#.+": "directives",
    "/.+": "word files",
    "RIGHT-WALL": "right walls",
    r"UNLIMITED-CONNECTORS|LENGTH-LIMIT-.*": "link length limits",
    r".*[^_]_[^_].*": "idioms",
    r".+\.[^.\d][^.]*": "word subscripts",
}
_UNSUPPORTED = re.compile("|".join(f"({pattern})" for pattern in _UNSUPPORTED_WORDS))

Choices = tuple[Disjunct, ...]
# The alternatives of an expression, each with the name of the macro that it is, if it is one.
Alternatives = list[tuple[str | None, Choices]]


def read(text: str) -> Grammar:
    """The grammar in a dictionary. Each macro that a word's definition offers as an alternative is a class."""
    return _Reader(text).grammar()


class _Reader:
    def __init__(self, text: str) -> None:
        lines = enumerate(text.split("\n"), 1)
        found = ((token[0], number) for number, line in lines for token in _TOKEN.finditer(line))
        self.tokens = [(token, number) for token, number in found if token[0] != "%"]
        self.tokens.reverse()
        self.line = 1
        self.macros: dict[str, Choices] = {}
        self.classes: dict[str, Choices] = {}
        self.words: dict[str, tuple[str, ...]] = {}

    def grammar(self) -> Grammar:
        while self.tokens:
            if self.peek() == "#define":
                self.define()
            else:
                self.entry()
        if WALL not in self.macros:
            raise AlisonError(f"a dictionary without {WALL} is not supported; add one")
        wall = tuple(right for left, right in self.macros[WALL] if not left)
        return Grammar(wall, self.classes, self.words, self.macros.get(UNKNOWN, ()))

    def fail(self, problem: str) -> NoReturn:
        raise AlisonError(f"line {self.line}: {problem}")

    def peek(self) -> str:
        return self.tokens[-1][0] if self.tokens else ""

    def take(self, expected: str | None = None) -> str:
        if not self.tokens:
            self.fail("the last entry is unfinished; end it with a semicolon")
        token, self.line = self.tokens.pop()
        if token in ("[", "]"):
            self.fail("costs and dialects, in square brackets, are not supported; remove the brackets")
        if expected and token != expected:
            self.fail(f"found {token[:40]!r} where {expected!r} should be")
        return token

    def define(self) -> None:
        _, name, _, _ = self.take(), self.take(), self.take(), self.take(";")
        if name not in _HARMLESS_DEFINES:
            self.fail(f"#define {name[:40]} is not supported; remove it")

    def entry(self) -> None:
        names = [self.name()]
        while self.peek() != ":":
            names.append(self.name())
        self.take()
        alternatives = self.expression(0)
        self.take(";")
        words = []
        for name in dict.fromkeys(names):
            if name in self.macros or name in self.words:
                self.fail(f"second definitions are not supported; join those of {name[:40]!r} with `or`")
            if name == WALL or (name[0] == "<" and name[-1] == ">"):
                self.macros[name] = self.either(alternatives)
            else:
                words.append(name)
        if words:
            senses = {name: choices for name, choices in alternatives if name}
            if spelled := [each for each in alternatives if not each[0]]:
                senses[words[0]] = self.either(spelled)
            self.classes |= senses
            self.words |= dict.fromkeys(words, tuple(senses))

    def name(self) -> str:
        token = self.take()
        if token in _MARKS:
            self.fail(f"found {token!r} where a word or a colon should be")
        name = token[1:-1] if len(token) > 2 and token[0] == token[-1] == '"' else token
        if len(name) > _LONGEST_WORD:
            self.fail(f"a word has over {_LONGEST_WORD} characters; shorten it")
        if found := _UNSUPPORTED.fullmatch(name):
            kind = list(_UNSUPPORTED_WORDS.values())[(found.lastindex or 0) - 1]
            self.fail(f"{kind}, such as {name[:40]!r}, are not supported")
        if not name.isprintable():
            self.fail(f"the word {name[:40]!r} holds an invisible character; remove it")
        return name

    def expression(self, depth: int) -> Alternatives:
        if depth > _DEEPEST:
            self.fail(f"brackets are nested over {_DEEPEST} deep; remove some")
        terms, operators = [self.term(depth)], set()
        while self.peek() in ("&", "and", "or", "|"):
            operators.add(self.take() in ("&", "and"))
            if len(operators) > 1:
                self.fail("`&` and `or` are mixed; add parentheses")
            terms.append(self.term(depth))
        if True not in operators:
            return [alternative for term in terms for alternative in term]
        joined: Choices = (Disjunct(),)
        for choices in map(self.either, terms):
            self.limit(len(joined) * len(choices))
            joined = tuple(Disjunct(a.left + b.left, a.right + b.right) for a in joined for b in choices)
        return [(None, joined)]

    def term(self, depth: int) -> Alternatives:
        token = self.take()
        nothing: Alternatives = [(None, (Disjunct(),))]
        if token in ("(", "{"):
            closing = ")" if token == "(" else "}"
            inside = nothing if self.peek() == closing else self.expression(depth + 1)
            self.take(closing)
            return inside if token == "(" else inside + nothing
        if token in self.macros:
            return [(token, self.macros[token])]
        if token in self.words:
            return [(sense, self.classes[sense]) for sense in self.words[token]]
        if token[-1] not in "+-$" or not CONNECTOR.fullmatch(token[:-1]):
            self.fail(f"{token[:40]!r} is neither a connector, such as A+, nor defined above")
        sides = {"-": Disjunct(left=(token[:-1],)), "+": Disjunct(right=(token[:-1],))}
        return [(None, tuple(side for sign, side in sides.items() if token[-1] in (sign, "$")))]

    def either(self, alternatives: Alternatives) -> Choices:
        choices = tuple(dict.fromkeys(choice for _, choices in alternatives for choice in choices))
        self.limit(len(choices))
        return choices

    def limit(self, count: int) -> None:
        if count > MOST_DISJUNCTS:
            self.fail(f"this entry has over {MOST_DISJUNCTS:,} disjuncts; simplify it")


def write(
    walls: Sequence[str],
    parts: Mapping[str, Sequence[Disjunct]],
    classes: Mapping[str, Sequence[str]],
    words: Mapping[str, Sequence[str]],
    enders: Sequence[str],
) -> str:
    """A dictionary in three layers: parts of speech, classes made of them, and words made of classes."""
    synonyms: dict[tuple[str, ...], list[str]] = {}
    for word, senses in words.items():
        synonyms.setdefault(tuple(senses), []).append(word)
    roots = " or ".join(f"{wall}+" for wall in walls)
    lines = ["#define dictionary-version-number 5.12.0;", "#define dictionary-locale C;", ""]
    lines.append(f"{WALL}: ({roots}) & X+;" if enders else f"{WALL}: {roots};")
    lines += ["", "% Parts of speech", *(_entry([name], map(_spell, each)) for name, each in parts.items())]
    lines += ["", "% Word classes", *(_entry([name], each) for name, each in classes.items())]
    lines += ["", "% Words, with their senses", *(_entry(each, senses) for senses, each in sorted(synonyms.items()))]
    if enders:
        lines += ["", "<ender>: X-;", _entry((f'"{ender}"' for ender in enders), ["<ender>"])]
    return "\n".join([*lines, "", f"{UNKNOWN}: XXXXXX+;", ""])


def _spell(disjunct: Disjunct) -> str:
    connectors = [f"{name}-" for name in disjunct.left] + [f"{name}+" for name in disjunct.right]
    return f"({' & '.join(connectors)})" if len(connectors) > 1 else connectors[0]


def _entry(names: Iterable[str], alternatives: Iterable[str]) -> str:
    entry = f"{' '.join(names)}: {' or '.join(alternatives)};"
    return entry if len(entry) <= 110 else textwrap.fill(entry, 110, subsequent_indent="  ", break_on_hyphens=False)
