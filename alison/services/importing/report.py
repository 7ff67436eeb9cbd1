"""What an import is asked to do, and its account of what it did."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from alison.wording import counted

_MOST_LINES = 4


@dataclass(frozen=True)
class Options:
    """`channels` holds the ids of the guild's channels. It is None in the terminal, which cannot know them."""

    persona: str | None = None
    share: bool = False
    channels: frozenset[int] | None = None
    direct: bool = False
    all_guilds: bool = False

    @property
    def terminal(self) -> bool:
        """Whether the operator asks, and not a guild's admin."""
        return self.channels is None


@dataclass
class Report:
    """One file's account. `pairs` and `authors` describe the messages that were learned."""

    file: str
    format: str | None = None
    learned: int = 0
    duplicates: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    pairs: int = 0
    authors: int = 0
    notes: int = 0
    notices: list[str] = field(default_factory=list)
    error: str | None = None
    stray: bool = False
    """It is no chat, but was only found in a folder or a zip beside others."""

    @property
    def read(self) -> int:
        """How many messages the file held."""
        return self.learned + self.duplicates + self.skipped.total()

    def summary(self) -> str:
        """The counts, as one line."""
        kind = f" ({self.format})" if self.format else ""
        line = f"{self.file}{kind}: learned {self.learned:,} of {counted(self.read, 'message')}"
        if self.authors:
            line += f", from {counted(self.authors, 'author')}"
        if self.pairs:
            line += f", with {counted(self.pairs, 'reply pair')}"
        if self.duplicates:
            line += f"; {counted(self.duplicates, 'duplicate')}"
        if self.skipped:
            reasons = ", ".join(f"{reason}: {count:,}" for reason, count in self.skipped.most_common())
            line += f"; skipped {self.skipped.total():,} ({reasons})"
        if self.notes:
            line += f"; restored {counted(self.notes, 'note')}"
        return f"{line}."

    def as_json(self) -> dict[str, Any]:
        """The same for programs."""
        keys = "file format read learned duplicates skipped pairs authors notes notices error"
        return {key: getattr(self, key) for key in keys.split()}


def total(reports: Sequence[Report]) -> str:
    """The counts of several files, as one line."""
    read = [report for report in reports if report.format]
    learned, duplicates, pairs, notes = (
        sum(getattr(report, key) for report in read) for key in ("learned", "duplicates", "pairs", "notes")
    )
    skipped = sum((report.skipped for report in read), Counter[str]())
    return Report(counted(len(read), "file"), None, learned, duplicates, skipped, pairs, notes=notes).summary()


def digest(reports: Sequence[Report]) -> str:
    """An account that is short enough for one Discord message."""
    read = [report for report in reports if report.format]
    lines = [total(read)] if len(read) > _MOST_LINES else [report.summary() for report in read]
    errors = [report.error for report in sorted(reports, key=lambda report: report.stray) if report.error]
    for remarks in (errors, list(dict.fromkeys(notice for report in read for notice in report.notices))):
        lines += remarks[:_MOST_LINES]
        if len(remarks) > _MOST_LINES:
            lines.append(f"And {len(remarks) - _MOST_LINES:,} more like that.")
    return "\n".join(lines)
