"""Reading messages together with those that they reply to."""

import functools
from collections.abc import Collection
from typing import Any

from sqlalchemy import Select, and_, bindparam, or_, select

from alison.store.database import Connection
from alison.store.messages import PAGE, Row, selected
from alison.store.records import PERSONAS, Message, Selection
from alison.store.tables import authors, messages


async def page(db: Connection, selection: Selection, after: int, upto: int) -> list[Row]:
    """Up to PAGE selected messages with after < seq <= upto, in order.

    A row holds `seq`, id, author, text and `reply_to`; then the `seq` and text of the selected message by another
    author that it answers, if there is one; then whether it is a persona's. Messages that answer nothing come too,
    since a reply to them may be waiting.
    """
    result = await db.execute(_page_query(selection), {"after": after, "upto": upto})
    return list(map(tuple, result.all()))


async def sample(db: Connection, selection: Selection, after: int, words: Collection[str], most: int) -> list[Row]:
    """Like rows for the replies after that `seq`, and for those to the newest `most` messages that hold each word."""
    earlier = messages.alias()
    newest = select(earlier.c.id).where(selected(selection, earlier)).order_by(earlier.c.seq.desc()).limit(most)
    holding = (newest.where(earlier.c.text.icontains(word, autoescape=True)) for word in words)
    wanted = or_(messages.c.seq > after, *map(messages.c.reply_to.in_, holding))
    return list(map(tuple, await db.execute(_rows(selection).where(messages.c.reply_to.is_not(None), wanted))))


@functools.lru_cache(maxsize=256)
def _page_query(selection: Selection) -> Select[Any]:
    return _rows(selection).where(messages.c.seq > bindparam("after"), messages.c.seq <= bindparam("upto")).limit(PAGE)


def _rows(selection: Selection) -> Select[Any]:
    prompts = messages.alias()
    answered = and_(
        selected(selection, prompts), prompts.c.id == messages.c.reply_to, prompts.c.author_id != messages.c.author_id
    )
    columns = messages.c["seq", "id", "author_id", "text", "reply_to"]
    query = select(*columns, prompts.c.seq, prompts.c.text, messages.c.channel_id == PERSONAS)
    return query.select_from(messages.outerjoin(prompts, answered)).where(selected(selection)).order_by(messages.c.seq)


async def signed(db: Connection, selection: Selection, ids: Collection[int]) -> list[tuple[Message, str]]:
    """The selected messages with these ids, each with its author's name."""
    author = and_(authors.c.guild_id == messages.c.guild_id, authors.c.id == messages.c.author_id)
    query = select(authors.c.name, *messages.c[Message._fields]).select_from(messages.join(authors, author))
    rows = await db.execute(query.where(selected(selection), messages.c.id.in_(ids)))
    return [(Message(*row[1:]), row[0]) for row in rows]
