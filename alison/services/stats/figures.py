"""The figures, and how every front end words and charts them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from alison.engines.stats.timeline import Series
from alison.wording import counted

Show = Callable[[str], str]
"""Makes people's text fit for where it will be read."""


@dataclass(frozen=True)
class Profile:
    """How someone, or some place, talks. The counts of words and emoji are estimates if `read` < `messages`."""

    messages: int
    authors: int
    hours: Sequence[int]
    zone: str
    read: int
    words: Sequence[tuple[str, int]]
    distinctive: Sequence[str]
    against: str
    emoji: Sequence[tuple[str, int]]
    scored: int
    sentiment: float | None
    confidence: float | None
    mood: Series

    def facts(self, show: Show) -> list[tuple[str, str]]:
        """A heading and a line for each figure that there is."""
        about = "~" if self.read < self.messages else ""
        facts = {
            "Most used words": ", ".join(f"{show(word)} ({about}{count:,})" for word, count in self.words),
            f"Distinctive words ({self.against})": ", ".join(map(show, self.distinctive)),
            "Favourite emoji": ", ".join(f"{show(emoji)} ({about}{count:,})" for emoji, count in self.emoji),
            "Average sentiment": "" if self.sentiment is None else f"{self.sentiment:+z.2f} on a scale of −1 to +1",
            "Average confidence": "" if self.confidence is None else f"{self.confidence:.1f} on a scale of 1 to 5",
            "Busiest hour": f"{self.hours.index(max(self.hours))}:00 {self.zone}" if any(self.hours) else "",
        }
        return [(heading, line) for heading, line in facts.items() if line]

    @property
    def basis(self) -> str:
        """What the figures rest on, where that is not every message."""
        remarks = []
        if self.read < self.messages:
            remarks.append(f"Words and emoji are estimated from a sample of {self.read:,} messages.")
        if 0 < self.scored < self.messages:
            remarks.append(f"Mood and confidence come from a sample of {counted(self.scored, 'English message')}.")
        return " ".join(remarks)

    def chart(self) -> tuple[bytes, str]:
        """Activity by hour and mood over time, as a PNG and its alt text."""
        from alison.engines.drawing.charts import Panel, chart

        hours = Panel("Messages by hour", self.zone, [f"{hour}:00" for hour in range(24)], self.hours)
        mood = Panel("Mood", f"by {self.mood.unit}", self.mood.labels, self.mood.values, signed=True)
        bars, line = _extremes(hours.labels, [each or None for each in self.hours], ","), _over_time(self.mood, "+z.2f")
        return chart(hours, mood), f"Two charts. Messages by hour, {self.zone}: {bars}. Mood {line}."


class Mentions(NamedTuple):
    """How often a word was said. Messages without a time count in the total alone."""

    word: str
    total: int
    series: Series

    def summary(self, show: Show) -> str:
        """The count, and when it peaked."""
        said = f"“{show(self.word)}” was said {counted(self.total, 'time')}"
        if len(self.series.values) < 2:
            return f"{said}."
        label, most = max(zip(self.series.labels, self.series.values, strict=True), key=lambda pair: pair[1] or 0)
        return f"{said}. Its best {self.series.unit}: {label}, with {most:,}."

    def chart(self) -> tuple[bytes, str]:
        """The counts over time, as a PNG and its alt text."""
        from alison.engines.drawing.charts import Panel, chart

        image = chart(Panel("Times said", f"by {self.series.unit}", self.series.labels, self.series.values))
        return image, f"A bar chart of how often the word was said {_over_time(self.series, ',')}."


class Ranking(NamedTuple):
    """Names with their averages, the highest first."""

    positive: list[tuple[str, float]]
    confident: list[tuple[str, float]]
    basis: str

    def lists(self, show: Show) -> list[tuple[str, list[str]]]:
        """A heading and numbered lines for each order that has anyone in it."""
        orders = (("Most positive", self.positive, "+z.2f"), ("Most confident", self.confident, ".2f"))
        return [
            (heading, [f"{rank}. {show(name)}: {score:{form}}" for rank, (name, score) in enumerate(order, 1)])
            for heading, order, form in orders
            if order
        ]


def _over_time(series: Series, form: str) -> str:
    labels = series.labels
    span = f"by {series.unit} from {labels[0]} to {labels[-1]}" if labels else "over time"
    return f"{span}: {_extremes(labels, series.values, form)}"


def _extremes(labels: Sequence[str], values: Sequence[float | None], form: str) -> str:
    known = [(value, label) for label, value in zip(labels, values, strict=True) if value is not None]
    if not known:
        return "nothing to show yet"
    (low, worst), (high, best) = min(known), max(known)
    return f"highest {high:{form}} ({best}), lowest {low:{form}} ({worst})"
