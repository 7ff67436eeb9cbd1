"""Authors' names, and members' choices about their words."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, exists, or_, select, union

from alison.store.database import Connection, upsert
from alison.store.messages import selected
from alison.store.records import NO_GUILD, Author, Selection, bare_name_id
from alison.store.tables import authors, consents, messages, notes


class Consent(NamedTuple):
    """A member's choice, as it applies to one author id: their own, or that of a name of theirs."""

    guild_id: int
    author_id: int
    member_id: int
    allowed: bool
    since: int
    chosen: int
    forgotten: int | None = None


_COLUMNS = authors.c[Author._fields]
_CONSENTS = select(consents).where(
    consents.c.guild_id.in_(bindparam("guilds", expanding=True)),
    consents.c.author_id.in_(bindparam("authors", expanding=True)),
)


async def save(db: Connection, named: Mapping[tuple[int, int], Author], *, rename: bool) -> None:
    """Store authors, keyed by guild and id. Only `rename` replaces a name that is known."""
    if not named:
        return
    statement = upsert(db, authors)
    if rename:
        names = {name: statement.excluded[name] for name in ("name", "username", "name_id")}
        statement = statement.on_conflict_do_update(index_elements=["guild_id", "id"], set_=names)
    else:
        statement = statement.on_conflict_do_nothing()
    rows = [
        {"guild_id": guild_id, "name_id": bare_name_id(author.username), **author._asdict()}
        for (guild_id, _), author in named.items()
    ]
    await db.execute(statement, rows)


async def everyone(db: Connection, guild_id: int) -> list[Author]:
    """Every author of the guild."""
    return [Author(*row) for row in await db.execute(select(*_COLUMNS).where(authors.c.guild_id == guild_id))]


async def by_ids(db: Connection, guild_id: int, ids: Collection[int]) -> list[Author]:
    """The guild's authors with these ids."""
    query = select(*_COLUMNS).where(authors.c.guild_id == guild_id, authors.c.id.in_(ids))
    return [Author(*row) for row in await db.execute(query)]


async def by_name_ids(db: Connection, guild_id: int, name_ids: Collection[int]) -> list[Author]:
    """The guild's authors whose user name, without any #1234, has one of these ids."""
    query = select(*_COLUMNS).where(authors.c.guild_id == guild_id, authors.c.name_id.in_(name_ids))
    return [Author(*row) for row in await db.execute(query)]


async def unattached(db: Connection, selection: Selection, start: str, limit: int) -> list[Author]:
    """Personas and imported names that have a selected message and begin with `start`."""
    wrote = exists().where(selected(selection), messages.c.author_id == authors.c.id)
    query = select(*_COLUMNS).where(authors.c.guild_id == selection.guild_id, authors.c.id < 0)
    query = query.where(authors.c.name.istartswith(start, autoescape=True), wrote)
    return sorted((Author(*row) for row in await db.execute(query.limit(limit))), key=lambda author: author.name)


async def guilds_of(db: Connection, member_id: int, username: str) -> set[int]:
    """The guilds that hold anything of this member's."""
    query = union(
        select(authors.c.guild_id).where(or_(authors.c.id == member_id, authors.c.name_id == bare_name_id(username))),
        select(notes.c.guild_id).where(or_(notes.c.member_id == member_id, notes.c.source_author_id == member_id)),
        select(consents.c.guild_id).where(consents.c.member_id == member_id),
    )
    return set(await db.scalars(query))


async def consents_for(db: Connection, guild_ids: Collection[int], author_ids: Collection[int]) -> list[Consent]:
    """The choices that bear on these authors in these guilds."""
    rows = await db.execute(_CONSENTS, {"guilds": [*guild_ids, NO_GUILD], "authors": list(author_ids)})
    return [Consent(*row) for row in rows]


async def consents_of(db: Connection, guild_id: int, member_id: int) -> list[Consent]:
    """The choices that a member made in the guild or for every guild."""
    query = select(consents).where(consents.c.guild_id.in_([guild_id, NO_GUILD]), consents.c.member_id == member_id)
    return [Consent(*row) for row in await db.execute(query)]


async def opted_out_since(db: Connection, guild_id: int, time: int) -> set[int]:
    """The authors who have opted out since then, even if they have opted in again."""
    query = select(consents.c.author_id).where(consents.c.guild_id == guild_id, consents.c.since > time)
    return set(await db.scalars(query))


async def save_consents(db: Connection, choices: Sequence[Consent]) -> None:
    """Record choices, replacing earlier ones."""
    statement = upsert(db, consents)
    values = {name: statement.excluded[name] for name in Consent._fields[3:]}
    statement = statement.on_conflict_do_update(index_elements=Consent._fields[:3], set_=values)
    await db.execute(statement, [choice._asdict() for choice in choices])
