"""Sums and averages over days, weeks, months or years: whichever gives a chart enough points and no more."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

HOUR = 3_600_000
DAY = 24 * HOUR

# Imported files may hold any date at all.
_EARLIEST, _LATEST = -25_000, 300_000


class _Unit(NamedTuple):
    name: str
    kind: str
    size: int
    shift: int
    form: str


# NumPy counts from 1970, which began on a Thursday.
_UNITS = (
    _Unit("day", "D", 1, 0, "{0.day} {0:%b}"),
    _Unit("week", "D", 7, 3, "{0.day} {0:%b}"),
    _Unit("month", "M", 1, 0, "{0:%b %Y}"),
    _Unit("quarter", "M", 3, 0, "{0:%b %Y}"),
    _Unit("year", "Y", 1, 0, "{0.year}"),
    _Unit("decade", "Y", 10, 0, "{0.year}s"),
    _Unit("century", "Y", 100, 70, "{0.year}s"),
)


class Series(NamedTuple):
    """A value for each of some consecutive periods. An average of nothing is None."""

    unit: str = "day"
    starts: Sequence[date] = ()
    values: Sequence[float | None] = ()

    @property
    def labels(self) -> list[str]:
        """A short name for each period."""
        return [next(unit.form for unit in _UNITS if unit.name == self.unit).format(start) for start in self.starts]


def sums(days: Sequence[int], values: Sequence[float], most: int = 40) -> Series:
    """Add up values by period. Days are counted from 1970."""
    if not days:
        return Series()
    unit, starts, slots = _periods(days, most)
    return Series(unit, starts, np.bincount(slots, values).astype(int).tolist())


def averages(days: Sequence[int], values: Sequence[float], most: int = 20) -> Series:
    """Average values by period."""
    if not days:
        return Series()
    unit, starts, slots = _periods(days, most)
    pairs = zip(np.bincount(slots, values).tolist(), np.bincount(slots).tolist(), strict=True)
    return Series(unit, starts, [total / count if count else None for total, count in pairs])


def _periods(days: Sequence[int], most: int) -> tuple[str, list[date], NDArray[np.int64]]:
    dates = np.clip(days, _EARLIEST, _LATEST).astype("datetime64[D]")
    for unit in _UNITS:
        slots = (dates.astype(f"datetime64[{unit.kind}]").astype(np.int64) + unit.shift) // unit.size
        if np.ptp(slots) < most:
            break
    starts = np.arange(slots.min(), slots.max() + 1) * unit.size - unit.shift
    return unit.name, starts.astype(f"datetime64[{unit.kind}]").tolist(), slots - slots.min()
