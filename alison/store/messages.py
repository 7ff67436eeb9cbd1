"""Storing and reading messages."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, FromClause, Select, and_, bindparam, distinct, func, or_, select

from alison.store import changes
from alison.store.database import Connection, upsert
from alison.store.records import NO_GUILD, PERSONAS, Message, Selection
from alison.store.tables import consents, guilds, messages

PAGE = 4000
Row = tuple[Any, ...]
"""A message's `seq`, then the columns that were asked for."""


class Totals(NamedTuple):
    """What a guild has stored."""

    messages: int
    pairs: int
    authors: int


def selected(selection: Selection, table: FromClause = messages) -> ColumnElement[bool]:
    """The condition that every query behind an answer must include."""
    conditions = [table.c.guild_id == selection.guild_id, ~table.c.hidden]
    if selection.channels is not None:
        conditions.append(table.c.channel_id.in_(selection.channels))
    if selection.authors is not None:
        conditions.append(table.c.author_id.in_(selection.authors))
    if selection.opted_in_only:
        willing = select(consents.c.author_id).where(
            consents.c.guild_id.in_([selection.guild_id, NO_GUILD]), consents.c.allowed
        )
        conditions.append(or_(table.c.channel_id == PERSONAS, table.c.author_id.in_(willing)))
    return and_(*conditions)


async def add(db: Connection, batch: Sequence[Message]) -> int:
    """Store the messages that are not stored yet, and count them."""
    if not batch:
        return 0
    counts = Counter(message.guild_id for message in batch)
    steps = max(counts.values())
    versions = await changes.advance(db, counts, steps)
    seqs = {guild_id: iter(range(version - steps + 1, version + 1)) for guild_id, version in versions.items()}
    rows = [(message[0], next(seqs[message[0]]), *message[1:]) for message in batch]
    # Tuples straight to the driver: binding by name would cost more than SQLite's own work.
    if "insert" not in db.info:
        statement = upsert(db, messages).on_conflict_do_nothing()
        db.info["insert"] = str(statement.compile(dialect=db.dialect, column_keys=["seq", *Message._fields]))
    added = (await db.exec_driver_sql(db.info["insert"], rows)).rowcount
    if added >= 0:
        return added
    # PostgreSQL's driver does not count the rows of a batch.
    new = and_(messages.c.guild_id == guilds.c.id, messages.c.seq > guilds.c.version - steps)
    return (
        await db.scalar(select(func.count()).select_from(guilds.join(messages, new)).where(guilds.c.id.in_(counts)))
        or 0
    )


async def get(db: Connection, guild_id: int, message_id: int) -> Message | None:
    """One stored message, hidden or not."""
    query = select(*messages.c[Message._fields]).where(messages.c.guild_id == guild_id, messages.c.id == message_id)
    row = (await db.execute(query)).first()
    return Message(*row) if row else None


async def page(
    db: Connection, selection: Selection, after: int, upto: int, columns: tuple[str, ...] = ("text",)
) -> list[Row]:
    """Up to PAGE selected messages with after < seq <= upto, in order."""
    result = await db.execute(_page_query(selection, columns), {"after": after, "upto": upto})
    return list(map(tuple, result.all()))


@functools.lru_cache(maxsize=256)
def _page_query(selection: Selection, columns: tuple[str, ...]) -> Select[Any]:
    within = (messages.c.seq > bindparam("after"), messages.c.seq <= bindparam("upto"))
    query = select(messages.c.seq, *messages.c[columns]).where(selected(selection), *within)
    return query.order_by(messages.c.seq).limit(PAGE)


async def before_newest(db: Connection, selection: Selection, count: int) -> int:
    """The `seq` after which only the newest `count` selected messages lie."""
    query = select(messages.c.seq).where(selected(selection)).order_by(messages.c.seq.desc())
    return await db.scalar(query.offset(count).limit(1)) or 0


async def any_selected(db: Connection, selection: Selection) -> bool:
    """Whether the selection holds a message."""
    return await db.scalar(select(messages.c.seq).where(selected(selection)).limit(1)) is not None


async def stored(db: Connection, guild_id: int, author_ids: Sequence[int] | None, after: int) -> list[Row]:
    """Up to PAGE messages for an export: `seq`, `hidden`, then a Message's fields. Only an author gets hidden ones."""
    whose = ~messages.c.hidden if author_ids is None else messages.c.author_id.in_(author_ids)
    query = select(messages.c.seq, messages.c.hidden, *messages.c[Message._fields])
    query = query.where(messages.c.guild_id == guild_id, whose, messages.c.seq > after)
    return list(map(tuple, await db.execute(query.order_by(messages.c.seq).limit(PAGE))))


async def totals(db: Connection, guild_id: int) -> Totals:
    """Count all that the guild has stored. A pair is a reply to another author's stored message."""
    here = messages.c.guild_id == guild_id
    count, authors = (
        await db.execute(select(func.count(), func.count(distinct(messages.c.author_id))).where(here))
    ).one()
    prompts = messages.alias()
    answered = and_(prompts.c.guild_id == guild_id, prompts.c.id == messages.c.reply_to)
    pairs = select(func.count()).select_from(messages.join(prompts, answered))
    return Totals(count, await db.scalar(pairs.where(here, prompts.c.author_id != messages.c.author_id)) or 0, authors)
