"""What importing needs of the database, and a scratch table of its own."""

import itertools
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import and_, bindparam, case, exists, func, select, update

from alison.store import guilds
from alison.store.database import Connection, upsert
from alison.store.records import PERSONAS, PLAYGROUND, Author, Note, now
from alison.store.tables import authors, channels, messages, notes, settings

Span = tuple[int, int]
"""The messages with start < seq <= end."""
_ATTACHED = "attached_names"


class Voice(NamedTuple):
    """A persona or an imported name, with how many messages it has."""

    author: Author
    messages: int
    persona: bool


class Ledger:
    """A map of numbers to numbers, whose older entries move to a temporary file so that memory stays flat."""

    def __init__(self, room: int = 100_000) -> None:
        self.recent: dict[int, int] = {}
        self._room = room
        self._older: sqlite3.Connection | None = None

    def get(self, key: int) -> int | None:
        """The key's latest value."""
        value = self.recent.get(key)
        if value is None and self._older:
            row = self._older.execute("SELECT value FROM ledger WHERE key = ?", (key,)).fetchone()
            return row[0] if row else None
        return value

    def make_room(self) -> None:
        """Move entries to the file if there are too many. The newest stay, since they are asked for most."""
        if len(self.recent) <= self._room:
            return
        if self._older is None:
            self._older = sqlite3.connect("", check_same_thread=False)
            self._older.execute("PRAGMA journal_mode=OFF")
            self._older.execute("CREATE TABLE ledger (key INTEGER PRIMARY KEY, value INTEGER)")
        entries = iter(self.recent.items())
        oldest = sorted(itertools.islice(entries, len(self.recent) - self._room // 20))
        self._older.executemany("INSERT OR REPLACE INTO ledger VALUES (?, ?)", oldest)
        self.recent = dict(entries)

    def items(self) -> Iterator[tuple[int, int]]:
        """Every entry, oldest first."""
        if self._older:
            yield from self._older.execute("SELECT key, value FROM ledger")
        yield from self.recent.items()

    def close(self) -> None:
        """Delete the file."""
        if self._older:
            self._older.close()


async def link(db: Connection, guild_id: int, links: Sequence[tuple[int, int]]) -> int:
    """Make messages that answer nothing yet into replies, given pairs of reply and parent, and count them."""
    parents, here = dict(links), messages.c.guild_id == guild_id
    unlinked = select(messages.c.id).where(here, messages.c.id.in_(parents), messages.c.reply_to.is_(None))
    rows = [{"reply": reply, "parent": parents[reply]} for reply in await db.scalars(unlinked)]
    if rows:
        statement = update(messages).where(here, messages.c.id == bindparam("reply"))
        await db.execute(statement.values(reply_to=bindparam("parent")), rows)
    return len(rows)


async def pairs_in(db: Connection, guild_id: int, span: Span) -> int:
    """How many of these messages answer another author's stored message."""
    parents = messages.alias()
    answered = and_(parents.c.guild_id == guild_id, parents.c.id == messages.c.reply_to)
    query = select(func.count()).select_from(messages.join(parents, answered))
    query = query.where(messages.c.guild_id == guild_id, messages.c.seq > span[0], messages.c.seq <= span[1])
    return await db.scalar(query.where(parents.c.author_id != messages.c.author_id)) or 0


async def authors_in(db: Connection, guild_id: int, span: Span) -> set[int]:
    """Who wrote these messages."""
    query = select(messages.c.author_id + 0).distinct()  # The sum keeps SQLite off the index of authors.
    query = query.where(messages.c.guild_id == guild_id, messages.c.seq > span[0], messages.c.seq <= span[1])
    return set(await db.scalars(query))


async def restore_notes(db: Connection, guild_id: int, batch: Sequence[tuple[str, Note]]) -> int:
    """Store the notes that are not stored yet, in order, and count them."""
    # A member's export does not say who made a note on their message.
    sources = {note.source_id for _, note in batch if note.source_id and not note.member_id}
    query = select(*notes.c["cog", "key", "source_id"]).where(notes.c.guild_id == guild_id)
    known = set(map(tuple, await db.execute(query.where(notes.c.source_id.in_(sources)))))
    rows = [
        {"guild_id": guild_id, "cog": cog, "time": time, "hidden": False, **note._asdict()}
        for time, (cog, note) in enumerate(batch, now() - len(batch))
        if note.member_id or (cog, note.key, note.source_id) not in known
    ]
    if not rows:
        return 0
    return len((await db.execute(upsert(db, notes).on_conflict_do_nothing().returning(notes.c.time), rows)).all())


async def served_guilds(db: Connection) -> set[int]:
    """The Discord guilds that have an enabled channel."""
    return set(await db.scalars(select(channels.c.guild_id).where(channels.c.enabled))) - {PLAYGROUND}


async def voices(db: Connection, guild_id: int, author_id: int | None = None) -> list[Voice]:
    """The authors without a Discord id, or this one of them, leaving out text that is hidden."""
    whose = messages.c.author_id < 0 if author_id is None else messages.c.author_id == author_id
    persona = func.min(case((messages.c.channel_id == PERSONAS, 1), else_=0))
    counts = select(messages.c.author_id, func.count().label("messages"), persona.label("persona"))
    each = counts.where(messages.c.guild_id == guild_id, whose, ~messages.c.hidden).group_by("author_id").subquery()
    query = select(*authors.c[Author._fields], each.c.messages, each.c.persona)
    rows = await db.execute(query.where(authors.c.guild_id == guild_id, authors.c.id == each.c.author_id))
    return [Voice(Author(*row[:3]), row.messages, bool(row.persona)) for row in rows]


async def attachments(db: Connection, guild_id: int) -> dict[int, int]:
    """The member that each attached name stands for, by the name's id."""
    query = select(settings.c.value).where(settings.c.guild_id == guild_id, settings.c.name == _ATTACHED)
    return dict(await db.scalar(query) or ())


async def attach(db: Connection, guild_id: int, name_id: int, member_id: int, since: int) -> int:
    """Give a name's messages and notes to a member, and count the messages. Those from before `since` are hidden."""
    theirs = update(messages).where(messages.c.guild_id == guild_id, messages.c.author_id == name_id)
    if since > 0:
        await db.execute(theirs.where(func.coalesce(messages.c.time, 0) < since).values(hidden=True))
    count = (await db.execute(theirs.values(author_id=member_id))).rowcount
    noted, own = update(notes).where(notes.c.guild_id == guild_id), notes.alias()
    await db.execute(noted.where(notes.c.source_author_id == name_id).values(source_author_id=member_id))
    taken = exists().where(
        own.c.guild_id == guild_id, own.c.member_id == member_id, own.c.cog == notes.c.cog, own.c.key == notes.c.key
    )
    await db.execute(noted.where(notes.c.member_id == name_id, ~taken).values(member_id=member_id))
    await db.execute(notes.delete().where(notes.c.guild_id == guild_id, notes.c.member_id == name_id))
    attached = await attachments(db, guild_id) | {name_id: member_id}
    await guilds.save_setting(db, guild_id, _ATTACHED, list(attached.items()))
    return count
