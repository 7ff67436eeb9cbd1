"""Reading reply pairs to train on."""

from typing import NamedTuple

from sqlalchemy import and_, select

from alison.store.database import Connection
from alison.store.messages import selected
from alison.store.records import Selection
from alison.store.tables import messages


class Exchange(NamedTuple):
    """A message, another author's reply, and where both came from."""

    prompt: str
    reply: str
    authors: tuple[int, int]
    channels: tuple[int, int]


async def exchanges(db: Connection, selection: Selection, most: int) -> list[Exchange]:
    """The newest exchanges of which both sides are selected."""
    prompts = messages.alias()
    answered = and_(
        selected(selection, prompts), prompts.c.id == messages.c.reply_to, prompts.c.author_id != messages.c.author_id
    )
    columns = [side.c[name] for name in ("text", "author_id", "channel_id") for side in (prompts, messages)]
    query = select(*columns).select_from(messages.join(prompts, answered)).where(selected(selection))
    rows = await db.execute(query.order_by(messages.c.seq.desc()).limit(most))
    return [Exchange(row[0], row[1], (row[2], row[3]), (row[4], row[5])) for row in rows]
