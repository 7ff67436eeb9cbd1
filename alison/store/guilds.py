"""A guild's channels and settings."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, delete, select

from alison.store.database import Connection, upsert
from alison.store.records import Channel
from alison.store.tables import channels, settings

_CHANNELS = select(*channels.c[Channel._fields]).where(channels.c.guild_id == bindparam("guild"))


async def channels_of(db: Connection, guild_id: int) -> list[Channel]:
    """The guild's known channels."""
    return [Channel(*row) for row in await db.execute(_CHANNELS, {"guild": guild_id})]


async def enabled_channels(db: Connection) -> set[int]:
    """The ids of the channels that are learned from, in every guild."""
    return set(await db.scalars(select(channels.c.id).where(channels.c.enabled)))


async def save_channels(db: Connection, guild_id: int, new: Sequence[Channel], change: Sequence[str] = ()) -> None:
    """Store channels. Of one that is known, only the fields named in `change` are replaced."""
    if not new:
        return
    statement = upsert(db, channels)
    if change:
        values = {name: statement.excluded[name] for name in change}
        statement = statement.on_conflict_do_update(index_elements=["guild_id", "id"], set_=values)
    else:
        statement = statement.on_conflict_do_nothing()
    await db.execute(statement, [{"guild_id": guild_id, **channel._asdict()} for channel in new])


async def drop_channel(db: Connection, guild_id: int, channel_id: int) -> None:
    """Forget that a channel existed."""
    await db.execute(delete(channels).where(channels.c.guild_id == guild_id, channels.c.id == channel_id))


async def all_settings(db: Connection) -> dict[tuple[int, str], Any]:
    """Every stored setting, by guild and name."""
    return {(guild_id, name): value for guild_id, name, value in await db.execute(select(settings))}


async def save_setting(db: Connection, guild_id: int, name: str, value: Any) -> None:
    """Store a setting."""
    statement = upsert(db, settings).values(guild_id=guild_id, name=name, value=value)
    await db.execute(statement.on_conflict_do_update(index_elements=["guild_id", "name"], set_={"value": value}))


async def drop_setting(db: Connection, guild_id: int, name: str) -> None:
    """Let a setting follow its default."""
    await db.execute(delete(settings).where(settings.c.guild_id == guild_id, settings.c.name == name))
