"""The one table in which cogs keep things."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, or_, select

from alison.store.database import Connection, upsert
from alison.store.records import Note, Selection, now
from alison.store.tables import notes

_COLUMNS = notes.c[Note._fields]


async def save(db: Connection, guild_id: int, cog: str, batch: Sequence[Note]) -> None:
    """Store notes, replacing those with the same member and key."""
    if not batch:
        return
    statement = upsert(db, notes)
    values = {name: statement.excluded[name] for name in ("value", "time", "hidden", *Note._fields[3:])}
    statement = statement.on_conflict_do_update(index_elements=["guild_id", "cog", "member_id", "key"], set_=values)
    common = {"guild_id": guild_id, "cog": cog, "time": now(), "hidden": False}
    await db.execute(statement, [common | note._asdict() for note in batch])


async def find(db: Connection, selection: Selection, cog: str, key: str | None, prefix: str) -> list[Note]:
    """The cog's notes that the selection may use, oldest first. The selection's authors are the notes' members."""
    query = select(*_COLUMNS).where(notes.c.guild_id == selection.guild_id, notes.c.cog == cog, ~notes.c.hidden)
    if selection.channels is not None:
        query = query.where(or_(notes.c.channel_id.is_(None), notes.c.channel_id.in_(selection.channels)))
    if selection.authors is not None:
        query = query.where(notes.c.member_id.in_(selection.authors))
    if key is not None:
        query = query.where(notes.c.key == key)
    if prefix:
        query = query.where(notes.c.key.startswith(prefix, autoescape=True))
    found = (Note(*row) for row in await db.execute(query.order_by(notes.c.time, notes.c.key)))
    # SQLite's LIKE ignores case.
    return [note for note in found if note.key.startswith(prefix)]


async def holders(db: Connection, cog: str, key: str) -> set[tuple[int, int]]:
    """The guild and member of each of the cog's notes with this key."""
    query = select(notes.c.guild_id, notes.c.member_id).where(notes.c.cog == cog, notes.c.key == key)
    return {(guild_id, member_id) for guild_id, member_id in await db.execute(query)}


async def remove(db: Connection, guild_id: int, cog: str, member_id: int, keys: Collection[str] | None) -> int:
    """Delete a member's notes with these keys, or all of them."""
    statement = delete(notes).where(notes.c.guild_id == guild_id, notes.c.cog == cog, notes.c.member_id == member_id)
    return (await db.execute(statement if keys is None else statement.where(notes.c.key.in_(keys)))).rowcount


async def stored(db: Connection, guild_id: int, member_ids: Sequence[int] | None) -> list[tuple[str, Note]]:
    """Notes for an export, each with its cog. Only a member gets hidden ones."""
    whose = ~notes.c.hidden
    if member_ids is not None:
        whose = or_(notes.c.member_id.in_(member_ids), notes.c.source_author_id.in_(member_ids))
    query = select(notes.c.cog, *_COLUMNS).where(notes.c.guild_id == guild_id, whose)
    return [(row[0], Note(*row[1:])) for row in await db.execute(query.order_by(notes.c.cog, notes.c.time))]
