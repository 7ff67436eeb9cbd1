"""What is stored of a stretch of a channel's history."""

from sqlalchemy import func, select

from alison.store.database import Connection
from alison.store.tables import messages


async def between(
    db: Connection, guild_id: int, channel_id: int, thread_id: int | None, ids: range, version: int
) -> dict[int, str]:
    """The text of each message in a channel or thread whose id is in the range, and that was stored by `version`."""
    query = select(messages.c.id, messages.c.text, messages.c.seq).where(
        messages.c.guild_id == guild_id,
        messages.c.id.between(ids.start, ids.stop - 1),
        messages.c.channel_id == channel_id,
        messages.c.thread_id == thread_id,
    )
    return {message_id: text for message_id, text, seq in await db.execute(query) if seq <= version}


async def newest(db: Connection, guild_id: int, before: int) -> int:
    """The highest Discord id stored below `before`, or 0."""
    query = select(func.max(messages.c.id)).where(messages.c.guild_id == guild_id, messages.c.id < before)
    return max(await db.scalar(query) or 0, 0)


async def threads(db: Connection, guild_id: int, channel_id: int, after: int) -> set[int]:
    """The channel's threads that have a stored message with an id above `after`."""
    here = (messages.c.guild_id == guild_id, messages.c.channel_id == channel_id, messages.c.id > after)
    return set(
        await db.scalars(select(messages.c.thread_id).where(*here, messages.c.thread_id.is_not(None)).distinct())
    )
