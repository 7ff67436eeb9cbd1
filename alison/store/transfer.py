"""Making one database hold what another does: restoring, moving, and backing up PostgreSQL."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from sqlalchemy import BigInteger, Column, MetaData, Table, delete, exists, func, insert, select

from alison.progress import Progress
from alison.store import authors, changes, removal
from alison.store import tables as t
from alison.store.authors import Consent
from alison.store.database import Connection, upsert
from alison.store.records import NO_GUILD, Match

_BATCH = 5000
_WANTED = Table(
    "wanted_messages",
    MetaData(),
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    prefixes=["TEMPORARY"],
)


async def count(db: Connection, table: Table = t.messages) -> int:
    """The messages of every guild, or the rows of another table."""
    return await db.scalar(select(func.count()).select_from(table)) or 0


async def is_empty(db: Connection) -> bool:
    """Whether nothing was ever stored."""
    return not any([await count(db, table) for table in (t.guilds, t.channels, t.notes, t.consents)])


async def _batches(source: Connection, table: Table) -> AsyncIterator[list[dict[str, Any]]]:
    names = table.c.keys()
    async with source.stream(select(table)) as result:
        async for rows in result.partitions(_BATCH):
            yield [dict(zip(names, row, strict=True)) for row in rows]


async def copy(source: Connection, target: Connection, progress: Progress) -> int:
    """Give the target the source's messages, and count the target's own that the source lacks, which are deleted.

    Where both have a message, note or setting, the target's is the later and stays. What the target has deleted,
    purged, hidden or forgotten stays so.
    """
    had_messages = await count(target) > 0
    purges, choices = await _rows(target, t.purges), await _rows(target, t.consents)
    known_purges, known_choices = await _rows(source, t.purges), await _rows(source, t.consents)
    bases: dict[int, int] = {}
    for guild_id, version in (await source.execute(select(t.guilds.c.id, t.guilds.c.version))).all():
        bases[guild_id] = (await changes.advance(target, [guild_id], version))[guild_id] - version
    await target.run_sync(_WANTED.create)
    done, total = 0, await count(source)
    async for batch in _batches(source, t.messages):
        for row in batch:
            row["seq"] += bases[row["guild_id"]]
        await target.execute(upsert(target, t.messages).on_conflict_do_nothing(), batch)
        if had_messages:
            await target.execute(insert(_WANTED), [{"guild_id": row["guild_id"], "id": row["id"]} for row in batch])
        done += len(batch)
        progress("Copying messages", done, total)
    lost = 0
    if had_messages:
        wanted = exists().where(_WANTED.c.guild_id == t.messages.c.guild_id, _WANTED.c.id == t.messages.c.id)
        lost = (await target.execute(delete(t.messages).where(~wanted))).rowcount
    await target.run_sync(_WANTED.drop)
    for table in (t.authors, t.channels, t.settings, t.notes):
        await _add_missing(source, target, table)
    await _remove_buried(target)
    await _add_missing(source, target, t.tombstones)
    if older := known_purges - purges:
        await target.execute(insert(t.purges), [dict(zip(t.purges.c.keys(), row, strict=True)) for row in older])
    for guild_id, *conditions, made in purges - known_purges:
        await removal.repeat_purge(target, guild_id, Match(*conditions), made)
    await _merge_choices(
        target, [Consent(*row) for row in known_choices], [Consent(*row) for row in choices - known_choices]
    )
    for guild_id in list(await target.scalars(select(t.guilds.c.id))):
        await removal.drop_silent_authors(target, guild_id)
        await changes.reset(target, guild_id)
    return lost


async def _rows(db: Connection, table: Table) -> set[tuple[Any, ...]]:
    return set(map(tuple, await db.execute(select(table))))


async def _add_missing(source: Connection, target: Connection, table: Table) -> None:
    async for batch in _batches(source, table):
        await target.execute(upsert(target, table).on_conflict_do_nothing(), batch)


async def _remove_buried(db: Connection) -> None:
    for table, column in ((t.messages, t.messages.c.id), (t.notes, t.notes.c.source_id)):
        buried = exists().where(t.tombstones.c.guild_id == table.c.guild_id, t.tombstones.c.id == column)
        await db.execute(delete(table).where(buried))


async def _merge_choices(db: Connection, copied: Sequence[Consent], own: Sequence[Consent]) -> None:
    if latest := {choice[:3]: choice for choice in sorted([*copied, *own], key=lambda choice: choice.chosen)}:
        await authors.save_consents(db, list(latest.values()))
    every_guild = list(await db.scalars(select(t.guilds.c.id)))
    for choice in own:
        for guild_id in every_guild if choice.guild_id == NO_GUILD else [choice.guild_id]:
            namesakes = await authors.by_name_ids(db, guild_id, [choice.author_id])
            ids = {choice.author_id, *(each.id for each in namesakes if each.id < 0)}
            await removal.repeat_opt_out(db, guild_id, ids, choice.since if choice.allowed else None, choice.forgotten)
