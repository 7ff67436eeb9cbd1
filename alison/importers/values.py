"""Ids and times, as files spell them. What cannot be read is None."""

import functools
import re
from datetime import UTC, datetime, timedelta

SMALLEST_DISCORD_ID = 10**16
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_UNIX = re.compile(r"[0-9]{9,19}(?:\.[0-9]*)?")
_YEAR_5000 = 10**11


def as_id(value: object) -> int | None:
    """A whole number that fits the store."""
    if type(value) is str:
        try:
            value = int(value)
        except ValueError:
            return None
    elif type(value) is float and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    return value if type(value) is int and -(2**63) <= value < 2**63 else None


def time_of_id(message_id: int | None) -> int | None:
    """When Discord made this id."""
    return (message_id >> 22) + 1_420_070_400_000 if message_id and message_id >= SMALLEST_DISCORD_ID else None


@functools.lru_cache(maxsize=256)
def as_time(text: str, day_first: bool = False) -> int | None:
    """Milliseconds since 1970, from a date in any common spelling or a Unix time. Without a zone it is UTC."""
    if _UNIX.fullmatch(text):
        seconds = float(text)
        while seconds > _YEAR_5000:
            seconds /= 1000
        return round(seconds * 1000)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        if (spelled := _spelled(text, day_first)) is None:
            return None
        moment = spelled
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MILLISECOND


def _spelled(text: str, day_first: bool) -> datetime | None:
    from dateutil import parser

    if len(text) > 100:
        return None
    try:
        moment = parser.parse(text, default=datetime.min, dayfirst=day_first, tzinfos=lambda _, offset: offset or 0)
        moment.utcoffset()
    except (ValueError, ArithmeticError):
        return None
    return moment if moment.year > 1 else None
