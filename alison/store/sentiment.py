"""The messages behind a channel's mood."""

from sqlalchemy import select

from alison.store.database import Connection
from alison.store.messages import selected
from alison.store.records import Selection
from alison.store.tables import messages


async def latest(
    db: Connection, selection: Selection, channel_id: int, thread_id: int | None, count: int
) -> list[tuple[int, str]]:
    """The authors and texts of the newest selected messages in a channel, or in one of its threads."""
    place = (messages.c.channel_id == channel_id, messages.c.thread_id == thread_id)
    query = select(messages.c.author_id, messages.c.text).where(selected(selection), *place)
    # Discord's ids run in the order of writing, which a backfill's seqs do not.
    return [
        (author_id, text) for author_id, text in await db.execute(query.order_by(messages.c.id.desc()).limit(count))
    ]
