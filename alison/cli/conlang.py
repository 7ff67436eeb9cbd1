"""Artificial languages."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from alison.cli import common
from alison.engines.conlang.settings import Settings
from alison.errors import AlisonError
from alison.wording import counted

commands = typer.Typer(name="conlang", help="Invent a language, write its corpus, and grade learners on it.")

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The language's folder.")]
Length = Annotated[
    str | None,
    typer.Option(metavar="L", help="Tokens, the ender included: 8, or 3-12. The default is in settings.toml."),
]
_OFF_TARGET = 1.25
_HEADINGS = {"new_precision": "new precision", "f1": "F1"}


def _file(explanation: str) -> Any:
    return typer.Option(metavar="FILE", help=explanation)


def _with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each of a language's settings, in place of its `**` parameter."""
    *parameters, _ = inspect.signature(command).parameters.values()
    for setting in fields(Settings):
        default, about = setting.default, setting.metadata["about"]
        kind: Any = str if isinstance(default, tuple) else type(default)
        shown = " ".join(default) if isinstance(default, tuple) else default
        option = typer.Option(
            f"--{setting.name.replace('_', '-')}",
            metavar={int: "N", float: "X", str: "LIST"}.get(kind),
            help=f"{about} [default: {shown}]" if shown not in ("", None) and kind is not bool else about,
        )
        annotation = Annotated[kind | None, option]
        parameters.append(
            inspect.Parameter(setting.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        )
    command.__dict__["__signature__"] = inspect.Signature(parameters)
    return command


@commands.command()
@_with_settings
def new(
    folder: Folder,
    settings: Annotated[Path | None, _file("A TOML file of the settings below, which the options override.")] = None,
    classic: Annotated[bool, typer.Option("--classic", help="Start from OpenCog's loose defaults.")] = False,
    **options: Any,
) -> None:
    """Invent a language.

    Writes a Link Grammar dictionary folder, with its settings and word frequencies. Sizes that you leave out are
    fitted to those that you give. Each exponent weighs 1 to a maximum: 0 is even, and below 0 favours the maximum.
    """
    from alison.services.conlang.folders import create

    given = {name: value for name, value in options.items() if value is not None}
    made, language = create(folder, given, settings, classic=classic)
    words = language.grammar.words
    common.tell(
        f"Wrote {folder} from seed {made.seed}: {counted(len(words) - len(made.enders), 'word')} "
        f"({sum(len(senses) > 1 for senses in words.values()):,} with several senses) "
        f"in {counted(made.classes, 'class', 'classes')}, with {counted(made.link_types, 'link type')}."
    )
    if language.missing:
        common.tell(f"It has no sentence of length {', '.join(map(str, language.missing))}.")
    if made.class_frequencies and any(
        not 1 / _OFF_TARGET < got / wanted < _OFF_TARGET
        for got, wanted in zip(language.shares, made.class_shares, strict=True)
    ):
        shares = ", ".join(f"{share:.1%}" for share in language.shares)
        common.tell(f"The grammar cannot reach those class frequencies; the nearest shares are {shares}.")


@commands.command()
def corpus(
    folder: Folder,
    length: Length = None,
    count: Annotated[
        int | None, typer.Option("-n", "--count", metavar="N", min=0, max=10**15, help="How many sentences in all.")
    ] = None,
    seed: common.Seed = None,
    every: Annotated[bool, typer.Option("--all", help="List every sentence of the length once.")] = False,
    gold: Annotated[bool, typer.Option("--gold", "--json", help="Print JSON Lines with the links and senses.")] = False,
    noise: Annotated[float, typer.Option(metavar="RATE", help="Make this share of the sentences ungrammatical.")] = 0,
) -> None:
    """Print sentences of a language, one a line."""
    from alison.services.conlang import corpora
    from alison.services.conlang.folders import Language

    lengths = None if length is None else corpora.parse_lengths(length)
    if not 0 <= noise <= 1:
        raise AlisonError("--noise takes a share from 0 to 1, such as 0.05.")
    if not every:
        pieces = corpora.sample(Language(folder), lengths, count, seed, gold=gold, noise=noise)
    elif lengths and not (gold or noise):
        pieces = corpora.everything(Language(folder), lengths, count)
    else:
        raise AlisonError("--all needs --length, and takes neither --gold nor --noise.")
    for piece in pieces:
        common.write(piece)


@commands.command()
def check(folder: Folder, text: common.Text = None) -> None:
    """Print yes or no for each sentence.

    Tokens have spaces between them, and the ender is a token.
    """
    from alison.engines.conlang.parsing import Parser
    from alison.services.conlang.folders import Language

    parser = Parser(Language(folder).grammar)
    common.answer_lines(text, lambda lines: ("yes" if parser.accepts(line.split()) else "no" for line in lines))


@commands.command()
def evaluate(
    folder: Folder,
    sizes: Annotated[str, typer.Option(metavar="LIST", help="Sentences in each training corpus.")] = "100,1000,10000",
    learners: Annotated[
        str | None, typer.Option(metavar="LIST", help="Whom to grade. The default is wrtt-classic,wrtt,claire,steve.")
    ] = None,
    count: Annotated[
        int, typer.Option("-n", "--count", metavar="N", min=1, max=100_000, help="Sentences to ask for, and hold out.")
    ] = 1000,
    length: Length = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed draws other corpora.")] = 0,
    plot: Annotated[Path | None, _file("Write the plot to this PNG, not to DIR/evaluation.png.")] = None,
    sentences: Annotated[Path | None, _file("Grade an outside learner's sentences, one a line.")] = None,
    train: Annotated[Path | None, _file("With --sentences: the corpus that it learned from.")] = None,
    links: Annotated[Path | None, _file("Grade an outside learner's links, as JSON Lines.")] = None,
    gold: Annotated[Path | None, _file("With --links: the output of corpus --gold.")] = None,
    classes: Annotated[Path | None, _file("Grade an outside learner's lines of a word and its classes.")] = None,
    as_json: common.Json = False,
) -> None:
    """Grade the bot's learners, or another's output.

    Precision is the share of output that is grammatical, recall the share of held-out sentences that a learner can
    produce, and novelty the share of output that was not in its corpus.
    """
    from alison.services.conlang import submissions
    from alison.services.conlang.folders import Language

    if bool(links) != bool(gold) or (train and not sentences):
        raise AlisonError("--links and --gold go together, and --train goes with --sentences.")
    language = Language(folder)
    graded: dict[str, Any] = {
        "sentences": sentences and submissions.grade_sentences(language, sentences, train, seed),
        "links": links and gold and submissions.grade_links(language, links, gold),
        "classes": classes and submissions.grade_classes(language, classes),
    }
    for name, grade in graded.items():
        if grade:
            _show([{"graded": name, **grade._asdict()}], as_json)
    if any(graded.values()):
        return

    from alison.services.conlang import corpora, evaluation
    from alison.services.conlang.learners import choose

    names = choose(_items(learners or ""), common.tell)
    numbers = sorted({int(each) if each.isdecimal() and len(each) < 20 else 0 for each in _items(sizes)})
    lengths = None if length is None else corpora.parse_lengths(length)
    with common.stages() as progress:
        rows = evaluation.evaluate(language, names, numbers, tries=count, seed=seed, lengths=lengths, progress=progress)
    _show([row.figures() for row in rows], as_json)
    plot = plot or language.folder / "evaluation.png"
    evaluation.save_plot(rows, plot)
    common.tell(f"The plot is in {plot}.")


def _items(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").split()))


def _show(rows: Sequence[Mapping[str, Any]], as_json: bool) -> None:
    if as_json:
        common.say(*map(dict, rows))
        return
    table = [[_HEADINGS.get(key, key) for key in rows[0]], *([*map(_cell, row.values())] for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    common.say(*("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in table))


def _cell(value: str | float | None) -> str:
    if isinstance(value, float):
        return f"{value:.1%}"
    return f"{value:,}" if isinstance(value, int) else value or "-"
