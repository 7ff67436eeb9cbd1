"""The one query that rating a message needs."""

from sqlalchemy import select

from alison.store.database import Connection
from alison.store.messages import selected
from alison.store.records import Message, Selection
from alison.store.tables import messages


async def ratable(db: Connection, selection: Selection, message_id: int) -> Message | None:
    """One stored message, if the selection holds it."""
    query = select(*messages.c[Message._fields]).where(selected(selection), messages.c.id == message_id)
    row = (await db.execute(query)).first()
    return Message(*row) if row else None
