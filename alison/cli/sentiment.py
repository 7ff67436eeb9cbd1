"""Sentiment."""

from typing import TYPE_CHECKING, Any

import typer

from alison.cli import common

if TYPE_CHECKING:
    from alison.engines.oat import Verdict

commands = typer.Typer()


@commands.command()
def sentiment(text: common.Text = None, json: common.Json = False, classic: common.Classic = False) -> None:
    """Judge whether text is positive, neutral or negative.

    Prints the verdict, a score from -1 to 1, OAT's three figures and the words that it counted. With --classic the
    count alone decides.
    """
    from alison.services.sentiment import Sentiment

    def answer(lines: list[str]) -> list[str | dict[str, Any]]:
        verdicts = common.call(lambda app: app[Sentiment].verdicts(common.scope(), lines, classic=classic))
        return [_record(each) if json else _line(each) for each in verdicts]

    common.answer_lines(text, answer)


def _record(verdict: "Verdict") -> dict[str, Any]:
    tally = verdict.tally
    record = {
        "label": verdict.label,
        "score": round(verdict.score, 4),
        "positives": tally.positives,
        "negatives": tally.negatives,
        "total": tally.total,
        "average": tally.average,
        "adjusted": tally.adjusted,
        "english": verdict.english,
    }
    return record if verdict.english else record | {"reason": "not English"}


def _line(verdict: "Verdict") -> str:
    if not verdict.english:
        return "neutral   (not English, so not scored)"
    tally = verdict.tally
    line = (
        f"{verdict.label:8} {verdict.score:+z.2f}  "
        f"total {tally.total}, average {tally.average:z.2f}, adjusted {tally.adjusted}"
    )
    if tally.positives:
        line += f"  positive: {', '.join(tally.positives)}"
    if tally.negatives:
        line += f"  negative: {', '.join(tally.negatives)}"
    return line
