"""Statistics."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from alison.cli import common
from alison.cli.quote import save
from alison.cli.stored import place
from alison.errors import AlisonError
from alison.wording import counted, gauge

if TYPE_CHECKING:
    from alison.engines.stats.timeline import Series
    from alison.services.app import App
    from alison.services.stats import Mentions, Profile

commands = typer.Typer()

Report = tuple[dict[str, Any], list[str], "Profile | Mentions | None"]
"""The figures as JSON and as lines, and what can chart them."""


@commands.command()
def stats(
    who: Annotated[
        list[str] | None, typer.Argument(metavar="WHO", help="An author's name or id, or a demo persona.")
    ] = None,
    channel: Annotated[str | None, typer.Option(metavar="NAME", help="Count one channel only.")] = None,
    word: Annotated[str | None, typer.Option("--word", metavar="WORD", help="Count this word over time.")] = None,
    board: Annotated[bool, typer.Option("--board", help="Rank the members who joined the board.")] = False,
    chart: Annotated[Path | None, typer.Option(metavar="FILE", help="Also save the chart as a PNG.")] = None,
    as_json: common.Json = False,
) -> None:
    """Count the messages, and show how people talk.

    The first line counts all that is stored. The other figures are those of /stats, and leave out members who opted
    out.
    """
    if (who and (channel or word is not None)) or (board and (who or channel or chart or word is not None)):
        raise AlisonError("Those options do not go together; give WHO, or --channel and --word, or --board alone.")

    async def report(app: "App") -> Report:
        from alison.services.stats import Stats

        channel_id = await app[Stats].channel(common.guild(), channel) if channel else None
        if word is not None:
            mentions = await app[Stats].word(common.scope(), word, channel_id)
            figures = {"word": mentions.word, "times": mentions.total, "over_time": _points(mentions.series)}
            return figures, [mentions.summary(str), *_bars(mentions.series)], mentions
        return await (_board(app) if board else _profile(app, " ".join(who or ()), channel_id))

    figures, lines, charted = common.call(report)
    if chart and charted:
        save(chart, charted.chart()[0])
    common.say(*([figures] if as_json else lines))


async def _profile(app: "App", who: str, channel_id: int | None) -> Report:
    from dataclasses import asdict

    from alison.services.archive import Archive
    from alison.services.imitation import Imitation
    from alison.services.stats import Stats
    from alison.text.display import CUSTOM_EMOJI

    scope = common.scope()
    if who:
        profile = await app[Stats].member(scope, await app[Imitation].speaker(scope, who))
    else:
        profile = await app[Stats].server(scope, channel_id)
    figures = asdict(profile) | {"mood": _points(profile.mood)}
    lines = [f"{counted(profile.messages, 'message')} from {who or counted(profile.authors, 'author')}."]
    if not who and channel_id is None:
        totals = await app[Archive].totals(scope.guild_id)
        figures |= totals._asdict() | {"counted": profile.messages}
        lines = [
            f"{counted(totals.messages, 'message')}, {counted(totals.pairs, 'reply pair')} "
            f"and {counted(totals.authors, 'author')} in {place()}."
        ]
    lines += [f"{heading}: {line}" for heading, line in profile.facts(lambda text: CUSTOM_EMOJI.sub(r":\1:", text))]
    if any(profile.hours):
        levels = "".join(2 * " ▁▂▃▄▅▆▇█"[-(-8 * count // max(profile.hours))] for count in profile.hours)
        lines.append(f"Messages by hour: 0:00 |{levels}| 24:00")
    if moods := [pair for pair in zip(profile.mood.labels, profile.mood.values, strict=True) if pair[1] is not None]:
        lines.append(f"Mood by {profile.mood.unit}: " + ", ".join(f"{label} {mood:+z.2f}" for label, mood in moods))
    return figures, [*lines, *filter(None, [profile.basis])], profile


async def _board(app: "App") -> Report:
    from alison.services.stats import Board

    ranking = await app[Board].ranking(common.scope())
    lines = [line for heading, ranks in ranking.lists(str) for line in (heading, *ranks)]
    return ranking._asdict(), [*(lines or ["Nobody is ranked yet."]), ranking.basis], None


def _points(series: "Series") -> dict[str, Any]:
    return {"unit": series.unit, "values": dict(zip(map(str, series.starts), series.values, strict=True))}


def _bars(series: "Series") -> list[str]:
    labels, counts = series.labels, [count or 0 for count in series.values]
    return [
        f"{label:>8} {gauge(count / max(counts), 30)} {count:,}" for label, count in zip(labels, counts, strict=True)
    ]
