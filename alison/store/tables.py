"""The schema. Times are milliseconds since 1970; negative ids stand for names that have no Discord id."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, MetaData, Table, Text, false

metadata = MetaData()


def _key(name: str, kind: Any = BigInteger) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _flag(name: str) -> Column[bool]:
    return Column(name, Boolean, nullable=False, server_default=false())


guilds = Table(
    "guilds",
    metadata,
    _key("id"),
    # Every change to a guild's messages raises this counter. New messages take their `seq` from it.
    Column("version", BigInteger, nullable=False),
    # Whatever was derived before this version must be rebuilt.
    Column("floor", BigInteger, nullable=False),
)

messages = Table(
    "messages",
    metadata,
    _key("guild_id"),
    _key("seq"),
    Column("id", BigInteger, nullable=False),
    # For a message in a thread, the thread's parent: that is what decides its audience.
    Column("channel_id", BigInteger, nullable=False),
    Column("thread_id", BigInteger),
    Column("author_id", BigInteger, nullable=False),
    Column("time", BigInteger),
    Column("text", Text, nullable=False),
    Column("reply_to", BigInteger),
    # Its author opted out. It is kept for them to export or delete, and used for nothing.
    _flag("hidden"),
    Index("messages_by_id", "guild_id", "id", unique=True),
    Index("messages_by_author", "guild_id", "author_id", "seq"),
    sqlite_with_rowid=False,
)

removals = Table("removals", metadata, _key("guild_id"), _key("version"), _key("seq"), sqlite_with_rowid=False)

authors = Table(
    "authors",
    metadata,
    _key("guild_id"),
    _key("id"),
    Column("name", Text, nullable=False),
    Column("username", Text, nullable=False),
    # The id of the bare name, by which an opt-out finds an author who was imported without an id.
    Column("name_id", BigInteger, nullable=False),
    Index("authors_by_name", "name_id"),
    sqlite_with_rowid=False,
)

channels = Table(
    "channels",
    metadata,
    _key("guild_id"),
    _key("id"),
    Column("name", Text, nullable=False),
    _flag("enabled"),
    _flag("shared"),
    # The id of the notice that enabled it. Only a backfill reaches further back.
    Column("since", BigInteger),
)

# One row for the member's own id, and one for each name that they were known by.
consents = Table(
    "consents",
    metadata,
    _key("guild_id"),
    _key("author_id"),
    _key("member_id"),
    _flag("allowed"),
    # Nothing written before this time may be learned.
    Column("since", BigInteger, nullable=False),
    # When the choice was made, and when the member was last forgotten.
    Column("chosen", BigInteger, nullable=False),
    Column("forgotten", BigInteger),
)

# Ids of removed messages, and fingerprints of purged texts: neither is learned again from history.
tombstones = Table("tombstones", metadata, _key("guild_id"), _key("id"), sqlite_with_rowid=False)

# Stretches of history that were purged. A null matches everything.
purges = Table(
    "purges",
    metadata,
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("author_id", BigInteger),
    Column("channel_id", BigInteger),
    Column("after", BigInteger),
    Column("before", BigInteger),
    Column("made", BigInteger, nullable=False),
)

settings = Table("settings", metadata, _key("guild_id"), _key("name", Text), Column("value", JSON, nullable=False))

notes = Table(
    "notes",
    metadata,
    _key("guild_id"),
    _key("cog", Text),
    _key("member_id"),
    _key("key", Text),
    Column("value", JSON, nullable=False),
    Column("channel_id", BigInteger),
    Column("thread_id", BigInteger),
    Column("source_id", BigInteger),
    Column("source_author_id", BigInteger),
    Column("time", BigInteger, nullable=False),
    _flag("hidden"),
    Index("notes_by_source", "guild_id", "source_id"),
)
