"""The change log, by which anything derived from a guild's messages catches up."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, insert, literal, select, update

from alison.store.database import Connection, upsert
from alison.store.tables import guilds, messages, removals

HORIZON = 200_000
"""How many versions of removals are kept. Anything further behind is rebuilt."""
_MOST_LOGGED = 20_000


class State(NamedTuple):
    """A guild's version, and the oldest version from which the log can bring something up to it."""

    version: int
    floor: int


_STATE = select(guilds.c.version, guilds.c.floor).where(guilds.c.id == bindparam("guild"))
_REMOVED = select(removals.c.seq).where(
    removals.c.guild_id == bindparam("guild"), removals.c.version > bindparam("after")
)
_ADVANCE = (
    update(guilds)
    .where(guilds.c.id.in_(bindparam("guilds", expanding=True)))
    .values(version=guilds.c.version + bindparam("steps"))
    .returning(guilds.c.id, guilds.c.version)
)


async def state(db: Connection, guild_id: int) -> State:
    """Where the guild's messages stand."""
    version, floor = (await db.execute(_STATE, {"guild": guild_id})).first() or (0, 0)
    return State(version, max(floor, version - HORIZON))


async def removed_since(db: Connection, guild_id: int, version: int) -> list[int]:
    """The `seq` of each message removed or hidden after `version`."""
    return list(await db.scalars(_REMOVED, {"guild": guild_id, "after": version}))


async def advance(db: Connection, guild_ids: Collection[int], steps: int = 1) -> dict[int, int]:
    """Raise the guilds' versions and return them. This also holds off other writers until the commit."""
    versions: dict[int, int] = dict((await db.execute(_ADVANCE, {"guilds": list(guild_ids), "steps": steps})).all())
    if new := [guild_id for guild_id in guild_ids if guild_id not in versions]:
        rows = [{"id": guild_id, "version": 0, "floor": 0} for guild_id in new]
        await db.execute(upsert(db, guilds).on_conflict_do_nothing(), rows)
        versions |= await advance(db, new, steps)
    return versions


async def log_removal(db: Connection, guild_id: int, condition: ColumnElement[bool]) -> None:
    """Record that the messages which meet the condition are about to go."""
    version = (await advance(db, [guild_id]))[guild_id]
    going = select(messages.c.guild_id, literal(version), messages.c.seq).where(condition).limit(_MOST_LOGGED)
    logged = await db.execute(insert(removals).from_select(["guild_id", "version", "seq"], going))
    if logged.rowcount == _MOST_LOGGED:
        await reset(db, guild_id)
    await db.execute(delete(removals).where(removals.c.guild_id == guild_id, removals.c.version <= version - HORIZON))


async def reset(db: Connection, guild_id: int) -> None:
    """Have everything derived from the guild's messages rebuilt."""
    await advance(db, [guild_id])
    await db.execute(update(guilds).where(guilds.c.id == guild_id).values(floor=guilds.c.version))
    await db.execute(delete(removals).where(removals.c.guild_id == guild_id))
