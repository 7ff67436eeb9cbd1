"""Counts and samples of selected messages, worked out by the database in one pass each."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from sqlalchemy import BigInteger, ColumnElement, distinct, func, literal, literal_column, select

from alison.store.database import Connection
from alison.store.messages import selected
from alison.store.records import Selection
from alison.store.tables import messages

# Steps of the golden ratio around a circle spread a sample evenly, and fall in with no rhythm of the talk.
_CIRCLE, _STEP = 2_147_483_647, 1_327_217_885
_STRETCH = 20_000
# Given the bare column, SQLite would visit the whole table in the order of an index, which is several times slower.
_AUTHOR = messages.c.author_id + 0


class Said(NamedTuple):
    """A sampled message."""

    id: int
    author_id: int
    time: int | None
    text: str


def _period(length: int, offset: int) -> ColumnElement[int]:
    return ((messages.c.time + offset) // length).label("period")


async def count(db: Connection, selection: Selection) -> int:
    """How many messages are selected."""
    return await db.scalar(select(func.count()).where(selected(selection))) or 0


async def count_with_authors(db: Connection, selection: Selection) -> tuple[int, int]:
    """How many messages are selected, and how many people wrote them."""
    query = select(func.count(), func.count(distinct(_AUTHOR))).where(selected(selection))
    written, writers = (await db.execute(query)).one()
    return written, writers


async def by_author(db: Connection, selection: Selection, least: int, latest: int | None = None) -> dict[int, int]:
    """The number of messages of each author who has at least so many, among all or among the latest stored."""
    wrote = select(_AUTHOR.label("author")).where(selected(selection))
    author = (wrote.order_by(messages.c.seq.desc()).limit(latest) if latest else wrote).subquery().c.author
    return dict((await db.execute(select(author, func.count()).group_by(author).having(func.count() >= least))).all())


async def by_period(db: Connection, selection: Selection, length: int, offset: int) -> dict[int | None, int]:
    """The number of messages in each period of `length` since 1970, with those that have no time under None."""
    query = select(_period(length, offset), func.count()).where(selected(selection))
    return dict((await db.execute(query.group_by(literal_column("period")))).all())


async def sample(db: Connection, selection: Selection, share: float, turn: float = 0) -> list[Said]:
    """About this share of the messages, or all from 1 up, in order. Each `turn`, from 0 to 1, gives other ones."""
    query = select(*messages.c[Said._fields]).where(selected(selection))
    if share < 1:
        place = (messages.c.seq * literal(_STEP, BigInteger) + int(turn * _CIRCLE)) % _CIRCLE
        query = query.where(place < int(share * _CIRCLE))
    return sorted(map(Said._make, (await db.execute(query)).all()), key=lambda said: (said.time or 0, said.id))


async def texts_by_period(
    db: Connection, selection: Selection, clue: str, length: int, offset: int
) -> AsyncIterator[list[tuple[int | None, str]]]:
    """Batches of a period and its messages that hold `clue`, a line each. A period may come more than once."""
    here = messages.c.guild_id == selection.guild_id
    query = select(_period(length, offset), func.aggregate_strings(messages.c.text, "\n")).where(selected(selection))
    query = query.group_by(literal_column("period"))
    if clue:
        query = query.where(_holds(db, clue))
    after = 0
    while first := await db.scalar(select(func.min(messages.c.seq)).where(here, messages.c.seq > after)):
        after = first + _STRETCH
        yield [(period, text) for period, text in await db.execute(query.where(messages.c.seq.between(first, after)))]


def _holds(db: Connection, clue: str) -> ColumnElement[bool]:
    # SQLite's LIKE ignores case as it is, and lower() would copy every message.
    contains = messages.c.text.contains if db.dialect.name == "sqlite" else messages.c.text.icontains
    return contains(clue, autoescape=True)
