"""Ids, names and times, as files spell them. What cannot be read is None."""

import functools
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from alison.importers.records import Person, Remark

SMALLEST_DISCORD_ID = 10**16
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_UNIX = re.compile(r"[0-9]{9,19}(?:\.[0-9]*)?")
_YEAR_5000 = 10**11
_DAY_AND_CLOCK = re.compile(r"(.{6,40}?),?\s+([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?\s*(?:([AaPp])\.?\s?[Mm]\.?)?")
_DAY_AND_MONTH = re.compile(r"\s*(\d\d?)([/.-])(\d\d?)\2\d\d")
_TAG = re.compile(r"(?<=.)#\d{4}$")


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


def as_name(value: object) -> str:
    """Text that can be stored, or nothing."""
    return "" if value is None else str(value).encode(errors="replace").decode().strip()


def is_true(value: object) -> bool:
    """Whether a flag is set."""
    return value is True or (bool(value) and str(value).lower() in ("true", "1"))


@functools.lru_cache(maxsize=4096)
def as_person(name: object, username: object = None, author_id: object = None) -> Person | None:
    """An author, from whichever of these are given."""
    known = as_id(author_id) or None
    shown = as_name(name) or as_name(username) or as_name(known)
    return Person(shown, as_name(username) or shown, known) if shown else None


@functools.lru_cache(maxsize=4096)
def as_account(account: str, author_id: str | None = None, nickname: str = "") -> Person:
    """An author from Discord, whose name may end in #1234. That number matters only where there is no id."""
    bare, known = _TAG.sub("", account.strip()), as_id(author_id)
    return as_person(nickname.strip() or bare, bare if known else account, known) or Person("unknown", "unknown")


def time_of_id(message_id: int | None) -> int | None:
    """When Discord made this id."""
    return (message_id >> 22) + 1_420_070_400_000 if message_id and message_id >= SMALLEST_DISCORD_ID else None


def date_order(dates: Iterable[str]) -> tuple[bool, list[Remark]]:
    """Whether dates such as 01/02/2025 have the day first, with a remark if these samples leave that open."""
    found = [match for match in map(_DAY_AND_MONTH.match, dates) if match]
    if any(match[2] == "." or int(match[1]) > 12 for match in found):
        return True, []
    unclear = [match for match in found if int(match[1]) != int(match[3])]
    if not unclear or any(int(match[3]) > 12 for match in found):
        return False, []
    return False, [Remark(f"Dates such as {unclear[0].string.split()[0][:10]} were read with the month first.")]


@functools.lru_cache(maxsize=256)
def as_time(text: str, day_first: bool = False) -> int | None:
    """Milliseconds since 1970, from a date in any common spelling or a Unix time. Without a zone it is UTC."""
    text = text.strip()
    if _UNIX.fullmatch(text):
        seconds = float(text)
        while seconds > _YEAR_5000:
            seconds /= 1000
        return round(seconds * 1000)
    try:
        return _milliseconds(datetime.fromisoformat(text))
    except ValueError:
        parts = _DAY_AND_CLOCK.fullmatch(text)
    # dateutil takes longer than all the rest of a message's import, so it is asked once a day.
    if parts is None or (midnight := _spelled(parts[1], day_first)) is None:
        return _spelled(text, day_first)
    hour = int(parts[2]) % 12 + 12 * (parts[5] in "Pp") if parts[5] else int(parts[2])
    return midnight + 1000 * (3600 * hour + 60 * int(parts[3]) + int(parts[4] or 0))


@functools.lru_cache(maxsize=256)
def _spelled(text: str, day_first: bool) -> int | None:
    from dateutil import parser

    if len(text) > 100:
        return None
    numeric = _DAY_AND_MONTH.match(text)
    day_first = numeric is not None and (day_first or numeric[2] == ".")
    try:
        moment = parser.parse(text, default=datetime.min, dayfirst=day_first, tzinfos=lambda _, offset: offset or 0)
        return _milliseconds(moment) if moment.year > 1 else None
    except (ValueError, ArithmeticError):
        return None


def _milliseconds(moment: datetime) -> int:
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MILLISECOND
