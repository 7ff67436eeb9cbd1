"""Confidence scores."""

from typing import TYPE_CHECKING, Any

import typer

from alison.cli import common

if TYPE_CHECKING:
    from alison.services.confidence import Assessment

commands = typer.Typer()


@commands.command()
def confidence(text: common.Text = None, as_json: common.Json = False, classic: common.Classic = False) -> None:
    """Score how confident a text sounds, from 1.0 to 5.0.

    With --json each word's score in the dictionary is listed too; --classic averages those.
    """
    from alison.services.confidence import Confidence

    def answer(lines: list[str]) -> list[str | dict[str, Any]]:
        results = common.call(lambda app: app[Confidence].assess(common.scope(), lines, classic=classic))
        return [_record(each) if as_json else _line(line, each) for line, each in zip(lines, results, strict=True)]

    common.answer_lines(text, answer)


def _line(line: str, result: "Assessment") -> str:
    remark = f" ({result.unscored})" if result.unscored else ""
    return f"{result.score:.2f}{remark}" if line.strip() else ""


def _record(result: "Assessment") -> dict[str, Any]:
    words = [(word, round(score, 2)) for word, score in result.words]
    return {"score": round(result.score, 3), "words": words, "unscored": result.unscored}
