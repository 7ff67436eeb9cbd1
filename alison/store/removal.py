"""Removing messages with all that hangs on them, and remembering what must not come back."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict

from sqlalchemy import ColumnElement, Table, and_, delete, exists, func, insert, or_, select, true, update

from alison.store import changes
from alison.store.database import Connection, upsert
from alison.store.messages import PAGE, Row
from alison.store.records import PERSONAS, Match, now
from alison.store.tables import authors, channels, messages, notes, purges, settings, tombstones

_MOST_PARAMETERS = 20_000


def _chunks(ids: Collection[int]) -> Iterator[list[int]]:
    listed = list(ids)
    return (listed[start : start + _MOST_PARAMETERS] for start in range(0, len(listed), _MOST_PARAMETERS))


def _matching(guild_id: int, match: Match, table: Table = messages) -> ColumnElement[bool]:
    conditions = [table.c.guild_id == guild_id]
    if match.author_id is not None:
        conditions.append(_noted_of([match.author_id]) if table is notes else table.c.author_id == match.author_id)
    if match.channel_id is not None:
        conditions.append(or_(table.c.channel_id == match.channel_id, table.c.thread_id == match.channel_id))
    if match.after is not None:
        conditions.append(table.c.time >= match.after)
    if match.before is not None:
        conditions.append(table.c.time < match.before)
    if table is notes and match.author_id is None:
        conditions.append(notes.c.channel_id.is_not(None))
    return and_(*conditions)


def _noted_of(author_ids: Collection[int]) -> ColumnElement[bool]:
    return or_(notes.c.member_id.in_(author_ids), notes.c.source_author_id.in_(author_ids))


def _written_by(guild_id: int, author_ids: Collection[int], namesakes: Collection[int]) -> ColumnElement[bool]:
    # Anyone can take a persona's name as a nickname, so that alone gives no say over the persona.
    return and_(
        messages.c.guild_id == guild_id,
        messages.c.author_id.in_([*author_ids, *namesakes]),
        or_(messages.c.author_id.in_(author_ids), messages.c.channel_id != PERSONAS),
    )


async def _remove(db: Connection, guild_id: int, condition: ColumnElement[bool], *, bury: bool) -> int:
    await changes.log_removal(db, guild_id, condition)
    if bury:
        going = select(messages.c.guild_id, messages.c.id).where(condition)
        await db.execute(upsert(db, tombstones).from_select(["guild_id", "id"], going).on_conflict_do_nothing())
    sources = select(messages.c.id).where(condition)
    await db.execute(delete(notes).where(notes.c.guild_id == guild_id, notes.c.source_id.in_(sources)))
    return (await db.execute(delete(messages).where(condition))).rowcount


async def remove_ids(db: Connection, guild_id: int, ids: Collection[int]) -> int:
    """Remove messages by id, and the notes on them whether or not they were stored."""
    count = 0
    for chunk in _chunks(ids):
        condition = and_(messages.c.guild_id == guild_id, messages.c.id.in_(chunk))
        count += await _remove(db, guild_id, condition, bury=False)
        await db.execute(delete(notes).where(notes.c.guild_id == guild_id, notes.c.source_id.in_(chunk)))
    return count


async def remove_matching(db: Connection, guild_id: int, match: Match, *, for_good: bool = True) -> int:
    """Remove the messages and notes that match. `for_good` also keeps history from bringing them back."""
    count = await _remove(db, guild_id, _matching(guild_id, match), bury=for_good)
    await db.execute(delete(notes).where(_matching(guild_id, match, notes)))
    if for_good:
        await record_purge(db, guild_id, match)
    await drop_silent_authors(db, guild_id)
    return count


async def remove_authors(db: Connection, guild_id: int, author_ids: Collection[int], namesakes: Collection[int]) -> int:
    """Remove all that these authors wrote, and their names."""
    count = await _remove(db, guild_id, _written_by(guild_id, author_ids, namesakes), bury=True)
    await db.execute(delete(notes).where(notes.c.guild_id == guild_id, _noted_of([*author_ids, *namesakes])))
    await drop_silent_authors(db, guild_id)
    return count


async def hide_authors(db: Connection, guild_id: int, author_ids: Collection[int], namesakes: Collection[int]) -> None:
    """Keep all that these authors wrote out of every answer."""
    condition = _written_by(guild_id, author_ids, namesakes)
    await changes.log_removal(db, guild_id, and_(condition, ~messages.c.hidden))
    await db.execute(update(messages).where(condition).values(hidden=True))
    theirs = _noted_of([*author_ids, *namesakes])
    await db.execute(update(notes).where(notes.c.guild_id == guild_id, theirs).values(hidden=True))


async def repeat_purge(db: Connection, guild_id: int, match: Match, made: int) -> None:
    """Apply an earlier purge to restored messages and notes."""
    for table in (messages, notes):
        await db.execute(delete(table).where(_matching(guild_id, match, table), _older(table, made)))


async def repeat_opt_out(
    db: Connection, guild_id: int, author_ids: Collection[int], until: int | None, forgotten: int | None
) -> None:
    """Apply an earlier opt-out, which an opt-in may have ended at `until`, to restored messages and notes."""
    theirs = {
        messages: _written_by(guild_id, (), author_ids),
        notes: and_(notes.c.guild_id == guild_id, _noted_of(author_ids)),
    }
    for table, condition in theirs.items():
        if forgotten:
            await db.execute(delete(table).where(condition, _older(table, forgotten)))
        await db.execute(update(table).where(condition, _older(table, until)).values(hidden=True))


def _older(table: Table, time: int | None) -> ColumnElement[bool]:
    return true() if time is None else func.coalesce(table.c.time, 0) < time


async def remove_guild(db: Connection, guild_id: int) -> None:
    """Remove everything but the record of what must not be learned, which holds no text."""
    await changes.reset(db, guild_id)
    for table in (messages, notes, authors, channels, settings):
        await db.execute(delete(table).where(table.c.guild_id == guild_id))


async def drop_silent_authors(db: Connection, guild_id: int) -> None:
    """Remove the names of authors who have no message left."""
    wrote = exists().where(messages.c.guild_id == guild_id, messages.c.author_id == authors.c.id)
    await db.execute(delete(authors).where(authors.c.guild_id == guild_id, ~wrote))


async def count_matching(db: Connection, guild_id: int, match: Match) -> int:
    """How many messages match."""
    return await db.scalar(select(func.count()).where(_matching(guild_id, match))) or 0


async def matching(db: Connection, guild_id: int, match: Match, after: int) -> list[Row]:
    """The `seq`, id and text of up to PAGE matching messages after that `seq`."""
    query = select(messages.c.seq, messages.c.id, messages.c.text)
    query = query.where(_matching(guild_id, match), messages.c.seq > after).order_by(messages.c.seq).limit(PAGE)
    return list(map(tuple, await db.execute(query)))


async def matching_notes(db: Connection, guild_id: int, match: Match) -> list[Row]:
    """The cog, member, key and value of each note that matches."""
    scope = notes.c.guild_id == guild_id if match == Match() else _matching(guild_id, match, notes)
    return list(map(tuple, await db.execute(select(*notes.c["cog", "member_id", "key", "value"]).where(scope))))


async def bury(db: Connection, guild_id: int, ids: Collection[int]) -> None:
    """Keep these message ids or text fingerprints from being learned from history."""
    if ids:
        rows = [{"guild_id": guild_id, "id": each} for each in ids]
        await db.execute(upsert(db, tombstones).on_conflict_do_nothing(), rows)


async def has_buried(db: Connection, guild_id: int) -> bool:
    """Whether anything is buried in the guild."""
    return await db.scalar(select(tombstones.c.id).where(tombstones.c.guild_id == guild_id).limit(1)) is not None


async def buried(db: Connection, guild_id: int, ids: Sequence[int]) -> set[int]:
    """Those of the ids that are buried."""
    here = select(tombstones.c.id).where(tombstones.c.guild_id == guild_id)
    if len(few := set(await db.scalars(here.limit(len(ids))))) < len(ids):
        return few.intersection(ids)
    found: set[int] = set()
    for chunk in _chunks(ids):
        # The driver keeps a prepared statement for each length of list, and a long one takes megabytes.
        padded = chunk + chunk[-1:] * (-len(chunk) % 1000)
        found.update(await db.scalars(here.where(tombstones.c.id.in_(padded))))
    return found


async def record_purge(db: Connection, guild_id: int, match: Match) -> None:
    """Keep what matches, and was written before now, from being learned from history."""
    await db.execute(insert(purges).values(guild_id=guild_id, made=now(), **asdict(match)))


async def past_purges(db: Connection, guild_id: int) -> list[tuple[Match, int]]:
    """Each purge of the guild, with the time at which it was made."""
    query = select(*purges.c["author_id", "channel_id", "after", "before", "made"]).where(purges.c.guild_id == guild_id)
    return [(Match(*row[:4]), row.made) for row in await db.execute(query)]
